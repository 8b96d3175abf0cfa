target_link_libraries(capi_tests PRIVATE ecotone::c)

# The header and the example have to be plain C99.
enable_language(C)
add_executable(c_example ${PROJECT_SOURCE_DIR}/examples/c/fortress.c)
set_target_properties(c_example PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${ECOTONE_WERROR} LINKER_LANGUAGE CXX)
target_compile_options(c_example PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-Wall -Wextra -Wpedantic>)
target_link_libraries(c_example PRIVATE ecotone::c)

# Python cannot load a library that is built with sanitizers.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME capi.examples COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py)
  set_tests_properties(capi.examples PROPERTIES ENVIRONMENT
    "ECOTONE=$<TARGET_FILE:ecotone_cli>;LIBRARY=$<TARGET_FILE:ecotone_c>;EXAMPLE=$<TARGET_FILE:c_example>")
endif()
