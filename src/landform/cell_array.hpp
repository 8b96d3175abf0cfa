#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include "base/parallel.hpp"

namespace ecotone::detail::landform {

/// Leaves the elements that a vector would zero unset.
template <class T>
struct UnsetAllocator : std::allocator<T> {
  UnsetAllocator() = default;
  template <class Other>
  explicit UnsetAllocator(const UnsetAllocator<Other>& /*other*/) {}

  template <class Other>
  struct rebind {
    using other = UnsetAllocator<Other>;
  };

  template <class Element>
  void construct(Element* place) {
    new (place) Element;
  }
};

/// A value for each cell, unset at first. Zeroing it would take a pass on one thread, which would
/// also take all of its page faults.
template <class T>
using CellArray = std::vector<T, UnsetAllocator<T>>;

/// Calls `visit(first, end)` on all threads, for bands of the numbers below `count`. If it returns
/// something, so does this: the results in the order of the bands.
template <class Index, class Visit>
auto for_each_band(Executor& executor, Index count, Visit visit, Index band = 8192) {
  const auto bands = static_cast<std::size_t>((count + band - 1) / band);
  const auto run = [&](std::size_t i) {
    const Index first = static_cast<Index>(i) * band;
    return visit(first, std::min(first + band, count));
  };
  using Result = decltype(run(0));
  if constexpr (std::is_void_v<Result>) {
    parallel_for(executor, bands, run);
  } else {
    std::vector<Result> results(bands);
    parallel_for(executor, bands, [&](std::size_t i) { results[i] = run(i); });
    return results;
  }
}

}  // namespace ecotone::detail::landform
