#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terrain/window.hpp"

namespace ecotone::godot {

/// A plane has one RGBA texel for each cell of a piece's window.
inline constexpr std::size_t plane_bytes = window_cells * 4;
inline constexpr std::size_t planes_per_row = 4;
inline constexpr std::size_t piece_texture_width = planes_per_row * window_side;

/// Packs all of a piece's data into one RGBA texture, because shaders have few samplers. The planes
/// fill rows from the top: the marks, the weights, then the weights that they fade from. Below them
/// is the river field, if the piece has rivers. `cells.gdshaderinc` reads it.
[[nodiscard]] std::vector<std::uint8_t> pack_piece_texture(
    std::span<const std::uint8_t> marks, std::span<const std::uint8_t> weights,
    std::span<const std::uint8_t> old_weights, std::span<const std::uint8_t> rivers);

}  // namespace ecotone::godot
