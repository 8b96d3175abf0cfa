# What `cmake --install` installs. scripts/test-packages runs the slower tests of this folder.
if(NOT ECOTONE_INSTALL)
  return()
endif()

# Files that only the tests' own builds link. Here they get the project's warnings and clang-tidy.
add_library(package_programs OBJECT
  ${PROJECT_SOURCE_DIR}/examples/cpp/fortress.cpp ${PROJECT_SOURCE_DIR}/src/import/switched_off.cpp
  light_game/light_game.cpp)
target_include_directories(package_programs PRIVATE ${PROJECT_SOURCE_DIR}/src)
ecotone_target_options(package_programs)
target_link_libraries(package_programs PRIVATE ecotone::export)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME package.install COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py)
set_tests_properties(package.install PROPERTIES
  ENVIRONMENT "ECOTONE_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")

set(options -DECOTONE_UNITY_BUILD=${ECOTONE_UNITY_BUILD} -DECOTONE_BUILD_GODOT=${ECOTONE_BUILD_GODOT}
  "'-DECOTONE_GODOT=${ECOTONE_GODOT}'")
list(JOIN options " " options)
add_test(NAME package.light COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/light_test.py)
set_tests_properties(package.light PROPERTIES
  ENVIRONMENT "ECOTONE_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER};ECOTONE_OPTIONS=${options}")
