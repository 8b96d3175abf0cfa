# A game that uses only the core, installed or from the folder ECOTONE_SOURCE.
cmake_minimum_required(VERSION 3.25)
project(light_game LANGUAGES CXX)

if(ECOTONE_SOURCE)
  add_subdirectory(${ECOTONE_SOURCE} ecotone)
else()
  find_package(ecotone 0.1 REQUIRED ${COMPONENTS})
endif()
add_executable(light_game light_game.cpp)
target_link_libraries(light_game PRIVATE ecotone::ecotone)
