#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "ecotone/world_view.hpp"

/// A cell's ground height, and where cliffs are. Meshes, paths and sight all use this one rule.
namespace ecotone::detail::surface {

/// Heights are clamped to this and its negative, which keeps the squares of normals finite.
inline constexpr float greatest_height = 1e6F;

struct GroundLevel {
  /// With terraces applied.
  float height = 0;
  float water_level = 0;
  /// The biome's index plus 1 if it has `cliff = true`, else 0. Cliffs form where this differs.
  std::uint8_t plateau = 0;

  friend bool operator==(const GroundLevel&, const GroundLevel&) = default;
};

[[nodiscard]] std::vector<GroundLevel> read_ground_levels(const WorldView& world, Region region);
/// The same, with dry ground at its `drawn_height`.
[[nodiscard]] std::vector<GroundLevel> read_drawn_levels(const WorldView& world, Region region);

class CliffRule {
 public:
  explicit CliffRule(const SurfaceInfo& surface)
      : height_(surface.terrace > 0
                    ? 0
                    : surface.cliff_height.value_or(std::numeric_limits<float>::max())) {}

  /// Whether two neighbours meet in a cliff.
  template <class Ground>
  [[nodiscard]] bool parts(const Ground& a, const Ground& b) const {
    const float step = std::abs(a.height - b.height);
    return step > height_ || (a.plateau != b.plateau && step > least_cliff);
  }

 private:
  /// A lower step would be a strip of rock that lies almost flat.
  static constexpr float least_cliff = 0.0625F;

  float height_;
};

}  // namespace ecotone::detail::surface
