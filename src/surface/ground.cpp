#include <algorithm>
#include <array>
#include <limits>
#include <optional>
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

  MeshBuilder(const Cells& cells, const Lattice& lattice, const Detail& detail, GridPoint origin,
              const MeshOptions& options)
      : cells_(cells),
        lattice_(lattice),
        detail_(detail),
        space_(cells.layout(), cells.patches(), origin),
        level_(options.level),
        reversed_(options.clockwise != cells.layout().swapped()),
        keeps_vertices_(options.materials || !detail.empty()),
        mesh_{.origin = cells.layout().point(origin)},
        of_node_(2 * lattice.size(), none) {
    const Block& patches = cells.patches();
    const auto nodes = [](int count) {
      return static_cast<std::size_t>(count) * Lattice::cuts + 1;
    };
    const std::size_t expected = nodes(patches.width) * nodes(patches.height) >> level_;
    make_room(expected);
    mesh_.indices.resize(6 * expected);
    if (keeps_vertices_) vertices_.reserve(2 * expected);
  }

  /// Adds one of the lattice's triangles, or a coarse one between its nodes.
  void add(NodeId a, NodeId b, NodeId c, bool cliff, bool has_detail) {
    if (cliff && cells_.style() == SurfaceStyle::prism) return add_wall({a, b, c});
    const std::array corners{vertex_of(a, cliff), vertex_of(b, cliff), vertex_of(c, cliff)};
    if (has_detail) return add_refined(corners);
    add_triangle(corners[0], corners[1], corners[2]);
  }

  [[nodiscard]] GroundMesh finish(const WorldView& world, bool materials) && {
    make_room(vertex_count_);
    mesh_.indices.resize(index_count_);
    if (std::ranges::any_of(vertices_, [](const GroundVertex& at) { return at.peak > 0; })) {
      for (const GroundVertex& vertex : vertices_) mesh_.peaks.push_back(vertex.peak);
    }
    if (materials) mesh_.materials = vertex_materials(world, cells_, vertices_);
    return std::move(mesh_);
  }

 private:
  static constexpr Index none = std::numeric_limits<Index>::max();
  /// At level 1 an edge may miss the ground by this many times as much.
  static constexpr float coarse_slack = 3;

  /// An edge that has been tried, in a list that starts at its end with the lower index.
  struct TriedEdge {
    Index other_end = none;
    Index middle = none;
    Index next = none;
  };
  struct VertexLinks {
    Index first_edge = none;
    /// As `Lattice::outline_sides`.
    unsigned sides = 0;
  };

  void make_room(std::size_t vertices) {
    mesh_.positions.resize(vertices);
    mesh_.normals.resize(vertices);
    mesh_.cliffs.resize(vertices);
    mesh_.rock.resize(vertices);
  }

  Index add_vertex(const GroundVertex& vertex, bool cliff, unsigned sides) {
    const Index index = vertex_count_++;
    if (index == mesh_.rock.size()) make_room(std::size_t{index} * 5 / 4 + 16);
    mesh_.positions[index] = space_.position(vertex.u, vertex.v, vertex.height);
    mesh_.normals[index] = cells_.layout().unswapped(vertex.normal);
    mesh_.rock[index] = vertex.rock;
    if (cliff) mesh_.cliffs[index] = 1;
    if (keeps_vertices_) {
      vertices_.push_back(vertex);
      links_.push_back({.sides = sides});
    }
    return index;
  }

  Index vertex_of(NodeId id, bool cliff) {
    Index& index = of_node_[2 * std::size_t{id} + (cliff ? 1 : 0)];
    if (index == none) index = add_node(id, cliff);
    return index;
  }

  Index add_node(NodeId id, bool cliff) {
    return add_vertex(detail_.vertex(id, cliff), cliff,
                      level_ > 0 ? lattice_.outline_sides(id) : 0);
  }

  void add_triangle(Index a, Index b, Index c) {
    if (index_count_ == mesh_.indices.size())
      mesh_.indices.resize(index_count_ + (index_count_ / 12 + 16) * 3);
    Index* corners = &mesh_.indices[index_count_];
    corners[0] = a;
    corners[1] = reversed_ ? c : b;
    corners[2] = reversed_ ? b : c;
    index_count_ += 3;
  }

  void add_refined(const std::array<Index, 3>& corners) {
    refine(
        corners,
        [&](Index a, Index b, int depth) {
          const Index middle = split(std::min(a, b), std::max(a, b), depth);
          return middle == none ? std::nullopt : std::optional(middle);
        },
        [](Index, Index, Index) { return true; },
        [&](Index a, Index b, Index c) { add_triangle(a, b, c); });
  }

  /// A prism's walls meet in sharp corners, so each triangle has vertices of its own.
  void add_wall(std::array<NodeId, 3> ids) {
    const auto row_spacing = static_cast<float>(cells_.layout().row_spacing());
    const Vec3 normal = unit_vector(face_normal(lattice_.node(ids[0]), lattice_.node(ids[1]),
                                                lattice_.node(ids[2]), row_spacing));
    const Index first = vertex_count_;
    for (const NodeId id : ids) add_vertex({lattice_.node(id), normal}, true, 0);
    add_triangle(first, first + 1, first + 2);
  }

  /// The outline is cut as at level 0, so that meshes of any two levels meet.
  Index split(Index a, Index b, int depth) {
    const unsigned sides = links_[a].sides & links_[b].sides;
    const int level = sides != 0 ? 0 : level_;
    if (depth + level >= Detail::most_splits) return none;
    for (Index edge = links_[a].first_edge; edge != none; edge = edges_[edge].next) {
      if (edges_[edge].other_end == b) return edges_[edge].middle;
    }
    const auto found = detail_.split(vertices_[a], vertices_[b], level == 0 ? 1 : coarse_slack);
    const Index middle = found ? add_vertex(*found, mesh_.cliffs[a] != 0, sides) : none;
    edges_.push_back({b, middle, links_[a].first_edge});
    links_[a].first_edge = static_cast<Index>(edges_.size() - 1);
    return middle;
  }

  const Cells& cells_;
  const Lattice& lattice_;
  const Detail& detail_;
  MeshSpace space_;
  int level_;
  bool reversed_;
  /// Plain ground needs no `vertices_` or `links_`, and is built much sooner without.
  bool keeps_vertices_;

  /// Its buffers grow ahead of these two counts.
  GroundMesh mesh_;
  Index vertex_count_ = 0;
  std::size_t index_count_ = 0;
  /// Two for each node: one for the ground, and one for a cliff's face.
  std::vector<Index> of_node_;
  std::vector<GroundVertex> vertices_;
  std::vector<VertexLinks> links_;
  std::vector<TriedEdge> edges_;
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

  MeshBuilder builder(cells, lattice, detail, origin_of(layout, region), options);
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
  return std::move(builder).finish(moment, options.materials);
}

}  // namespace ecotone
