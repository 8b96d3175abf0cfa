#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "landform/map_graph.hpp"

namespace ecotone::detail::landform {

struct RegionMap {
  /// By cell; -1 where the cost is not above 0. On a symmetric map a region's images follow it.
  std::vector<float> numbers{};
  /// For each region but those images, the cell nearest to its centre of mass.
  std::vector<CellIndex> middles{};
};

/// Says how many regions each connected piece of land gets. On a symmetric map a piece is the first
/// images of its own cells and of those of the pieces that match it.
using ShareOut = std::function<std::vector<int>(std::span<const std::vector<CellIndex>> pieces)>;

/// A piece with no region of its own joins the nearest.
[[nodiscard]] RegionMap divide_into_regions(const MapGraph& map, std::span<const float> costs,
                                            std::uint64_t seed, const ShareOut& share_out);

}  // namespace ecotone::detail::landform
