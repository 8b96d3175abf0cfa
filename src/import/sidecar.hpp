#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "ecotone/grid.hpp"

namespace ecotone::detail::importing {

/// Where an image's pixels lie on the map.
struct ImagePlacement {
  /// The centre of the first pixel.
  Point origin{};
  /// Between columns, and between rows.
  Point spacing{};
};

/// What `IMAGE.json` says of the image beside it.
struct ImageSidecar {
  std::optional<Size> size{};
  /// The values of black and of white.
  std::optional<std::array<double, 2>> range{};
  std::optional<ImagePlacement> placement{};
  /// Whether one of our exports wrote it.
  bool from_export = false;
  /// Whether the pixels are biomes' indices.
  bool holds_biomes = false;
};

/// Ignores unknown keys, which another program may have written.
[[nodiscard]] ImageSidecar read_sidecar(std::string_view json);

}  // namespace ecotone::detail::importing
