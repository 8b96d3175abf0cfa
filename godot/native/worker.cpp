#include "worker.hpp"

#include <utility>

#include "ecotone/threads.hpp"

namespace ecotone::godot {

Worker::~Worker() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::post(Task task) {
  {
    const Lock lock(mutex_);
    if (has_threads() && !thread_.joinable()) thread_ = std::thread(&Worker::serve, this);
    next_.swap(task);
  }
  wake_.notify_one();
}

void Worker::poll() {
  if (has_threads()) return;
  const Lock sharing(share_mutex_);
  share_.run([this](std::chrono::microseconds budget) { return work(budget); });
}

bool Worker::work(Budget budget) {
  if (has_threads()) return false;
  Lock lock(mutex_);
  return !running_ && run_piece(lock, budget);
}

void Worker::serve() {
  yield_to_main_thread();
  for (Lock lock(mutex_); !stopping_;) {
    if (!run_piece(lock, std::nullopt) && !stopping_) wake_.wait(lock);
  }
}

bool Worker::run_piece(Lock& lock, Budget budget) {
  Task task = std::exchange(begun_ ? begun_ : next_, nullptr);
  if (!task) return false;
  running_ = true;
  lock.unlock();
  // What a finished task holds may be slow to free.
  if (task(budget)) task = nullptr;
  lock.lock();
  running_ = false;
  begun_ = std::move(task);
  return begun_ || next_;
}

}  // namespace ecotone::godot
