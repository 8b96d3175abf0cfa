#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "ecotone/mesh.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {

inline constexpr const char* rugged = R"toml(
[noise.hills]
wavelength = 9
[fields]
lift = "0"
ground = "1.5 * hills + 0.7 * (random(1) > 0.8) - (random(7) > 0.9) + lift"
[biome.plain]
[biome.mesa]
when = "random(2) > 0.85"
cliff = true
[material.grass]
weight = "random(3)"
[material.sand]
weight = "random(4)"
[material.snow]
weight = "random(5)"
[material.rock]
weight = "random(6)"
[surface]
height = "ground"
water_level = "-0.3"
cliff_height = 0.6
cliff_material = "rock"
)toml";

/// Overrides that add hills, mountains, and rivers through cells and along edges.
inline std::vector<std::string> with_detail(const std::string& style) {
  return {"surface.style=" + style,
          "surface.hills=0.25 * (random(8) < 0.2)",
          "surface.mountains=0.9 * (hills + lift + 0.5 * random(9) > 0.5)",
          "surface.river=(0.1 + 0.9 * random(10)) * (random(11) + lift < 0.15)",
          "surface.downstream_x=x + 1",
          "surface.downstream_y=y + (random(12) < 0.3)",
          "surface.ford=random(13) < 0.3",
          "edge.brook.look=river",
          "edge.brook.when=random(14) + from(random(14)) + lift > 1.6"};
}

inline constexpr std::array styles{"natural", "board", "prism"};

/// A world with hills, cliffs, pits and water, on the grid that the parameter names.
class Rugged : public testing::TestWithParam<const char*> {
 protected:
  static World make(const std::string& size, const std::string& wrap = "none",
                    const std::vector<std::string>& set = {}) {
    const std::string head =
        fmt::format("[world]\ngrid = '{}'\nsize = {}\nwrap = '{}'\n", GetParam(), size, wrap);
    return World(Recipe::parse(head + rugged, "rugged", {.set = set}), {.runtime = {.threads = 1}});
  }

  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }

 private:
  std::mt19937 random_{7};
};

struct Vector {
  double x, y, z;

  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  [[nodiscard]] double dot(Vector b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] Vector cross(Vector b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

inline Vector widened(Vec3 v) { return {v.x, v.y, v.z}; }

template <class Mesh>
Vector corner(const Mesh& mesh, std::size_t index) {
  const Vec3 local = mesh.positions[mesh.indices[index]];
  return {mesh.origin.x + local.x, local.y, mesh.origin.y + local.z};
}

}  // namespace ecotone::test
