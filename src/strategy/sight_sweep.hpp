#pragma once

#include <cstdint>
#include <vector>

#include "strategy/sight_window.hpp"

namespace ecotone::detail::strategy {

/// A viewer, checked, and the cells that its lines can cross.
struct ViewRange {
  ViewRange(const recipe::Spec& spec, const Viewer& viewer);

  Eye eye;
  double radius;
  /// For a `SightWindow`.
  Region region;
  /// Whether the range may reach round a wrapping map, so that the region holds some cells twice.
  bool meets_itself = false;
};

/// For each cell of the range's region, 1 if it is within the radius and the eye sees it, else 0.
/// A cell that is there twice counts only at its `sight_offset`.
[[nodiscard]] std::vector<std::uint8_t> sweep_view(SightReader& reader, const ViewRange& range);

}  // namespace ecotone::detail::strategy
