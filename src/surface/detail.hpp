#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "surface/lattice.hpp"
#include "surface/relief.hpp"
#include "surface/river_beds.hpp"

namespace ecotone::detail::surface {

/// A point of the finished ground. Vectors have their x along the rows.
struct GroundVertex : LatticeNode {
  Vec3 normal{};
  /// As in `GroundMesh`.
  float rock = 0;
  float peak = 0;
  /// The same point on the lattice alone, from which the points between vertices are made.
  float plain_height = 0;
  Vec3 plain_normal{};
  float plain_rock = 0;
};

[[nodiscard]] inline Vec3 unit_vector(Vec3 way) {
  const float scale = 1 / std::sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
  return {way.x * scale, way.y * scale, way.z * scale};
}

/// The rivers that may cut into a block of patches.
[[nodiscard]] std::vector<RiverSegment> rivers_over(const WorldView& world, const Cells& cells);

/// All that is finer than the lattice: hills, mountains and river beds.
///
/// It moves the lattice's nodes, and halves each edge whose middle would be too far from the true
/// ground. Whether an edge is halved depends on its two ends alone, so the triangles on its two
/// sides always agree, also in different meshes.
class Detail {
 public:
  /// How often an edge may be halved.
  static constexpr int most_splits = 2;

  Detail(const WorldView& world, const Cells& cells, const Lattice& lattice,
         std::span<const RiverSegment> rivers);

  [[nodiscard]] bool empty() const { return !any_; }
  [[nodiscard]] std::size_t bytes() const { return relief_.bytes() + beds_.bytes(); }
  void prefetch(int u, int v) const { relief_.prefetch(u, v); }
  /// If not, the patch is the lattice's.
  [[nodiscard]] bool reaches(int u, int v) const {
    return relief_.reaches(u, v) || beds_.reaches(u, v);
  }
  /// Whether the patch has a mountain, or a hill that tells what a board's cell is.
  [[nodiscard]] bool shows_from_afar(int u, int v) const {
    return cells_.style() == SurfaceStyle::board ? relief_.reaches(u, v)
                                                 : relief_.has_mountain(u, v);
  }

  [[nodiscard]] GroundVertex vertex(NodeId id, bool cliff) const {
    const LatticeNode& node = lattice_.node(id);
    const Vec3 normal = lattice_.normal(id, cliff);
    const bool bare = lattice_.on_cliff(id) && cells_.style() != SurfaceStyle::prism;
    const float rock = bare ? (cliff ? 1 : rock_beside_cliff()) : 0;
    GroundVertex made{node, normal, rock, 0, node.height, normal, rock};
    if (any_) shape(made);
    return made;
  }
  /// The middle of an edge, if a straight edge would miss it by more than `slack` times the least
  /// that counts.
  [[nodiscard]] std::optional<GroundVertex> split(const GroundVertex& a, const GroundVertex& b,
                                                  float slack = 1) const;

 private:
  /// Some rock shows at a cliff's lip and foot too: little on a board, whose cells must show.
  [[nodiscard]] float rock_beside_cliff() const {
    return cells_.style() == SurfaceStyle::board ? 0.3F : 0.7F;
  }
  void shape(GroundVertex& vertex) const;

  const Cells& cells_;
  const Lattice& lattice_;
  Relief relief_;
  RiverBeds beds_;
  bool any_ = false;
};

/// Cuts a triangle wherever `split(a, b, depth)` gives the middle of an edge, and calls
/// `visit(a, b, c)` for the pieces, wound as it is. Skips the pieces that are not `wanted(a, b,
/// c)`.
template <int Depth = 0, class Corner, class Split, class Wanted, class Visit>
void refine(const std::array<Corner, 3>& corners, Split&& split, Wanted&& wanted, Visit&& visit) {
  if (!wanted(corners[0], corners[1], corners[2])) return;
  if constexpr (Depth < Detail::most_splits) {
    const std::array middles{split(corners[0], corners[1], Depth),
                             split(corners[1], corners[2], Depth),
                             split(corners[2], corners[0], Depth)};
    const auto piece = [&](const Corner& a, const Corner& b, const Corner& c) {
      refine<Depth + 1>(std::array{a, b, c}, split, wanted, visit);
    };
    if (middles[0] && middles[1] && middles[2]) {
      piece(corners[0], *middles[0], *middles[2]);
      piece(*middles[0], corners[1], *middles[1]);
      piece(*middles[2], *middles[1], corners[2]);
      piece(*middles[0], *middles[1], *middles[2]);
      return;
    }
    for (std::size_t k = 0; k < 3; ++k) {
      const auto& first = middles[k];
      const auto& second = middles[(k + 1) % 3];
      if (!first || middles[(k + 2) % 3]) continue;
      const Corner& next = corners[(k + 1) % 3];
      const Corner& last = corners[(k + 2) % 3];
      piece(corners[k], *first, last);
      if (second) piece(*first, next, *second);
      piece(*first, second ? *second : next, last);
      return;
    }
  }
  visit(corners[0], corners[1], corners[2]);
}

}  // namespace ecotone::detail::surface
