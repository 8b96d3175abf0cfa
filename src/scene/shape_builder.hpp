#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ecotone/look.hpp"

namespace ecotone::detail::scene {

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, float times) { return {a.x * times, a.y * times, a.z * times}; }

[[nodiscard]] Color mixed(Color from, Color to, float t);
[[nodiscard]] inline Color darker(Color color, float by) { return mixed(color, {}, by); }
[[nodiscard]] inline Color lighter(Color color, float by) {
  return mixed(color, {255, 255, 255}, by);
}

/// Where a part of a shape goes: its origin and its three axes, which are at right angles.
struct PartTransform {
  /// Scales, turns about y, and moves.
  explicit PartTransform(Vec3 centre = {}, Vec3 size = {1, 1, 1}, float radians = 0);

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
             Color high);
  /// A sphere of radius 1.
  void sphere(int rings, int sides, const PartTransform& at, Color low, Color high);
  /// A tapering stick. It must not point along z.
  void stick(Vec3 from, Vec3 to, float thick, float thin, Color color, int sides = 4);
  /// A flat convex polygon that is seen from both sides.
  void polygon(std::vector<Vec3> corners, Color color, const PartTransform& at = PartTransform());
  /// A faceted hill. `point(radians, out)` gets a distance from the top that runs from 0 to 1.2.
  void hill(const std::function<Vec3(float, float)>& point, int rings, int sides, Color low,
            Color high);

  /// Front faces wind counter-clockwise.
  [[nodiscard]] ScatterMesh finish() && { return std::move(mesh_); }

 private:
  /// Without normals, the part is faceted.
  void add(const ScatterMesh& part);
  /// From `-jitter` to `jitter`.
  float next_jitter();

  ScatterMesh mesh_;
  std::uint32_t draws_ = 0;
};

}  // namespace ecotone::detail::scene
