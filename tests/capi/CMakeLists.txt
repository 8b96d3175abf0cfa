target_link_libraries(capi_tests PRIVATE ecotone::c)

# The headers and the examples have to be plain C99.
enable_language(C)
add_executable(c_example ${PROJECT_SOURCE_DIR}/examples/c/fortress.c)
add_executable(c_scene_example ${PROJECT_SOURCE_DIR}/examples/c/scene.c)
add_executable(c_board_example ${PROJECT_SOURCE_DIR}/examples/c/board.c)
add_executable(c_provinces_example ${PROJECT_SOURCE_DIR}/examples/c/provinces.c)
foreach(example IN ITEMS c_example c_scene_example c_board_example c_provinces_example)
  set_target_properties(${example} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${ECOTONE_WERROR} LINKER_LANGUAGE CXX)
  target_compile_options(${example} PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-Wall -Wextra -Wpedantic>)
  target_link_libraries(${example} PRIVATE ecotone::c)
endforeach()

# The chunk's 32 by 24 cells have 18 triangles each, and the skirt has 6 for each of its columns. That
# makes 14,016, and a few mountains add the rest.
add_test(NAME capi.scene_example COMMAND c_scene_example)
set_tests_properties(capi.scene_example PROPERTIES PASS_REGULAR_EXPRESSION "^chunk 32,32: 14822 triangles")

# Six steps of road take a turn and a half. A step into forest needs a whole turn.
add_test(NAME capi.board_example COMMAND c_board_example)
set_tests_properties(capi.board_example PROPERTIES PASS_REGULAR_EXPRESSION
  "^8,4 gives 1 food to faction 1\n.*turn 2: 8,4\nturn 3: 9,4\nturn 4: 10,4\n$")

add_test(NAME capi.provinces_example COMMAND c_provinces_example)
set_tests_properties(capi.provinces_example PROPERTIES PASS_REGULAR_EXPRESSION
  "^province 0 has [0-9]+ cells around [0-9]+,[0-9]+, and borders( [1-5])+\n.*province 5 ")

# Python cannot load a library that is built with sanitizers.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME capi.examples COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py)
  set_tests_properties(capi.examples PROPERTIES ENVIRONMENT
    "ECOTONE=$<TARGET_FILE:ecotone_cli>;LIBRARY=$<TARGET_FILE:ecotone_c>;EXAMPLE=$<TARGET_FILE:c_example>")
endif()
