#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <mutex>
#include <optional>

#include "ecotone/world.hpp"
#include "worker.hpp"

namespace ecotone::godot {

/// A world, and the step that runs on it in the background. No engine call is made from there.
class Stepper {
 public:
  explicit Stepper(World world) : world_(std::move(world)) {}
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  /// Waits for the tick that is running, and drops those after it.
  ~Stepper();

  [[nodiscard]] World& world() { return world_; }

  /// Throws if the last one has not been finished.
  void start(std::uint64_t ticks);
  /// Whether `finish` would have to wait.
  [[nodiscard]] bool busy();
  /// Returns the step's changes, or throws what it threw.
  [[nodiscard]] Changes finish();

 private:
  Changes run(std::uint64_t ticks);

  World world_;
  /// Where the last step began. Held until the next, so that its memory is freed off the main
  /// thread.
  std::optional<Snapshot> before_;
  std::atomic<bool> abandoned_ = false;
  std::mutex mutex_;
  std::future<Changes> step_;
  /// Last, so that its task has ended before the rest is destroyed.
  Worker worker_;
};

}  // namespace ecotone::godot
