// The lattice of the styles `board` and `prism`, in which each cell has a level top.
#include <array>
#include <cstdint>

#include "base/hash.hpp"
#include "surface/lattice.hpp"

namespace ecotone::detail::surface {
namespace {

// How far a top reaches towards a neighbour, in 128ths of the way to its centre.
constexpr int prism_reach = 63;
constexpr int board_reach = 51;
constexpr int board_reach_at_cliff = 57;
/// At a shore the land reaches out, so that the sea's floor comes up as a beach.
constexpr int board_reach_of_land = 57;
constexpr int board_reach_of_water = 46;
/// On a board each side moves in or out by up to this, so that coasts do not look ruled.
constexpr int board_jitter = 3;

}  // namespace

class Lattice::TileBuilder {
 public:
  TileBuilder(const Cells& cells, Lattice& lattice)
      : cells_(cells), lattice_(lattice), prism_(cells.style() == SurfaceStyle::prism) {}

  void run() {
    for (int v = -1; v <= lattice_.height_; ++v) {
      for (int u = -1; u <= lattice_.width_; ++u) build_patch(u, v);
    }
  }

 private:
  /// A patch's corners are numbered row by row.
  [[nodiscard]] const GroundCell& corner(int k) const { return cells_.at(u_ + k % 2, v_ + k / 2); }

  [[nodiscard]] bool wall_between(int a, int b) const {
    return prism_ ? corner(a).height != corner(b).height
                  : cells_.cliff_between(corner(a), corner(b));
  }

  [[nodiscard]] int reach(int from, int to) const {
    if (prism_) return prism_reach;
    const Layout& layout = cells_.layout();
    const std::uint64_t bits = hash_of(layout.along().nearest(cells_.patches().u + u_ + from % 2),
                                       layout.across().nearest(cells_.patches().v + v_ + from / 2),
                                       to % 2 - from % 2, to / 2 - from / 2);
    int usual = corner(from).wet() ? board_reach_of_water : board_reach_of_land;
    if (corner(from).wet() == corner(to).wet()) usual = board_reach;
    return (wall_between(from, to) ? board_reach_at_cliff : usual) - board_jitter +
           static_cast<int>(bits % (2 * board_jitter + 1));
  }

  /// On the top of `own`, some 256ths of the way to each of two other corners.
  [[nodiscard]] LatticeNode on_top(int own, int a, int to_a, int b, int to_b) const {
    const GroundCell& cell = corner(own);
    const float s = static_cast<float>(to_a) / 256;
    const float t = static_cast<float>(to_b) / 256;
    return {cell.u + (corner(a).u - cell.u) * s + (corner(b).u - cell.u) * t,
            cell.v + (corner(a).v - cell.v) * s + (corner(b).v - cell.v) * t, cell.height};
  }

  /// The corner of a top between its sides towards `a` and `b`. A board's are rounded off.
  [[nodiscard]] LatticeNode top_corner(int own, int a, int b) const {
    const int s = 2 * reach(own, a);
    const int t = 2 * reach(own, b);
    if (cells_.layout().hex()) {
      const int both = (s + t) * (prism_ ? 100 : 96) / 300;
      return on_top(own, a, both, b, both);
    }
    // The patches at the map's rim are not square, but their sides are at right angles too.
    const int percent = prism_ ? 100 : 92;
    return on_top(own, a, s * percent / 100, b, t * percent / 100);
  }

  void build_patch(int u, int v) {
    u_ = u;
    v_ = v;
    const auto node = [&](NodeId id) -> LatticeNode& { return lattice_.nodes_[id]; };
    const bool hex = cells_.layout().hex();
    const int flip = hex && cells_.odd_row(v) ? 1 : 0;
    const auto build_side = [&](int from, int to) {
      node(lattice_.towards(u, v, from, to)) = on_top(from, to, 2 * reach(from, to), to, 0);
    };
    for (int own = 0; own < 4; ++own) {
      node(lattice_.towards(u, v, own, own)) = on_top(own, own, 0, own, 0);
      build_side(own, own ^ 1);
      build_side(own, own ^ 2);
      if (!hex) node(lattice_.towards(u, v, own, own ^ 3)) = top_corner(own, own ^ 1, own ^ 2);
    }
    unsigned pairs = 0;
    const auto add_pair = [&](int a, int b) { pairs |= wall_between(a, b) ? pair_bits(a, b) : 0; };
    for (const auto [a, b] : {std::array{0, 1}, {0, 2}, {1, 3}, {2, 3}}) add_pair(a, b);
    Patch& patch = lattice_.patches_[lattice_.patch_index(u, v)];
    if (!hex) {
      // Diagonals that point at the patch's middle keep each top symmetric.
      constexpr std::uint32_t diagonals = 0b100'010'001;
      patch = mark_cliffs(diagonals, pairs, quarters);
      return;
    }
    add_pair(1 ^ flip, 2 ^ flip);
    build_side(1 ^ flip, 2 ^ flip);
    build_side(2 ^ flip, 1 ^ flip);
    for (int half = 0; half < 2; ++half) {
      const std::array<int, 3> three = hex_corners(flip, half);
      for (int k = 0; k < 3; ++k) {
        node(lattice_.hex_top_corner(u, v, flip, half, k)) =
            top_corner(three[k], three[(k + 1) % 3], three[(k + 2) % 3]);
      }
    }
    patch = {.diagonals = static_cast<std::uint32_t>(flip), .cliffs = pairs};
  }

  const Cells& cells_;
  Lattice& lattice_;
  bool prism_;
  int u_ = 0;
  int v_ = 0;
};

void Lattice::build_tiles(const Cells& cells) { TileBuilder(cells, *this).run(); }

}  // namespace ecotone::detail::surface
