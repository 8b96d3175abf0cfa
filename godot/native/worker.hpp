#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "time_share.hpp"

namespace ecotone::godot {

/// Runs one task at a time in the background: on a thread of its own, or else within `poll`.
class Worker {
 public:
  /// None where nobody waits for a frame.
  using Budget = std::optional<std::chrono::microseconds>;
  /// Does a piece of the work, and is called again until it returns true. It neither throws nor
  /// calls the engine.
  using Task = std::function<bool(Budget)>;

  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Waits for the piece that is running, and drops the rest.
  ~Worker();

  /// Replaces a task that has not begun.
  void post(Task task);
  /// Without threads, works for its share of a frame.
  void poll();
  /// Without threads, does one piece. Returns whether there is more to do here.
  bool work(Budget budget);

 private:
  using Lock = std::unique_lock<std::mutex>;

  void serve();
  /// Releases the lock meanwhile. Returns whether there is more to do.
  bool run_piece(Lock& lock, Budget budget);

  std::mutex mutex_;
  std::condition_variable wake_;
  Task next_;
  /// Empty while a piece of it runs.
  Task begun_;
  bool running_ = false;
  bool stopping_ = false;
  /// Held during `poll`, which scripts may call from several threads of their own.
  std::mutex share_mutex_;
  TimeShare share_;
  /// Starts with the first task.
  std::thread thread_;
};

}  // namespace ecotone::godot
