# Zig's Clang and libc++, for `zig_target`. The environment's ZIG names the program, which
# scripts/toolchains.sh installs.
set(CMAKE_C_COMPILER $ENV{ZIG} cc -target ${zig_target})
set(CMAKE_CXX_COMPILER $ENV{ZIG} c++ -target ${zig_target})
set(zig_cpu baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Without this, Zig's Clang refuses the AVX-512 kernels. It enables no instruction elsewhere.
  set(zig_cpu baseline+evex512)
endif()
# Unlike Clang, Zig adds debug information by default.
set(CMAKE_C_FLAGS_INIT "-g0 -mcpu=${zig_cpu} ${zig_flags}")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
find_program(CMAKE_AR llvm-ar-19 REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib-19 REQUIRED)
