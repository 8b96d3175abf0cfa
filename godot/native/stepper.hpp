#pragma once

#include <cstdint>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "worker.hpp"

namespace ecotone::godot {

/// A world, and the step that runs on it in the background. No engine call is made from there.
/// Destroying it waits for the tick that is running, and drops those after it.
class Stepper {
 public:
  explicit Stepper(World world) : world_(std::move(world)) {}

  [[nodiscard]] World& world() { return world_; }

  /// Throws if the last one has not been finished.
  void start(std::uint64_t ticks);
  /// Whether `finish` would have to wait. Without threads, call it once a frame: it does the work.
  [[nodiscard]] bool busy();
  /// Returns the step's changes, or throws what it threw.
  [[nodiscard]] Changes finish();

 private:
  struct Step {
    std::uint64_t ticks = 0;
    std::uint64_t ticks_done = 0;
    bool begun = false;
    std::vector<std::string> dropped_events{};
    std::promise<Changes> result{};
  };

  /// Works on one tick. Returns the changes of the whole step after its last.
  std::optional<Changes> advance(Step& step, Worker::Budget budget);

  World world_;
  /// Where the last step began. Held until the next, so that its memory is freed off the main
  /// thread.
  std::optional<Snapshot> before_;
  std::mutex mutex_;
  std::future<Changes> result_;
  /// Last, so that its task has ended before the rest is destroyed.
  Worker worker_;
};

}  // namespace ecotone::godot
