add_executable(ecotone_probe main.cpp locked_file.cpp)
ecotone_target_options(ecotone_probe)
set_target_properties(ecotone_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ecotone_probe PRIVATE ../.. ${PROJECT_SOURCE_DIR}/src)
target_compile_options(ecotone_probe PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
# Zig turns this sanitizer on in code that is not optimised.
target_compile_options(ecotone_probe PRIVATE $<$<BOOL:${zig_target}>:-fno-sanitize=undefined>)
set_target_properties(ecotone_probe PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
# Under Node it reads and writes the real file system.
target_link_options(ecotone_probe PRIVATE "$<$<BOOL:${EMSCRIPTEN}>:-sNODERAWFS;-sEXIT_RUNTIME;-O1>")
target_link_libraries(ecotone_probe PRIVATE ecotone::ecotone)
