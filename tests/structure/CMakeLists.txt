find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME structure.includes COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
