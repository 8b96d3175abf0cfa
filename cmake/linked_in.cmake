# Builds the dependencies from ECOTONE_DEPENDENCY_SOURCES, which scripts/install-sources fills, as
# static libraries that stand in for their packages.
enable_language(C)

# The sources and the installed headers are of one Debian release. Compiled against the installed
# ones, Ecotone's own code is the same as in the tests' build, so ccache already has its objects.
option(ECOTONE_SYSTEM_HEADERS "Take the linked-in dependencies' headers from the system" OFF)
set(headers_scope PUBLIC)
if(ECOTONE_SYSTEM_HEADERS)
  set(headers_scope PRIVATE)
endif()

function(ecotone_dependency_options target optimisation)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE
    $<$<NOT:$<CONFIG:Debug>>:${optimisation}> -w -ffp-contract=off -ffunction-sections -fdata-sections)
endfunction()

function(ecotone_link_in name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FOLDERS;STANDS_FOR")
  set(target ecotone_${name})
  add_library(${target} STATIC ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  ecotone_dependency_options(${target} -O2)
  foreach(folder IN LISTS arg_FOLDERS)
    target_include_directories(${target} SYSTEM ${headers_scope}
      $<BUILD_INTERFACE:${ECOTONE_DEPENDENCY_SOURCES}/${folder}>)
  endforeach()
  target_link_options(${target} INTERFACE
    $<BUILD_INTERFACE:LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>>)
  foreach(alias IN LISTS arg_STANDS_FOR)
    add_library(${alias} ALIAS ${target})
    string(REGEX REPLACE "::.*" "" package ${alias})
    file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}Config.cmake)
  endforeach()
endfunction()

# Sets `name` to a source file that compiles a single-header library's implementation.
function(ecotone_implement name macro header)
  set(${name} ${PROJECT_BINARY_DIR}/linked_in/${name}.cpp)
  file(CONFIGURE OUTPUT ${${name}} CONTENT "#define ${macro}\n#include <${header}>\n")
  # These libraries only read and write files, and at -O1 they build in half the time.
  set_source_files_properties(${${name}} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
  return(PROPAGATE ${name})
endfunction()

block(PROPAGATE XXHASH_INCLUDE_DIR FAST_FLOAT_INCLUDE_DIR STB_INCLUDE_DIR UTF8PROC_INCLUDE_DIR UTF8PROC_LIBRARY
    WEBP_INCLUDE_DIR WEBP_LIBRARY)
  set(from ${ECOTONE_DEPENDENCY_SOURCES})
  if(NOT EXISTS ${from}/highway OR NOT EXISTS ${from}/openexr)
    message(FATAL_ERROR "${from} does not hold the dependencies' sources. Run scripts/install-sources.")
  endif()
  if(ECOTONE_SYSTEM_HEADERS)
    # As the system's packages define them. On Linux they only set the declarations' visibility.
    set(linkage FMT_SHARED HWY_SHARED_DEFINE TOML_SHARED_LIB=1)
  else()
    set(linkage HWY_STATIC_DEFINE)
    set(XXHASH_INCLUDE_DIR ${from}/include)
    set(FAST_FLOAT_INCLUDE_DIR ${from}/include)
    set(STB_INCLUDE_DIR ${from}/include/stb)
  endif()
  set(highway highway)
  if(EMSCRIPTEN)
    set(highway highway-wasm)
  endif()
  file(GLOB hwy ${from}/${highway}/hwy/*.cc)
  list(FILTER hwy INCLUDE REGEX "/(abort|aligned_allocator|per_target|targets)\\.cc$")

  file(GLOB zstd ${from}/libzstd/lib/common/*.c ${from}/libzstd/lib/compress/*.c ${from}/libzstd/lib/decompress/*.c)
  # Saves use none of zstd's slower levels, which would take most of its build time and size.
  set_source_files_properties(${from}/libzstd/lib/compress/zstd_lazy.c ${from}/libzstd/lib/compress/zstd_opt.c
    PROPERTIES COMPILE_OPTIONS "-Os;-DZSTD_NO_INLINE")
  set(images "")
  set(image_folders "")
  if(ECOTONE_BUILD_IMPORT OR ECOTONE_BUILD_EXPORT)
    file(GLOB images ${from}/zlib/*.c ${from}/libpng1.6/png*.c)
    list(FILTER images EXCLUDE REGEX "/(gz[^/]*|pngtest.c)$")
    include(${CMAKE_CURRENT_LIST_DIR}/linked_in_images.cmake)
    list(APPEND images ${image_objects})
    if(ECOTONE_SYSTEM_HEADERS)
      set(image_folders /usr/include/OpenEXR /usr/include/Imath)
    else()
      set(WEBP_INCLUDE_DIR ${from}/libwebp/src)
    endif()
    set(WEBP_LIBRARY ecotone_dependencies)
  endif()
  ecotone_implement(toml TOML_IMPLEMENTATION toml++/toml.h)
  ecotone_link_in(dependencies
    SOURCES ${zstd} ${images} ${toml} ${from}/fmtlib/src/format.cc ${hwy}
    FOLDERS include fmtlib/include ${highway} libzstd/lib zlib libpng1.6
    STANDS_FOR fmt::fmt hwy::hwy tomlplusplus::tomlplusplus zstd::libzstd_static ZLIB::ZLIB PNG::PNG JPEG::JPEG
      TIFF::TIFF OpenEXR::OpenEXR nlohmann_json::nlohmann_json CLI11::CLI11)
  target_include_directories(ecotone_dependencies SYSTEM INTERFACE "$<BUILD_INTERFACE:${image_folders}>")
  # zstd would otherwise export its functions from whatever links it.
  target_compile_definitions(ecotone_dependencies
    INTERFACE "$<BUILD_INTERFACE:${linkage};TOML_HEADER_ONLY=0>"
    PRIVATE HWY_STATIC_DEFINE TOML_HEADER_ONLY=0
      ZSTD_DISABLE_ASM ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBILITY= PNG_ARM_NEON_OPT=0)

  if(ECOTONE_BUILD_EXPORT)
    ecotone_implement(tinygltf TINYGLTF_IMPLEMENTATION tiny_gltf.h)
    file(GLOB gif ${from}/giflib/*.c)
    list(FILTER gif INCLUDE REGEX "/(egif_lib|gif_err|gif_hash|gifalloc|openbsd-reallocarray)\\.c$")
    ecotone_link_in(export_dependencies
      SOURCES ${tinygltf} ${gif} ${from}/pugixml/src/pugixml.cpp ${from}/utf8proc/utf8proc.c
      FOLDERS giflib pugixml/src
      STANDS_FOR GIF::GIF TinyGLTF::TinyGLTF pugixml::pugixml)
    target_include_directories(ecotone_export_dependencies SYSTEM PRIVATE ${from}/include)
    target_compile_definitions(ecotone_export_dependencies
      PUBLIC "$<BUILD_INTERFACE:TINYGLTF_NO_STB_IMAGE;TINYGLTF_NO_STB_IMAGE_WRITE;UTF8PROC_STATIC>")
    set(UTF8PROC_INCLUDE_DIR ${from}/utf8proc)
    set(UTF8PROC_LIBRARY ecotone_export_dependencies)
  endif()
endblock()
