#include "stepper.hpp"

#include <chrono>
#include <exception>
#include <memory>
#include <utility>

#include "ecotone/error.hpp"

namespace ecotone::godot {

void Stepper::start(std::uint64_t ticks) {
  const std::scoped_lock lock(mutex_);
  if (result_.valid()) throw Error(ErrorKind::argument, "a step is running already");
  const auto step = std::make_shared<Step>(Step{.ticks = ticks});
  std::future<Changes> result = step->result.get_future();
  worker_.post([this, step](Worker::Budget budget) {
    try {
      std::optional<Changes> changes = advance(*step, budget);
      if (!changes) return false;
      step->result.set_value(std::move(*changes));
    } catch (...) {
      step->result.set_exception(std::current_exception());
    }
    return true;
  });
  result_ = std::move(result);
  // The first tick begins now, as it would on a thread, so that later events go to the next.
  worker_.work(std::chrono::microseconds(0));
}

bool Stepper::busy() {
  const std::scoped_lock lock(mutex_);
  worker_.poll();
  return result_.valid() && result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

Changes Stepper::finish() {
  const std::scoped_lock lock(mutex_);
  if (!result_.valid()) throw Error(ErrorKind::argument, "no step is running");
  while (worker_.work(std::nullopt)) {
  }
  return result_.get();
}

std::optional<Changes> Stepper::advance(Step& step, Worker::Budget budget) {
  if (!std::exchange(step.begun, true)) before_ = world_.snapshot();
  if (step.ticks == 0) return world_.step(0);
  std::optional<Changes> changes = budget ? world_.step_for(*budget) : world_.step();
  if (!changes || step.ticks == 1) return changes;
  step.dropped_events.insert(step.dropped_events.end(), changes->dropped_events.begin(),
                             changes->dropped_events.end());
  if (++step.ticks_done < step.ticks) return std::nullopt;
  changes = changes_between(before_.value(), world_);
  changes->dropped_events = std::move(step.dropped_events);
  return changes;
}

}  // namespace ecotone::godot
