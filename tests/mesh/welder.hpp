#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <vector>

#include "mesh/rugged.hpp"

namespace ecotone::test {

inline std::vector<Region> chunks_of(Region map, int side) {
  std::vector<Region> chunks;
  for (int y = 0; y < map.height; y += side) {
    for (int x = 0; x < map.width; x += side) {
      chunks.push_back(
          {map.x + x, map.y + y, std::min(side, map.width - x), std::min(side, map.height - y)});
    }
  }
  return chunks;
}

template <class Mesh>
Vector face_normal(const Mesh& mesh, std::size_t first) {
  const Vector a = corner(mesh, first);
  return (corner(mesh, first + 1) - a).cross(corner(mesh, first + 2) - a);
}

/// Joins meshes where their vertices coincide, over a wrap too, and counts directed edges.
class Welder {
 public:
  using Key = std::tuple<std::int64_t, std::int64_t, float>;

  explicit Welder(const Grid& grid) : grid_(grid) {}

  [[nodiscard]] Key key(Vector at) const {
    const auto along = [](double position, double spacing, std::int64_t cells, bool wraps) {
      const std::int64_t steps = std::llround(position / spacing * 4096);
      return wraps ? (steps + cells * 4096) % (cells * 4096) : steps;
    };
    return {along(at.x, grid_.spacing().x, grid_.size().width, grid_.wraps_x()),
            along(at.z, grid_.spacing().y, grid_.size().height, grid_.wraps_y()),
            static_cast<float>(at.y)};
  }

  template <class Mesh>
  void add(const Mesh& mesh) {
    for (std::size_t k = 0; k < mesh.indices.size(); ++k) {
      const std::size_t next = k % 3 == 2 ? k - 2 : k + 1;
      EXPECT_TRUE(edges_.emplace(key(corner(mesh, k)), key(corner(mesh, next))).second);
    }
  }

  /// The start of each edge that has no twin.
  [[nodiscard]] std::vector<Key> open_edges() const {
    std::vector<Key> open;
    for (const auto& [from, to] : edges_) {
      if (!edges_.contains({to, from})) open.push_back(from);
    }
    return open;
  }

 private:
  Grid grid_;
  std::set<std::pair<Key, Key>> edges_;
};

}  // namespace ecotone::test
