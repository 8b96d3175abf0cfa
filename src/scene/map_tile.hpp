#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/map_image.hpp"

namespace ecotone::detail::scene {

/// Where an image lies on the map.
struct MapFrame {
  Point corner{};
  /// Pixels for each unit.
  Point scale{};

  [[nodiscard]] Point pixel_of(Point position) const {
    return {(position.x - corner.x) * scale.x, (position.y - corner.y) * scale.y};
  }
  [[nodiscard]] Point centre_of(Cell pixel) const {
    return {corner.x + (pixel.x + 0.5) / scale.x, corner.y + (pixel.y + 0.5) / scale.y};
  }
};

/// Up to a scene's chunk of cells, and pixels whose centres lie over it.
struct MapTile {
  Region cells{};
  Region pixels{};
};

/// The tile's pixels as RGBA, row by row. Under fog, `world` is the view to draw.
[[nodiscard]] std::vector<std::uint8_t> paint_map_tile(const WorldView& world, const MapTile& tile,
                                                       const MapFrame& frame,
                                                       const MapImageOptions& options);

}  // namespace ecotone::detail::scene
