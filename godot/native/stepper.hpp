#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "ecotone/world.hpp"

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
  void work();
  Changes run(std::uint64_t ticks);

  World world_;
  /// Where the last step began. Held until the next, so that its memory is freed off the main
  /// thread.
  std::optional<Snapshot> before_;
  std::atomic<bool> abandoned_ = false;
  std::mutex mutex_;
  std::future<Changes> step_;
  /// Guards `task_`. `mutex_` cannot, as it is held while a step is waited for.
  std::mutex task_mutex_;
  std::condition_variable wake_;
  std::packaged_task<Changes()> task_;
  /// Starts with the first step.
  std::thread worker_;
};

}  // namespace ecotone::godot
