# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_ECOTONE_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(fortress LANGUAGES C)

find_package(ecotone 0.1 REQUIRED COMPONENTS c)

add_executable(fortress fortress.c)
target_link_libraries(fortress PRIVATE ecotone::c)
