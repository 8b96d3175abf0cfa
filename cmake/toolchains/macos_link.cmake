# Zig's linker cannot limit what a library exports, so LLVM's links, with Zig's runtime libraries.
set(runtime ${CMAKE_BINARY_DIR}/runtime)
if(NOT CMAKE_IN_TRY_COMPILE AND NOT EXISTS ${runtime}/libSystem.tbd)
  # Zig builds them when it first links, and names them only in its log.
  file(WRITE ${runtime}/empty.cpp "int main() {}\n")
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env ZIG_VERBOSE_LINK=1
      $ENV{ZIG} c++ -target ${zig_target} -mcpu=${zig_cpu} -O2 -g0 empty.cpp -o empty
    WORKING_DIRECTORY ${runtime} ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^ \n]+/libc\\+\\+(abi)?\\.a" archives "${log}")
  cmake_path(SET system NORMALIZE $ENV{ZIG}/../../lib/zig/libc/darwin/libSystem.tbd)
  file(COPY ${archives} ${system} DESTINATION ${runtime})
endif()

string(JOIN " " link clang++-19 -target ${CMAKE_SYSTEM_PROCESSOR}-apple-macos11 -fuse-ld=lld -nostdlib
  -Wl,-adhoc_codesign,-x <LINK_FLAGS> -o <TARGET> <OBJECTS> <LINK_LIBRARIES>
  "\"-L${runtime}\"" -lc++ -lc++abi -lSystem)
set(CMAKE_CXX_LINK_EXECUTABLE "${link}")
set(CMAKE_CXX_CREATE_SHARED_MODULE "${link} -dynamiclib -install_name @rpath/libecotone.dylib")
set(CMAKE_CXX_CREATE_SHARED_LIBRARY "${link} -dynamiclib -install_name @rpath/libecotone_c.dylib")
