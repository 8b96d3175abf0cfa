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

/// Its length is twice the triangle's area.
[[nodiscard]] inline Vec3 face_normal(const LatticeNode& a, const LatticeNode& b,
                                      const LatticeNode& c, float row_spacing) {
  const LatticeNode p{b.u - a.u, b.v - a.v, b.height - a.height};
  const LatticeNode q{c.u - a.u, c.v - a.v, c.height - a.height};
  return {(p.height * q.v - p.v * q.height) * row_spacing, (p.v * q.u - p.u * q.v) * row_spacing,
          p.u * q.height - p.height * q.u};
}

using NodeId = std::uint32_t;

/// The ground without its `Detail`: every patch is cut into three by three quads, and each quad in
/// two. Where hexes have level tops, the node at which three of them meet is three nodes, one on
/// each top.
///
/// Heights move the nodes but never add or remove one. A cliff is a row of quads whose two sides
/// have moved close together, so there is no separate wall to stitch in, and no hole can open.
class Lattice {
 public:
  static constexpr int cuts = 3;
  /// Where the first cut lies, away from cliffs, rims and level tops.
  static constexpr float third = 43.0F / 128;

  /// Some of a patch's quads: the first and last column, and row.
  struct Quads {
    int left;
    int right;
    int top;
    int bottom;
  };
  /// All of them, as constants, so that the loops of meshing are unrolled.
  struct AllQuads {
    static constexpr int left = 0;
    static constexpr int right = cuts - 1;
    static constexpr int top = 0;
    static constexpr int bottom = cuts - 1;
  };
  static constexpr Quads all_quads{AllQuads::left, AllQuads::right, AllQuads::top,
                                   AllQuads::bottom};

  explicit Lattice(const Cells& cells);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return bytes_of(nodes_, patches_, normals_, cliff_normals_);
  }
  /// Node (0, 0) is the centre of the first patch's first cell.
  [[nodiscard]] NodeId id(int i, int j) const {
    return static_cast<NodeId>((j + cuts) * stride_ + i + cuts);
  }
  /// A bit for each side of the block on which a node lies.
  [[nodiscard]] unsigned outline_sides(NodeId id) const {
    const int i = static_cast<int>(id) % stride_ - cuts;
    const int j = static_cast<int>(id) / stride_ - cuts;
    if (id >= grid_nodes_) return 0;
    return (i == 0 ? 1U : 0) | (i == width_ * cuts ? 2U : 0) | (j == 0 ? 4U : 0) |
           (j == height_ * cuts ? 8U : 0);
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
  /// Starts to load a patch's nodes into the processor's cache.
  void prefetch(int u, int v, Quads quads, bool with_normals) const;
  /// Whether a patch is cut at its `third`s. `lean` is how far its last row lies beside its first.
  [[nodiscard]] bool is_regular(int u, int v, float first_u, float lean) const;
  [[nodiscard]] bool has_cliff(int u, int v) const { return patch(u, v).cliffs != 0; }

  /// Calls `visit(a, b, c, cliff)` for a patch's triangles, counter-clockwise from above. Only a
  /// patch that `is_regular` may be given fewer quads.
  template <class Visit, class Which = AllQuads>
  void for_each_triangle(int u, int v, Visit visit, Which quads = {}) const {
    if (hex_tops_) return for_each_hex_top_triangle(u, v, visit);
    const Patch bits = patch(u, v);
    for (int j = quads.top; j <= quads.bottom; ++j) {
      for (int i = quads.left; i <= quads.right; ++i) {
        const NodeId a = id(u * cuts + i, v * cuts + j);
        const NodeId c = a + static_cast<NodeId>(stride_);
        const int quad = j * cuts + i;
        const bool falling = (bits.diagonals >> quad & 1) != 0;
        visit(a, c, falling ? c + 1 : a + 1, (bits.cliffs >> 2 * quad & 1) != 0);
        visit(a + 1, falling ? a : c, c + 1, (bits.cliffs >> 2 * quad & 2) != 0);
      }
    }
  }

 private:
  class Builder;
  class TileBuilder;

  struct Patch {
    /// A bit for each quad, set if its diagonal runs from its first corner to its last.
    std::uint32_t diagonals = 0;
    /// A bit for each triangle. Where hexes have level tops, the `pair_bits` of the cliffs.
    std::uint32_t cliffs = 0;
  };

  /// For each node of a patch, the corner on whose side of any cliff it lies. A patch's corners are
  /// numbered row by row.
  using Sides = std::array<std::array<int, cuts + 1>, cuts + 1>;
  static constexpr Sides quarters{{{0, 0, 1, 1}, {0, 0, 1, 1}, {2, 2, 3, 3}, {2, 2, 3, 3}}};

  static constexpr unsigned pair_bits(int a, int b) {
    return 1U << (a * 4 + b) | 1U << (b * 4 + a);
  }
  /// A triangle is a cliff if it joins two cells that have a cliff between them.
  static Patch mark_cliffs(std::uint32_t diagonals, unsigned pairs, const Sides& sides);
  void build_tiles(const Cells& cells);

  /// The node next to one corner of a patch, on the way to another.
  [[nodiscard]] NodeId towards(int u, int v, int from, int to) const {
    return id(u * cuts + from % 2 * (cuts - 1) + to % 2, v * cuts + from / 2 * (cuts - 1) + to / 2);
  }
  /// The three hexes that meet in one half of a patch, counter-clockwise. `flip` is 1 in odd rows.
  static constexpr std::array<int, 3> hex_corners(int flip, int half) {
    const int far = (half == 0 ? 0 : 3) ^ flip;
    return flip == half ? std::array{far, 2 ^ flip, 1 ^ flip} : std::array{far, 1 ^ flip, 2 ^ flip};
  }
  /// Where the top of the `k`th of those hexes ends. All but the first come after the grid.
  [[nodiscard]] NodeId hex_top_corner(int u, int v, int flip, int half, int k) const {
    const int far = hex_corners(flip, half)[0];
    if (k == 0) return towards(u, v, far, far ^ 3);
    return static_cast<NodeId>(grid_nodes_ + (patch_index(u, v) * 2 + half) * 2 + k - 1);
  }

  template <class Visit>
  void for_each_hex_top_triangle(int u, int v, Visit visit) const {
    const Patch bits = patch(u, v);
    const auto flip = static_cast<int>(bits.diagonals);
    for (int half = 0; half < 2; ++half) {
      const std::array<int, 3> three = hex_corners(flip, half);
      const auto tip = [&](int k) { return hex_top_corner(u, v, flip, half, k % 3); };
      bool any_cliff = false;
      for (int k = 0; k < 3; ++k) {
        const int own = three[k];
        const int next = three[(k + 1) % 3];
        const NodeId centre = towards(u, v, own, own);
        const NodeId side = towards(u, v, own, next);
        visit(centre, side, tip(k), false);
        visit(centre, tip(k), towards(u, v, own, three[(k + 2) % 3]), false);
        const bool cliff = (bits.cliffs & pair_bits(own, next)) != 0;
        visit(side, towards(u, v, next, own), tip(k + 1), cliff);
        visit(side, tip(k + 1), tip(k), cliff);
        any_cliff = any_cliff || cliff;
      }
      visit(tip(0), tip(1), tip(2), any_cliff);
    }
  }

  [[nodiscard]] std::size_t patch_index(int u, int v) const {
    return static_cast<std::size_t>(v + 1) * (width_ + 2) + u + 1;
  }
  [[nodiscard]] Patch patch(int u, int v) const { return patches_[patch_index(u, v)]; }
  void sum_normals(float row_spacing, bool cliff, std::vector<Vec3>& sums) const;
  void sum_hex_top_normals(float row_spacing, bool cliff, std::vector<Vec3>& sums) const;

  // One more patch on every side gives the outermost nodes all their triangles.
  int width_;
  int height_;
  int stride_;
  bool hex_tops_;
  std::size_t grid_nodes_;
  std::vector<LatticeNode> nodes_;
  std::vector<Patch> patches_;
  std::vector<Vec3> normals_;
  std::vector<Vec3> cliff_normals_;
};

}  // namespace ecotone::detail::surface
