#include "scene/river_field.hpp"

#include <algorithm>
#include <cmath>

#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

/// The field records banks up to this many cells away.
constexpr float max_bank_distance = 0.5F;

struct NearestRiver {
  float x = 0;
  float y = 0;
  float bank = max_bank_distance;
  float half_width = 0;
};

float centre_of_texel(int texel) {
  return (static_cast<float>(texel) + 0.5F) / river_texels_per_cell - river_field_margin;
}

int texel_at(float position) {
  const float texel = (position + river_field_margin) * river_texels_per_cell;
  return std::clamp(static_cast<int>(texel), 0, river_field_side - 1);
}

void draw_segment(std::vector<NearestRiver>& field, Point origin, const RiverPoint& from,
                  const RiverPoint& to) {
  const auto ax = static_cast<float>(from.position.x - origin.x);
  const auto ay = static_cast<float>(from.position.y - origin.y);
  const auto dx = static_cast<float>(to.position.x - from.position.x);
  const auto dy = static_cast<float>(to.position.y - from.position.y);
  const float around = std::max(from.width, to.width) / 2 + max_bank_distance;
  const float squared = std::max(dx * dx + dy * dy, 1e-12F);
  const int left = texel_at(ax + std::min(dx, 0.0F) - around);
  const int right = texel_at(ax + std::max(dx, 0.0F) + around);
  const int bottom = texel_at(ay + std::max(dy, 0.0F) + around);
  for (int row = texel_at(ay + std::min(dy, 0.0F) - around); row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      const float x = centre_of_texel(column) - ax;
      const float y = centre_of_texel(row) - ay;
      const float t = std::clamp((x * dx + y * dy) / squared, 0.0F, 1.0F);
      NearestRiver found{dx * t - x, dy * t - y, 0, (from.width + (to.width - from.width) * t) / 2};
      found.bank = std::sqrt(found.x * found.x + found.y * found.y) - found.half_width;
      NearestRiver& known = field[row * river_field_side + column];
      if (found.bank < known.bank) known = found;
    }
  }
}

}  // namespace

std::vector<std::uint8_t> river_field(std::span<const RiverReach> rivers, Point origin) {
  if (rivers.empty()) return {};
  std::vector<NearestRiver> field(std::size_t{river_field_side} * river_field_side);
  for (const RiverReach& river : rivers) {
    for (std::size_t k = 1; k < river.points.size(); ++k) {
      draw_segment(field, origin, river.points[k - 1], river.points[k]);
    }
  }
  std::vector<std::uint8_t> texels;
  texels.reserve(field.size() * 4);
  for (const auto& [x, y, bank, half_width] : field) {
    texels.insert(texels.end(), {to_byte(x / 2 + 0.5F), to_byte(y / 2 + 0.5F),
                                 to_byte(bank + max_bank_distance), to_byte(half_width * 2)});
  }
  return texels;
}

}  // namespace ecotone::detail::scene
