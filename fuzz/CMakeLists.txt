find_package(fmt REQUIRED)

# Every build compiles the fuzz targets, so that the tests can replay the inputs that fuzzing found.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ecotone_fuzz_targets OBJECT ${sources})
ecotone_target_options(ecotone_fuzz_targets)
target_compile_options(ecotone_fuzz_targets PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
target_include_directories(ecotone_fuzz_targets PUBLIC . PRIVATE ../src)
target_compile_definitions(ecotone_fuzz_targets PRIVATE ECOTONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(ecotone_fuzz_targets PUBLIC ecotone::ecotone fmt::fmt)

if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  add_executable(ecotone_fuzz)
  target_link_libraries(ecotone_fuzz PRIVATE ecotone_fuzz_targets)
  target_link_options(ecotone_fuzz PRIVATE -fsanitize=fuzzer)
endif()
