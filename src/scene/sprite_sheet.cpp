#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/look.hpp"
#include "ecotone/sprites.hpp"
#include "scene/look_math.hpp"

namespace ecotone {
namespace detail::scene::sheet {
namespace {

/// Samples along the side of a pixel.
constexpr int fineness = 2;
/// Depth is foreshortened, so that an item seems to stand up.
constexpr float foreshortening = 0.75F;
constexpr float shadow_opacity = 0.3F;
/// The empty rim of a picture, as a share of it, which keeps mipmaps from mixing neighbours.
constexpr double padding = 0.06;

using Channels = std::array<float, 3>;
constexpr Channels shadow_color{0.05F, 0.09F, 0.16F};
constexpr Channels snow_color{0.9F, 0.93F, 0.96F};

struct Vertex {
  Point at{};
  Point shadow{};
  float nearness = 0;
  float height = 0;
  float light = 0;
  /// The y of its normal.
  float up = 0;
  Channels color{};
};

std::vector<Vertex> project(const ScatterMesh& mesh, float radians) {
  const float c = cosine(radians);
  const float s = sine(radians);
  const auto turn = [&](Vec3 a) { return Vec3{a.x * c + a.z * s, a.y, a.z * c - a.x * s}; };
  std::vector<Vertex> vertices;
  vertices.reserve(mesh.positions.size());
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    const auto [x, y, z] = turn(mesh.positions[k]);
    const Vec3 normal = turn(mesh.normals[k]);
    const auto [red, green, blue] = mesh.colors[k];
    vertices.push_back(
        {.at = {x, foreshortening * z - sprite_lean * y},
         .shadow = {x + sprite_shadow_way.x * y, foreshortening * z + sprite_shadow_way.y * y},
         .nearness = sprite_lean * z + foreshortening * y,
         .height = y,
         .light = sprite_light(normal),
         .up = normal.y,
         .color = {red / 255.0F, green / 255.0F, blue / 255.0F}});
  }
  return vertices;
}

struct Sample {
  float nearness = std::numeric_limits<float>::lowest();
  /// Bare, and under snow.
  std::array<Channels, 2> colors{shadow_color, shadow_color};
  float opacity = 0;
};

/// One picture, `fineness` times as fine as its pixels.
class Samples {
 public:
  Samples(const SpriteSheet& sheet, int side)
      : side_(side * fineness),
        corner_(sheet.top_left),
        scale_{side_ / (sheet.bottom_right.x - corner_.x),
               side_ / (sheet.bottom_right.y - corner_.y)},
        samples_(static_cast<std::size_t>(side_) * side_) {}

  void draw(const std::array<Vertex, 3>& corners) {
    using Shares = std::array<float, 3>;
    const auto blend = [&](const Shares& shares, auto of) {
      return of(corners[0]) * shares[0] + of(corners[1]) * shares[1] + of(corners[2]) * shares[2];
    };
    const auto height = [](const Vertex& vertex) { return vertex.height; };
    fill(corners, &Vertex::shadow, [&](Sample& sample, const Shares& shares) {
      if (blend(shares, height) > 0) sample.opacity = std::max(sample.opacity, shadow_opacity);
    });
    fill(corners, &Vertex::at, [&](Sample& sample, const Shares& shares) {
      const float nearness = blend(shares, [](const Vertex& vertex) { return vertex.nearness; });
      if (nearness <= sample.nearness || blend(shares, height) < 0) return;
      const float light = blend(shares, [](const Vertex& vertex) { return vertex.light; });
      const float snow =
          smoothstep(0.35F, 0.7F, blend(shares, [](const Vertex& vertex) { return vertex.up; }));
      sample.nearness = nearness;
      sample.opacity = 1;
      for (std::size_t k = 0; k < 3; ++k) {
        const float bare = blend(shares, [k](const Vertex& vertex) { return vertex.color[k]; });
        sample.colors[0][k] = bare * light;
        sample.colors[1][k] = (bare + (0.85F * snow_color[k] - bare) * snow) * light;
      }
    });
  }

  /// Writes the four bytes of a pixel of the picture in that row of the sheet.
  void average(int x, int y, std::size_t row, std::uint8_t* rgba) const {
    std::array<float, 4> sum{};
    for (int k = 0; k < fineness * fineness; ++k) {
      const Sample& sample =
          samples_[(y * fineness + k / fineness) * side_ + x * fineness + k % fineness];
      for (std::size_t i = 0; i < 3; ++i) {
        sum[i] += std::min(sample.colors[row][i], 1.0F) * sample.opacity;
      }
      sum[3] += sample.opacity;
    }
    std::ranges::transform(sum, rgba, [](float all) { return to_byte(all / fineness / fineness); });
  }

 private:
  /// Visits the samples in a triangle, if its front shows.
  template <class Visit>
  void fill(const std::array<Vertex, 3>& corners, Point Vertex::* place, Visit visit) {
    std::array<Point, 3> at;
    std::ranges::transform(corners, at.begin(), [&](const Vertex& vertex) {
      return Point{((vertex.*place).x - corner_.x) * scale_.x - 0.5,
                   ((vertex.*place).y - corner_.y) * scale_.y - 0.5};
    });
    const auto area = [](Point a, Point b, Point c) {
      return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
    };
    const double whole = area(at[0], at[1], at[2]);
    if (whole <= 0) return;
    const auto [left, right] = std::minmax({at[0].x, at[1].x, at[2].x});
    const auto [top, bottom] = std::minmax({at[0].y, at[1].y, at[2].y});
    for (auto y = static_cast<int>(std::ceil(top)); y <= bottom; ++y) {
      for (auto x = static_cast<int>(std::ceil(left)); x <= right; ++x) {
        const Point point{static_cast<double>(x), static_cast<double>(y)};
        const auto first = static_cast<float>(area(point, at[1], at[2]) / whole);
        const auto second = static_cast<float>(area(at[0], point, at[2]) / whole);
        if (std::min({first, second, 1 - first - second}) < -1e-5F) continue;
        visit(samples_[y * side_ + x], std::array{first, second, 1 - first - second});
      }
    }
  }

  int side_;
  Point corner_;
  Point scale_;
  std::vector<Sample> samples_;
};

/// Sets the sheet's corners so that every turn fits.
void frame(SpriteSheet& sheet, std::span<const std::vector<Vertex>> turns) {
  Point low;
  Point high;
  for (const std::vector<Vertex>& vertices : turns) {
    for (const Vertex& vertex : vertices) {
      for (const auto [x, y] : {vertex.at, vertex.shadow}) {
        low = {std::min(low.x, x), std::min(low.y, y)};
        high = {std::max(high.x, x), std::max(high.y, y)};
      }
    }
  }
  const Point rim{(high.x - low.x) * padding, (high.y - low.y) * padding};
  sheet.top_left = {low.x - rim.x, low.y - rim.y};
  sheet.bottom_right = {high.x + rim.x, high.y + rim.y};
}

}  // namespace
}  // namespace detail::scene::sheet

SpriteSheet scatter_sprites(ScatterShape shape, Color color, int side) {
  namespace sheet = detail::scene::sheet;
  if (side < 8 || side > max_sprite_side) {
    detail::fail(ErrorKind::argument, "a sprite's side must be from 8 to {}, not {}",
                 max_sprite_side, side);
  }
  const detail::StandardFloats floats;
  const ScatterMesh mesh = scatter_mesh(shape, color);
  std::array<std::vector<sheet::Vertex>, sprite_turns> turns;
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    // No multiple of a quarter turn, so that a house shows two walls, and differs in each picture.
    turns[turn] = sheet::project(mesh, 0.4F + 1.75F * static_cast<float>(turn));
  }
  SpriteSheet made{.size = {sprite_turns * side, 2 * side}};
  made.rgba.resize(std::size_t{4} * made.size.width * made.size.height);
  sheet::frame(made, turns);
  for (int turn = 0; turn < sprite_turns; ++turn) {
    const std::vector<sheet::Vertex>& vertices = turns[turn];
    sheet::Samples samples(made, side);
    for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
      samples.draw({vertices[mesh.indices[k]], vertices[mesh.indices[k + 1]],
                    vertices[mesh.indices[k + 2]]});
    }
    for (int y = 0; y < made.size.height; ++y) {
      for (int x = 0; x < side; ++x) {
        const int pixel = y * made.size.width + turn * side + x;
        samples.average(x, y % side, y / side, &made.rgba[std::size_t{4} * pixel]);
      }
    }
  }
  return made;
}

}  // namespace ecotone
