#pragma once

#include <algorithm>
#include <vector>

namespace ecotone::detail::inline base {

/// Sorts, and drops repeats.
template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace ecotone::detail::inline base
