#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/world_view.hpp"
#include "terrain/window.hpp"

namespace ecotone::godot {

/// A texture from which the shader draws a piece's rivers. Each texel holds the way to the nearest
/// river's middle, how far its bank is, and half its width. The way changes linearly across a
/// river, so one that is narrower than a texel stays whole. `rivers.gdshaderinc` reads it.
class RiverField {
 public:
  static constexpr int texels_per_cell = 4;
  static constexpr int margin = 2;
  static constexpr int side = (piece_side + 2 * margin) * texels_per_cell;

  RiverField() = default;
  RiverField(const WorldView& world, Region piece);

  /// RGBA; empty if the piece has no river.
  [[nodiscard]] const std::vector<std::uint8_t>& texels() const { return texels_; }
  /// From a point measured from the piece's first cell, up to half a cell. Negative in the water.
  [[nodiscard]] float distance_to_bank(float x, float y) const;

 private:
  std::vector<std::uint8_t> texels_;
};

}  // namespace ecotone::godot
