#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/recipe_info.hpp"

/// Anti-aliased drawing of small shapes, from their signed distances.
namespace ecotone::detail::exporting::picture {

struct Vec {
  float x = 0;
  float y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, float times) { return {a.x * times, a.y * times}; }
};

inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline float length(Vec a) { return std::sqrt(dot(a, a)); }
inline Vec min(Vec a, Vec b) { return {std::min(a.x, b.x), std::min(a.y, b.y)}; }
inline Vec max(Vec a, Vec b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }

inline Vec offset(Point from, Point to) {
  return {static_cast<float>(to.x - from.x), static_cast<float>(to.y - from.y)};
}

/// sRGB from 0 to 255.
struct Rgb {
  float r = 0;
  float g = 0;
  float b = 0;

  friend Rgb operator+(Rgb a, Rgb c) { return {a.r + c.r, a.g + c.g, a.b + c.b}; }
  friend Rgb operator*(Rgb a, Rgb c) { return {a.r * c.r, a.g * c.g, a.b * c.b}; }
  friend Rgb operator*(Rgb a, float times) { return {a.r * times, a.g * times, a.b * times}; }
};

inline constexpr Rgb paper{246, 242, 230};
inline constexpr Rgb night{24, 28, 36};

/// The direction of sunlight, which comes from the north-west.
inline constexpr Vec sunlight{0.78F, 0.62F};

inline Rgb to_rgb(Color color) {
  return {static_cast<float>(color.r), static_cast<float>(color.g), static_cast<float>(color.b)};
}

inline std::uint8_t to_byte(float channel) {
  return static_cast<std::uint8_t>(std::min(std::max(0.0F, channel + 0.5F), 255.0F));
}

/// Image files take arrays of `Color` and `Rgba` as they lie in memory.
inline Color to_color(Rgb color) { return {to_byte(color.r), to_byte(color.g), to_byte(color.b)}; }
static_assert(sizeof(Color) == 3);

using Rgba = std::array<std::uint8_t, 4>;

inline Rgba to_rgba(Rgb color, float alpha) {
  return {to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(255 * alpha)};
}

template <class Value>
Value mix(Value a, Value b, float t) {
  return a * (1 - t) + b * t;
}

inline float saturate(float t) { return std::min(std::max(t, 0.0F), 1.0F); }

/// Lights a colour: from -1, cool shade, through 0, unchanged, to 1, warm sun.
inline Rgb lit(Rgb color, float light) {
  if (light < 0) return color * (Rgb{1, 1, 1} + Rgb{0.74F, 0.67F, 0.5F} * light);
  // Bright colours gain less, so that sand and snow do not clip to white.
  const Rgb room = Rgb{300, 292, 276} + color * -1;
  return color + (color * room * (1.0F / 330) + room * 0.12F) * light;
}

inline float distance_to_segment(Vec point, Vec from, Vec to) {
  const Vec along = to - from;
  const float t = saturate(dot(point - from, along) / std::max(dot(along, along), 1e-12F));
  return length(point - mix(from, to, t));
}

/// A colour with opacity. `Pen` takes any function from a point to an `Ink`, or an `Ink` itself.
struct Ink {
  Rgb color{};
  float alpha = 1;

  Ink operator()(Vec /*point*/) const { return *this; }
};

/// Some rows of a picture. Whatever is drawn outside them is dropped.
class Canvas {
 public:
  Canvas(int width, int top, int bottom)
      : width_(width),
        top_(top),
        bottom_(bottom),
        pixels_(static_cast<std::size_t>(width) * static_cast<std::size_t>(bottom - top), night) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int top() const { return top_; }
  [[nodiscard]] int bottom() const { return bottom_; }
  [[nodiscard]] bool touches(float from_y, float to_y) const {
    return to_y + 1 >= static_cast<float>(top_) && from_y - 1 <= static_cast<float>(bottom_);
  }

  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y - top_) * static_cast<std::size_t>(width_) +
           static_cast<std::size_t>(x);
  }
  Rgb& at(int x, int y) { return pixels_[index(x, y)]; }
  [[nodiscard]] std::span<const Rgb> pixels() const { return pixels_; }

  /// Calls `visit(x, y, centre)` for the pixels in and just around a box.
  template <class Visit>
  void for_each_pixel(Vec low, Vec high, const Visit& visit) const {
    const auto within = [](float value, int from, int to) {
      return static_cast<int>(std::clamp(value, static_cast<float>(from), static_cast<float>(to)));
    };
    const int left = within(low.x - 0.5F, 0, width_);
    const int right = within(high.x + 1.5F, 0, width_);
    const int end = within(high.y + 1.5F, top_, bottom_);
    for (int y = within(low.y - 0.5F, top_, bottom_); y < end; ++y) {
      for (int x = left; x < right; ++x) {
        visit(x, y, Vec{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
      }
    }
  }

 private:
  int width_;
  int top_;
  int bottom_;
  std::vector<Rgb> pixels_;
};

/// Paints one part of a picture. It is called on many threads at once, each with its own canvas.
using Painter = std::function<void(Canvas&)>;

/// Draws in units of `scale` pixels, about an origin.
class Pen {
 public:
  explicit Pen(Canvas& canvas, Vec origin = {}, float scale = 1)
      : canvas_(&canvas), origin_(origin), scale_(scale) {}

  /// Paints where `distance` is negative, which must be within the box.
  template <class Distance, class Paint>
  void fill(Vec low, Vec high, const Distance& distance, const Paint& paint) const {
    const float step = 1 / scale_;
    canvas_->for_each_pixel(origin_ + low * scale_, origin_ + high * scale_,
                            [&](int x, int y, Vec centre) {
                              const Vec point = (centre - origin_) * step;
                              const float cover = saturate(0.5F - distance(point) * scale_);
                              if (cover == 0) return;
                              const Ink ink = paint(point);
                              Rgb& color = canvas_->at(x, y);
                              color = mix(color, ink.color, cover * ink.alpha);
                            });
  }

  template <class Paint>
  void disc(Vec centre, float radius, const Paint& paint) const {
    const Vec reach{radius, radius};
    fill(
        centre - reach, centre + reach, [&](Vec point) { return length(point - centre) - radius; },
        paint);
  }

  template <class Paint>
  void box(Vec low, Vec high, const Paint& paint) const {
    polygon(std::array{low, Vec{high.x, low.y}, high, Vec{low.x, high.y}}, paint);
  }

  /// A line with round ends.
  template <class Paint>
  void line(Vec from, Vec to, float radius, const Paint& paint) const {
    const Vec reach{radius, radius};
    fill(
        min(from, to) - reach, max(from, to) + reach,
        [&](Vec point) { return distance_to_segment(point, from, to) - radius; }, paint);
  }

  /// Convex, and clockwise as seen.
  template <std::size_t count, class Paint>
  void polygon(const std::array<Vec, count>& corners, const Paint& paint) const {
    std::array<Vec, count> outward;
    Vec low = corners[0];
    Vec high = corners[0];
    for (std::size_t i = 0; i < count; ++i) {
      const Vec side = corners[(i + 1) % count] - corners[i];
      outward[i] = Vec{side.y, -side.x} * (1 / std::max(length(side), 1e-12F));
      low = min(low, corners[i]);
      high = max(high, corners[i]);
    }
    const auto distance = [&](Vec point) {
      float furthest = std::numeric_limits<float>::lowest();
      for (std::size_t i = 0; i < count; ++i) {
        furthest = std::max(furthest, dot(point - corners[i], outward[i]));
      }
      return furthest;
    };
    fill(low, high, distance, paint);
  }

  /// A soft dark ellipse.
  void shadow(Vec centre, Vec radii, float darkness) const {
    fill(
        centre - radii, centre + radii, [](Vec) { return -1.0F; },
        [&](Vec point) {
          const Vec away{(point.x - centre.x) / radii.x, (point.y - centre.y) / radii.y};
          return Ink{{14, 22, 38}, darkness * saturate(1.8F * (1 - dot(away, away)))};
        });
  }

 private:
  Canvas* canvas_;
  Vec origin_;
  float scale_;
};

}  // namespace ecotone::detail::exporting::picture
