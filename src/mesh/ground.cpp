#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/mesh.hpp"
#include "mesh/lattice.hpp"
#include "mesh/vertex_materials.hpp"

namespace ecotone {
namespace detail {
namespace {

constexpr int cuts = Lattice::cuts;

/// Triangles whose corners are nodes times two, plus one on a cliff.
class Faces {
 public:
  Faces(const Lattice& lattice, std::size_t patches, bool reversed)
      : lattice_(lattice), reversed_(reversed), corners_(patches * cuts * cuts * 2 * 3) {}

  void add(NodeId a, NodeId b, NodeId c, bool cliff = false) {
    std::uint32_t* corner = &corners_[count_];
    corner[0] = a * 2 + cliff;
    corner[1] = (reversed_ ? c : b) * 2 + cliff;
    corner[2] = (reversed_ ? b : c) * 2 + cliff;
    count_ += 3;
  }

  void add_finest(const Block& patches) {
    for (int v = 0; v < patches.height; ++v) {
      for (int u = 0; u < patches.width; ++u) {
        lattice_.for_each_triangle(
            static_cast<int>(patches.u) + u, static_cast<int>(patches.v) + v,
            [this](NodeId a, NodeId b, NodeId c, bool cliff) { add(a, b, c, cliff); });
      }
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> take() {
    corners_.resize(count_);
    corners_.shrink_to_fit();
    return std::move(corners_);
  }

 private:
  const Lattice& lattice_;
  bool reversed_;
  std::vector<std::uint32_t> corners_;
  std::size_t count_ = 0;
};

/// Groups patches into tiles, and covers each with few triangles. Shores, and at level 1 cliffs,
/// keep all of theirs. A tile's side keeps every node where it borders such a tile or ends the
/// mesh, so a mesh's outline is the same at every level.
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

  void cover(Faces& faces) const {
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (fine(column, row)) {
          faces.add_finest(tile(column, row));
        } else {
          cover_tile(column, row, faces);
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

  void cover_tile(int column, int row, Faces& faces) const {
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
      faces.add(a, c, falling ? d : b);
      faces.add(b, falling ? a : c, d);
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
        faces.add(middle, from, lattice_.id(i, j));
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

/// Rewrites the corners of `Faces` as indices, and returns the corner that each index stands for.
std::vector<std::uint32_t> number_vertices(std::vector<std::uint32_t>& corners, std::size_t nodes) {
  std::vector<std::uint32_t> indices(nodes * 2);
  for (const std::uint32_t corner : corners) indices[corner] = 1;
  std::vector<std::uint32_t> used(indices.size() + 1);
  std::uint32_t count = 0;
  for (std::uint32_t corner = 0; corner < indices.size(); ++corner) {
    used[count] = corner;
    count += std::exchange(indices[corner], count);
  }
  used.resize(count);
  for (std::uint32_t& corner : corners) corner = indices[corner];
  return used;
}

}  // namespace
}  // namespace detail

GroundMesh ground_mesh(const WorldView& world, Region region, const MeshOptions& options) {
  using namespace detail;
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

  Faces faces(lattice, static_cast<std::size_t>(patches.width) * patches.height,
              options.clockwise != layout.swapped());
  if (options.level == 0) {
    faces.add_finest({0, 0, patches.width, patches.height});
  } else {
    CoarseTiles(cells, lattice, options.level).cover(faces);
  }

  const Place origin = origin_of(layout, region);
  const MeshSpace space(layout, patches, origin);
  GroundMesh mesh{.origin = layout.point(origin), .indices = faces.take()};
  const std::vector<std::uint32_t> vertices = number_vertices(mesh.indices, lattice.size());
  mesh.positions.resize(vertices.size());
  mesh.normals.resize(vertices.size());
  mesh.cliffs.resize(vertices.size());
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    const NodeId id = vertices[k] / 2;
    const bool cliff = vertices[k] % 2 != 0;
    const LatticeNode& node = lattice.node(id);
    mesh.positions[k] = space.position(node.u, node.v, node.height);
    mesh.normals[k] = layout.unswapped(lattice.normal(id, cliff));
    mesh.cliffs[k] = cliff;
  }
  if (options.materials) {
    const VertexMaterials materials(moment, cells);
    mesh.materials.reserve(vertices.size());
    for (const std::uint32_t vertex : vertices) {
      const auto [i, j] = lattice.index_of(vertex / 2);
      mesh.materials.push_back(materials.at(i, j, vertex % 2 != 0));
    }
  }
  return mesh;
}

}  // namespace ecotone
