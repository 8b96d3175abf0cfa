// Preloaded into Godot, this makes OpenGL report 16 texture units, as macOS and most WebGL 2
// browsers do. Software rendering has 32, which hides a shader that uses too many.

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

namespace {

constexpr unsigned gl_max_texture_image_units = 0x8872;

using Function = void (*)();
using GetProcAddress = Function (*)(const char*);
using GetIntegerv = void (*)(unsigned, int*);
using Dlsym = void* (*)(void*, const char*);

GetProcAddress driver_get_proc_address = nullptr;

void get_integerv(unsigned name, int* values) {
  static const auto original =
      reinterpret_cast<GetIntegerv>(driver_get_proc_address("glGetIntegerv"));
  original(name, values);
  if (name != gl_max_texture_image_units) return;
  *values = 16;
  // Lets a test check that the limit is in force.
  setenv("ECOTONE_REPORTED_TEXTURE_UNITS", "16", 1);
}

Function get_proc_address(const char* name) {
  const bool wrapped = std::strcmp(name, "glGetIntegerv") == 0;
  return wrapped ? reinterpret_cast<Function>(&get_integerv) : driver_get_proc_address(name);
}

}  // namespace

// Godot opens libGL itself and looks the loader up in it, so a preloaded loader would go unused.
extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
  static const auto original = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  if (std::strcmp(name, "glXGetProcAddressARB") != 0) return original(handle, name);
  void* const found = original(handle, name);
  if (found == nullptr) return nullptr;
  driver_get_proc_address = reinterpret_cast<GetProcAddress>(found);
  return reinterpret_cast<void*>(&get_proc_address);
}
