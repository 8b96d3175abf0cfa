#include "scene/shape_builder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/look_math.hpp"

namespace ecotone::detail::scene {
namespace {

float squared_length(Vec3 a) { return a.x * a.x + a.y * a.y + a.z * a.z; }
Vec3 unit_vector(Vec3 a) { return a * (1 / std::sqrt(squared_length(a))); }
Vec3 cross_product(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

float fraction(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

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

}  // namespace

Color mixed(Color from, Color to, float t) {
  const auto channel = [t](float a, float b) {
    return static_cast<std::uint8_t>(std::lround(a + (b - a) * t));
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

PartTransform::PartTransform(Vec3 centre, Vec3 size, float radians)
    : origin(centre),
      x(Vec3{cosine(radians), 0, -sine(radians)} * size.x),
      y{0, size.y, 0},
      z(Vec3{sine(radians), 0, cosine(radians)} * size.z) {}

void ShapeBuilder::lathe(const std::vector<Ring>& rings, int sides, const PartTransform& at,
                         Color low, Color high) {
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

void ShapeBuilder::sphere(int rings, int sides, const PartTransform& at, Color low, Color high) {
  std::vector<Ring> outline{{0, -1}};
  for (int ring = 1; ring <= rings; ++ring) {
    const float angle = tau / 2 * fraction(ring, rings + 1);
    outline.push_back({sine(angle), -cosine(angle)});
  }
  outline.push_back({0, 1});
  lathe(outline, sides, at, low, high);
}

void ShapeBuilder::stick(Vec3 from, Vec3 to, float thick, float thin, Color color, int sides) {
  PartTransform at(from);
  at.y = to - from;
  at.x = unit_vector(cross_product(at.y, {0, 0, 1}));
  at.z = unit_vector(cross_product(at.x, at.y));
  lathe({{thick, 0}, {thin, 1}}, sides, at, darker(color, 0.12F), color);
}

void ShapeBuilder::polygon(std::vector<Vec3> corners, Color color, const PartTransform& at) {
  ScatterMesh part{.positions = std::move(corners)};
  std::ranges::transform(part.positions, part.positions.begin(), at);
  part.colors.assign(part.positions.size(), color);
  for (std::uint32_t k = 2; k < part.positions.size(); ++k) {
    part.indices.insert(part.indices.end(), {0, k - 1, k, 0, k, k - 1});
  }
  add(part);
}

void ShapeBuilder::hill(const std::function<Vec3(float, float)>& point, int rings, int sides,
                        Color low, Color high) {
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

void ShapeBuilder::add(const ScatterMesh& part) {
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

float ShapeBuilder::next_jitter() { return jitter * (2 * random_unit(1, draws_++) - 1); }

}  // namespace ecotone::detail::scene
