#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/threads.hpp"

namespace ecotone {
namespace {

/// Waits briefly for `done()` without sleeping. Generation runs a hundred short jobs in a row, and
/// waking a thread for each takes longer than the gaps between them.
template <class Done>
void spin_until(Done done) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + std::chrono::microseconds(50);
  while (!done() && Clock::now() < end) {
  }
}

class ThreadPool final : public Executor {
 public:
  explicit ThreadPool(unsigned threads) : threads_(threads) {}

  ~ThreadPool() override {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    work_arrived_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  void run(std::size_t count, const std::function<void(std::size_t)>& task) override {
    Job job{.task = &task, .count = count};
    if (threads_ > 1 && count > 1) offer(job);
    work_on(job);
    spin_until([&] { return job.helpers == 0; });
    std::unique_lock lock(mutex_);
    std::erase(jobs_, &job);
    helper_left_.wait(lock, [&] { return job.helpers == 0; });
  }

 private:
  struct Job {
    const std::function<void(std::size_t)>* task = nullptr;
    std::size_t count = 0;
    std::atomic<std::size_t> next = 0;
    /// Changed only under the mutex.
    std::atomic<int> helpers = 0;
  };

  void offer(Job& job) {
    {
      const std::lock_guard lock(mutex_);
      // Threads start with the first job, so that a world costs little until it is read.
      detail::start_threads(workers_, std::min<std::size_t>(threads_, job.count) - 1,
                            [this] { serve(); });
      jobs_.push_back(&job);
    }
    ++offers_;
    work_arrived_.notify_all();
  }

  /// Guided scheduling: takes batches of consecutive tasks, which tend to share data. Batches
  /// shrink towards the end, so that all threads finish together.
  void work_on(Job& job) const {
    std::size_t first = job.next;
    while (first < job.count) {
      const std::size_t end = first + 1 + (job.count - first) / (std::size_t{4} * threads_);
      if (!job.next.compare_exchange_weak(first, end)) continue;
      for (std::size_t i = first; i < end; ++i) (*job.task)(i);
      first = job.next;
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      work_arrived_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
      if (stopping_) return;
      Job& job = *jobs_.back();
      ++job.helpers;
      lock.unlock();
      work_on(job);
      lock.lock();
      std::erase(jobs_, &job);
      --job.helpers;
      helper_left_.notify_all();
      if (!jobs_.empty()) continue;
      const std::size_t offers = offers_;
      lock.unlock();
      spin_until([&] { return offers_ != offers; });
      lock.lock();
    }
  }

  unsigned threads_;
  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable helper_left_;
  std::vector<Job*> jobs_;
  std::vector<std::thread> workers_;
  std::atomic<std::size_t> offers_ = 0;
  bool stopping_ = false;
};

}  // namespace

std::shared_ptr<Executor> make_thread_pool(unsigned threads) {
  constexpr unsigned most_threads = 1024;
  if (threads > most_threads) {
    detail::fail(ErrorKind::limit, "{} threads are past the limit of {}", threads, most_threads);
  }
  return std::make_shared<ThreadPool>(
      threads > 0 ? threads : std::max(1U, std::thread::hardware_concurrency()));
}

void detail::parallel_for(Executor& executor, std::size_t count,
                          const std::function<void(std::size_t)>& task) {
  static thread_local bool inside_task = false;
  if (count <= 1 || inside_task) {
    const StandardFloats floats;
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }

  std::mutex mutex;
  std::exception_ptr error;
  std::atomic<std::size_t> failed_index = count;
  executor.run(count, [&](std::size_t index) {
    if (index > failed_index) return;
    const StandardFloats floats;
    inside_task = true;
    try {
      task(index);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (index < failed_index) {
        failed_index = index;
        error = std::current_exception();
      }
    }
    inside_task = false;
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace ecotone
