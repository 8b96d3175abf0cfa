// Does to the add-on's library what Godot does first: loads it, and calls its entry point. The
// engine is a mock, which then withholds each function that the library asked for, one at a time.
// The packages' tests link this without the C++ runtime.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace {

using Function = void (*)();

struct Initialization {
  int level = 0;
  void* userdata = nullptr;
  void (*initialize)(void*, int) = nullptr;
  void (*deinitialize)(void*, int) = nullptr;
};

using Entry = std::uint8_t (*)(Function (*)(const char*), void*, Initialization*);

/// Godot has these from the first minor version on, and deprecates them in the second.
struct Lifetime {
  const char* name;
  std::uint32_t since;
  std::uint32_t deprecated;
};

constexpr Lifetime lifetimes[] = {{"get_godot_version", 1, 5},
                                  {"classdb_construct_object", 1, 4},
                                  {"classdb_construct_object2", 4, 7},
                                  {"classdb_construct_object3", 7, 99},
                                  {"classdb_register_extension_class4", 4, 5},
                                  {"classdb_register_extension_class5", 5, 7},
                                  {"classdb_register_extension_class6", 7, 99}};
constexpr int most_names = 128;
constexpr int scene_level = 2;
constexpr int editor_level = 3;

struct Mock {
  std::uint32_t minor = 0;
  const char* withheld = "";
  char asked[most_names][64] = {};
  int asked_count = 0;
  char message[256] = {};
  int message_count = 0;
};

Mock mock;

void check(bool condition, const char* fault, const char* name) {
  if (condition) return;
  static_cast<void>(std::fprintf(stderr, "Godot 4.%u: %s: %s\n", mock.minor, fault, name));
  std::_Exit(1);
}

bool same(const char* one, const char* other) { return std::strcmp(one, other) == 0; }

void print_error(const char* message, const char*, const char*, std::int32_t, std::uint8_t) {
  std::strncpy(mock.message, message, sizeof mock.message - 1);
  ++mock.message_count;
}

void get_version(std::uint32_t* numbers) {
  numbers[0] = 4;
  numbers[1] = mock.minor;
}

void* find_nothing(int /*type*/) { return nullptr; }

void must_not_be_called() { check(false, "called the engine too early, without", mock.withheld); }

Function get_proc_address(const char* name) {
  check(mock.asked_count < most_names, "too many names", name);
  std::strncpy(mock.asked[mock.asked_count++], name, sizeof mock.asked[0] - 1);
  for (const Lifetime& each : lifetimes) {
    const bool current = each.since <= mock.minor && mock.minor < each.deprecated;
    check(current || !same(each.name, name), "asked for a missing or deprecated function", name);
  }
  if (same(name, mock.withheld)) return nullptr;
  if (same(name, "print_error")) return reinterpret_cast<Function>(print_error);
  if (same(name, "get_godot_version2")) return reinterpret_cast<Function>(get_version);
  if (same(name, "get_variant_from_type_constructor")) {
    return reinterpret_cast<Function>(find_nothing);
  }
  return must_not_be_called;
}

void check_engine(Entry entry, std::uint32_t minor) {
  mock = {.minor = minor};
  Initialization answer;
  check(entry(get_proc_address, nullptr, &answer) == 1, "refused a whole engine", mock.message);
  const Mock whole = mock;
  check(whole.asked_count > 0, "checked no function before it accepted the engine", "");

  // The mock has no types, so the second stage has to stop, and leave nothing for the later ones.
  answer.initialize(nullptr, scene_level);
  answer.initialize(nullptr, editor_level);
  answer.deinitialize(nullptr, editor_level);
  answer.deinitialize(nullptr, scene_level);
  check(mock.message_count == 1, "did not log exactly one message, without", "Variant types");

  for (int index = 0; index < whole.asked_count; ++index) {
    const char* name = whole.asked[index];
    mock = {.minor = minor, .withheld = name};
    check(entry(get_proc_address, nullptr, &answer) == 0, "accepted an engine without", name);
    if (same(name, "print_error")) continue;
    check(mock.message_count == 1, "did not log exactly one message, without", name);
    check(std::strstr(mock.message, name) != nullptr, "its message does not name", name);
  }
}

#ifdef _WIN32
HMODULE load(const char* file) { return LoadLibraryA(file); }
Entry entry_of(HMODULE library) {
  return reinterpret_cast<Entry>(GetProcAddress(library, "ecotone_godot_init"));
}
bool unload(HMODULE library) { return FreeLibrary(library) != 0; }
#else
void* load(const char* file) { return dlopen(file, RTLD_NOW); }
Entry entry_of(void* library) {
  return reinterpret_cast<Entry>(dlsym(library, "ecotone_godot_init"));
}
bool unload(void* library) { return dlclose(library) == 0; }
#endif

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  auto* const library = load(argv[1]);
  const Entry entry = entry_of(library);
  if (entry == nullptr) return 1;
  check_engine(entry, 6);
  check_engine(entry, 7);
  // A library that leaves destructors registered crashes the exit that follows.
  return unload(library) ? 0 : 1;
}
