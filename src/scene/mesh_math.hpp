#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "ecotone/mesh.hpp"
#include "ecotone/recipe_info.hpp"

/// Arithmetic on the vectors, points and colours of the built-in meshes.
namespace ecotone::detail::scene {

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, float times) { return {a.x * times, a.y * times, a.z * times}; }
inline float squared_length(Vec3 a) { return a.x * a.x + a.y * a.y + a.z * a.z; }
inline Vec3 unit_vector(Vec3 a) { return a * (1 / std::sqrt(squared_length(a))); }
inline Vec3 cross_product(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double times) { return {a.x * times, a.y * times}; }
inline double dot_product(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double length_of(Point a) { return std::sqrt(dot_product(a, a)); }
inline Point unit_vector(Point a) { return a * (1 / length_of(a)); }
/// Turned clockwise on the map by a right angle.
inline Point right_of(Point a) { return {-a.y, a.x}; }

inline void reverse_winding(std::vector<std::uint32_t>& indices) {
  for (std::size_t k = 0; k < indices.size(); k += 3) std::swap(indices[k + 1], indices[k + 2]);
}

inline float fraction(int part, int whole) {
  return static_cast<float>(part) / static_cast<float>(whole);
}

inline Color mixed(Color from, Color to, float t) {
  const auto channel = [t](float a, float b) {
    return static_cast<std::uint8_t>(std::lround(a + (b - a) * t));
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}
inline Color darker(Color color, float by) { return mixed(color, {}, by); }
inline Color lighter(Color color, float by) { return mixed(color, {255, 255, 255}, by); }

}  // namespace ecotone::detail::scene
