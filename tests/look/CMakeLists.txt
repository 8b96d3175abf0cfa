target_link_libraries(look_tests PRIVATE ecotone::c)
