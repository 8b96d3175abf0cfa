# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_ECOTONE_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(fortress LANGUAGES CXX)

find_package(ecotone 0.1 REQUIRED COMPONENTS export)

add_executable(fortress fortress.cpp)
target_link_libraries(fortress PRIVATE ecotone::ecotone ecotone::export)
