find_package(pugixml REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(GIF REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ecotone_export STATIC ${sources})
add_library(ecotone::export ALIAS ecotone_export)
set_target_properties(ecotone_export PROPERTIES EXPORT_NAME export)
ecotone_target_options(ecotone_export)
target_include_directories(ecotone_export PRIVATE ..)
target_link_libraries(ecotone_export PUBLIC ecotone::ecotone PRIVATE
  fmt::fmt PNG::PNG GIF::GIF pugixml::pugixml TinyGLTF::TinyGLTF OpenEXR::OpenEXR
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ECOTONE_INSTALL)
  # It is built only if the game links it.
  set_target_properties(ecotone_export PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(../../cmake/font.cmake)
ecotone_add_font(ecotone_export)
