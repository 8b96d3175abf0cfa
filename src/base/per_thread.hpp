#pragma once

#ifdef __MINGW32__
#include <pthread.h>

#include <memory>
#include <new>
#endif

namespace ecotone::detail::inline base {

/// A `T` for this thread, destroyed when it exits. Use it instead of a `thread_local` that has
/// a destructor: MinGW frees those before it destroys them (g++ bug 83562).
template <class T>
T& per_thread() {
#ifdef __MINGW32__
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const auto destroy = [](void* value) { delete static_cast<T*>(value); };
    if (pthread_key_create(&made, destroy) != 0) throw std::bad_alloc();
    return made;
  }();
  if (void* value = pthread_getspecific(key)) return *static_cast<T*>(value);
  auto value = std::make_unique<T>();
  if (pthread_setspecific(key, value.get()) != 0) throw std::bad_alloc();
  return *value.release();
#else
  thread_local T value;
  return value;
#endif
}

}  // namespace ecotone::detail::inline base
