#pragma once

#include <cstddef>
#include <queue>
#include <span>
#include <utility>
#include <vector>

namespace ecotone::detail::inline base {

/// Shares out `count` things in proportion to the weights, by the method of Sainte-Laguë. A weight
/// of less than about half a share gets none. Ties go to the first.
[[nodiscard]] inline std::vector<int> apportion(std::span<const double> weights, int count) {
  std::vector<int> shares(weights.size());
  std::priority_queue<std::pair<double, std::ptrdiff_t>> claims;
  for (std::ptrdiff_t i = 0; const double weight : weights) claims.emplace(weight, i--);
  for (; count > 0 && !claims.empty(); --count) {
    const std::ptrdiff_t negated = claims.top().second;
    const auto i = static_cast<std::size_t>(-negated);
    claims.pop();
    claims.emplace(weights[i] / (2 * ++shares[i] + 1), negated);
  }
  return shares;
}

}  // namespace ecotone::detail::inline base
