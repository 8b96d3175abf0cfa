find_package(PNG REQUIRED)
target_link_libraries(export_tests PRIVATE ecotone::export PNG::PNG)
