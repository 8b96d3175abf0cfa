find_package(Threads REQUIRED QUIET)
# A parent project may bring its own copies.
foreach(package IN ITEMS fmt hwy tomlplusplus)
  if(NOT TARGET ${package}::${package})
    find_package(${package} REQUIRED)
  endif()
endforeach()
find_package(zstd REQUIRED)
if(TARGET zstd::libzstd_shared)
  set(zstd zstd::libzstd_shared)
else()
  set(zstd zstd::libzstd_static)
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

include(../cmake/embed_presets.cmake)
ecotone_embed_presets(presets ${CMAKE_CURRENT_BINARY_DIR}/generated/presets.inc)
ecotone_embed_presets(presets/parts ${CMAKE_CURRENT_BINARY_DIR}/generated/preset_parts.inc)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(import|export)/[^/]*$")
add_library(ecotone STATIC ${sources})
add_library(ecotone::ecotone ALIAS ecotone)
ecotone_target_options(ecotone)
target_include_directories(ecotone
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE . ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(ecotone SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR})
# Only the targets that Simd names are compiled, and all of them whatever -march says.
target_compile_definitions(ecotone PRIVATE
  HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=~(HWY_SCALAR|HWY_EMU128|HWY_WASM|HWY_NEON|HWY_SSE4|HWY_AVX2|HWY_AVX3)")
target_link_libraries(ecotone PRIVATE Threads::Threads fmt::fmt hwy::hwy tomlplusplus::tomlplusplus ${zstd})

if(ECOTONE_BUILD_IMPORT OR ECOTONE_BUILD_EXPORT)
  foreach(package IN ITEMS PNG ZLIB OpenEXR nlohmann_json)
    find_package(${package} REQUIRED)
  endforeach()
endif()

if(ECOTONE_BUILD_IMPORT)
  add_subdirectory(import)
  target_link_libraries(ecotone PRIVATE ecotone::import)
else()
  target_sources(ecotone PRIVATE import/switched_off.cpp)
endif()

if(ECOTONE_BUILD_EXPORT)
  add_subdirectory(export)
endif()
