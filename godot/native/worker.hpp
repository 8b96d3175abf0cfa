#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace ecotone::godot {

/// Keeps this thread from taking the core of the one that wakes it, which is the main thread in the
/// middle of a frame. Its share of the processor stays the same.
void yield_to_main_thread();

/// A thread that runs one task at a time. Tasks neither throw nor call the engine.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Waits for the task that is running.
  ~Worker();

  /// Replaces a task that has not begun.
  void post(std::function<void()> task);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::function<void()> task_;
  bool stopping_ = false;
  /// Starts with the first task.
  std::thread thread_;
};

}  // namespace ecotone::godot
