#pragma once

#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// Orders cells row by row, as they lie in an array.
struct RowOrder {
  constexpr bool operator()(Cell a, Cell b) const { return a.y != b.y ? a.y < b.y : a.x < b.x; }
};

inline constexpr RowOrder row_order{};

}  // namespace ecotone::detail::inline grid
