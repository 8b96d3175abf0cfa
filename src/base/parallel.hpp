#pragma once

#include <cstddef>
#include <functional>

#include "ecotone/runtime.hpp"

namespace ecotone::detail::inline base {

/// Runs the tasks under `StandardFloats`. If any throw, rethrows the error of the lowest index.
/// A task may call this again; the inner loop then runs on the task's own thread.
void parallel_for(Executor& executor, std::size_t count,
                  const std::function<void(std::size_t)>& task);

}  // namespace ecotone::detail::inline base
