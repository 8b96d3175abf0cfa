find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

include(../cmake/embed_presets.cmake)
ecotone_embed_presets(${CMAKE_CURRENT_BINARY_DIR}/generated/presets.inc)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/export/[^/]*$")
add_library(ecotone STATIC ${sources})
add_library(ecotone::ecotone ALIAS ecotone)
ecotone_target_options(ecotone)
target_include_directories(ecotone
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE . ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(ecotone SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Only the targets that Simd names are compiled, and all of them whatever -march says.
target_compile_definitions(ecotone PRIVATE
  HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_link_libraries(ecotone PRIVATE
  Threads::Threads fmt::fmt hwy::hwy tomlplusplus::tomlplusplus
  $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)

if(ECOTONE_BUILD_EXPORT AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/export/CMakeLists.txt)
  add_subdirectory(export)
endif()
