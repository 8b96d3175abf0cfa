#include "terrain/piece_texture.hpp"

#include <algorithm>

#include "terrain/river_field.hpp"

namespace ecotone::godot {
namespace {

constexpr std::size_t texture_row_bytes = piece_texture_width * 4;
static_assert(RiverField::side <= piece_texture_width);

/// Copies a square of texels into the texture, with its corner at a column and a row.
void copy_square(std::span<const std::uint8_t> square, std::size_t side,
                 std::span<std::uint8_t> texture, std::size_t x, std::size_t y) {
  for (std::size_t row = 0; row < side; ++row) {
    std::ranges::copy(square.subspan(row * side * 4, side * 4),
                      texture.subspan((y + row) * texture_row_bytes + x * 4).begin());
  }
}

}  // namespace

std::vector<std::uint8_t> pack_piece_texture(std::span<const std::uint8_t> marks,
                                             std::span<const std::uint8_t> weights,
                                             std::span<const std::uint8_t> old_weights,
                                             std::span<const std::uint8_t> rivers) {
  const std::size_t planes = (marks.size() + weights.size() + old_weights.size()) / plane_bytes;
  const std::size_t plane_rows = (planes + planes_per_row - 1) / planes_per_row * window_side;
  const std::size_t river_rows = rivers.empty() ? 0 : RiverField::side;
  std::vector<std::uint8_t> texture((plane_rows + river_rows) * texture_row_bytes);

  std::size_t plane = 0;
  for (const auto group : {marks, weights, old_weights}) {
    for (std::size_t first = 0; first < group.size(); first += plane_bytes, ++plane) {
      copy_square(group.subspan(first), window_side, texture, plane % planes_per_row * window_side,
                  plane / planes_per_row * window_side);
    }
  }
  copy_square(rivers, river_rows, texture, 0, plane_rows);
  return texture;
}

}  // namespace ecotone::godot
