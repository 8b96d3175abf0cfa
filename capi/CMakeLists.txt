# The C API: one shared library with the C++ library inside it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ecotone_c SHARED ${sources})
add_library(ecotone::c ALIAS ecotone_c)
ecotone_target_options(ecotone_c)
# Its users need no C++ compiler.
set_target_properties(ecotone_c PROPERTIES
  EXPORT_NAME c INTERFACE_COMPILE_FEATURES "" VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_definitions(ecotone_c PRIVATE ECOTONE_BUILDING_C ECOTONE_VERSION="${PROJECT_VERSION}")
target_include_directories(ecotone_c PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ecotone_c PRIVATE ecotone::ecotone)

if(WIN32)
  set_target_properties(ecotone_c PROPERTIES PREFIX "")
elseif(APPLE)
  target_link_options(ecotone_c PRIVATE LINKER:-exported_symbol,_ecotone_*)
else()
  # Hidden visibility alone would leave the standard library's templates exported.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(ecotone_c PRIVATE LINKER:--version-script,${exports})
  set_target_properties(ecotone_c PROPERTIES LINK_DEPENDS ${exports})
endif()

# Relative to the file itself, so that an installed tree can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE headers_from_library)
configure_file(ecotone_c.pc.in ecotone_c.pc @ONLY)
