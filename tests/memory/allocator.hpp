#pragma once

#include <cstdint>

/// This program's `operator new` counts, and fails on demand.
namespace ecotone::test {

[[nodiscard]] std::int64_t live_bytes();
[[nodiscard]] std::int64_t allocations();

/// While it lives, every allocation after the next `allowed` fails.
class MemoryRunsOut {
 public:
  explicit MemoryRunsOut(std::int64_t allowed);
  MemoryRunsOut(const MemoryRunsOut&) = delete;
  MemoryRunsOut& operator=(const MemoryRunsOut&) = delete;
  ~MemoryRunsOut();
};

}  // namespace ecotone::test
