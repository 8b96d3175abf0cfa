add_subdirectory(${PROJECT_SOURCE_DIR}/fuzz ${PROJECT_BINARY_DIR}/fuzz)
target_link_libraries(hardening_tests PRIVATE ecotone_fuzz_targets)
