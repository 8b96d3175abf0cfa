# It replaces the allocator and caps the address space, which the sanitizers need for themselves.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set_target_properties(memory_tests PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_link_libraries(memory_tests PRIVATE ecotone::export)
