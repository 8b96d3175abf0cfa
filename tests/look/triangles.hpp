#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ecotone/look.hpp"
#include "ecotone/structures.hpp"

namespace ecotone::test {

/// Positive if the triangle that starts at `first` winds counter-clockwise about its normal.
template <class Mesh>
float facing(const Mesh& mesh, const std::vector<std::uint32_t>& indices, std::size_t first) {
  const Vec3 a = mesh.positions.at(indices.at(first));
  const Vec3 b = mesh.positions.at(indices.at(first + 1));
  const Vec3 c = mesh.positions.at(indices.at(first + 2));
  const Vec3 n = mesh.normals.at(indices[first]);
  const Vec3 u{b.x - a.x, b.y - a.y, b.z - a.z};
  const Vec3 v{c.x - a.x, c.y - a.y, c.z - a.z};
  return (u.y * v.z - u.z * v.y) * n.x + (u.z * v.x - u.x * v.z) * n.y +
         (u.x * v.y - u.y * v.x) * n.z;
}

/// Meshes in the map's coordinates, to cast rays at.
class Triangles {
 public:
  struct Corner {
    Point at;
    double height;
  };

  Triangles() = default;
  explicit Triangles(const StructureMesh& mesh) { add(mesh); }

  void add(const StructureMesh& mesh) {
    for (const std::uint32_t vertex : mesh.indices) {
      const Vec3 at = mesh.positions.at(vertex);
      corners_.push_back({{mesh.origin.x + at.x, mesh.origin.y + at.z}, at.y});
    }
  }

  /// As `PlacedItem` describes it.
  void add(const ScatterMesh& mesh, const PlacedItem& placed) {
    const double c = std::cos(placed.item.rotation) * placed.item.scale;
    const double s = std::sin(placed.item.rotation) * placed.item.scale;
    for (const std::uint32_t vertex : mesh.indices) {
      const Vec3 at = mesh.positions.at(vertex);
      corners_.push_back({{placed.at.x + c * at.x + s * at.z, placed.at.y - s * at.x + c * at.z},
                          placed.height + at.y * placed.vertical_scale});
    }
  }

  [[nodiscard]] const std::vector<Corner>& corners() const { return corners_; }
  [[nodiscard]] std::size_t size() const { return corners_.size() / 3; }

  /// It does not depend on their order.
  [[nodiscard]] double checksum() const {
    double sum = 0;
    for (const auto& [at, height] : corners_) sum += std::hypot(at.x + 5, 2 * at.y + 5, 9 * height);
    return sum;
  }

  /// The greatest height at which a line meets a triangle, or -1,000. The line passes `point` at
  /// the height 0, and moves by `lean` for each unit that it rises.
  [[nodiscard]] double top_at(Point point, Point lean = {}) const {
    double top = -1000;
    for (std::size_t k = 0; k < corners_.size(); k += 3) {
      const auto seen = [&](std::size_t i) {
        const auto [at, height] = corners_[k + i % 3];
        return Point{at.x - point.x - lean.x * height, at.y - point.y - lean.y * height};
      };
      // No triangle is a cell wide.
      if (std::abs(seen(0).x) > 1 || std::abs(seen(0).y) > 1) continue;
      std::array<double, 3> shares{};
      for (std::size_t i = 0; i < 3; ++i)
        shares[i] = seen(i + 1).x * seen(i + 2).y - seen(i + 1).y * seen(i + 2).x;
      const double area = shares[0] + shares[1] + shares[2];
      if (std::abs(area) < 1e-7) continue;
      double height = 0;
      for (std::size_t i = 0; i < 3; ++i) height += (shares[i] /= area) * corners_[k + i].height;
      if (std::ranges::min(shares) > -1e-3) top = std::max(top, height);
    }
    return top;
  }

 private:
  std::vector<Corner> corners_;
};

}  // namespace ecotone::test
