#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "surface/cells.hpp"

namespace ecotone::detail::surface {

/// u and v are short binary fractions, so differences between nodes are exact, and a node's normal
/// is the same in every mesh that has it.
struct LatticeNode {
  float u = 0;
  float v = 0;
  float height = 0;
};

using NodeId = std::uint32_t;

/// The finest surface: every patch is cut into three by three quads, and each quad in two.
///
/// Heights move the nodes but never add or remove one. A cliff is a row of quads whose two sides
/// have moved close together, so there is no separate wall to stitch in, and no hole can open.
class Lattice {
 public:
  static constexpr int cuts = 3;

  explicit Lattice(const Cells& cells);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// Node (0, 0) is the centre of the first patch's first cell.
  [[nodiscard]] NodeId id(int i, int j) const {
    return static_cast<NodeId>((j + cuts) * stride_ + i + cuts);
  }
  [[nodiscard]] std::array<int, 2> index_of(NodeId id) const {
    return {static_cast<int>(id) % stride_ - cuts, static_cast<int>(id) / stride_ - cuts};
  }
  [[nodiscard]] const LatticeNode& node(NodeId id) const { return nodes_[id]; }
  /// x runs along the rows. A node on a cliff's edge has a second normal, for the cliff's face.
  [[nodiscard]] Vec3 normal(NodeId id, bool cliff) const {
    const Vec3 sum = (cliff ? cliff_normals_ : normals_)[id];
    const float length = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
    if (length == 0) return {0, 1, 0};
    const float scale = 1 / length;
    return {sum.x * scale, sum.y * scale, sum.z * scale};
  }
  [[nodiscard]] bool on_cliff(NodeId id) const {
    return !cliff_normals_.empty() && cliff_normals_[id].y > 0;
  }
  [[nodiscard]] bool has_cliff(int u, int v) const { return patch(u, v).cliffs != 0; }

  /// Calls `visit(a, b, c, cliff)` for a patch's triangles, counter-clockwise from above.
  template <class Visit>
  void for_each_triangle(int u, int v, Visit visit) const {
    Patch bits = patch(u, v);
    const NodeId first = id(u * cuts, v * cuts);
    const auto stride = static_cast<NodeId>(stride_);
    for (NodeId j = 0; j < cuts; ++j) {
      for (NodeId i = 0; i < cuts; ++i, bits.diagonals >>= 1, bits.cliffs >>= 2) {
        const NodeId a = first + j * stride + i;
        const NodeId c = a + stride;
        const bool falling = (bits.diagonals & 1) != 0;
        visit(a, c, falling ? c + 1 : a + 1, (bits.cliffs & 1) != 0);
        visit(a + 1, falling ? a : c, c + 1, (bits.cliffs & 2) != 0);
      }
    }
  }

 private:
  class Builder;

  struct Patch {
    /// A bit for each quad, set if its diagonal runs from its first corner to its last.
    std::uint32_t diagonals = 0;
    /// A bit for each triangle.
    std::uint32_t cliffs = 0;
  };

  [[nodiscard]] std::size_t patch_index(int u, int v) const {
    return static_cast<std::size_t>(v + 1) * (width_ + 2) + u + 1;
  }
  [[nodiscard]] Patch patch(int u, int v) const { return patches_[patch_index(u, v)]; }
  void sum_normals(float row_spacing, bool cliff, std::vector<Vec3>& sums) const;

  // One more patch on every side gives the outermost nodes all their triangles.
  int width_;
  int height_;
  int stride_;
  std::vector<LatticeNode> nodes_;
  std::vector<Patch> patches_;
  std::vector<Vec3> normals_;
  std::vector<Vec3> cliff_normals_;
};

}  // namespace ecotone::detail::surface
