# The add-on's native library. Godot itself supplies the header of its C interface.
include(find_godot.cmake)
set(engine_interface ${CMAKE_CURRENT_BINARY_DIR}/engine/gdextension_interface.h)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/engine)
add_custom_command(OUTPUT ${engine_interface}
  COMMAND ${ECOTONE_GODOT} --headless --quiet --dump-gdextension-interface
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/engine
  COMMENT "Asking Godot for its interface header"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
if(EMSCRIPTEN)
  # CMake knows no modules there.
  add_executable(ecotone_godot ${sources} ${engine_interface})
else()
  add_library(ecotone_godot MODULE ${sources} ${engine_interface})
endif()
ecotone_target_options(ecotone_godot)
target_include_directories(ecotone_godot PRIVATE native)
target_include_directories(ecotone_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/engine)
target_link_libraries(ecotone_godot PRIVATE ecotone::ecotone)

# The folders that ecotone.gdextension names.
if(APPLE)
  set(platform macos)
elseif(EMSCRIPTEN)
  set(platform web)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  string(TOLOWER ${CMAKE_SYSTEM_NAME}-arm64 platform)
else()
  string(TOLOWER ${CMAKE_SYSTEM_NAME}-x86_64 platform)
endif()
if(ECOTONE_DEPENDENCY_SOURCES)
  # For scripts/package, which must not disturb the checkout's own add-on.
  set(bin ${CMAKE_CURRENT_BINARY_DIR}/bin/${platform})
else()
  set(bin ${CMAKE_CURRENT_SOURCE_DIR}/addons/ecotone/bin/${platform})
endif()
# The generator expression keeps multi-configuration builds from adding a folder.
set_target_properties(ecotone_godot PROPERTIES OUTPUT_NAME ecotone LIBRARY_OUTPUT_DIRECTORY $<1:${bin}>)

if(EMSCRIPTEN)
  include(web.cmake)
elseif(WIN32)
  set_target_properties(ecotone_godot PROPERTIES PREFIX "")
elseif(APPLE)
  set_target_properties(ecotone_godot PROPERTIES SUFFIX .dylib)
  target_link_options(ecotone_godot PRIVATE LINKER:-exported_symbol,_ecotone_godot_init)
else()
  # Godot has its own copies of zstd and the C++ runtime: our symbols are hidden so that they cannot clash.
  target_link_options(ecotone_godot PRIVATE
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
  if(NOT ECOTONE_DEPENDENCY_SOURCES)
    set_target_properties(ecotone_godot PROPERTIES BUILD_RPATH $ORIGIN/ecotone_libs)
    add_custom_command(TARGET ecotone_godot POST_BUILD
      COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:ecotone_godot> -DFOLDER=${bin}/ecotone_libs
        -P ${CMAKE_CURRENT_SOURCE_DIR}/native/bundle_libraries.cmake
      VERBATIM)
  endif()
endif()
