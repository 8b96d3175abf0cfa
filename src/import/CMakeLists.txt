# An object library: its code goes into libecotone.a, so that a game has one library to link whether
# or not import is on.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/switched_off\\.cpp$")
add_library(ecotone_import OBJECT ${sources})
add_library(ecotone::import ALIAS ecotone_import)
set_target_properties(ecotone_import PROPERTIES EXPORT_NAME import)
ecotone_target_options(ecotone_import)
target_include_directories(ecotone_import PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ecotone_import PRIVATE
  fmt::fmt PNG::PNG ZLIB::ZLIB tinyexr::tinyexr $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
