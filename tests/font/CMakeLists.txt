target_link_libraries(font_tests PRIVATE ecotone::export)
target_compile_definitions(font_tests PRIVATE ECOTONE_FONT="${ECOTONE_FONT}")
