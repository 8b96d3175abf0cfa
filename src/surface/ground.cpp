#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/mesh.hpp"
#include "surface/coarse_tiles.hpp"
#include "surface/detail.hpp"
#include "surface/vertex_materials.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

namespace {

/// Collects a mesh's triangles, and makes each vertex when a triangle first needs it.
class MeshBuilder {
 public:
  using Index = std::uint32_t;

  MeshBuilder(const Cells& cells, const Lattice& lattice, const Detail& detail, int level,
              bool reversed)
      : cells_(cells),
        lattice_(lattice),
        detail_(detail),
        level_(level),
        reversed_(reversed),
        of_node_(2 * lattice.size(), none) {
    if (level > 0) return;
    vertices.reserve(lattice.size());
    indices.reserve(6 * lattice.size());
  }

  /// Adds one of the lattice's triangles, or a coarse one between its nodes.
  void add(NodeId a, NodeId b, NodeId c, bool cliff, bool has_detail) {
    if (cliff && cells_.style() == SurfaceStyle::prism) return add_wall({a, b, c});
    const std::array corners{vertex_of(a, cliff), vertex_of(b, cliff), vertex_of(c, cliff)};
    if (!has_detail) return add_triangle(corners[0], corners[1], corners[2]);
    refine(
        corners, [&](Index p, Index q, int depth) { return split(p, q, depth); },
        [](Index, Index, Index) { return true; },
        [&](Index p, Index q, Index r) { add_triangle(p, q, r); });
  }

  std::vector<GroundVertex> vertices;
  std::vector<std::uint8_t> cliffs;
  std::vector<Index> indices;

 private:
  static constexpr Index none = std::numeric_limits<Index>::max();

  Index add_vertex(const GroundVertex& vertex, bool cliff, unsigned sides) {
    vertices.push_back(vertex);
    cliffs.push_back(cliff ? 1 : 0);
    sides_.push_back(static_cast<std::uint8_t>(sides));
    return static_cast<Index>(vertices.size() - 1);
  }

  Index vertex_of(NodeId id, bool cliff) {
    Index& index = of_node_[2 * std::size_t{id} + (cliff ? 1 : 0)];
    if (index == none) {
      const unsigned sides = level_ > 0 ? lattice_.outline_sides(id) : 0;
      index = add_vertex(detail_.vertex(id, cliff), cliff, sides);
    }
    return index;
  }

  void add_triangle(Index a, Index b, Index c) {
    indices.push_back(a);
    indices.push_back(reversed_ ? c : b);
    indices.push_back(reversed_ ? b : c);
  }

  /// A prism's walls meet in sharp corners, so each triangle has vertices of its own.
  void add_wall(std::array<NodeId, 3> ids) {
    const auto row_spacing = static_cast<float>(cells_.layout().row_spacing());
    const Vec3 normal = unit_vector(face_normal(lattice_.node(ids[0]), lattice_.node(ids[1]),
                                                lattice_.node(ids[2]), row_spacing));
    const auto first = static_cast<Index>(vertices.size());
    for (const NodeId id : ids) add_vertex({lattice_.node(id), normal}, true, 0);
    add_triangle(first, first + 1, first + 2);
  }

  /// The outline is cut as at level 0, so that meshes of any two levels meet.
  std::optional<Index> split(Index a, Index b, int depth) {
    const unsigned sides = sides_[a] & sides_[b];
    const int level = sides != 0 ? 0 : level_;
    if (depth + level >= Detail::most_splits) return std::nullopt;
    const std::uint64_t key = std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
    const auto [entry, is_new] = middles_.try_emplace(key);
    if (!is_new) return entry->second;
    if (const auto middle = detail_.split(vertices[a], vertices[b], level == 0 ? 1 : coarse_slack))
      entry->second = add_vertex(*middle, cliffs[a] != 0, sides);
    return entry->second;
  }

  /// At level 1 an edge may miss the ground by this many times as much.
  static constexpr float coarse_slack = 3;

  const Cells& cells_;
  const Lattice& lattice_;
  const Detail& detail_;
  int level_;
  bool reversed_;
  /// Two for each node: one for the ground, and one for a cliff's face.
  std::vector<Index> of_node_;
  /// For each vertex, as `Lattice::outline_sides`.
  std::vector<std::uint8_t> sides_;
  /// By the two ends of an edge.
  std::unordered_map<std::uint64_t, std::optional<Index>> middles_;
};

}  // namespace

GroundMesh ground_mesh(const WorldView& world, Region region, const MeshOptions& options) {
  if (options.level < 0 || options.level > coarsest_mesh_level) {
    fail(ErrorKind::argument, "a mesh's level must be from 0 to {}, not {}", coarsest_mesh_level,
         options.level);
  }
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Layout layout(moment.grid());
  const Block patches = layout.patches_of(region);
  const Cells cells(moment, layout, patches);
  const Lattice lattice(cells);
  const Detail detail(moment, cells, lattice, rivers_over(moment, cells));

  MeshBuilder builder(cells, lattice, detail, options.level, options.clockwise != layout.swapped());
  if (options.level == 0) {
    for (int v = 0; v < patches.height; ++v) {
      for (int u = 0; u < patches.width; ++u) {
        const bool has_detail = detail.reaches(u, v);
        lattice.for_each_triangle(u, v, [&](NodeId a, NodeId b, NodeId c, bool cliff) {
          builder.add(a, b, c, cliff, has_detail);
        });
      }
    }
  } else {
    CoarseTiles(cells, lattice, detail, options.level)
        .triangulate([&](NodeId a, NodeId b, NodeId c, bool cliff) {
          builder.add(a, b, c, cliff, !detail.empty());
        });
  }

  const GridPoint origin = origin_of(layout, region);
  const MeshSpace space(layout, patches, origin);
  GroundMesh mesh{.origin = layout.point(origin),
                  .cliffs = std::move(builder.cliffs),
                  .indices = std::move(builder.indices)};
  const auto from_vertices = [&](auto& values, auto value_of) {
    values.resize(builder.vertices.size());
    std::ranges::transform(builder.vertices, values.begin(), value_of);
  };
  from_vertices(mesh.positions,
                [&](const GroundVertex& at) { return space.position(at.u, at.v, at.height); });
  from_vertices(mesh.normals, [&](const GroundVertex& at) { return layout.unswapped(at.normal); });
  from_vertices(mesh.rock, &GroundVertex::rock);
  if (std::ranges::any_of(builder.vertices, [](const GroundVertex& at) { return at.peak > 0; }))
    from_vertices(mesh.peaks, &GroundVertex::peak);
  if (options.materials) mesh.materials = vertex_materials(moment, cells, builder.vertices);
  return mesh;
}

}  // namespace ecotone
