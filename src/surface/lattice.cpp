#include "surface/lattice.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/prefetch.hpp"

namespace ecotone::detail::surface {
namespace {

constexpr float third = Lattice::third;
/// The distance from a cell's centre to the edge of a cliff beside it, before jitter.
constexpr float cliff_edge = 54.0F / 128;
constexpr float jitter_step = 1.0F / 128;
constexpr int jitter_steps = 8;

/// A cell, and how the ground slopes there.
struct Corner : GroundCell {
  float rise_u = 0;
  float rise_v = 0;
  /// Its place in the block of patches.
  int column = 0;
  int row = 0;
};

LatticeNode between(const GroundCell& a, const GroundCell& b, float t, float height) {
  return {a.u + (b.u - a.u) * t, a.v + (b.v - a.v) * t, height};
}

/// A cubic from `from` to `to` with the given slopes, a third of the way along. It stays between
/// its ends, so that a plain beside a hill has no dip for water to fill.
float curve_at_third(float from, float to, float from_slope, float to_slope) {
  constexpr float t = third;
  const float height = from + (to - from) * (t * t * (3 - 2 * t)) +
                       from_slope * (t * (1 - t) * (1 - t)) - to_slope * (t * t * (1 - t));
  return std::min(std::max(height, std::min(from, to)), std::max(from, to));
}

Vec3 plus(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

}  // namespace

class Lattice::Builder {
 public:
  Builder(const Cells& cells, Lattice& lattice) : cells_(cells), lattice_(lattice) {}

  void run() {
    std::vector<Corner> upper;
    std::vector<Corner> lower = build_row(-1);
    for (int v = -1; v <= lattice_.height_; ++v) {
      upper = std::move(lower);
      lower = build_row(v + 1);
      for (std::size_t i = 0; i < upper.size(); ++i) build_edge(upper[i], lower[i]);
      for (std::size_t i = 0; i + 1 < upper.size(); ++i) {
        const Corners corners{&upper[i], &upper[i + 1], &lower[i], &lower[i + 1]};
        lattice_.patches_[lattice_.patch_index(upper[i].column, v)] =
            cells_.layout().hex() ? fill_hex_patch(corners) : fill_square_patch(corners);
      }
    }
  }

 private:
  /// Of a patch, row by row.
  using Corners = std::array<const Corner*, 4>;

  LatticeNode& node(int i, int j) { return lattice_.nodes_[lattice_.id(i, j)]; }
  /// The node next to `from` on the way to its neighbour `to`.
  LatticeNode& node_towards(const Corner& from, const Corner& to) {
    return node(from.column * (cuts - 1) + to.column, from.row * (cuts - 1) + to.row);
  }
  [[nodiscard]] bool cliff_between(const Corner& a, const Corner& b) const {
    return cells_.cliff_between(a, b);
  }

  /// The least-squares slope over the neighbours. One across a cliff counts as level.
  [[nodiscard]] Corner corner(int u, int v) const {
    const GroundCell& cell = cells_.at(u, v);
    const auto rise = [&](int du, int dv) {
      const GroundCell& other = cells_.at(u + du, v + dv);
      return cells_.cliff_between(cell, other) ? 0 : other.height - cell.height;
    };
    const float along = rise(1, 0) - rise(-1, 0);
    if (!cells_.layout().hex()) return {cell, along / 2, (rise(0, 1) - rise(0, -1)) / 2, u, v};
    const int right = cells_.odd_row(v) ? 1 : 0;
    const float falling = rise(right, 1) - rise(right - 1, -1);
    const float rising = rise(right, -1) - rise(right - 1, 1);
    return {cell, (along + (falling + rising) / 2) / 3, (falling - rising) / 4, u, v};
  }

  std::vector<Corner> build_row(int v) {
    std::vector<Corner> row;
    row.reserve(lattice_.width_ + 3);
    for (int u = -1; u <= lattice_.width_ + 1; ++u) {
      const Corner& cell = row.emplace_back(corner(u, v));
      node(u * cuts, v * cuts) = {cell.u, cell.v, cell.height};
    }
    for (std::size_t i = 0; i + 1 < row.size(); ++i) build_edge(row[i], row[i + 1]);
    return row;
  }

  /// Moves a cliff back or forth, so that a long one is not ruler-straight.
  [[nodiscard]] float jitter(const Corner& a, const Corner& b) const {
    const std::uint64_t bits =
        hash_of(cells_.layout().along().nearest(cells_.patches().u + a.column),
                cells_.layout().across().nearest(cells_.patches().v + a.row),
                (b.column - a.column) * 2 + b.row - a.row);
    return static_cast<float>(static_cast<int>(bits % (2 * jitter_steps + 1)) - jitter_steps) *
           jitter_step;
  }

  void build_edge(const Corner& a, const Corner& b) {
    const float slope_a = a.rise_u * (b.u - a.u) + a.rise_v * (b.v - a.v);
    const float slope_b = b.rise_u * (b.u - a.u) + b.rise_v * (b.v - a.v);
    if (!cliff_between(a, b)) {
      node_towards(a, b) =
          between(a, b, third, curve_at_third(a.height, b.height, slope_a, slope_b));
      node_towards(b, a) =
          between(b, a, third, curve_at_third(b.height, a.height, -slope_b, -slope_a));
      return;
    }
    // Each side continues its own slope, but leaves at least half of the step to the cliff.
    const float most = std::abs(a.height - b.height) / 4;
    const float shift = jitter(a, b);
    node_towards(a, b) =
        between(a, b, cliff_edge + shift, a.height + std::clamp(slope_a * cliff_edge, -most, most));
    node_towards(b, a) =
        between(b, a, cliff_edge - shift, b.height - std::clamp(slope_b * cliff_edge, -most, most));
  }

  /// Places the node where three hexes meet, ignoring cliffs. `slant` is the offset to the next
  /// node along the patch's diagonal.
  void build_junction(const Corner& a, const Corner& b, const Corner& c, LatticeNode* junction,
                      int slant) const {
    const auto pair = [junction](int step) {
      return junction[step].height + junction[-step].height;
    };
    // Exact for a quadratic surface at the centroid, which is very close to the node.
    const float height = (pair(1) + pair(lattice_.stride_) + pair(slant)) / 4 -
                         (a.height + b.height + c.height) / 6 +
                         (b.height + c.height - 2 * a.height) * (third - 1.0F / 3);
    const float low = std::min(a.height, std::min(b.height, c.height));
    const float high = std::max(a.height, std::max(b.height, c.height));
    *junction = {a.u + (b.u - a.u + c.u - a.u) * third, a.v + (b.v - a.v + c.v - a.v) * third,
                 std::min(std::max(height, low), high)};
  }

  /// Fits a junction to the cliffs around it, and returns the corner on whose side it lies.
  int fit_junction(const Corners& corners, std::array<int, 3> three, LatticeNode& junction) {
    const Corner& a = *corners[three[0]];
    const Corner& b = *corners[three[1]];
    const Corner& c = *corners[three[2]];
    const auto pair = [&](const Corner& p, const Corner& q) {
      return node_towards(p, q).height + node_towards(q, p).height;
    };
    const int cliffs =
        int{cliff_between(a, b)} + int{cliff_between(b, c)} + int{cliff_between(c, a)};
    for (int turn = 0; turn < 3; ++turn) {
      const Corner& p = *corners[three[turn]];
      const Corner& q = *corners[three[(turn + 1) % 3]];
      const Corner& r = *corners[three[(turn + 2) % 3]];
      if (cliffs == 1 && cliff_between(q, r)) {  // The cliff ends here.
        junction.height = (pair(p, q) + pair(p, r)) / 4;
      } else if (cliffs == 2 && !cliff_between(p, q)) {  // The cliff passes by.
        const LatticeNode& from = node_towards(p, r);
        const LatticeNode& to = node_towards(q, r);
        junction = {(from.u + to.u) / 2, (from.v + to.v) / 2, (from.height + to.height) / 2};
      } else if (cliffs == 3 && (p.height > q.height) != (p.height > r.height)) {  // A ledge.
        junction.height = (node_towards(p, q).height + node_towards(p, r).height) / 2;
      } else {
        continue;
      }
      return three[turn];
    }
    return three[0];
  }

  Patch fill_hex_patch(const Corners& corners) {
    // An odd row is an even one's mirror image.
    const bool odd = cells_.odd_row(corners[0]->row);
    const int flip = odd ? 1 : 0;
    const int i = corners[0]->column * cuts;
    const int j = corners[0]->row * cuts;
    build_edge(*corners[1 ^ flip], *corners[2 ^ flip]);
    LatticeNode& upper = node(i + 1 + flip, j + 1);
    LatticeNode& lower = node(i + 2 - flip, j + 2);
    const int slant = lattice_.stride_ + (odd ? 1 : -1);
    build_junction(*corners[flip], *corners[1 ^ flip], *corners[2 ^ flip], &upper, slant);
    build_junction(*corners[3 ^ flip], *corners[1 ^ flip], *corners[2 ^ flip], &lower, slant);

    const std::uint32_t diagonals = odd ? (1U << cuts * cuts) - 1 : 0;
    const unsigned pairs = edge_cliff_bits(corners) | cliff_bits(corners, 1 ^ flip, 2 ^ flip);
    if (pairs == 0) return {.diagonals = diagonals};
    Sides sides = quarters;
    sides[1][1 + flip] = fit_junction(corners, {flip, 1 ^ flip, 2 ^ flip}, upper);
    sides[2][2 - flip] = fit_junction(corners, {3 ^ flip, 1 ^ flip, 2 ^ flip}, lower);
    return mark_cliffs(diagonals, pairs, sides);
  }

  /// The four nodes inside a square patch with no cliff: a Coons patch of its edges.
  void build_smooth_interior(const Corners& corners) {
    for (int own = 0; own < 4; ++own) {
      const Corner& a = *corners[own];
      const Corner& b = *corners[own ^ 1];
      const Corner& c = *corners[own ^ 2];
      const Corner& d = *corners[own ^ 3];
      const auto mix = [](float near, float far) { return near + (far - near) * third; };
      const float height = mix(node_towards(a, b).height, node_towards(c, d).height) +
                           mix(node_towards(a, c).height, node_towards(b, d).height) -
                           mix(mix(a.height, b.height), mix(c.height, d.height));
      const auto [low, high] = std::minmax({a.height, b.height, c.height, d.height});
      node_towards(a, d) = {mix(a.u, d.u), mix(a.v, d.v), std::clamp(height, low, high)};
    }
  }

  void build_cliff_interior(const Corners& corners, unsigned pairs) {
    // Where a cliff turns round one cell, the corner is bevelled. Offsets are from that cell.
    constexpr std::array<std::array<float, 2>, 4> turn{
        {{0.28125F, 0.28125F}, {0.484375F, 0.3125F}, {0.3125F, 0.484375F}, {0.625F, 0.625F}}};
    int lone = -1;
    for (int own = 0; own < 4; ++own) {
      if (pairs == (pair_bits(own, own ^ 1) | pair_bits(own, own ^ 2))) lone = own;
    }
    for (int own = 0; own < 4; ++own) {
      const Corner& a = *corners[own];
      const Corner& b = *corners[own ^ 1];
      const Corner& c = *corners[own ^ 2];
      const int from = lone < 0 ? own : lone;
      const auto [s, t] = lone < 0 ? std::array{cliff_between(a, b) ? cliff_edge : third,
                                                cliff_between(a, c) ? cliff_edge : third}
                                   : turn[own ^ lone];
      const Corner& near = *corners[from];
      const Corner& far = *corners[from ^ 3];
      node_towards(a, *corners[own ^ 3]) = {
          near.u + (far.u - near.u) * s, near.v + (far.v - near.v) * t,
          node_towards(a, b).height + node_towards(a, c).height - a.height};
    }
  }

  Patch fill_square_patch(const Corners& corners) {
    const unsigned pairs = edge_cliff_bits(corners);
    if (pairs == 0) {
      build_smooth_interior(corners);
    } else {
      build_cliff_interior(corners, pairs);
    }
    // Each quad is cut along its more level diagonal, which follows ridges and cliff edges.
    std::uint32_t diagonals = 0;
    for (int quad = 0; quad < cuts * cuts; ++quad) {
      const int i = corners[0]->column * cuts + quad % cuts;
      const int j = corners[0]->row * cuts + quad / cuts;
      const bool falling = std::abs(node(i, j).height - node(i + 1, j + 1).height) <
                           std::abs(node(i + 1, j).height - node(i, j + 1).height);
      diagonals |= std::uint32_t{falling} << quad;
    }
    return mark_cliffs(diagonals, pairs, quarters);
  }

  [[nodiscard]] unsigned cliff_bits(const Corners& corners, int a, int b) const {
    return cliff_between(*corners[a], *corners[b]) ? pair_bits(a, b) : 0;
  }
  [[nodiscard]] unsigned edge_cliff_bits(const Corners& corners) const {
    return cliff_bits(corners, 0, 1) | cliff_bits(corners, 0, 2) | cliff_bits(corners, 1, 3) |
           cliff_bits(corners, 2, 3);
  }

  const Cells& cells_;
  Lattice& lattice_;
};

Lattice::Patch Lattice::mark_cliffs(std::uint32_t diagonals, unsigned pairs, const Sides& sides) {
  Patch patch{.diagonals = diagonals};
  if (pairs == 0) return patch;
  const auto joins = [pairs](int a, int b, int c) {
    return std::uint32_t{(pairs & (pair_bits(a, b) | pair_bits(b, c) | pair_bits(c, a))) != 0};
  };
  for (int quad = 0; quad < cuts * cuts; ++quad) {
    const int i = quad % cuts;
    const int j = quad / cuts;
    const int a = sides[j][i];
    const int b = sides[j][i + 1];
    const int c = sides[j + 1][i];
    const int d = sides[j + 1][i + 1];
    const bool falling = (diagonals >> quad & 1) != 0;
    patch.cliffs |= (joins(a, c, falling ? d : b) | joins(b, falling ? a : c, d) << 1) << 2 * quad;
  }
  return patch;
}

Lattice::Lattice(const Cells& cells)
    : width_(cells.patches().width),
      height_(cells.patches().height),
      stride_((width_ + 2) * cuts + 1),
      hex_tops_(cells.layout().hex() && cells.style() != SurfaceStyle::natural),
      grid_nodes_(static_cast<std::size_t>(stride_) * ((height_ + 2) * cuts + 1)),
      patches_(static_cast<std::size_t>(width_ + 2) * (height_ + 2)) {
  nodes_.resize(grid_nodes_ + (hex_tops_ ? 4 * patches_.size() : 0));
  if (cells.style() == SurfaceStyle::natural) {
    Builder(cells, *this).run();
  } else {
    build_tiles(cells);
  }
  const auto row_spacing = static_cast<float>(cells.layout().row_spacing());
  sum_normals(row_spacing, false, normals_);
  if (std::ranges::any_of(patches_, &Patch::cliffs)) sum_normals(row_spacing, true, cliff_normals_);
}

void Lattice::prefetch(int u, int v, Quads quads, bool with_normals) const {
  prefetch_address(&patches_[patch_index(u, v)]);
  for (int j = v * cuts + quads.top; j <= v * cuts + quads.bottom + 1; ++j) {
    for (const NodeId end : {id(u * cuts + quads.left, j), id(u * cuts + quads.right + 1, j)}) {
      prefetch_address(&nodes_[end]);
      if (with_normals) prefetch_address(&normals_[end]);
    }
  }
}

bool Lattice::is_regular(int u, int v, float first_u, float lean) const {
  constexpr std::array<float, cuts + 1> shares{0, third, 1 - third, 1};
  bool regular = !hex_tops_;
  for (int j = 0; j <= cuts; ++j) {
    for (int i = 0; i <= cuts; ++i) {
      const LatticeNode& at = nodes_[id(u * cuts + i, v * cuts + j)];
      regular &= at.u == first_u + shares[i] + lean * shares[j] &&
                 at.v == static_cast<float>(v) + shares[j];
    }
  }
  return regular;
}

void Lattice::sum_hex_top_normals(float row_spacing, bool cliff, std::vector<Vec3>& sums) const {
  for (int v = -1; v <= height_; ++v) {
    for (int u = -1; u <= width_; ++u) {
      for_each_hex_top_triangle(u, v, [&](NodeId a, NodeId b, NodeId c, bool on_cliff) {
        if (on_cliff != cliff) return;
        const Vec3 face = face_normal(nodes_[a], nodes_[b], nodes_[c], row_spacing);
        for (const NodeId corner : {a, b, c}) sums[corner] = plus(sums[corner], face);
      });
    }
  }
}

// Sweeps each row of quads with the sums for the next two nodes in registers, which is far faster
// than adding every triangle to its three nodes in memory.
void Lattice::sum_normals(float row_spacing, bool cliff, std::vector<Vec3>& sums) const {
  sums.resize(nodes_.size());
  if (hex_tops_) return sum_hex_top_normals(row_spacing, cliff, sums);
  for (int j = 0; j < (height_ + 2) * cuts; ++j) {
    NodeId a = id(-cuts, j - cuts);
    Vec3 upper;
    Vec3 lower;
    for (int u = -1; u <= width_; ++u) {
      const Patch bits = patch(u, j / cuts - 1);
      const std::uint32_t counted = cliff ? bits.cliffs : ~bits.cliffs;
      for (int quad = j % cuts * cuts; quad < (j % cuts + 1) * cuts; ++quad, ++a) {
        const NodeId c = a + stride_;
        const bool falling = (bits.diagonals >> quad & 1) != 0;
        const auto face = [&](int which, NodeId p, NodeId q, NodeId r) {
          if ((counted >> (2 * quad + which) & 1) == 0) return Vec3{};
          return face_normal(nodes_[p], nodes_[q], nodes_[r], row_spacing);
        };
        const Vec3 left = face(0, a, c, falling ? c + 1 : a + 1);
        const Vec3 right = face(1, a + 1, falling ? a : c, c + 1);
        const Vec3 both = plus(left, right);
        sums[a] = plus(sums[a], plus(upper, falling ? both : left));
        sums[c] = plus(lower, falling ? left : both);
        upper = falling ? right : both;
        lower = falling ? both : right;
      }
    }
  }
}

}  // namespace ecotone::detail::surface
