#include "worker.hpp"

#include <utility>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace ecotone::godot {

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::post(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    if (!thread_.joinable()) thread_ = std::thread(&Worker::work, this);
    task_.swap(task);
  }
  wake_.notify_one();
}

void Worker::work() {
#ifdef __linux__
  // Keeps this thread from taking the core of the one that wakes it, which is the main thread in
  // the middle of a frame. Its share of the processor stays the same.
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return stopping_ || task_ != nullptr; });
    if (stopping_) return;
    const std::function<void()> task = std::exchange(task_, nullptr);
    lock.unlock();
    task();
  }
}

}  // namespace ecotone::godot
