// The WebAssembly tag that C++ exceptions are thrown with. A module usually imports it, but Godot's
// web templates are built without exceptions, and have none.
#ifdef __EMSCRIPTEN__
asm(".tagtype __cpp_exception i32\n"
    ".globl __cpp_exception\n"
    ".hidden __cpp_exception\n"
    "__cpp_exception:\n");
#endif
