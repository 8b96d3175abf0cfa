# The examples of 0.1, against today's headers and libraries.
enable_language(C)
add_executable(released_cpp_example 0.1/examples/cpp/fortress.cpp)
target_link_libraries(released_cpp_example PRIVATE ecotone::ecotone ecotone::export)
add_executable(released_c_example 0.1/examples/c/fortress.c)
set_target_properties(released_c_example PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(released_c_example PRIVATE ecotone::c)

# Python cannot load a library that is built with sanitizers.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME released.programs
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
  set_property(TEST released.programs PROPERTY ENVIRONMENT
    ECOTONE=$<TARGET_FILE:ecotone_cli> LIBRARY=$<TARGET_FILE:ecotone_c>
    CPP_EXAMPLE=$<TARGET_FILE:released_cpp_example> C_EXAMPLE=$<TARGET_FILE:released_c_example>)
endif()
