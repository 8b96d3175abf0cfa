#include "stepper.hpp"

#include <chrono>
#include <memory>
#include <utility>

#include "ecotone/error.hpp"

namespace ecotone::godot {

Stepper::~Stepper() { abandoned_ = true; }

void Stepper::start(std::uint64_t ticks) {
  const std::scoped_lock lock(mutex_);
  if (step_.valid()) throw Error(ErrorKind::argument, "a step is running already");
  const auto task =
      std::make_shared<std::packaged_task<Changes()>>([this, ticks] { return run(ticks); });
  std::future<Changes> step = task->get_future();
  worker_.post([task] { (*task)(); });
  step_ = std::move(step);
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
