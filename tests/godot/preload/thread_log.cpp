// Preloaded into Godot, this writes a line for each thread that anything starts.

#include <dlfcn.h>
#include <pthread.h>

#include <cstdio>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved names
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*run)(void*),
                                                             void* argument) noexcept {
  static const auto original =
      reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  static_cast<void>(std::fputs("== a thread starts\n", stderr));
  return original(thread, attributes, run, argument);
}
