# Gives ecotone::ecotone, and ecotone::export (the component `export`) where libpng is found.
# The component `c`, ecotone::c, needs no other package: ask for it alone, and nothing else is sought.
include(${CMAKE_CURRENT_LIST_DIR}/ecotone_c-targets.cmake OPTIONAL)
if(ecotone_FIND_COMPONENTS STREQUAL "c" AND TARGET ecotone::c)
  set(ecotone_c_FOUND TRUE)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(zstd)
foreach(_ecotone_package IN ITEMS fmt hwy tomlplusplus)
  if(NOT TARGET ${_ecotone_package}::${_ecotone_package})
    find_dependency(${_ecotone_package})
  endif()
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/ecotone-targets.cmake)

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/ecotone_export-targets.cmake)
  find_package(PNG QUIET)
  if(PNG_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/ecotone_export-targets.cmake)
  endif()
endif()

foreach(_ecotone_component IN LISTS ecotone_FIND_COMPONENTS)
  if(TARGET ecotone::${_ecotone_component})
    set(ecotone_${_ecotone_component}_FOUND TRUE)
  elseif(ecotone_FIND_REQUIRED_${_ecotone_component})
    set(ecotone_FOUND FALSE)
    set(ecotone_NOT_FOUND_MESSAGE
      "No component '${_ecotone_component}'. 'export' needs libpng and ECOTONE_BUILD_EXPORT, 'c' needs ECOTONE_BUILD_C, and there is no other.")
  endif()
endforeach()
