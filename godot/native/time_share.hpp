#pragma once

#include <chrono>
#include <functional>
#include <optional>

namespace ecotone::godot {

/// Whether the add-on may start threads. If not, whoever asks for the result of some background
/// work does that work, with a `TimeShare`.
[[nodiscard]] bool has_threads();

/// Gives one kind of background work a part of each frame of the main thread.
class TimeShare {
 public:
  /// Works for at most about that long. Returns whether there is more to do.
  using Piece = std::function<bool(std::chrono::microseconds)>;

  /// Call it once a frame. It runs one piece, and more until its time is up.
  void run(const Piece& piece);

 private:
  /// When the last `run` began, on a clock that stands still while any share runs.
  std::optional<std::chrono::microseconds> last_turn_;
};

}  // namespace ecotone::godot
