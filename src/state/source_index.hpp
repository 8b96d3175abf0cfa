#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::detail::state {

struct Source;
struct State;

/// Finds sources by where they reach. It describes the state that was last asked about, and goes to
/// the next by the sources that differ, so a world that never asks pays nothing. Safe from any
/// thread.
class SourceIndex {
 public:
  /// The sources that stand within their furthest reach of a wrapped cell, in no order.
  [[nodiscard]] std::vector<const Source*> may_reach(const State& state, Cell cell);

 private:
  class Buckets;

  std::mutex mutex_;
  std::shared_ptr<Buckets> buckets_;
  /// The sources that were looked at one by one since the index last moved.
  std::size_t looked_at_ = 0;
};

/// Whether any of the source's cells is within this grid distance.
[[nodiscard]] bool stands_within(const Grid& grid, const Source& source, Cell centre,
                                 double radius);

}  // namespace ecotone::detail::state
