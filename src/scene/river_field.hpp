#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/scene.hpp"
#include "surface/river_segments.hpp"

namespace ecotone::detail::scene {

/// The RGBA squares from which a shader draws a chunk's rivers. `docs/scene.md` gives their
/// channels.
struct RiverField {
  /// In cells.
  static constexpr int margin = 2;
  static constexpr int texels_per_cell = 4;
  static constexpr int side = (scene_chunk_side + 2 * margin) * texels_per_cell;
  static constexpr int flow_side = side / 2;

  /// Each texel holds the vector to the nearest river's middle. That changes linearly across a
  /// river, so filtering keeps a river whole even where it is narrower than a texel.
  std::vector<std::uint8_t> banks{};
  std::vector<std::uint8_t> flow{};

  friend bool operator==(const RiverField&, const RiverField&) = default;
};

/// For the chunk whose first cell is at `origin`.
[[nodiscard]] RiverField river_field(std::span<const surface::RiverSegment> rivers, Point origin);

}  // namespace ecotone::detail::scene
