#include "stepper.hpp"

#include <chrono>
#include <utility>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

#include "ecotone/error.hpp"

namespace ecotone::godot {

Stepper::~Stepper() {
  {
    const std::scoped_lock lock(task_mutex_);
    abandoned_ = true;
  }
  wake_.notify_one();
  if (worker_.joinable()) worker_.join();
}

void Stepper::start(std::uint64_t ticks) {
  const std::scoped_lock lock(mutex_);
  if (step_.valid()) throw Error(ErrorKind::argument, "a step is running already");
  if (!worker_.joinable()) worker_ = std::thread(&Stepper::work, this);
  {
    const std::scoped_lock handover(task_mutex_);
    task_ = std::packaged_task<Changes()>([this, ticks] { return run(ticks); });
    step_ = task_.get_future();
  }
  wake_.notify_one();
}

bool Stepper::busy() {
  const std::scoped_lock lock(mutex_);
  return step_.valid() && step_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

Changes Stepper::finish() {
  const std::scoped_lock lock(mutex_);
  if (!step_.valid()) throw Error(ErrorKind::argument, "no step is running");
  return step_.get();
}

void Stepper::work() {
#ifdef __linux__
  // Keeps this thread from taking the core of the one that wakes it, which is the main thread in
  // the middle of a frame. Its share of the processor stays the same.
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
  while (true) {
    std::unique_lock lock(task_mutex_);
    wake_.wait(lock, [this] { return abandoned_ || task_.valid(); });
    if (abandoned_) return;
    auto task = std::exchange(task_, {});
    lock.unlock();
    task();
  }
}

Changes Stepper::run(std::uint64_t ticks) {
  before_ = world_.snapshot();
  if (ticks <= 1) return world_.step(ticks);
  std::vector<std::string> dropped;
  for (std::uint64_t tick = 0; tick < ticks && !abandoned_; ++tick) {
    const std::vector<std::string> causes = world_.step().dropped_events;
    dropped.insert(dropped.end(), causes.begin(), causes.end());
  }
  Changes changes = changes_between(*before_, world_);
  changes.dropped_events = std::move(dropped);
  return changes;
}

}  // namespace ecotone::godot
