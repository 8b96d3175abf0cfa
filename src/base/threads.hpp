#pragma once

#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace ecotone::detail::inline base {

/// Adds threads that run `serve` until there are that many, or until the system refuses one.
/// WebAssembly without pthreads refuses all, so the caller must be able to do their work itself.
void start_threads(std::vector<std::thread>& threads, std::size_t count,
                   const std::function<void()>& serve);

}  // namespace ecotone::detail::inline base
