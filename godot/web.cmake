# Links the add-on for Godot's web export, as a module that brings its own C++ runtime. Godot's has no
# exceptions, so only the C library is shared with it.
block(PROPAGATE CMAKE_CXX_LINK_EXECUTABLE)
  foreach(name LLVM_ROOT CACHE)
    execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config ${name}
      OUTPUT_VARIABLE em_${name} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  set(runtime libc++-legacyexcept libc++abi-legacyexcept libunwind-legacyexcept)
  add_custom_target(ecotone_web_runtime
    COMMAND ${EMSCRIPTEN_ROOT_PATH}/embuilder --pic build ${runtime}
    COMMENT "Building Emscripten's C++ runtime"
    VERBATIM)
  add_dependencies(ecotone_godot ecotone_web_runtime)
  list(TRANSFORM runtime REPLACE "^lib" "-l")
  list(JOIN runtime " " runtime)

  # Emscripten would link with -shared. Weak symbols, such as templates and operator new, would then
  # bind to Godot's copies, which abort where ours throw. With -pie they do not, and it loads the same.
  string(JOIN " " CMAKE_CXX_LINK_EXECUTABLE
    "\"${em_LLVM_ROOT}/wasm-ld\"" --experimental-pic -pie --no-entry --strip-all --compress-relocations
    --import-memory --unresolved-symbols=import-dynamic
    --export=ecotone_godot_init --export=__wasm_call_ctors --export=__wasm_apply_data_relocs
    <OBJECTS> <LINK_LIBRARIES> "-L\"${em_CACHE}/sysroot/lib/wasm32-emscripten/pic\"" ${runtime} -o <TARGET>)
endblock()

set_target_properties(ecotone_godot PROPERTIES
  PREFIX lib SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY $<1:${bin}>)
