#include "scene/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/look.hpp"
#include "scene/look_math.hpp"
#include "scene/mesh_math.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::scene;

namespace {

/// The triangles between rings of vertices. An end that is a point needs only half of them.
std::vector<std::uint32_t> join_rings(std::uint32_t rings, std::uint32_t sides, bool pointed_foot,
                                      bool pointed_top) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t ring = 0; ring + 1 < rings; ++ring) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      const std::uint32_t a = ring * sides + side;
      const std::uint32_t b = ring * sides + (side + 1) % sides;
      if (ring > 0 || !pointed_foot) indices.insert(indices.end(), {a, b, a + sides});
      if (ring + 2 < rings || !pointed_top)
        indices.insert(indices.end(), {b, b + sides, a + sides});
    }
  }
  return indices;
}

/// Where a part of a shape goes: its origin and its three axes, which are at right angles.
struct PartTransform {
  /// Scales, turns about y, and moves.
  explicit PartTransform(Vec3 centre = {}, Vec3 size = {1, 1, 1}, float radians = 0)
      : origin(centre),
        x(Vec3{cosine(radians), 0, -sine(radians)} * size.x),
        y{0, size.y, 0},
        z(Vec3{sine(radians), 0, cosine(radians)} * size.z) {}

  [[nodiscard]] Vec3 operator()(Vec3 point) const {
    return origin + x * point.x + y * point.y + z * point.z;
  }

  Vec3 origin, x, y, z;
};

/// Builds a small mesh with vertex colours out of simple parts.
class ShapeBuilder {
 public:
  enum class Lod { near_only, far_only, both };

  /// A circle about the y axis.
  struct Ring {
    float radius = 0;
    float height = 0;
  };

  /// Which versions of the mesh get the next parts.
  Lod lod = Lod::both;
  /// The next parts have hard edges.
  bool faceted = false;
  /// The next parts' points leave their circles by up to this share of the radius.
  float jitter = 0;

  /// Joins rings, listed from the bottom up. The colour runs from `low` to `high`.
  void lathe(const std::vector<Ring>& rings, int sides, const PartTransform& at, Color low,
             Color high) {
    ScatterMesh part;
    const int last = static_cast<int>(rings.size()) - 1;
    for (int ring = 0; ring <= last; ++ring) {
      const auto [radius, height] = rings[ring];
      const Ring below = rings[std::max(ring - 1, 0)];
      const Ring above = rings[std::min(ring + 1, last)];
      for (int side = 0; side < sides; ++side) {
        const float angle = tau * fraction(2 * side + 1, 2 * sides);
        const Vec3 outward{cosine(angle), 0, -sine(angle)};
        const float out = next_jitter();
        const float up = next_jitter() * radius * 0.6F;
        part.positions.push_back(at(outward * (radius * (1 + out)) + Vec3{0, height + up, 0}));
        part.colors.push_back(
            mixed(low, high, std::clamp(fraction(ring, last) + out * 0.8F, 0.0F, 1.0F)));
        if (faceted) continue;
        const Vec3 across = outward * (above.height - below.height);
        part.normals.push_back(
            unit_vector(at.x * (across.x / squared_length(at.x)) +
                        at.y * ((below.radius - above.radius) / squared_length(at.y)) +
                        at.z * (across.z / squared_length(at.z))));
      }
    }
    part.indices = join_rings(last + 1, sides, rings.front().radius == 0, rings.back().radius == 0);
    add(part);
  }

  /// A sphere of radius 1.
  void sphere(int rings, int sides, const PartTransform& at, Color low, Color high) {
    std::vector<Ring> outline{{0, -1}};
    for (int ring = 1; ring <= rings; ++ring) {
      const float angle = tau / 2 * fraction(ring, rings + 1);
      outline.push_back({sine(angle), -cosine(angle)});
    }
    outline.push_back({0, 1});
    lathe(outline, sides, at, low, high);
  }

  /// A tapering stick. It must not point along z.
  void stick(Vec3 from, Vec3 to, float thick, float thin, Color color, int sides = 4) {
    PartTransform at(from);
    at.y = to - from;
    at.x = unit_vector(cross_product(at.y, {0, 0, 1}));
    at.z = unit_vector(cross_product(at.x, at.y));
    lathe({{thick, 0}, {thin, 1}}, sides, at, darker(color, 0.12F), color);
  }

  /// A flat convex polygon that is seen from both sides.
  void polygon(std::vector<Vec3> corners, Color color, const PartTransform& at = PartTransform()) {
    ScatterMesh part{.positions = std::move(corners)};
    std::ranges::transform(part.positions, part.positions.begin(), at);
    part.colors.assign(part.positions.size(), color);
    for (std::uint32_t k = 2; k < part.positions.size(); ++k) {
      part.indices.insert(part.indices.end(), {0, k - 1, k, 0, k, k - 1});
    }
    add(part);
  }

  /// A faceted hill. `point(radians, out)` gets a distance from the top that runs from 0 to 1.2.
  void hill(const std::function<Vec3(float, float)>& point, int rings, int sides, Color low,
            Color high) {
    ScatterMesh part{.indices = join_rings(rings, sides, false, true)};
    for (int ring = 0; ring < rings; ++ring) {
      const float out = ring == 0 ? 1.2F : 1 - fraction(ring - 1, rings - 2);
      for (int side = 0; side < sides; ++side) {
        part.positions.push_back(point(-tau * fraction(side, sides), out));
        part.colors.push_back(mixed(high, low, std::min(out, 1.0F)));
      }
    }
    add(part);
  }

  /// Front faces wind counter-clockwise.
  [[nodiscard]] ScatterMesh finish() && { return std::move(mesh_); }

 private:
  /// Without normals, the part is faceted.
  void add(const ScatterMesh& part) {
    const auto add_vertex = [&](std::size_t k, Vec3 normal) {
      mesh_.positions.push_back(part.positions[k]);
      mesh_.normals.push_back(normal);
      mesh_.colors.push_back(part.colors[k]);
    };
    const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
    for (std::size_t k = 0; k < part.normals.size(); ++k) add_vertex(k, part.normals[k]);
    for (std::uint32_t k = 0; k < part.indices.size(); ++k) {
      if (part.normals.empty()) {
        const auto corner = [&](std::uint32_t i) {
          return part.positions[part.indices[k - k % 3 + i]];
        };
        add_vertex(part.indices[k],
                   unit_vector(cross_product(corner(1) - corner(0), corner(2) - corner(0))));
      }
      const std::uint32_t vertex = first + (part.normals.empty() ? k : part.indices[k]);
      if (lod != Lod::far_only) mesh_.indices.push_back(vertex);
      if (lod != Lod::near_only) mesh_.far_indices.push_back(vertex);
    }
  }

  /// From `-jitter` to `jitter`.
  float next_jitter() { return jitter * (2 * random_unit(1, draws_++) - 1); }

  ScatterMesh mesh_;
  std::uint32_t draws_ = 0;
};

using Lod = ShapeBuilder::Lod;
using At = PartTransform;

constexpr Color bark{0x5d, 0x46, 0x32};
constexpr Color plaster{0xe6, 0xdc, 0xc6};
constexpr Color sunlit_leaves{0xd8, 0xe0, 0x70};

Vec3 on_circle(float radians, float radius, float height) {
  return {cosine(radians) * radius, height, sine(radians) * radius};
}

/// One plant of a clump.
struct Plant {
  Vec3 foot;
  float size;
};

/// The tallest stands on the origin, so that an item's position is always that of a trunk.
constexpr std::array<Plant, 5> clump{{{{0, 0, 0}, 1},
                                      {{0.175F, 0, 0.03F}, 0.84F},
                                      {{-0.03F, 0, -0.18F}, 0.76F},
                                      {{-0.165F, 0, 0.05F}, 0.86F},
                                      {{0.02F, 0, 0.185F}, 0.68F}}};

/// Plants of one clump differ a little in colour, so that their crowns do not merge.
Color leaves_of(Color color, std::size_t plant) {
  constexpr std::array<float, 5> warmth{0.1F, 0, 0.17F, -0.1F, 0.05F};
  return warmth[plant] < 0 ? darker(color, -warmth[plant])
                           : mixed(color, sunlit_leaves, warmth[plant]);
}

void add_crown(ShapeBuilder& mesh, Color color, const At& at) {
  const Color light = mixed(color, sunlit_leaves, 0.3F);
  mesh.jitter = 0.12F;
  mesh.lod = Lod::near_only;
  // Cameras look down on it, so it has no underside.
  mesh.lathe({{1, -0.6F}, {0.86F, 0.45F}, {0, 1}}, 6, at, darker(color, 0.25F), light);
  mesh.jitter = 0;
  mesh.lod = Lod::far_only;
  mesh.lathe({{1.2F, -0.5F}, {0, 1}}, 4, at, darker(color, 0.1F), mixed(color, light, 0.6F));
}

void add_trees(ShapeBuilder& mesh, Color color) {
  for (std::size_t k = 0; k < clump.size(); ++k) {
    const auto [foot, size] = clump[k];
    const Vec3 middle = foot + Vec3{0, 0.2F * size, 0};
    mesh.lod = Lod::near_only;
    // Long enough for the downhill side of a slope.
    mesh.lathe({{0.026F, -0.16F}, {0, middle.y + 0.06F}}, 3, At(foot), darker(bark, 0.2F), bark);
    add_crown(mesh, leaves_of(color, k),
              At(middle, Vec3{0.142F, 0.145F, 0.142F} * size, static_cast<float>(k)));
  }
}

void add_conifers(ShapeBuilder& mesh, Color color) {
  for (std::size_t k = 0; k < 4; ++k) {
    const auto [foot, size] = clump[k];
    const At at(Vec3{foot.x * 0.85F, 0, foot.z * 0.85F}, Vec3{1, 1, 1} * size,
                static_cast<float>(k));
    const Color leaves = leaves_of(color, k);
    const Color light = mixed(leaves, sunlit_leaves, 0.22F);
    mesh.lod = Lod::near_only;
    mesh.lathe({{0.16F, -0.02F}, {0, 0.32F}}, 5, at, darker(leaves, 0.3F), leaves);
    mesh.lathe({{0.12F, 0.17F}, {0, 0.44F}}, 4, at, leaves, light);
    mesh.lod = Lod::far_only;
    if (k != 2) mesh.lathe({{0.21F, -0.02F}, {0, 0.44F}}, 3, at, darker(leaves, 0.2F), light);
  }
}

void add_bushes(ShapeBuilder& mesh, Color color) {
  for (std::size_t k = 1; k < 4; ++k) {
    const auto [foot, size] = clump[k];
    add_crown(mesh, leaves_of(color, k),
              At(foot * 0.42F + Vec3{0, 0.025F, 0}, Vec3{0.1F, 0.09F, 0.1F} * size,
                 static_cast<float>(k)));
  }
}

void add_palm(ShapeBuilder& mesh, Color color) {
  const Color trunk = lighter(bark, 0.25F);
  const Vec3 top{0.09F, 0.44F, 0};
  mesh.lod = Lod::far_only;
  mesh.lathe({{0.2F, -0.1F}, {0, 0.05F}}, 4, At(top), darker(color, 0.2F), color);
  mesh.lod = Lod::near_only;
  mesh.stick({0, -0.05F, 0}, {0.025F, 0.22F, 0}, 0.028F, 0.019F, trunk);
  mesh.stick({0.024F, 0.21F, 0}, top, 0.019F, 0.014F, trunk);
  for (int frond = 0; frond < 9; ++frond) {
    const float angle = tau * static_cast<float>(frond) / 9;
    const float droop = 0.05F * static_cast<float>(frond % 2);
    const Vec3 side = on_circle(angle + tau / 4, 0.042F, 0);
    const Vec3 bend = top + on_circle(angle, 0.13F, 0.065F - droop);
    const Vec3 tip = top + on_circle(angle, 0.27F, -0.03F - droop * 1.6F);
    mesh.polygon({top, bend + side, bend - side}, darker(color, 0.1F));
    mesh.polygon({bend - side, bend + side, tip},
                 mixed(color, sunlit_leaves, 0.1F * static_cast<float>(frond % 3)));
  }
}

void add_dead_tree(ShapeBuilder& mesh, Color color) {
  const Vec3 fork{0.015F, 0.2F, 0.01F};
  const Color wood = lighter(color, 0.08F);
  mesh.stick({0, -0.05F, 0}, fork, 0.042F, 0.022F, wood, 5);
  mesh.stick(fork, {-0.03F, 0.5F, -0.01F}, 0.022F, 0.003F, wood);
  for (const float branch : {0.0F, 1.0F, 2.0F, 3.0F}) {
    const float angle = branch * 2.3F;
    const Vec3 start = fork + Vec3{-0.006F, 0.045F, -0.003F} * (branch - 1);
    const Vec3 elbow = start + on_circle(angle, 0.11F - 0.012F * branch, 0.07F);
    mesh.lod = Lod::both;
    mesh.stick(start, elbow, 0.015F, 0.009F, wood, 3);
    mesh.lod = Lod::near_only;
    mesh.stick(elbow, elbow + on_circle(angle + 0.7F, 0.04F, 0.12F), 0.009F, 0.002F, wood, 3);
    mesh.stick(elbow, elbow + on_circle(angle - 0.5F, 0.08F, 0.02F), 0.007F, 0.002F, wood, 3);
  }
}

void add_cactus(ShapeBuilder& mesh, Color color) {
  const std::vector<ShapeBuilder::Ring> stem{{0.9F, -0.1F}, {1, 0.85F}, {0.65F, 0.96F}, {0, 1}};
  const Color tip = lighter(color, 0.1F);
  mesh.lathe(stem, 6, At({}, {0.04F, 0.34F, 0.04F}), darker(color, 0.2F), tip);
  mesh.lod = Lod::near_only;
  for (const Vec3 elbow : {Vec3{0.085F, 0.13F, 0}, Vec3{-0.08F, 0.18F, 0.02F}}) {
    mesh.stick({0, elbow.y - 0.03F, 0}, elbow, 0.024F, 0.024F, color, 5);
    mesh.lathe(stem, 5, At(elbow, {0.026F, 0.12F, 0.026F}), darker(color, 0.1F), tip);
  }
}

void add_rock(ShapeBuilder& mesh, Color color) {
  const Color shade = darker(color, 0.3F);
  mesh.faceted = true;
  mesh.jitter = 0.22F;
  mesh.sphere(3, 6, At({0, 0.03F, 0}, {0.15F, 0.105F, 0.115F}), darker(color, 0.35F), color);
  mesh.lod = Lod::near_only;
  mesh.sphere(2, 5, At({0.14F, 0.005F, 0.1F}, {0.07F, 0.055F, 0.06F}), shade, color);
  mesh.sphere(2, 5, At({-0.09F, 0, 0.14F}, {0.045F, 0.035F, 0.05F}), shade, color);
}

/// Ridges run down from the summit. The foot goes deep, because mountains stand on steep ground.
Vec3 mountain_point(float angle, float out) {
  const float ridge = 1 - std::abs(sine(angle * 2.5F + 0.7F * sine(angle * 2) + out * 0.9F));
  const Vec3 flat = on_circle(angle, out, 0);
  const float crags = 0.4F * sine(9 * flat.x + 2 * sine(7 * flat.z)) * sine(8 * flat.z + 1) +
                      0.2F * sine(19 * flat.x - 13 * flat.z);
  const float fall = 0.76F * out + 0.19F * std::sqrt(out);
  const float height =
      0.72F - fall + 0.16F * std::min(out * 2.5F, 1.0F) * crags - 3.6F * std::max(out - 1, 0.0F);
  const float width = 0.58F + 0.36F * ridge;
  return {flat.x * width * 1.1F, height, flat.z * width * 0.9F};
}

void add_mountain(ShapeBuilder& mesh, Color color) {
  mesh.lod = Lod::near_only;
  mesh.hill(mountain_point, 8, 25, color, lighter(color, 0.22F));
  mesh.lod = Lod::far_only;
  mesh.hill(mountain_point, 4, 10, color, lighter(color, 0.22F));
}

void add_cottage(ShapeBuilder& mesh, Color roof, const At& at) {
  for (const float end : {-1.0F, 1.0F}) {
    mesh.polygon({{end, -0.8F, -1}, {end, -0.8F, 1}, {end, 1, 1}, {end, 1.75F, 0}, {end, 1, -1}},
                 plaster, at);
    mesh.polygon({{-1, -0.8F, end}, {1, -0.8F, end}, {1, 1, end}, {-1, 1, end}}, plaster, at);
    const float eaves = end * 1.25F;
    mesh.polygon(
        {{-1.12F, 0.86F, eaves}, {1.12F, 0.86F, eaves}, {1.12F, 1.8F, 0}, {-1.12F, 1.8F, 0}}, roof,
        at);
  }
}

void add_house(ShapeBuilder& mesh, Color color) {
  add_cottage(mesh, color, At({}, {0.14F, 0.12F, 0.09F}));
  mesh.lod = Lod::near_only;
  add_cottage(mesh, darker(color, 0.12F), At({0.06F, 0, 0.1F}, {0.085F, 0.09F, 0.06F}, tau / 4));
  mesh.faceted = true;
  mesh.stick({-0.08F, 0.15F, -0.03F}, {-0.08F, 0.25F, -0.03F}, 0.02F, 0.02F, darker(plaster, 0.3F));
  // A window and a door in each long wall.
  for (const auto& [x, sill] : {std::pair(-0.1F, 0.05F), std::pair(-0.05F, 0.0F)}) {
    for (const float z : {-0.091F, 0.091F}) {
      mesh.polygon({{x, sill, z}, {x + 0.03F, sill, z}, {x + 0.03F, 0.085F, z}, {x, 0.085F, z}},
                   darker(bark, 0.3F));
    }
  }
}

}  // namespace

ScatterMesh scatter_mesh(ScatterShape shape, Color color, bool clockwise) {
  const StandardFloats floats;
  ShapeBuilder builder;
  switch (shape) {
    case ScatterShape::tree: add_trees(builder, color); break;
    case ScatterShape::conifer: add_conifers(builder, color); break;
    case ScatterShape::palm: add_palm(builder, color); break;
    case ScatterShape::dead_tree: add_dead_tree(builder, color); break;
    case ScatterShape::bush: add_bushes(builder, color); break;
    case ScatterShape::cactus: add_cactus(builder, color); break;
    case ScatterShape::rock: add_rock(builder, color); break;
    case ScatterShape::mountain: add_mountain(builder, color); break;
    case ScatterShape::house: add_house(builder, color); break;
  }
  ScatterMesh mesh = std::move(builder).finish();
  if (clockwise) {
    reverse_winding(mesh.indices);
    reverse_winding(mesh.far_indices);
  }
  return mesh;
}

Footprint detail::scene::footprint_of(ScatterShape shape) {
  static const auto footprints = [] {
    const StandardFloats floats;
    // The tangent of 50°.
    constexpr float sight_slope = 1.19F;
    std::array<Footprint, enum_names<ScatterShape>.size()> all{};
    for (std::size_t k = 0; k < all.size(); ++k) {
      const ScatterMesh mesh = scatter_mesh(static_cast<ScatterShape>(k), {});
      for (const std::uint32_t vertex : mesh.indices) {
        const Vec3 at = mesh.positions[vertex];
        const float radius = std::sqrt(at.x * at.x + at.z * at.z);
        const float hidden = radius + at.y * (1 + height_variation) / sight_slope;
        all[k] = {std::max(all[k].radius, radius), std::max(all[k].hidden, hidden)};
      }
    }
    return all;
  }();
  return footprints[static_cast<std::size_t>(shape)];
}

}  // namespace ecotone
