find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples.cpp)
add_custom_command(OUTPUT ${samples}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_cpp_samples.py ${samples}
  DEPENDS ${pages} pages.py write_cpp_samples.py
  VERBATIM)

# Built with a user's compiler settings, not ours, because samples leave variables unused. Their asserts stay on.
add_library(docs_samples OBJECT ${samples})
target_include_directories(docs_samples PRIVATE .)
target_compile_options(docs_samples PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0 -UNDEBUG>)
target_link_libraries(docs_samples PUBLIC ecotone::export fmt::fmt GTest::gtest)
target_link_libraries(docs_tests PRIVATE docs_samples)

add_test(NAME docs.manual COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual.py)
set_tests_properties(docs.manual PROPERTIES ENVIRONMENT ECOTONE=$<TARGET_FILE:ecotone_cli>)
