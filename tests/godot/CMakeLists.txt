if(NOT ECOTONE_BUILD_GODOT)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/godot/find_godot.cmake)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A suite is a folder of *_test.gd files, which one launch of the engine runs. Their COST
# makes these slow tests start first.
function(add_godot_suite name suite)
  file(GLOB scripts CONFIGURE_DEPENDS ${suite}/*_test.gd)
  if(NOT scripts)
    return()
  endif()
  add_test(NAME godot.${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${suite} ${ARGN}
      --godot ${ECOTONE_GODOT} --build ${PROJECT_BINARY_DIR})
  set_tests_properties(godot.${name} PROPERTIES
    LABELS godot RESOURCE_LOCK godot_project SKIP_RETURN_CODE 77 TIMEOUT 1200 COST 3)
endfunction()

add_godot_suite(headless headless)
add_godot_suite(compatibility rendered --renderer gl_compatibility)
add_godot_suite(forward_plus rendered --renderer forward_plus)
add_godot_suite(editor editor)
add_godot_suite(exported exported)

# Compatibility is tested with as few texture units as players' machines have.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(texture_units MODULE preload/texture_units.cpp)
  ecotone_target_options(texture_units)
  target_link_libraries(texture_units PRIVATE ${CMAKE_DL_LIBS})
  set_tests_properties(godot.compatibility PROPERTIES
    ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:texture_units>)

  add_library(thread_log MODULE preload/thread_log.cpp)
  ecotone_target_options(thread_log)
  target_link_libraries(thread_log PRIVATE ${CMAKE_DL_LIBS})
  add_godot_suite(no_threads no_threads)
endif()

set(tutorial Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.py --godot ${ECOTONE_GODOT})
add_test(NAME godot.tutorial COMMAND ${tutorial})
add_test(NAME godot.tutorial_exported COMMAND ${tutorial} --exported)
add_test(NAME godot.tutorial_0_1
  COMMAND ${tutorial} --page ${PROJECT_SOURCE_DIR}/tests/released/0.1/tutorial.md)
set_tests_properties(godot.tutorial godot.tutorial_exported godot.tutorial_0_1 PROPERTIES
  LABELS godot SKIP_RETURN_CODE 77 TIMEOUT 1200)

foreach(name exporting no_library)
  add_test(NAME godot.${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(godot.${name} PROPERTIES
    LABELS godot SKIP_RETURN_CODE 77 TIMEOUT 1200 COST 2 ENVIRONMENT GODOT=${ECOTONE_GODOT})
endforeach()

add_executable(load_add_on ../package/loader/load_add_on.cpp)
ecotone_target_options(load_add_on)
target_link_libraries(load_add_on PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME godot.entry_points COMMAND load_add_on $<TARGET_FILE:ecotone_godot>)
set_tests_properties(godot.entry_points PROPERTIES LABELS godot)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(newer_engine)
endif()
