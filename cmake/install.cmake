include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ecotone)

install(DIRECTORY include/ecotone TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
foreach(target IN ITEMS ecotone ecotone_export)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT ${target})
    install(EXPORT ${target} FILE ${target}-targets.cmake NAMESPACE ecotone:: DESTINATION ${package_folder})
  endif()
endforeach()
if(TARGET ecotone_cli)
  install(TARGETS ecotone_cli)
endif()

write_basic_package_version_file(ecotone-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/ecotone-config.cmake ${PROJECT_BINARY_DIR}/ecotone-config-version.cmake
  DESTINATION ${package_folder})
