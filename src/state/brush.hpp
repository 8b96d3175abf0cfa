#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "ecotone/event.hpp"
#include "grid/chunk.hpp"
#include "influence/footprint.hpp"

/// Which cells an edit, a pin, a claim or a clearing covers.
namespace ecotone::detail::state {

struct BrushCell {
  Cell cell{};
  /// The index of the nearest origin, and the distance to it as the brush measures.
  std::size_t origin = 0;
  double distance = 0;
};

/// Each covered cell once, by chunk.
using Stroke = std::map<Chunk, std::vector<BrushCell>>;

/// The cells within `radius` of any origin. Of equally near origins, the nearer in a straight line
/// wins, and then the earlier.
[[nodiscard]] Stroke stroke_of(const Grid& grid, std::span<const Cell> origins, double radius,
                               Brush brush);

/// How many origins `limits::brush_cells` allows a stroke of this radius.
[[nodiscard]] std::size_t most_origins(double radius);

/// The cells on which an event centres its brush: `at`, `cells`, or each cell of the route.
[[nodiscard]] std::vector<Cell> origins_of(const Grid& grid, const auto& event) {
  if (event.along) return influence::route_cells(grid, *event.along);
  return event.cells ? *event.cells : std::vector{event.at};
}

/// The amount that an edit applies at each of its origins.
[[nodiscard]] std::vector<double> amounts_at(const Grid& grid, std::span<const Cell> origins,
                                             const Edit& edit);

}  // namespace ecotone::detail::state
