find_package(nlohmann_json REQUIRED)
target_link_libraries(recipe_tests PRIVATE nlohmann_json::nlohmann_json)

# The system's own Python is the one that sees the system's jsonschema.
find_program(ECOTONE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME recipe.schema
  COMMAND ${ECOTONE_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py $<TARGET_FILE:ecotone_cli>)
