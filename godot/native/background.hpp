#pragma once

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace ecotone::godot {

/// Keeps the calling thread from taking the core of the one that wakes it, which is the main thread
/// in the middle of a frame. Its share of the processor stays the same.
inline void work_in_background() {
#ifdef __linux__
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
}

}  // namespace ecotone::godot
