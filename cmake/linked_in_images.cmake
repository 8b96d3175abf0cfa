# libjpeg-turbo, libtiff, libwebp and OpenEXR, for linked_in.cmake. It sets `image_objects`, and
# `image_folders` to where their headers lie.
#
# Their own builds probe the host, so this fills in their configuration, which is the same for every
# target: plain C and C++ with no vector instructions, no threads and no exported symbols.
set(from ${ECOTONE_DEPENDENCY_SOURCES})
set(configured ${PROJECT_BINARY_DIR}/linked_in/include)
set(exr ${from}/openexr/src/lib)
set(image_folders ${configured} ${from}/libjpeg-turbo ${from}/tiff/libtiff ${from}/libwebp/src
  ${from}/imath/src/Imath ${exr}/Iex ${exr}/IlmThread ${exr}/OpenEXR)
set(image_objects "")

# ecotone_configure_header(TEMPLATE [NAME VALUE]...)
function(ecotone_configure_header template)
  while(ARGN)
    list(POP_FRONT ARGN variable content)
    set(${variable} ${content})
  endwhile()
  cmake_path(GET template STEM header)
  configure_file(${from}/${template} ${configured}/${header}.h @ONLY)
endfunction()

function(ecotone_image_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FOLDERS;DEFINITIONS")
  set(target ecotone_${name}_objects)
  add_library(${target} OBJECT ${arg_SOURCES})
  # They only read and write files, and at -O1 they build in half the time.
  ecotone_dependency_options(${target} -O1)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  target_include_directories(${target} SYSTEM PRIVATE ${image_folders} ${from}/zlib ${arg_FOLDERS})
  set(image_objects ${image_objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# Sets `result` to the further arguments, each between `prefix` and ".c".
function(ecotone_c_files result prefix)
  list(TRANSFORM ARGN REPLACE ".+" "${prefix}\\0.c" OUTPUT_VARIABLE ${result})
  return(PROPAGATE ${result})
endfunction()

if(ECOTONE_BUILD_IMPORT)
  ecotone_configure_header(libjpeg-turbo/jconfig.h.in JPEG_LIB_VERSION 62 VERSION 2.1.5
    LIBJPEG_TURBO_VERSION_NUMBER 2001005 BITS_IN_JSAMPLE 8 D_ARITH_CODING_SUPPORTED 1 MEM_SRCDST_SUPPORTED 1)
  ecotone_configure_header(libjpeg-turbo/jconfigint.h.in VERSION 2.1.5 INLINE inline SIZE_T __SIZEOF_SIZE_T__)
  ecotone_configure_header(libjpeg-turbo/jversion.h.in COPYRIGHT_YEAR 1991-2023)
  # libtiff's JPEG codec links the encoder too.
  ecotone_c_files(jpeg ${from}/libjpeg-turbo/j aricom comapi error memmgr memnobs quant1 quant2 simd_none utils
    dapimin dapistd darith datasrc dcoefct dcolor ddctmgr dhuff dinput dmainct dmarker dmaster dmerge dphuff dpostct
    dsample idctflt idctfst idctint idctred
    capimin capistd ccoefct ccolor cdctmgr chuff cinit cmainct cmarker cmaster cparam cphuff cprepct csample
    fdctflt fdctfst fdctint)
  ecotone_image_library(jpeg SOURCES ${jpeg} DEFINITIONS NO_GETENV NO_PUTENV)

  set(tiff_codecs CCITT_SUPPORT 1 JPEG_SUPPORT 1 LZW_SUPPORT 1 PACKBITS_SUPPORT 1 ZIP_SUPPORT 1 ZSTD_SUPPORT 1
    CHECK_JPEG_YCBCR_SUBSAMPLING 1)
  ecotone_configure_header(tiff/libtiff/tiffconf.h.cmake.in ${tiff_codecs} TIFF_SSIZE_T ptrdiff_t HAVE_IEEEFP 1
    HOST_FILLORDER FILLORDER_LSB2MSB HOST_BIG_ENDIAN 0 STRIPCHOP_DEFAULT 1 SUBIFD_SUPPORT 1
    DEFAULT_EXTRASAMPLE_AS_ALPHA 1)
  ecotone_configure_header(tiff/libtiff/tif_config.h.cmake.in ${tiff_codecs} SIZEOF_SIZE_T __SIZEOF_SIZE_T__
    HAVE_ASSERT_H 1 HAVE_FCNTL_H 1 HAVE_SYS_TYPES_H 1 HAVE_UNISTD_H 1 STRIP_SIZE_DEFAULT 8192 TIFF_MAX_DIR_COUNT 1048576)
  ecotone_c_files(tiff ${from}/tiff/libtiff/tif_ aux close codec compress dir dirinfo dirread dirwrite dumpmode error
    extension fax3 fax3sm flush hash_set jpeg lzw open packbits predict read strip swab tile unix warning write zip zstd)
  ecotone_image_library(tiff SOURCES ${tiff} FOLDERS ${from}/libzstd/lib DEFINITIONS NDEBUG)

  # With a configuration that names no instruction set, libwebp uses none.
  file(CONFIGURE OUTPUT ${configured}/src/webp/config.h CONTENT "")
  file(GLOB webp ${from}/libwebp/src/dec/*.c)
  ecotone_c_files(webp_dsp ${from}/libwebp/src/dsp/ alpha_processing cpu dec dec_clip_tables filters lossless rescaler
    upsampling yuv)
  ecotone_c_files(webp_utils ${from}/libwebp/src/utils/ bit_reader_utils color_cache_utils filters_utils huffman_utils
    quant_levels_dec_utils random_utils rescaler_utils thread_utils utils)
  ecotone_image_library(webp SOURCES ${webp} ${webp_dsp} ${webp_utils} FOLDERS ${from}/libwebp
    DEFINITIONS HAVE_CONFIG_H WEBP_EXTERN=extern WEBP_REDUCE_SIZE WEBP_REDUCE_CSP)
endif()

ecotone_configure_header(imath/config/ImathConfig.h.in IMATH_NAMESPACE_CUSTOM 0 IMATH_NAMESPACE Imath
  IMATH_INTERNAL_NAMESPACE Imath_3_1 Imath_VERSION_MAJOR 3 Imath_VERSION_MINOR 1 Imath_VERSION_PATCH 6
  IMATH_USE_NOEXCEPT 1)
ecotone_configure_header(openexr/cmake/IexConfig.h.in IEX_NAMESPACE_CUSTOM 0 IEX_NAMESPACE Iex
  IEX_INTERNAL_NAMESPACE Iex_3_1)
ecotone_configure_header(openexr/cmake/IlmThreadConfig.h.in ILMTHREAD_NAMESPACE_CUSTOM 0 ILMTHREAD_NAMESPACE IlmThread
  ILMTHREAD_INTERNAL_NAMESPACE IlmThread_3_1)
ecotone_configure_header(openexr/cmake/OpenEXRConfig.h.in OPENEXR_NAMESPACE_CUSTOM 0 OPENEXR_IMF_NAMESPACE Imf
  OPENEXR_INTERNAL_IMF_NAMESPACE Imf_3_1 OpenEXR_VERSION_MAJOR 3 OpenEXR_VERSION_MINOR 1 OpenEXR_VERSION_PATCH 5)
ecotone_configure_header(openexr/cmake/OpenEXRConfigInternal.h.in)

# Without threads, OpenEXR's empty semaphore still names these types, but does not include their headers.
set(exr_prelude [[
#if defined(__APPLE__)
typedef struct dispatch_semaphore_s* dispatch_semaphore_t;
#elif defined(_WIN32)
typedef void* HANDLE;
#endif
]])

# Adds to `units` one source file that includes several, since most of their time goes into headers.
# Files that share a private name must be in different units.
function(ecotone_exr_unit name opening)
  list(TRANSFORM ARGN REPLACE ".+" "#include <\\0.cpp>\n" OUTPUT_VARIABLE lines)
  string(JOIN "" text "${exr_prelude}" "${opening}" ${lines})
  set(unit ${PROJECT_BINARY_DIR}/linked_in/openexr_${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}")
  set(units ${units} ${unit} PARENT_SCOPE)
endfunction()

set(units "")
set(attributes Box ChannelList Chromaticities Compression DeepImageState Double Envmap Float FloatVector IDManifest Int
  KeyCode LineOrder Matrix Opaque PreviewImage Rational String StringVector TileDescription TimeCode Vec)
list(TRANSFORM attributes REPLACE ".+" "Imf\\0Attribute")
ecotone_exr_unit(attributes "" ${attributes} ImfChannelList ImfChromaticities ImfIDManifest ImfKeyCode ImfPreviewImage
  ImfRational ImfTimeCode)
# These two hold the tables that all files share. They keep their locks, as a game may import on several threads.
ecotone_exr_unit(header
  "#include <IlmThreadConfig.h>\n#undef ILMTHREAD_THREADING_ENABLED\n#define ILMTHREAD_THREADING_ENABLED 1\n"
  ImfAttribute ImfHeader)
ecotone_exr_unit(codecs "" ImfB44Compressor ImfCompressor ImfDwaCompressor ImfFastHuf ImfPizCompressor
  ImfRle ImfRleCompressor ImfSystemSpecific ImfWav ImfZip ImfZipCompressor)
ecotone_exr_unit(lines "" ImfScanLineInputFile ImfInputFile ImfInputPart ImfInputPartData ImfGenericInputFile
  ImfTiledInputPart ImfPartType ImfVersion)
ecotone_exr_unit(tiles "" ImfTiledInputFile ImfTiledMisc ImfTileOffsets ImfMisc ImfConvert ImfFrameBuffer ImfIO
  ImfPxr24Compressor ImfStdIO)
ecotone_exr_unit(output "" ImfOutputFile ImfGenericOutputFile ImfThreading IexBaseExc IexThrowErrnoExc IlmThread
  IlmThreadPool IlmThreadSemaphore ImfMultiPartInputFile)
ecotone_exr_unit(deep_lines "" ImfDeepScanLineInputFile ImfDeepScanLineInputPart ImfDeepFrameBuffer ImfDeepCompositing
  ImfCompositeDeepScanLine)
ecotone_exr_unit(rest "" ImfDeepTiledInputFile ImfHuf)
# Without its header for SSE2, OpenEXR decodes DWA with the same arithmetic on every processor.
ecotone_image_library(openexr SOURCES ${units} DEFINITIONS INCLUDED_IMF_SIMD_H WIN32_LEAN_AND_MEAN)
