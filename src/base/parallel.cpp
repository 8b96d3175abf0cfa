#include "base/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>

#include "base/float_mode.hpp"

namespace ecotone::detail::inline base {

void parallel_for(Executor& executor, std::size_t count,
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

}  // namespace ecotone::detail::inline base
