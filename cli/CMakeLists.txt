find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(ecotone_cli ${sources})
ecotone_target_options(ecotone_cli)
set_target_properties(ecotone_cli PROPERTIES OUTPUT_NAME ecotone RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The library does the work, and this code builds in half the time with less optimisation.
target_compile_options(ecotone_cli PRIVATE
  "$<$<CXX_COMPILER_ID:GNU,Clang>:$<$<CONFIG:Release>:-O1>;$<$<CONFIG:Sanitize>:-O0>>")
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  # They were precompiled with optimisation.
  set_target_properties(ecotone_cli PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
# For wmain.
target_link_options(ecotone_cli PRIVATE $<$<BOOL:${MINGW}>:-municode>)
target_include_directories(ecotone_cli PRIVATE .)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS ECOTONE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ecotone_cli PRIVATE
  ecotone::ecotone ecotone::export CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
