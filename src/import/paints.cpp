#include "import/paints.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace ecotone::detail::importing {
namespace {

/// Colours that differ by no more in any channel count as one.
constexpr int color_tolerance = 2;
/// How far from a blended pixel, in steps, the areas on either side of a soft edge may begin.
constexpr int widest_blend = 32;
/// How far rounding to 8 bits can put a blend from the line between its two colours.
constexpr double rounding_error = 1.5;

/// The four sides, then the diagonals.
constexpr std::array<Cell, 8> pixel_steps{
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {1, -1}, {-1, 1}}};

using Channels = std::array<double, 3>;

Channels channels_of(Color color) { return {1.0 * color.r, 1.0 * color.g, 1.0 * color.b}; }

bool look_alike(Color a, Color b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <=
         color_tolerance;
}

double color_distance(const Channels& a, const Channels& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

Channels nearest_between(const Channels& color, Channels from, const Channels& to) {
  double along = 0;
  double length = 0;
  for (std::size_t i = 0; i < color.size(); ++i) {
    along += (color[i] - from[i]) * (to[i] - from[i]);
    length += (to[i] - from[i]) * (to[i] - from[i]);
  }
  const double share = length > 0 ? std::clamp(along / length, 0.0, 1.0) : 0;
  for (std::size_t i = 0; i < color.size(); ++i) from[i] += share * (to[i] - from[i]);
  return from;
}

/// From a colour to the nearest blend of two others. Some programs blend the stored numbers, and
/// others blend in linear light, which is about their square.
double distance_to_blends(Color color, Color first, Color second) {
  const auto light = [](Color of) {
    Channels channels = channels_of(of);
    for (double& channel : channels) channel *= channel;
    return channels;
  };
  Channels by_light = nearest_between(light(color), light(first), light(second));
  for (double& channel : by_light) channel = std::sqrt(std::max(channel, 0.0));
  const Channels stored = channels_of(color);
  const Channels by_number = nearest_between(stored, channels_of(first), channels_of(second));
  return std::min(color_distance(stored, by_number), color_distance(stored, by_light));
}

}  // namespace

PaintedImage::PaintedImage(Size size, const std::vector<PaintedColor>& paints)
    : bounds_{0, 0, size.width, size.height}, paints_(paints), pixels_(bounds_.area()) {}

void PaintedImage::set(std::size_t index, Rgba16 color) {
  if (color[3] < 0x8000) return;
  if (color != last_color_) {
    const auto distance = [&](const PaintedColor& paint) {
      const auto squared = [](std::int64_t wide, std::int64_t narrow) {
        return (wide - 0x101 * narrow) * (wide - 0x101 * narrow);
      };
      return squared(color[0], paint.color.r) + squared(color[1], paint.color.g) +
             squared(color[2], paint.color.b);
    };
    const auto nearest = std::ranges::min_element(paints_, {}, distance);
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(color[i] >> 8); };
    const Color narrow{byte(0), byte(1), byte(2)};
    last_color_ = color;
    last_pixel_ = {narrow, static_cast<std::uint8_t>(nearest - paints_.begin()),
                   look_alike(narrow, nearest->color) ? Kind::paint : Kind::blend};
  }
  pixels_[index] = last_pixel_;
}

void PaintedImage::read_values(std::vector<float>& values) {
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    if (pixels_[i].kind == Kind::blend && is_flat(bounds_.cell(i))) pixels_[i].kind = Kind::flat;
  }
  std::vector<std::size_t> by_chance;
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    if (pixels_[i].kind == Kind::paint && matches_by_chance(bounds_.cell(i)))
      by_chance.push_back(i);
  }
  for (const std::size_t i : by_chance) pixels_[i].kind = Kind::blend;

  std::vector<Pixel> areas;
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    const Pixel& pixel = pixels_[i];
    std::size_t paint = pixel.nearest;
    if (pixel.kind == Kind::blend) {
      find_areas_around(bounds_.cell(i), areas);
      paint = paint_of_blend(pixel, areas);
    }
    values[i] = pixel.kind == Kind::transparent ? 0 : paints_[paint].value;
  }
}

/// Null outside the image, and where it is transparent.
const PaintedImage::Pixel* PaintedImage::at(Cell place) const {
  if (!bounds_.contains(place)) return nullptr;
  const Pixel& pixel = pixels_[bounds_.index(place)];
  return pixel.kind == Kind::transparent ? nullptr : &pixel;
}

bool PaintedImage::is_flat(Cell place) const {
  const Color color = pixels_[bounds_.index(place)].color;
  return std::all_of(pixel_steps.begin(), pixel_steps.begin() + 4, [&](Cell step) {
    const Pixel* beside = at({place.x + step.x, place.y + step.y});
    return beside == nullptr || look_alike(beside->color, color);
  });
}

/// Whether a pixel of a paint's colour is really one of the blends on an edge between two other
/// paints. An edge between black and white passes through every grey.
bool PaintedImage::matches_by_chance(Cell place) const {
  const Pixel& pixel = pixels_[bounds_.index(place)];
  const std::uint8_t paint = pixel.nearest;
  int blends = 0;
  int alike = 0;
  for (const Cell step : pixel_steps) {
    const Pixel* beside = at({place.x + step.x, place.y + step.y});
    if (beside == nullptr) continue;
    blends += static_cast<int>(beside->kind == Kind::blend);
    alike += static_cast<int>(beside->kind != Kind::blend && beside->nearest == paint);
    if (alike > 2) return false;
  }
  if (blends < 2) return false;
  std::vector<Pixel> areas;
  find_areas_around(place, areas);
  std::erase_if(areas, [&](const Pixel& area) { return area.nearest == paint; });
  return areas.size() >= 2 && paint_of_blend(pixel, areas) != paint;
}

/// Finds the first unblended pixel in each direction, and keeps the nearest one of each paint.
void PaintedImage::find_areas_around(Cell place, std::vector<Pixel>& areas) const {
  areas.clear();
  std::array<Cell, pixel_steps.size()> open = pixel_steps;
  std::size_t count = open.size();
  for (int steps = 1; steps <= widest_blend && count > 0; ++steps) {
    std::size_t still_open = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Pixel* found = at({place.x + steps * open[i].x, place.y + steps * open[i].y});
      if (found == nullptr) continue;
      if (found->kind == Kind::blend) {
        open[still_open++] = open[i];
      } else if (std::ranges::count(areas, found->nearest, &Pixel::nearest) == 0) {
        areas.push_back(*found);
      }
    }
    count = still_open;
  }
}

std::size_t PaintedImage::paint_of_blend(const Pixel& blend,
                                         const std::vector<Pixel>& areas) const {
  const auto distance_to = [&](std::size_t paint) {
    return color_distance(channels_of(blend.color), channels_of(paints_[paint].color));
  };
  const auto nearer = [&](std::size_t first, std::size_t second) {
    if (first == blend.nearest || second == blend.nearest) return std::size_t{blend.nearest};
    return distance_to(first) <= distance_to(second) ? first : second;
  };

  // An edge between two areas, if that fits better than the nearest paint does.
  const double to_beat = std::max(distance_to(blend.nearest), rounding_error);
  for (auto second = areas.begin(); second != areas.end(); ++second) {
    for (auto first = areas.begin(); first != second; ++first) {
      if (distance_to_blends(blend.color, first->color, second->color) < to_beat) {
        return nearer(first->nearest, second->nearest);
      }
    }
  }

  // A stroke too thin to cover a whole pixel. It may be of any paint, so the fit must be exact.
  if (areas.empty()) return blend.nearest;
  const auto is_stroke = [&](const PaintedColor& paint) {
    return distance_to_blends(blend.color, areas[0].color, paint.color) < rounding_error;
  };
  if (is_stroke(paints_[blend.nearest])) return blend.nearest;
  const auto stroke = std::ranges::find_if(paints_, is_stroke);
  if (stroke == paints_.end()) return blend.nearest;
  return nearer(areas[0].nearest, static_cast<std::size_t>(stroke - paints_.begin()));
}

}  // namespace ecotone::detail::importing
