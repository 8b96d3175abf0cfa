// Rivers along the sides of cells. The corners of the cells make a map of their own, on which the
// drainage and flow algorithms run, and follow changes, just as they do on cells.

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "grid/cell_random.hpp"
#include "grid/corners.hpp"
#include "landform/edge_flow.hpp"
#include "landform/followers.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// The height, sea and rain of one corner, in the order of the function's inputs.
using CornerValues = std::array<float, 3>;

/// Converts between a map's cells and its corners.
class CornerMap {
 public:
  explicit CornerMap(const WholeMapCall& call)
      : call_(call),
        shape_(call.grid.shape()),
        cells_(call.grid.size()),
        size_(corner_count(call.grid)),
        corners_(size_),
        key_(hash_of(call.seed, 2)) {}

  [[nodiscard]] const ChunkLayout& layout() const { return corners_; }

  [[nodiscard]] std::optional<Slot> slot_of(Corner corner) const {
    const auto wrapped = [](std::int64_t at, std::int32_t size, bool wraps) {
      return static_cast<std::int32_t>(wraps && (at < 0 || at >= size) ? floor_mod(at, size) : at);
    };
    const Cell at{wrapped(corner.x, size_.width, call_.grid.wraps_x()),
                  wrapped(corner.y, size_.height, call_.grid.wraps_y())};
    if (!Region{0, 0, size_.width, size_.height}.contains(at)) return std::nullopt;
    return corners_.slot(at);
  }

  /// The corners of these cells, each once.
  [[nodiscard]] std::vector<Slot> corners_of(std::span<const Slot> cells) const {
    std::vector<Slot> corners;
    for (const Slot slot : cells) {
      const Cell cell = cells_.cell_in(slot);
      for (int i = 0; i < side_count(shape_); ++i) {
        if (const auto corner = slot_of(corner_of(shape_, {cell.x, cell.y}, i)))
          corners.push_back(*corner);
      }
    }
    sort_unique(corners);
    return corners;
  }

  /// The height is a mean of the cells'. Its weights vary a little, or an even slope along the
  /// grid's axes would give each corner one way down, and straight parallel rivers.
  [[nodiscard]] CornerValues values_at(Cell corner) const {
    const MapSymmetry& symmetry = call_.symmetry;
    // The images of a corner add up the same cells in the same order, with the same weights.
    const Corner own{corner.x, corner.y};
    const Corner first = symmetry.any() ? symmetry.image(symmetry.part_to_first(own), own) : own;
    PartList<Cell> cells;
    for (const WideCell touching : CellsAt(shape_, own)) {
      const std::optional<Cell> cell = wrap_cell(call_.grid, touching);
      if (cell && (!symmetry.any() || symmetry.in_play(*cell))) cells.push_back(*cell);
    }
    if (symmetry.any())
      cells.sort_by([&](Cell cell) { return cells_.index(symmetry.first(cell)); });
    std::uint64_t bits =
        cell_bits(key_, {static_cast<std::int32_t>(first.x), static_cast<std::int32_t>(first.y)});
    double heights = 0;
    double weights = 0;
    double rain = 0;
    for (const Cell cell : cells) {
      const Slot slot = cells_.slot(cell);
      // Below all land, so that water of any height takes in the rivers that come near.
      if (call_.inputs[1][slot] != 0) return {std::numeric_limits<float>::lowest(), 1, 0};
      // Whole weights keep a plain exactly level.
      const auto weight = static_cast<double>(12 + (bits & 7U));
      bits >>= 3;
      heights += weight * call_.inputs[0][slot];
      weights += weight;
      rain += std::max(call_.inputs[2][slot], 0.0F);
    }
    return {weights > 0 ? storable(heights / weights) : 0, 0, storable(rain / side_count(shape_))};
  }

  [[nodiscard]] std::vector<Map> all_values() const {
    std::vector<std::array<std::shared_ptr<Plane<float>>, 3>> planes(corners_.count());
    parallel_for(*call_.executor, planes.size(), [&](std::size_t chunk) {
      const Region region = corners_.region(chunk);
      for (auto& plane : planes[chunk]) plane = copy_of<float>(nullptr);
      for (std::int32_t y = 0; y < region.height; ++y) {
        for (std::int32_t x = 0; x < region.width; ++x) {
          const CornerValues values = values_at({region.x + x, region.y + y});
          for (std::size_t i = 0; i < values.size(); ++i)
            planes[chunk][i]->data()[index_in_chunk(x, y)] = values[i];
        }
      }
    });
    const auto map_of = [&](std::size_t i) {
      return Map(corners_, *call_.executor, [&](std::size_t chunk) { return planes[chunk][i]; });
    };
    return {map_of(0), map_of(1), map_of(2)};
  }

  /// Calls `visit(cell, side, clockwise)` for both banks of the side between two corners.
  template <class Visit>
  void for_each_bank(Slot from, Slot to, Visit visit) const {
    const Cell start = corners_.cell_in(from);
    for (const WideCell touching : CellsAt(shape_, {start.x, start.y})) {
      const std::optional<Cell> cell = wrap_cell(call_.grid, touching);
      for (int side = 0; cell && side < side_count(shape_); ++side) {
        const std::optional<Slot> first = slot_of(corner_of(shape_, touching, side));
        const std::optional<Slot> second = slot_of(corner_of(shape_, touching, side + 1));
        if ((first == from && second == to) || (first == to && second == from))
          visit(cells_.slot(*cell), side, first == from);
      }
    }
  }

 private:
  const WholeMapCall& call_;
  GridShape shape_;
  ChunkLayout cells_;
  Size size_;
  ChunkLayout corners_;
  std::uint64_t key_;
};

/// The way that water takes from each corner, and how much of it.
struct CornerRivers {
  WholeMapResult drainage;
  WholeMapResult flow;
  float least_flow = 0;
  /// Null unless the map is symmetric.
  std::shared_ptr<const MapGraph> map;

  [[nodiscard]] const Map& columns() const { return drainage.outputs[2]; }
  [[nodiscard]] const Map& rows() const { return drainage.outputs[3]; }
  [[nodiscard]] const Map& gathered() const { return flow.outputs[0]; }

  [[nodiscard]] Slot downstream(Slot corner) const {
    return columns().layout().slot(
        {static_cast<std::int32_t>(columns()[corner]), static_cast<std::int32_t>(rows()[corner])});
  }
  [[nodiscard]] const Map& forks() const { return drainage.outputs[4]; }
  [[nodiscard]] float forks(Slot corner) const { return map ? forks()[corner] : 0; }
  /// What `run_flow` takes.
  [[nodiscard]] std::vector<Map> flow_inputs(const std::vector<Map>& corner_values) const {
    std::vector<Map> inputs{columns(), rows(), corner_values[1], corner_values[2]};
    if (map) inputs.push_back(forks());
    return inputs;
  }
  /// Of the river that leaves the corner, as in `EdgeFlow`.
  [[nodiscard]] int size(Slot corner) const {
    const float amount = gathered()[corner];
    if (amount < least_flow || downstream(corner) == corner) return 0;
    int size = 1;
    while (size < EdgeFlow::largest && amount >= least_flow * static_cast<float>(1 << size)) ++size;
    return size;
  }
};

/// Writes rivers into the function's outputs: the edge masks, and the flows.
class RiverWriter {
 public:
  RiverWriter(const WholeMapCall& call, std::vector<Map>& outputs)
      : shape_(call.grid.shape()), corners_(call), masks_(outputs[0]), flows_(outputs[1]) {}

  /// Writes the river that leaves a corner. A size of 0 removes it.
  void write(const CornerRivers& rivers, Slot corner, int size) {
    const Slot next = rivers.downstream(corner);
    if (!rivers.map) return write(corner, next, size);
    for (const Slot to : receivers_of(*rivers.map, corner, next, rivers.forks(corner)))
      write(corner, to, size);
  }

 private:
  void write(Slot from, Slot to, int size) {
    corners_.for_each_bank(from, to, [&](Slot cell, int side, bool clockwise) {
      const unsigned bit = 1U << direction_of_side(shape_, side);
      const unsigned others = static_cast<unsigned>(masks_[cell]) & ~bit;
      masks_.set(cell, static_cast<float>(others | (size > 0 ? bit : 0)));
      flows_.set(cell, EdgeFlow{size, clockwise}.put_in(flows_[cell], side));
    });
  }

  GridShape shape_;
  CornerMap corners_;
  MapEditor<float> masks_;
  MapEditor<float> flows_;
};

class EdgeRiverFollower final : public Follower {
 public:
  using Follower::Follower;

  [[nodiscard]] WholeMapResult follow(std::vector<Map> inputs,
                                      std::vector<Map> outputs) const override;

  /// As `CornerMap::all_values` gives them.
  std::vector<Map> corner_values;
  CornerRivers rivers;

 private:
  void update_corners(std::span<const Slot> changed_cells);
};

void EdgeRiverFollower::update_corners(std::span<const Slot> changed_cells) {
  const CornerMap corners(call);
  std::vector<MapEditor<float>> editors(corner_values.begin(), corner_values.end());
  for (const Slot corner : corners.corners_of(changed_cells)) {
    const CornerValues values = corners.values_at(corners.layout().cell_in(corner));
    for (std::size_t i = 0; i < values.size(); ++i) editors[i].set(corner, values[i]);
  }
  rivers.drainage = rivers.drainage.follower->follow({corner_values[0], corner_values[1]},
                                                     rivers.drainage.outputs);
  rivers.flow =
      rivers.flow.follower->follow(rivers.flow_inputs(corner_values), rivers.flow.outputs);
}

WholeMapResult EdgeRiverFollower::follow(std::vector<Map> inputs, std::vector<Map> outputs) const {
  std::vector<Slot> changed;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i].list_cells_unlike(call.inputs[i], changed);
  if (wraps_narrowly(call.grid) || quicker_afresh(changed.size(), inputs[0].layout()))
    return run_edge_rivers(with_inputs(call, std::move(inputs)));

  const auto next = std::make_shared<EdgeRiverFollower>(*this);
  next->call.inputs = std::move(inputs);
  next->update_corners(changed);

  const CornerRivers& now = next->rivers;
  std::vector<Slot> corners;
  now.columns().list_cells_unlike(rivers.columns(), corners);
  now.rows().list_cells_unlike(rivers.rows(), corners);
  now.gathered().list_cells_unlike(rivers.gathered(), corners);
  if (now.map) now.forks().list_cells_unlike(rivers.forks(), corners);
  std::erase_if(corners, [&](Slot corner) {
    const int size = now.size(corner);
    return size == rivers.size(corner) &&
           (size == 0 || (now.downstream(corner) == rivers.downstream(corner) &&
                          now.forks(corner) == rivers.forks(corner)));
  });
  // All the old go first, since a new river may run up the bed of an old one.
  RiverWriter writer(call, outputs);
  for (const Slot corner : corners) {
    if (rivers.size(corner) > 0) writer.write(rivers, corner, 0);
  }
  for (const Slot corner : corners) {
    if (const int size = now.size(corner)) writer.write(now, corner, size);
  }
  return {std::move(outputs), next};
}

}  // namespace

WholeMapResult run_edge_rivers(WholeMapCall call) {
  const Map dry = Map::filled(call.layout(), *call.executor);
  const auto follower = std::make_shared<EdgeRiverFollower>(call);
  WholeMapResult result{{dry, dry}};
  if (call.followed) result.follower = follower;
  // There, two cells do not name one side, so a river could not be told from a loop.
  if (wraps_narrowly(call.grid)) return result;

  follower->corner_values = CornerMap(call).all_values();
  const std::vector<Map>& values = follower->corner_values;
  WholeMapCall on_corners = call;
  on_corners.lattice = Lattice::corners;
  CornerRivers& rivers = follower->rivers;
  rivers.least_flow = call.settings[0];
  rivers.drainage = run_drainage(with_inputs(on_corners, {values[0], values[1]}));
  if (call.symmetry.any())
    rivers.map = std::make_shared<MapGraph>(on_corners.graph(Numbering::by_chunk));
  rivers.flow = run_flow(with_inputs(on_corners, rivers.flow_inputs(values)));

  RiverWriter writer(call, result.outputs);
  const auto slots = static_cast<Slot>(on_corners.layout().count() * chunk_cells);
  for (Slot corner = 0; corner < slots; ++corner) {
    if (const int size = rivers.size(corner)) writer.write(rivers, corner, size);
  }
  return result;
}

}  // namespace ecotone::detail::landform
