find_package(PNG REQUIRED)
find_package(TinyGLTF REQUIRED)
target_link_libraries(export_tests PRIVATE ecotone::export PNG::PNG TinyGLTF::TinyGLTF)

# These run the program, and hand its files to readers that we did not write.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(scripts model tiled raster)
if(ECOTONE_BUILD_GODOT)
  include(${PROJECT_SOURCE_DIR}/godot/find_godot.cmake)
  list(APPEND scripts godot)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME export.${script} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set_tests_properties(export.${script} PROPERTIES
    ENVIRONMENT "ECOTONE=$<TARGET_FILE:ecotone_cli>;GODOT=${ECOTONE_GODOT}")
endforeach()
