// Does to the add-on's library what Godot does first: loads it, and calls its entry point.

#include <cstdint>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace {

struct Initialization {
  int level = 0;
  void* userdata = nullptr;
  void* initialize = nullptr;
  void* deinitialize = nullptr;
};

using Entry = std::uint8_t (*)(void*, void*, Initialization*);

Entry entry_of(const char* file) {
#ifdef _WIN32
  return reinterpret_cast<Entry>(GetProcAddress(LoadLibraryA(file), "ecotone_godot_init"));
#else
  return reinterpret_cast<Entry>(dlsym(dlopen(file, RTLD_NOW), "ecotone_godot_init"));
#endif
}

}  // namespace

int main(int argc, char** argv) {
  const Entry entry = argc == 2 ? entry_of(argv[1]) : nullptr;
  if (entry == nullptr) return 1;
  Initialization answer;
  return entry(nullptr, nullptr, &answer) == 1 && answer.initialize != nullptr ? 0 : 2;
}
