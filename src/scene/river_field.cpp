#include "scene/river_field.hpp"

#include <algorithm>
#include <cmath>

#include "scene/look_math.hpp"

namespace ecotone::detail::scene {
namespace {

/// The field records banks up to this many cells away.
constexpr float max_bank_distance = 0.5F;

struct NearestRiver {
  float x = 0;
  float y = 0;
  float bank = max_bank_distance;
  float half_width = 0;
  float flow_x = 0;
  float flow_y = 0;
  float ford = 0;
};

float centre_of_texel(int texel) {
  return (static_cast<float>(texel) + 0.5F) / RiverField::texels_per_cell - RiverField::margin;
}

int texel_at(float position) {
  const float texel = (position + RiverField::margin) * RiverField::texels_per_cell;
  return std::clamp(static_cast<int>(texel), 0, RiverField::side - 1);
}

void draw_segment(std::vector<NearestRiver>& field, Point origin,
                  const surface::RiverSegment& segment) {
  const auto& [from, to] = segment;
  const auto ax = static_cast<float>(from.at.x - origin.x);
  const auto ay = static_cast<float>(from.at.y - origin.y);
  const auto dx = static_cast<float>(to.at.x - from.at.x);
  const auto dy = static_cast<float>(to.at.y - from.at.y);
  const float around = std::max(from.width, to.width) / 2 + max_bank_distance;
  const float squared = std::max(dx * dx + dy * dy, 1e-12F);
  const float length = std::sqrt(squared);
  const int left = texel_at(ax + std::min(dx, 0.0F) - around);
  const int right = texel_at(ax + std::max(dx, 0.0F) + around);
  const int bottom = texel_at(ay + std::max(dy, 0.0F) + around);
  for (int row = texel_at(ay + std::min(dy, 0.0F) - around); row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      const float x = centre_of_texel(column) - ax;
      const float y = centre_of_texel(row) - ay;
      const float t = std::clamp((x * dx + y * dy) / squared, 0.0F, 1.0F);
      NearestRiver found{.x = dx * t - x,
                         .y = dy * t - y,
                         .half_width = (from.width + (to.width - from.width) * t) / 2,
                         .flow_x = dx / length,
                         .flow_y = dy / length,
                         .ford = from.ford + (to.ford - from.ford) * t};
      found.bank = std::sqrt(found.x * found.x + found.y * found.y) - found.half_width;
      NearestRiver& known = field[row * RiverField::side + column];
      if (found.bank < known.bank) known = found;
    }
  }
}

}  // namespace

RiverField river_field(std::span<const surface::RiverSegment> rivers, Point origin) {
  constexpr int side = RiverField::side;
  std::vector<NearestRiver> nearest(std::size_t{side} * side);
  for (const surface::RiverSegment& segment : rivers) draw_segment(nearest, origin, segment);

  RiverField field;
  field.banks.reserve(nearest.size() * 4);
  for (const NearestRiver& river : nearest) {
    field.banks.insert(field.banks.end(),
                       {to_byte(river.x / 2 + 0.5F), to_byte(river.y / 2 + 0.5F),
                        to_byte(river.bank + max_bank_distance), to_byte(river.half_width * 2)});
  }
  field.flow.reserve(nearest.size());
  for (int row = 0; row < side; row += 2) {
    for (int k = row * side; k < (row + 1) * side; k += 2) {
      const auto mean = [&](float NearestRiver::* value) {
        return (nearest[k].*value + nearest[k + 1].*value + nearest[k + side].*value +
                nearest[k + side + 1].*value) /
               4;
      };
      field.flow.insert(field.flow.end(), {to_byte(mean(&NearestRiver::flow_x) / 2 + 0.5F),
                                           to_byte(mean(&NearestRiver::flow_y) / 2 + 0.5F),
                                           to_byte(mean(&NearestRiver::ford)), 0});
    }
  }
  return field;
}

}  // namespace ecotone::detail::scene
