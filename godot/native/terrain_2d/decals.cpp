#include "terrain_2d/decals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "ecotone/sprites.hpp"

namespace ecotone::godot {
namespace {

constexpr Vector2 shadow_way{static_cast<float>(sprite_shadow_way.x),
                             static_cast<float>(sprite_shadow_way.y)};

Rgba shadow_ink(float opacity) { return {0.05F, 0.09F, 0.16F, opacity}; }
bool is_in_shade(Vec3 normal) { return normal.x * shadow_way.x + normal.z * shadow_way.y > 0; }

/// The mesh has no ground, so this measures from the lowest vertex nearby.
std::vector<float> heights_over_ground(const std::vector<Vec3>& positions) {
  constexpr float reach = 0.09F;
  constexpr float foundation = 0.05F;
  // A wall on a cliff's lip reaches far down.
  constexpr float tallest = 0.3F;
  const auto square_of = [](Vec3 at) {
    return std::pair(std::lround(at.z / reach), std::lround(at.x / reach));
  };
  std::multimap<std::pair<long, long>, Vec3> by_square;
  for (const Vec3 at : positions) by_square.emplace(square_of(at), at);
  std::vector<float> heights;
  heights.reserve(positions.size());
  for (const Vec3 at : positions) {
    const auto [row, column] = square_of(at);
    float lowest = at.y;
    for (long y = row - 1; y <= row + 1; ++y) {
      const auto end = by_square.upper_bound({y, column + 1});
      for (auto near = by_square.lower_bound({y, column - 1}); near != end; ++near) {
        const Vec3 other = near->second;
        if (other.y < lowest && std::hypot(other.x - at.x, other.z - at.z) < reach)
          lowest = other.y;
      }
    }
    heights.push_back(std::clamp(at.y - lowest - foundation, 0.0F, tallest));
  }
  return heights;
}

}  // namespace

Dictionary cliff_shade(const SceneMesh& ground) {
  std::vector<Vector2> points;
  std::vector<Vector2> uvs;
  std::vector<Rgba> colors;
  for (std::size_t k = 0; k < ground.indices.size(); k += 3) {
    const std::array corners{ground.indices[k], ground.indices[k + 1], ground.indices[k + 2]};
    const Vec3 normal = ground.normals[corners[0]];
    const bool is_prism = normal == ground.normals[corners[1]] &&
                          normal == ground.normals[corners[2]] && normal.y < 0.3F;
    // The skirt at the map's rim is upright, and a mountain shows its own form.
    const auto is_cliff = [&](std::uint32_t corner) {
      const float up = ground.normals[corner].y;
      return up > 0 && up < 0.6F && (is_prism || ground.uvs[corner][0] >= 1) &&
             (ground.peaks.empty() || ground.peaks[corner] < 0.05F);
    };
    if (!std::ranges::all_of(corners, is_cliff)) continue;
    const bool shaded = is_in_shade(normal);
    // A prism's wall is too thin to show that it is lit, so it gets a bright edge.
    if (!shaded && !is_prism) continue;
    const auto height = [&](std::size_t i) { return ground.positions[corners[i]].y; };
    const auto [foot, top] = std::minmax({height(0), height(1), height(2)});
    // The shadow of a natural cliff has to reach past the rubble at its foot.
    const float length = shaded ? std::min(top - foot, 1.2F) + (is_prism ? 0.1F : 0.6F) : 0.06F;
    for (const std::uint32_t corner : corners) {
      const Vec3 at = ground.positions[corner];
      const float reach = at.y > (foot + top) / 2 ? length : 0;
      points.push_back({at.x + shadow_way.x * reach, at.z + 1.8F * shadow_way.y * reach});
      uvs.push_back({top, 0});
      colors.push_back(shaded ? shadow_ink(0.5F - 0.27F * reach) : Rgba{1, 1, 0.9F, 0.3F});
    }
  }
  return {{"points", points}, {"uvs", uvs}, {"colors", colors}};
}

Dictionary flat_structures(const SceneMesh& structures) {
  const std::vector<float> heights = heights_over_ground(structures.positions);
  std::vector<Vector2> points;
  std::vector<Rgba> colors;
  // How near each triangle that shows is to the viewer, and its first index.
  std::vector<std::pair<float, std::size_t>> shown;
  for (std::size_t k = 0; k < structures.indices.size(); k += 3) {
    const Vec3 normal = structures.normals[structures.indices[k]];
    float nearness = 0;
    for (std::size_t i = k; i < k + 3; ++i) {
      const Vec3 at = structures.positions[structures.indices[i]];
      const float height = heights[structures.indices[i]];
      nearness += sprite_lean * at.z + height;
      if (normal.y > 0.5F || !is_in_shade(normal)) continue;
      points.push_back({at.x + shadow_way.x * height, at.z + shadow_way.y * height});
      colors.push_back(shadow_ink(0.3F));
    }
    if (normal.y + sprite_lean * normal.z > 0) shown.emplace_back(nearness, k);
  }
  std::ranges::sort(shown);
  for (const auto& [nearness, first] : shown) {
    for (std::size_t i = first; i < first + 3; ++i) {
      const std::uint32_t vertex = structures.indices[i];
      const Vec3 at = structures.positions[vertex];
      const float light = sprite_light(structures.normals[vertex]) / 255;
      const auto [red, green, blue] = structures.colors[vertex];
      points.push_back({at.x, at.z - sprite_lean * heights[vertex]});
      colors.push_back({red * light, green * light, blue * light, 1});
    }
  }
  return {{"points", points}, {"colors", colors}};
}

}  // namespace ecotone::godot
