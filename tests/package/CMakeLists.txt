# Builds examples/cpp in each of the ways that a game can take Ecotone in.
if(NOT ECOTONE_INSTALL)
  return()
endif()

# Here it meets the project's warnings and clang-tidy.
add_library(example_fortress OBJECT ${PROJECT_SOURCE_DIR}/examples/cpp/fortress.cpp)
ecotone_target_options(example_fortress)
target_link_libraries(example_fortress PRIVATE ecotone::export)

foreach(way IN ITEMS find_package add_subdirectory FetchContent)
  add_test(NAME package.${way} COMMAND ${CMAKE_COMMAND}
    -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work -DPROGRAM=$<TARGET_FILE:ecotone_cli>
    -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/build_example.cmake)
endforeach()
# These two share a build folder, so the library compiles once. They are long, so they start first.
set_tests_properties(package.add_subdirectory package.FetchContent PROPERTIES RESOURCE_LOCK game COST 100)
