#include "worker.hpp"

#include <utility>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace ecotone::godot {

void yield_to_main_thread() {
#ifdef __linux__
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
}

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
  yield_to_main_thread();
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
