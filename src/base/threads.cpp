#include "base/threads.hpp"

#include <exception>

#include "ecotone/threads.hpp"

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace ecotone {

void yield_to_main_thread() {
#ifdef __linux__
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
}

void detail::start_threads(std::vector<std::thread>& threads, std::size_t count,
                           const std::function<void()>& serve) {
  try {
    while (threads.size() < count) threads.emplace_back(serve);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
  }
}

}  // namespace ecotone
