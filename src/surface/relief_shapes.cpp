#include "surface/relief_shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "grid/cell_random.hpp"

namespace ecotone::detail::surface {
namespace {

constexpr int shapes_per_kind = 6;
constexpr float texels_per_unit = (ReliefShape::side - 1) / 2.0F;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  float operator()(float low, float high) {
    state_ = hash_of(state_);
    return low + (high - low) * unit_float(state_);
  }

 private:
  std::uint64_t state_;
};

struct CrestPoint {
  float x = 0;
  float y = 0;
  float height = 0;
};

struct Heading {
  float x = 1;
  float y = 0;

  /// By about that many radians. It needs no sine, whose last bits differ between platforms.
  [[nodiscard]] Heading turned(float angle) const {
    const float t = angle / 2 * (1 + angle * angle / 12);
    const float c = (1 - t * t) / (1 + t * t);
    const float s = 2 * t / (1 + t * t);
    return {x * c - y * s, x * s + y * c};
  }
};

/// Sharp crests, from which the ground falls away on both sides. Gullies form between them.
class Crests {
 public:
  explicit Crests(std::uint64_t seed) : dice(seed) {}

  void join(CrestPoint from, CrestPoint to) { segments_.push_back({from, to}); }

  /// A crest that winds down to the ground, with `branchings` generations of side spurs.
  void add_spur(CrestPoint from, Heading heading, float length, int branchings) {
    constexpr int steps = 4;
    const float top = from.height;
    float side = dice(0, 1) < 0.5F ? 1 : -1;
    for (int step = 1; step <= steps; ++step, side = -side) {
      heading = heading.turned(dice(-0.35F, 0.35F));
      const float left = 1 - static_cast<float>(step) / steps;
      const float drop = left * (0.8F + 0.2F * left) * dice(0.88F, 1.14F);
      const CrestPoint to{from.x + heading.x * length / steps, from.y + heading.y * length / steps,
                          top * drop};
      join(from, to);
      if (branchings > 0 && step < steps) {
        const Heading aside = heading.turned(side * dice(0.7F, 1.1F));
        add_spur(to, aside, length * left * dice(0.5F, 0.75F), branchings - 1);
      }
      from = to;
    }
  }

  [[nodiscard]] float height_at(float x, float y) const {
    float highest = 0;
    for (const auto& [a, b] : segments_) {
      const float dx = b.x - a.x;
      const float dy = b.y - a.y;
      const float t = std::clamp(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy), 0.F, 1.F);
      const float off_x = x - a.x - dx * t;
      const float off_y = y - a.y - dy * t;
      const float crest = a.height + (b.height - a.height) * t;
      // High crests are sharper than low ones, which run out into foothills.
      const float slope = 0.9F + 1.4F * crest;
      highest = std::max(highest, crest - slope * std::sqrt(off_x * off_x + off_y * off_y));
    }
    return highest;
  }

  Dice dice;

 private:
  std::vector<std::array<CrestPoint, 2>> segments_;
};

template <class Height>
ReliefShape bake(Height height) {
  std::vector<float> heights;
  for (int row = 0; row < ReliefShape::side; ++row) {
    for (int column = 0; column < ReliefShape::side; ++column) {
      const float x = static_cast<float>(column) / texels_per_unit - 1;
      const float y = static_cast<float>(row) / texels_per_unit - 1;
      const float radius = std::sqrt(x * x + y * y);
      const float edge = 1 - ease(0.72F, 0.94F, {radius}).value;
      heights.push_back(edge > 0 ? height(x, y, radius) * edge : 0);
    }
  }
  return ReliefShape(heights);
}

ReliefShape make_peak(std::uint64_t seed) {
  Crests crests(seed);
  const int spurs = 4 + static_cast<int>(seed % 2);
  const float half_gap = 3.1416F / static_cast<float>(spurs);
  Heading heading;
  for (int spur = 0; spur < spurs; ++spur) {
    const Heading own = heading.turned(crests.dice(-0.3F, 0.3F));
    crests.add_spur({0, 0, 1}, own, crests.dice(0.9F, 1.05F), 1);
    heading = heading.turned(half_gap).turned(half_gap);
  }
  return bake([&](float x, float y, float radius) {
    // Scree fills the bottoms of the gullies.
    return std::max(crests.height_at(x, y), 0.8F * (1 - radius) * (1 - radius));
  });
}

ReliefShape make_ridge(std::uint64_t seed) {
  Crests crests(seed);
  constexpr int steps = 5;
  CrestPoint from{-0.5F, 0, 1};
  for (int step = 1; step <= steps; ++step) {
    const float x = static_cast<float>(step) / steps - 0.5F;
    const float inside = 1 - 4 * x * x;
    const float y = inside * crests.dice(-0.12F, 0.12F);
    const CrestPoint to{x, y, 1 - inside * crests.dice(0.05F, 0.3F)};
    crests.join(from, to);
    if (step < steps) {
      const Heading across =
          Heading{0, step % 2 == 0 ? 1.F : -1.F}.turned(crests.dice(-0.3F, 0.3F));
      crests.add_spur(to, across, crests.dice(0.8F, 0.95F), 1);
    }
    from = to;
  }
  return bake([&](float x, float y, float) {
    const float beyond = std::max(std::abs(x) - 0.5F, 0.0F) * 2;
    const float scree = std::max(1 - std::sqrt(beyond * beyond + y * y), 0.0F);
    return std::max(crests.height_at(x, y), 0.65F * scree * scree);
  });
}

ReliefShape make_hill(std::uint64_t seed) {
  Dice dice(seed);
  std::array<CrestPoint, 3> mounds;
  Heading heading;
  float height = 1;
  for (CrestPoint& mound : mounds) {
    const float out = height == 1 ? 0.26F : dice(0.38F, 0.46F);
    mound = {heading.x * out, heading.y * out, height};
    height = dice(0.55F, 0.8F);
    const float half_turn = dice(0.9F, 1.2F);
    heading = heading.turned(half_turn).turned(half_turn);
  }
  return bake([&](float x, float y, float) {
    float sum = 0;
    for (const CrestPoint& mound : mounds) {
      const float radius = 0.34F + 0.36F * mound.height;
      const float away = ((x - mound.x) * (x - mound.x) + (y - mound.y) * (y - mound.y));
      const float inside = std::max(1 - away / (radius * radius), 0.0F);
      const float own = mound.height * inside * inside;
      sum += own * own;
    }
    return std::sqrt(sum);
  });
}

std::vector<ReliefShape> make_shapes() {
  const StandardFloats floats;
  std::vector<ReliefShape> shapes;
  for (const auto make : {make_peak, make_ridge, make_hill}) {
    for (int k = 0; k < shapes_per_kind; ++k) shapes.push_back(make(shapes.size() + 1));
  }
  return shapes;
}

}  // namespace

ReliefShape::ReliefShape(const std::vector<float>& heights) : texels_(heights.size()) {
  for (int row = 1; row + 1 < side; ++row) {
    for (int k = row * side + 1; k + 1 < (row + 1) * side; ++k) {
      texels_[k] = {heights[k], (heights[k + 1] - heights[k - 1]) * (texels_per_unit / 2),
                    (heights[k + side] - heights[k - side]) * (texels_per_unit / 2)};
    }
  }
}

Sloped ReliefShape::at(float x, float y) const {
  const float across = (x + 1) * texels_per_unit;
  const float down = (y + 1) * texels_per_unit;
  const int column = static_cast<int>(across);
  const int row = static_cast<int>(down);
  const auto along = [&](int k) {
    return texels_[k] + (texels_[k + 1] - texels_[k]) * (across - static_cast<float>(column));
  };
  const Sloped upper = along(row * side + column);
  return upper + (along((row + 1) * side + column) - upper) * (down - static_cast<float>(row));
}

const ReliefShape& relief_shape(ReliefKind kind, std::uint64_t random) {
  static const std::vector<ReliefShape> shapes = make_shapes();
  return shapes[static_cast<std::size_t>(kind) * shapes_per_kind + random % shapes_per_kind];
}

}  // namespace ecotone::detail::surface
