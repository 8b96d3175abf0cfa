# For any Linux on CMAKE_SYSTEM_PROCESSOR with glibc 2.28 or later.
set(CMAKE_SYSTEM_NAME Linux)
set(zig_target ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu.2.28)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)

# Zig's own helper library would replace glibc's memcpy, memset and floor with slow ones. Zig also has no
# crtbegin, without which an unloaded library leaves its destructors registered, and the host crashes at exit.
file(GLOB gcc /usr/lib/gcc*/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu/12)
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-rtlib=none -Wl,-z,defs ${gcc}/crtbeginS.o ${gcc}/libgcc.a ${gcc}/crtendS.o")
