#pragma once

#include <vector>

#include "ecotone/edges.hpp"
#include "ecotone/structures.hpp"

namespace ecotone::detail::scene {

/// A point on the line of a structure, with the ground around it.
struct Station {
  /// From the mesh's origin.
  Point at{};
  /// A unit vector along the line.
  Point along{1, 0};
  /// The lowest ground, and the highest ground or water.
  float low = 0;
  float high = 0;
};

enum class StructurePart { wall, tower, gate, fence, post, bridge };

struct StructurePiece {
  StructurePart part = StructurePart::wall;
  Color color{};
  float brightness = 1;
  /// As in `PlacedItem`.
  float snow = 0;
  /// One for a tower, a gate or a post.
  std::vector<Station> stations{};
};

/// How far a part reaches to each side of its stations.
[[nodiscard]] float half_width_of(StructurePart part);

/// Front faces wind counter-clockwise.
void add_structure(const StructurePiece& piece, StructureMesh& mesh);

}  // namespace ecotone::detail::scene
