#include "export/model/shapes.hpp"

#include <numbers>

#include "base/hash.hpp"

namespace ecotone::detail::exporting::model {
namespace {

constexpr picture::Rgb wood{93, 70, 50};
constexpr picture::Rgb plaster{230, 220, 198};
constexpr float full_turn = 2 * std::numbers::pi_v<float>;

Vec3 around(float turns, float radius, float height) {
  return {radius * std::cos(turns * full_turn), height, radius * std::sin(turns * full_turn)};
}

Vec3 moved(Vec3 point, Vec3 by) { return {point.x + by.x, point.y + by.y, point.z + by.z}; }

/// A level circle of a shape's skin.
struct Ring {
  Vec3 centre;
  float radius;
  picture::Rgb color;
};

class Carver {
 public:
  /// Skins rings that are listed from the bottom up. Points stray by `roughness` of their radius.
  void loft(int sides, float roughness, std::initializer_list<Ring> rings) {
    std::vector<Corner> below;
    for (const Ring& ring : rings) {
      std::vector<Corner> corners;
      for (int side = 0; side < sides; ++side) {
        const float turns = (static_cast<float>(side) + 0.5F) / static_cast<float>(sides);
        const float out = roughness * whim();
        const float up = 0.6F * roughness * whim() * ring.radius;
        corners.push_back({moved(ring.centre, around(turns, ring.radius * (1 + out), up)),
                           picture::lit(ring.color, out)});
      }
      for (std::size_t i = 0; i < below.size(); ++i) {
        const std::size_t next = (i + 1) % below.size();
        face(below[i], corners[i], below[next]);
        face(below[next], corners[i], corners[next]);
      }
      below = std::move(corners);
    }
  }

  void ball(Vec3 centre, float radius, float flatness, picture::Rgb color) {
    const auto ring = [&](float up, float out) {
      return Ring{moved(centre, {0, up * radius * flatness, 0}), out * radius,
                  picture::lit(color, 0.45F * up)};
    };
    loft(6, 0.16F, {ring(-1, 0), ring(-0.5F, 0.9F), ring(0.2F, 1), ring(0.72F, 0.62F), ring(1, 0)});
  }

  /// It must rise.
  void stick(Vec3 from, Vec3 to, float thick, float thin, picture::Rgb color) {
    loft(4, 0, {{from, thick, picture::lit(color, -0.2F)}, {to, thin, color}});
  }

  /// Seen from both sides.
  void leaf(Vec3 a, Vec3 b, Vec3 c, picture::Rgb color) {
    face({a, color}, {b, color}, {c, color});
    face({a, color}, {c, color}, {b, color});
  }

  [[nodiscard]] Solid finish() && { return std::move(solid_); }

 private:
  struct Corner {
    Vec3 at;
    picture::Rgb color;
  };

  /// From -1 to 1.
  float whim() { return static_cast<float>(hash_of(++draws_) & 0xff) / 127.5F - 1; }

  void face(const Corner& a, const Corner& b, const Corner& c) {
    const Vec3 back{-a.at.x, -a.at.y, -a.at.z};
    const Vec3 u = moved(b.at, back);
    const Vec3 v = moved(c.at, back);
    const Vec3 normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const float size = std::hypot(normal.x, normal.y, normal.z);
    if (size == 0) return;
    for (const Corner& corner : {a, b, c}) {
      solid_.positions.push_back(corner.at);
      solid_.normals.push_back({normal.x / size, normal.y / size, normal.z / size});
      solid_.colors.push_back(linear(corner.color));
    }
  }

  Solid solid_;
  int draws_ = 0;
};

void carve_tree(Carver& carver, picture::Rgb color) {
  carver.stick({0, -0.1F, 0}, {0.01F, 0.26F, 0}, 0.045F, 0.026F, wood);
  carver.ball({-0.03F, 0.41F, 0}, 0.19F, 0.9F, picture::lit(color, 0.1F));
  carver.ball({0.11F, 0.29F, 0.05F}, 0.14F, 0.85F, color);
  carver.ball({-0.09F, 0.28F, -0.07F}, 0.14F, 0.85F, picture::lit(color, -0.1F));
}

void carve_conifer(Carver& carver, picture::Rgb color) {
  carver.stick({0, -0.1F, 0}, {0, 0.2F, 0}, 0.034F, 0.024F, wood);
  for (const float tier : {0.0F, 1.0F, 2.0F}) {
    const Vec3 foot{0, 0.1F + 0.17F * tier, 0};
    carver.loft(7, 0.14F,
                {{foot, 0, picture::lit(color, -0.5F)},
                 {foot, 0.21F - 0.05F * tier, picture::lit(color, 0.15F + 0.1F * tier)},
                 {moved(foot, {0, 0.32F, 0}), 0, picture::lit(color, 0.25F * tier - 0.3F)}});
  }
}

void carve_palm(Carver& carver, picture::Rgb color) {
  const Vec3 crown{0.09F, 0.44F, 0};
  const picture::Rgb trunk = picture::lit(wood, 0.6F);
  carver.loft(
      4, 0,
      {{{0, -0.1F, 0}, 0.032F, wood}, {{0.02F, 0.22F, 0}, 0.021F, trunk}, {crown, 0.016F, trunk}});
  for (int frond = 0; frond < 7; ++frond) {
    const float turns = static_cast<float>(frond) / 7;
    const float droop = 0.04F * static_cast<float>(frond % 2);
    const Vec3 left = moved(crown, around(turns - 0.055F, 0.14F, 0.06F - droop));
    const Vec3 right = moved(crown, around(turns + 0.055F, 0.14F, 0.06F - droop));
    carver.leaf(crown, left, right, color);
    carver.leaf(left, right, moved(crown, around(turns, 0.28F, -0.04F - droop)),
                picture::lit(color, 0.25F));
  }
}

void carve_dead_tree(Carver& carver, picture::Rgb color) {
  carver.loft(5, 0,
              {{{0, -0.1F, 0}, 0.046F, color},
               {{0.015F, 0.2F, 0}, 0.024F, color},
               {{-0.03F, 0.52F, 0}, 0, color}});
  for (const float branch : {0.0F, 1.0F, 2.0F}) {
    const Vec3 start{0.01F, 0.15F + 0.06F * branch, 0};
    const Vec3 elbow = moved(start, around(0.37F * branch, 0.11F, 0.09F));
    const Vec3 tip = moved(elbow, around(0.37F * branch + 0.1F, 0.04F, 0.13F));
    carver.loft(3, 0, {{start, 0.022F, color}, {elbow, 0.013F, color}, {tip, 0, color}});
  }
}

void carve_cactus(Carver& carver, picture::Rgb color) {
  const auto stem = [&](Vec3 foot, Vec3 bend, float radius, float top) {
    carver.loft(6, 0,
                {{foot, radius, picture::lit(color, -0.25F)},
                 {bend, radius, color},
                 {{bend.x, top, bend.z}, radius, picture::lit(color, 0.2F)},
                 {{bend.x, top + radius, bend.z}, 0, picture::lit(color, 0.3F)}});
  };
  stem({0, -0.1F, 0}, {0, 0.1F, 0}, 0.04F, 0.31F);
  stem({0, 0.07F, 0}, {0.09F, 0.14F, 0}, 0.026F, 0.23F);
  stem({0, 0.12F, 0}, {-0.085F, 0.18F, 0.02F}, 0.026F, 0.26F);
}

void carve_mountain(Carver& carver, picture::Rgb color) {
  const auto summit = [&](Vec3 at, float size) {
    const auto ring = [&](float up, float out, float light) {
      return Ring{moved(at, {0.06F * up * size, up * size, 0}), out * size,
                  picture::lit(color, light)};
    };
    // The foot goes deep, as it stands on steep ground.
    carver.loft(9, 0.24F,
                {ring(-1.3F, 1, -0.3F), ring(-0.2F, 0.72F, -0.2F), ring(0.15F, 0.43F, 0),
                 ring(0.45F, 0.2F, 0.2F), ring(0.74F, 0, 0.5F)});
  };
  summit({}, 1);
  summit({0.38F, -0.05F, 0.2F}, 0.6F);
}

void carve_house(Carver& carver, picture::Rgb color) {
  carver.loft(
      4, 0,
      {{{0, -0.1F, 0}, 0.15F, picture::lit(plaster, -0.3F)}, {{0, 0.13F, 0}, 0.15F, plaster}});
  carver.loft(4, 0,
              {{{0, 0.12F, 0}, 0, wood},
               {{0, 0.12F, 0}, 0.19F, picture::lit(color, -0.1F)},
               {{0, 0.25F, 0}, 0, picture::lit(color, 0.2F)}});
  const Vec3 sill{-0.025F, 0, 0.107F};
  const Vec3 lintel{0.025F, 0.085F, 0.107F};
  carver.leaf(sill, {lintel.x, 0, sill.z}, lintel, wood);
  carver.leaf(sill, {sill.x, lintel.y, sill.z}, lintel, wood);
}

}  // namespace

Solid scatter_solid(ScatterShape shape, picture::Rgb color) {
  Carver carver;
  switch (shape) {
    case ScatterShape::tree: carve_tree(carver, color); break;
    case ScatterShape::conifer: carve_conifer(carver, color); break;
    case ScatterShape::palm: carve_palm(carver, color); break;
    case ScatterShape::dead_tree: carve_dead_tree(carver, color); break;
    case ScatterShape::cactus: carve_cactus(carver, color); break;
    case ScatterShape::mountain: carve_mountain(carver, color); break;
    case ScatterShape::house: carve_house(carver, color); break;
    case ScatterShape::bush:
    case ScatterShape::rock:
      carver.ball({0, 0.03F, 0}, 0.13F, 0.75F, color);
      carver.ball({0.12F, 0.01F, 0.07F}, 0.075F, 0.8F, picture::lit(color, -0.12F));
      break;
  }
  return std::move(carver).finish();
}

}  // namespace ecotone::detail::exporting::model
