if(NOT ECOTONE_BUILD_CLI)
  message(FATAL_ERROR "ECOTONE_BUILD_TESTS needs ECOTONE_BUILD_CLI")
endif()
find_package(nlohmann_json REQUIRED)
add_dependencies(cli_tests ecotone_cli)
target_link_libraries(cli_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE
  ECOTONE_PROGRAM_DIR="$<TARGET_FILE_DIR:ecotone_cli>" ECOTONE_VERSION="${PROJECT_VERSION}")
