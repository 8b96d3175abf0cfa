#include <algorithm>
#include <array>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/mesh.hpp"
#include "surface/lattice.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

namespace {

constexpr int cuts = Lattice::cuts;

/// Calls `visit(a, b, c, cliff)` for all of the lattice's triangles in some patches.
template <class Visit>
void triangulate_finely(const Lattice& lattice, const Block& patches, Visit visit) {
  for (int v = 0; v < patches.height; ++v) {
    for (int u = 0; u < patches.width; ++u) {
      lattice.for_each_triangle(static_cast<int>(patches.u) + u, static_cast<int>(patches.v) + v,
                                visit);
    }
  }
}

/// Groups patches into tiles, and covers each with few triangles. Tiles with a shore, and at level
/// 1 those with a cliff, keep full detail. A side next to such a tile or on the mesh's outline
/// keeps every node, so there are no cracks between tiles or between levels.
class CoarseTiles {
 public:
  CoarseTiles(const Cells& cells, const Lattice& lattice, int level)
      : cells_(cells),
        lattice_(lattice),
        side_(std::min({level, cells.patches().width, cells.patches().height})),
        columns_(cells.patches().width / side_),
        rows_(cells.patches().height / side_) {
    fine_.reserve(static_cast<std::size_t>(columns_) * rows_);
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        const Block patches = tile(column, row);
        fine_.push_back(has_shore(patches) || (level == 1 && has_cliff(patches)));
      }
    }
  }

  /// Calls `visit(a, b, c, cliff)` for each triangle.
  template <class Visit>
  void triangulate(Visit visit) const {
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (fine(column, row)) {
          triangulate_finely(lattice_, tile(column, row), visit);
        } else {
          triangulate_tile(column, row, visit);
        }
      }
    }
  }

 private:
  /// The last tile of a row or column takes what is left over.
  [[nodiscard]] Block tile(int column, int row) const {
    return {column * side_, row * side_,
            column + 1 < columns_ ? side_ : cells_.patches().width - column * side_,
            row + 1 < rows_ ? side_ : cells_.patches().height - row * side_};
  }

  [[nodiscard]] bool fine(int column, int row) const {
    return column < 0 || row < 0 || column >= columns_ || row >= rows_ ||
           fine_[static_cast<std::size_t>(row) * columns_ + column] != 0;
  }

  template <class Test>
  static bool any_in(const Block& block, Test test) {
    for (int v = 0; v < block.height; ++v) {
      for (int u = 0; u < block.width; ++u) {
        if (test(static_cast<int>(block.u) + u, static_cast<int>(block.v) + v)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool has_shore(const Block& patches) const {
    const bool wet = cells_.at(static_cast<int>(patches.u), static_cast<int>(patches.v)).wet();
    return any_in(patches.grown(0, 1), [&](int u, int v) { return cells_.at(u, v).wet() != wet; });
  }
  [[nodiscard]] bool has_cliff(const Block& patches) const {
    return any_in(patches, [&](int u, int v) { return lattice_.has_cliff(u, v); });
  }

  template <class Visit>
  void triangulate_tile(int column, int row, Visit visit) const {
    const Block patches = tile(column, row);
    int i = static_cast<int>(patches.u) * cuts;
    int j = static_cast<int>(patches.v) * cuts;
    const int width = patches.width * cuts;
    const int height = patches.height * cuts;
    // Counter-clockwise from the first corner: a step along each side, and one to the tile beyond.
    constexpr std::array<std::array<int, 4>, 4> sides{
        {{0, 1, -1, 0}, {1, 0, 0, 1}, {0, -1, 1, 0}, {-1, 0, 0, -1}}};
    const auto dense = [&](const auto& side) { return fine(column + side[2], row + side[3]); };

    if (std::ranges::none_of(sides, dense)) {
      const NodeId a = lattice_.id(i, j);
      const NodeId b = lattice_.id(i + width, j);
      const NodeId c = lattice_.id(i, j + height);
      const NodeId d = lattice_.id(i + width, j + height);
      const bool falling = cells_.odd_row(static_cast<int>(patches.v));
      visit(a, c, falling ? d : b, false);
      visit(b, falling ? a : c, d, false);
      return;
    }
    const NodeId middle = lattice_.id(i + width / 2, j + height / 2);
    for (const auto& side : sides) {
      const int length = side[0] != 0 ? width : height;
      const int step = dense(side) ? 1 : length;
      for (int done = 0; done < length; done += step) {
        const NodeId from = lattice_.id(i, j);
        i += side[0] * step;
        j += side[1] * step;
        visit(middle, from, lattice_.id(i, j), false);
      }
    }
  }

  const Cells& cells_;
  const Lattice& lattice_;
  int side_;
  int columns_;
  int rows_;
  std::vector<std::uint8_t> fine_;
};

/// Assigns vertex indices to the nodes that a mesh uses. A node on a cliff gets two in a row: the
/// first for the ground and the second for the cliff's face.
class VertexNumbering {
 public:
  template <class Used>
  VertexNumbering(const Lattice& lattice, const Block& patches, Used used)
      : first_(lattice.size()) {
    nodes_.reserve(lattice.size());
    for (int j = 0; j <= patches.height * cuts; ++j) {
      const NodeId last = lattice.id(patches.width * cuts, j);
      for (NodeId id = lattice.id(0, j); id <= last; ++id) {
        if (!used(id)) continue;
        first_[id] = static_cast<std::uint32_t>(nodes_.size());
        nodes_.push_back(id);
        if (lattice.on_cliff(id)) nodes_.push_back(id);
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] NodeId node(std::size_t vertex) const { return nodes_[vertex]; }
  [[nodiscard]] bool is_cliff(std::size_t vertex) const { return first_[nodes_[vertex]] != vertex; }

  /// `triangulate(visit)` must visit that many triangles.
  template <class Triangulate>
  [[nodiscard]] std::vector<std::uint32_t> indices(std::size_t triangles, bool reversed,
                                                   Triangulate triangulate) const {
    std::vector<std::uint32_t> all(triangles * 3);
    std::uint32_t* next = all.data();
    const std::size_t second = reversed ? 2 : 1;
    triangulate([&, first = first_.data()](NodeId a, NodeId b, NodeId c, bool cliff) {
      next[0] = first[a] + cliff;
      next[second] = first[b] + cliff;
      next[3 - second] = first[c] + cliff;
      next += 3;
    });
    return all;
  }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<NodeId> nodes_;
};

VertexNumbering build_triangles(const Cells& cells, const Lattice& lattice, int level,
                                bool reversed, GroundMesh& mesh) {
  const Block patches{0, 0, cells.patches().width, cells.patches().height};
  if (level == 0) {
    VertexNumbering numbering(lattice, patches, [](NodeId) { return true; });
    mesh.indices =
        numbering.indices(std::size_t{2} * cuts * cuts * patches.width * patches.height, reversed,
                          [&](auto visit) { triangulate_finely(lattice, patches, visit); });
    return numbering;
  }
  const CoarseTiles tiles(cells, lattice, level);
  std::vector<std::uint8_t> used(lattice.size());
  std::size_t triangles = 0;
  tiles.triangulate([&](NodeId a, NodeId b, NodeId c, bool) {
    used[a] = used[b] = used[c] = 1;
    ++triangles;
  });
  VertexNumbering numbering(lattice, patches, [&](NodeId id) { return used[id] != 0; });
  mesh.indices =
      numbering.indices(triangles, reversed, [&](auto visit) { tiles.triangulate(visit); });
  return numbering;
}

/// Sums the weights of up to four cells by material.
class WeightSum {
 public:
  void add(const MaterialMix& mix, float share) {
    for (std::size_t k = 0; k < mix.weights.size(); ++k) {
      const float weight = mix.weights[k] * share;
      if (weight <= 0) continue;
      std::size_t slot = 0;
      while (slot < count_ && entries_[slot].material != mix.materials[k]) ++slot;
      count_ = std::max(count_, slot + 1);
      entries_[slot] = {mix.materials[k], entries_[slot].weight + weight};
    }
  }

  /// As for cells: the three strongest, minus the fourth's weight, so that each fades in from zero.
  [[nodiscard]] MaterialMix strongest() {
    MaterialMix mix;
    if (count_ == 0) return mix;
    std::partial_sort(entries_.begin(), entries_.begin() + 4, entries_.end(), [](Entry a, Entry b) {
      return a.weight != b.weight ? a.weight > b.weight : a.material < b.material;
    });
    const float cut = entries_[0].weight > entries_[3].weight ? entries_[3].weight : 0;
    float sum = 0;
    for (std::size_t k = 0; k < 3; ++k) sum += entries_[k].weight - cut;
    for (std::size_t k = 0; k < 3; ++k) {
      mix.weights[k] = (entries_[k].weight - cut) / sum;
      mix.materials[k] = entries_[mix.weights[k] > 0 ? k : 0].material;
    }
    return mix;
  }

 private:
  struct Entry {
    std::uint8_t material = 0;
    float weight = 0;
  };

  std::array<Entry, 12> entries_{};
  std::size_t count_ = 0;
};

/// How much each corner of a patch counts at one of its nodes, row by row.
std::array<int, 4> corner_shares(int i, int j, bool hex, bool odd_row) {
  constexpr int n = cuts;
  if (!hex) return {(n - i) * (n - j), i * (n - j), (n - i) * j, i * j};
  const int last = odd_row ? std::min(i, j) : std::max(0, i + j - n);
  return {n - i - j + last, i - last, j - last, last};
}

/// Blends the materials of the cells around each vertex.
std::vector<MaterialMix> vertex_materials(const WorldView& world, const Cells& cells,
                                          const Lattice& lattice, const VertexNumbering& vertices) {
  const BlockReader reader(cells.layout(), cells.patches().grown(0, 1));
  const std::vector<MaterialMix> mixes = world.read_materials(reader.region());
  const auto blend = [&](NodeId node) {
    const auto [i, j] = lattice.index_of(node);
    const int u = i / cuts;
    const int v = j / cuts;
    if (i % cuts == 0 && j % cuts == 0) return mixes[reader.index(u, v)];
    const auto shares = corner_shares(i % cuts, j % cuts, cells.layout().hex(), cells.odd_row(v));
    WeightSum weights;
    for (int corner = 0; corner < 4; ++corner) {
      if (shares[corner] == 0) continue;
      weights.add(mixes[reader.index(u + corner % 2, v + corner / 2)],
                  static_cast<float>(shares[corner]));
    }
    return weights.strongest();
  };
  const auto cliff_material = world.recipe().surface().cliff_material;
  const auto rock = static_cast<std::uint8_t>(cliff_material.value_or(0));
  std::vector<MaterialMix> materials;
  materials.reserve(vertices.size());
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    const bool bare = cliff_material && vertices.is_cliff(k);
    materials.push_back(bare ? MaterialMix{{rock, rock, rock}, {1, 0, 0}}
                             : blend(vertices.node(k)));
  }
  return materials;
}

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

  const GridPoint origin = origin_of(layout, region);
  GroundMesh mesh{.origin = layout.point(origin)};
  const VertexNumbering vertices =
      build_triangles(cells, lattice, options.level, options.clockwise != layout.swapped(), mesh);

  const MeshSpace space(layout, patches, origin);
  mesh.positions.resize(vertices.size());
  mesh.normals.resize(vertices.size());
  mesh.cliffs.resize(vertices.size());
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    const LatticeNode& node = lattice.node(vertices.node(k));
    const bool cliff = vertices.is_cliff(k);
    mesh.positions[k] = space.position(node.u, node.v, node.height);
    mesh.normals[k] = layout.unswapped(lattice.normal(vertices.node(k), cliff));
    if (cliff) mesh.cliffs[k] = 1;
  }
  if (options.materials) mesh.materials = vertex_materials(moment, cells, lattice, vertices);
  return mesh;
}

}  // namespace ecotone
