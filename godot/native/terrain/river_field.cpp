#include "terrain/river_field.hpp"

#include <algorithm>
#include <cmath>

#include "ecotone/rivers.hpp"

namespace ecotone::godot {
namespace {

/// Texels know of rivers whose bank is this near.
constexpr float reach = 0.5F;

struct Nearest {
  float x = 0;
  float y = 0;
  float bank = reach;
  float half_width = 0;
};

float centre_of(int texel) {
  return (static_cast<float>(texel) + 0.5F) / RiverField::texels_per_cell - RiverField::margin;
}

int texel_at(float position) {
  const float texel = (position + RiverField::margin) * RiverField::texels_per_cell;
  return std::clamp(static_cast<int>(texel), 0, RiverField::side - 1);
}

void draw_stretch(std::vector<Nearest>& field, Point origin, const RiverPoint& from,
                  const RiverPoint& to) {
  const auto ax = static_cast<float>(from.position.x - origin.x);
  const auto ay = static_cast<float>(from.position.y - origin.y);
  const auto dx = static_cast<float>(to.position.x - from.position.x);
  const auto dy = static_cast<float>(to.position.y - from.position.y);
  const float around = std::max(from.width, to.width) / 2 + reach;
  const float squared = std::max(dx * dx + dy * dy, 1e-12F);
  const int left = texel_at(ax + std::min(dx, 0.0F) - around);
  const int right = texel_at(ax + std::max(dx, 0.0F) + around);
  const int bottom = texel_at(ay + std::max(dy, 0.0F) + around);
  for (int row = texel_at(ay + std::min(dy, 0.0F) - around); row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      const float x = centre_of(column) - ax;
      const float y = centre_of(row) - ay;
      const float t = std::clamp((x * dx + y * dy) / squared, 0.0F, 1.0F);
      Nearest found{dx * t - x, dy * t - y, 0, (from.width + (to.width - from.width) * t) / 2};
      found.bank = std::sqrt(found.x * found.x + found.y * found.y) - found.half_width;
      Nearest& known = field[row * RiverField::side + column];
      if (found.bank < known.bank) known = found;
    }
  }
}

}  // namespace

RiverField::RiverField(const WorldView& world, Region piece) {
  const std::vector<RiverReach> rivers = trace_rivers(world, grown(piece, window_margin));
  if (rivers.empty()) return;
  const Point origin = world.grid().position({piece.x, piece.y});
  std::vector<Nearest> field(std::size_t{side} * side);
  for (const RiverReach& river : rivers) {
    for (std::size_t k = 1; k < river.points.size(); ++k) {
      draw_stretch(field, origin, river.points[k - 1], river.points[k]);
    }
  }
  texels_.reserve(field.size() * 4);
  for (const Nearest& nearest : field) {
    texels_.insert(texels_.end(), {to_byte(nearest.x / 2 + 0.5F), to_byte(nearest.y / 2 + 0.5F),
                                   to_byte(nearest.bank + reach), to_byte(nearest.half_width * 2)});
  }
}

float RiverField::distance_to_bank(float x, float y) const {
  if (texels_.empty()) return reach;
  return static_cast<float>(texels_[(texel_at(y) * side + texel_at(x)) * 4 + 2]) / 255 - reach;
}

}  // namespace ecotone::godot
