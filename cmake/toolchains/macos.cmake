# For macOS 11 or later on CMAKE_SYSTEM_PROCESSOR, with none of Apple's tools.
set(CMAKE_SYSTEM_NAME Darwin)
string(REPLACE arm64 aarch64 zig_target ${CMAKE_SYSTEM_PROCESSOR}-macos.11.0)
# Given those macros, zlib and libpng take the system for Mac OS 9.
set(zig_flags -fno-define-target-os-macros)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-19 REQUIRED)
set(CMAKE_USER_MAKE_RULES_OVERRIDE_CXX ${CMAKE_CURRENT_LIST_DIR}/macos_link.cmake)
