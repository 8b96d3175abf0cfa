# A game that builds Ecotone with itself, and checks that it was not disturbed.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)
enable_testing()

# Neither this nor the lack of optimisation may change a world.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-ffast-math>)
set(settings_before "${CMAKE_BUILD_TYPE};${CMAKE_CXX_FLAGS};${CMAKE_CXX_STANDARD}")

# Both ways use the same folders, so that the library compiles once.
set(source ${CMAKE_SOURCE_DIR}/vendor/ecotone)
if(URL)
  include(FetchContent)
  FetchContent_Declare(ecotone GIT_REPOSITORY ${URL} GIT_TAG release
    SOURCE_DIR ${source} BINARY_DIR ${CMAKE_BINARY_DIR}/vendor/ecotone)
  FetchContent_MakeAvailable(ecotone)
else()
  add_subdirectory(vendor/ecotone)
endif()

if(NOT settings_before STREQUAL "${CMAKE_BUILD_TYPE};${CMAKE_CXX_FLAGS};${CMAKE_CXX_STANDARD}")
  message(FATAL_ERROR "Ecotone changed the game's settings")
endif()
get_directory_property(folders DIRECTORY ${source} SUBDIRECTORIES)
if(NOT folders STREQUAL "${source}/src")
  message(FATAL_ERROR "Ecotone added more than its libraries: ${folders}")
endif()

add_executable(fortress ${source}/examples/cpp/fortress.cpp)
target_link_libraries(fortress PRIVATE ecotone::ecotone ecotone::export)
