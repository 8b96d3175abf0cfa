find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(LIBNOISE_INCLUDE_DIR libnoise/noise.h REQUIRED)
find_library(LIBNOISE_LIBRARY noise REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ecotone_bench ${sources})
ecotone_target_options(ecotone_bench)
target_include_directories(ecotone_bench SYSTEM PRIVATE ${LIBNOISE_INCLUDE_DIR})
target_compile_definitions(ecotone_bench PRIVATE ECOTONE_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ecotone_bench PRIVATE
  ecotone::ecotone CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json ${LIBNOISE_LIBRARY} ${CMAKE_DL_LIBS})
