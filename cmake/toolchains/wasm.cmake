# Emscripten, in the folder that the environment's EMSCRIPTEN names. scripts/toolchains.sh installs it.
include($ENV{EMSCRIPTEN}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_C_FLAGS_INIT "-fwasm-exceptions -msimd128")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB")
# Linking takes seconds, and the first time it builds Emscripten's own libraries.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# The dependencies' headers are on the host.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
