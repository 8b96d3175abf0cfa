#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/rivers.hpp"
#include "ecotone/scene.hpp"

namespace ecotone::detail::scene {

inline constexpr int river_texels_per_cell = 4;
/// In cells.
inline constexpr int river_field_margin = 2;
inline constexpr int river_field_side =
    (scene_chunk_side + 2 * river_field_margin) * river_texels_per_cell;

/// The RGBA distance field from which a shader draws the rivers of the chunk at `origin`; empty if
/// there are none. Each texel holds the vector to the nearest river's middle. That changes linearly
/// across a river, so filtering keeps a river whole even where it is narrower than a texel.
[[nodiscard]] std::vector<std::uint8_t> river_field(std::span<const RiverReach> rivers,
                                                    Point origin);

}  // namespace ecotone::detail::scene
