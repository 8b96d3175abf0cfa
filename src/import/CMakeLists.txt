find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)
# Debian 12 has no CMake package for libwebp.
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
find_library(WEBP_LIBRARY NAMES webpdecoder libwebpdecoder webp REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# An object library: its code goes into libecotone.a, so that a game has one library to link whether
# or not import is on.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/switched_off\\.cpp$")
add_library(ecotone_import OBJECT ${sources})
add_library(ecotone::import ALIAS ecotone_import)
set_target_properties(ecotone_import PROPERTIES EXPORT_NAME import)
ecotone_target_options(ecotone_import)
target_include_directories(ecotone_import PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(ecotone_import SYSTEM PRIVATE ${WEBP_INCLUDE_DIR} ${STB_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR})
# Half floats are converted by a few instructions, and not by a table of 256 KiB in Imath's library.
target_compile_definitions(ecotone_import PRIVATE IMATH_HALF_NO_LOOKUP_TABLE)
target_link_libraries(ecotone_import PRIVATE fmt::fmt PNG::PNG ZLIB::ZLIB JPEG::JPEG TIFF::TIFF OpenEXR::OpenEXR
  ${WEBP_LIBRARY} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
