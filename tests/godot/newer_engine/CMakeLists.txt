add_library(newer_engine MODULE newer_engine.cpp)
ecotone_target_options(newer_engine)
add_dependencies(newer_engine ecotone_godot)
target_include_directories(newer_engine SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/godot/engine)
target_compile_definitions(newer_engine PRIVATE ECOTONE_GODOT_LIBRARY="$<TARGET_FILE:ecotone_godot>")
target_link_libraries(newer_engine PRIVATE ${CMAKE_DL_LIBS})

set(project ${CMAKE_CURRENT_BINARY_DIR}/project)
file(WRITE ${project}/project.godot "config_version=5\n")
file(WRITE ${project}/.godot/extension_list.cfg "res://newer.gdextension\n")
file(GENERATE OUTPUT ${project}/newer.gdextension CONTENT [[
[configuration]
entry_symbol = "newer_engine_init"
compatibility_minimum = "4.6"
[libraries]
linux = "$<TARGET_FILE:newer_engine>"
]])
add_test(NAME godot.newer_engine COMMAND ${ECOTONE_GODOT} --headless --quit --path ${project}
  --log-file godot.log --script ${CMAKE_CURRENT_SOURCE_DIR}/references.gd)
set_tests_properties(godot.newer_engine PROPERTIES LABELS godot
  PASS_REGULAR_EXPRESSION "references: 1 and 1" FAIL_REGULAR_EXPRESSION "ERROR|WARNING|handle_crash")
