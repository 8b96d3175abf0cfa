#include <algorithm>

#include "landform/algorithms.hpp"
#include "landform/followers.hpp"
#include "landform/level_update.hpp"
#include "landform/routing.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// The positions in `WholeMapResult::outputs`.
enum DrainageOutput : std::uint8_t {
  level_output,
  depth_output,
  column_output,
  row_output,
  forks_output
};

float depth_of(float level, float height, float sea) {
  return sea != 0 ? 0 : storable(static_cast<double>(level) - height);
}

/// The heights that decide the level of the sea.
struct Shore {
  float highest_sea = HeightRange().highest;
  float lowest_land = HeightRange().lowest;
  bool has_sea = false;

  void include(const Shore& other) {
    highest_sea = std::max(highest_sea, other.highest_sea);
    lowest_land = std::min(lowest_land, other.lowest_land);
    has_sea = has_sea || other.has_sea;
  }
};

Shore shore_of(const Map& height, const Map& sea, std::size_t chunk) {
  Shore shore;
  const float* heights = height.plane(chunk)->data();
  const float* seas = sea.plane(chunk)->data();
  height.layout().for_each_row(chunk, [&](CellIndex /*first*/, std::size_t at, std::size_t length) {
    for (std::size_t i = at; i < at + length; ++i) {
      shore.include(seas[i] != 0 ? Shore{.highest_sea = heights[i], .has_sea = true}
                                 : Shore{.lowest_land = heights[i]});
    }
  });
  return shore;
}

class DrainageFollower final : public Follower {
 public:
  using Follower::Follower;

  [[nodiscard]] WholeMapResult follow(std::vector<Map> inputs,
                                      std::vector<Map> outputs) const override;

  [[nodiscard]] const Map& height() const { return call.inputs[0]; }
  [[nodiscard]] const Map& sea() const { return call.inputs[1]; }

  std::shared_ptr<const MapGraph> map;
  float base = 0;
  /// By slot.
  Sinks sinks;
  /// By chunk.
  std::vector<Shore> shores;
  /// As `route_water` gives them, before crossings are undone.
  ChunkedMap<Slot> routes;
  ChunkedMap<std::int64_t> flat_costs;

 private:
  /// Updates `shores`. Returns whether `base` and `sinks` are certain to be as they were.
  bool keeps_base(const DrainageFollower& before, std::span<const Slot> changed);
};

/// Gives new directions to the cells around those whose height, level or sea has changed.
class RouteUpdate {
 public:
  RouteUpdate(const DrainageFollower& before, const Map& old_level, DrainageFollower& after,
              std::vector<Map>& outputs)
      : before_(before),
        old_level_(old_level),
        after_(after),
        outputs_(outputs),
        map_(*after.map),
        level_(outputs[level_output]),
        rules_(map_, after.call.seed),
        routes_(after.routes),
        costs_(after.flat_costs),
        marks_(level_.layout()) {}

  void run(std::span<const Slot> changed) {
    for (const Slot cell : changed) list_with_neighbours(cell);
    std::vector<Slot> flats;
    for (const Slot cell : step_down_listed()) {
      if (costs_[cell] != 0 && marks_.mark(cell, on_flat)) flats.push_back(cell);
    }
    route_whole_flats(std::move(flats));
    publish_directions();
  }

 private:
  enum Mark : std::uint8_t { listed = 1, on_flat = 2 };

  void list(Slot cell) {
    if (marks_.mark(cell, listed)) listed_.push_back(cell);
  }
  void list_with_neighbours(Slot cell) {
    list(cell);
    for (const Link link : map_.links(cell)) list(cell + link.offset);
  }

  /// Returns cells whose flat, if they are on one, has to be routed again.
  std::vector<Slot> step_down_listed() {
    std::vector<Slot> disturbed;
    for (const Slot cell : listed_) {
      const bool ends =
          after_.sea()[cell] != 0 || map_.on_open_border(cell) || after_.sinks.has(cell);
      const Slot next = ends ? cell : rules_.step_down(level_, cell);
      const bool flat = next == cell && !ends;
      if (!flat) routes_.set(cell, next);
      if (flat != (costs_[cell] != 0)) {
        costs_.set(cell, flat ? unrouted : 0);
        disturbed.push_back(cell);
        for (const Link link : map_.links(cell)) {
          if (level_[cell + link.offset] == level_[cell]) disturbed.push_back(cell + link.offset);
        }
      } else if (flat && !routes_as_before(cell)) {
        disturbed.push_back(cell);
      }
    }
    return disturbed;
  }

  /// For a cell that was on a flat and still is. Work on a lake's bank often leaves the lake alone.
  [[nodiscard]] bool routes_as_before(Slot cell) const {
    const float level = level_[cell];
    return level == old_level_[cell] &&
           std::ranges::all_of(map_.links(cell),
                               [&](Link link) {
                                 const Slot other = cell + link.offset;
                                 return (level_[other] == level) == (old_level_[other] == level);
                               }) &&
           rules_.flat_step_cost(after_.height(), cell) ==
               rules_.flat_step_cost(before_.height(), cell);
  }

  void route_whole_flats(std::vector<Slot> cells) {
    if (cells.empty()) return;
    CellBytes step_costs(level_.layout());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Slot cell = cells[i];
      const float level = level_[cell];
      step_costs.set(cell, rules_.flat_step_cost(after_.height(), cell));
      list(cell);
      for (const Link link : map_.links(cell)) {
        const Slot other = cell + link.offset;
        if (level_[other] == level && costs_[other] != 0 && marks_.mark(other, on_flat))
          cells.push_back(other);
      }
    }
    std::vector<std::pair<CellIndex, Slot>> by_row;
    by_row.reserve(cells.size());
    for (const Slot cell : cells) by_row.emplace_back(map_.row_index(cell), cell);
    std::ranges::sort(by_row);
    std::ranges::transform(by_row, cells.begin(), [](const auto& pair) { return pair.second; });
    route_flats(map_, cells, level_, step_costs, costs_, routes_);
  }

  void publish_directions() {
    const bool squares = map_.has_diagonals();
    // A changed route can make or remove a crossing for the cells beside it.
    for (std::size_t i = squares ? listed_.size() : 0; i-- > 0;) list_with_neighbours(listed_[i]);
    MapEditor<float> columns(outputs_[column_output]);
    MapEditor<float> rows(outputs_[row_output]);
    for (const Slot cell : listed_) {
      const Cell to = level_.layout().cell_in(squares ? uncrossed(cell) : routes_[cell]);
      columns.set(cell, static_cast<float>(to.x));
      rows.set(cell, static_cast<float>(to.y));
    }
    if (!map_.symmetry().any()) return;
    MapEditor<float> forks(outputs_[forks_output]);
    for (const Slot cell : listed_)
      forks.set(cell, forks_at(map_, level_, costs_, cell, routes_[cell]));
  }

  /// What `undo_crossings` does to one cell.
  [[nodiscard]] Slot uncrossed(Slot cell) const {
    const ChunkLayout& layout = level_.layout();
    const Slot next = routes_[cell];
    const Cell from = layout.cell_in(cell);
    const Cell to = layout.cell_in(next);
    if (from.x == to.x || from.y == to.y) return next;
    const Slot other =
        flowing_between(routes_, layout.slot({from.x, to.y}), layout.slot({to.x, from.y}));
    if (other < 0 || !may_uncross(map_, cell, other)) return next;
    return is_downhill(level_, costs_, cell, routes_[other]) ? routes_[other] : next;
  }

  const DrainageFollower& before_;
  const Map& old_level_;
  const DrainageFollower& after_;
  std::vector<Map>& outputs_;
  const MapGraph& map_;
  const Map& level_;
  const RoutingRules rules_;
  MapEditor<Slot> routes_;
  MapEditor<std::int64_t> costs_;
  CellBytes marks_;
  /// The cells whose direction may have changed.
  std::vector<Slot> listed_;
};

bool DrainageFollower::keeps_base(const DrainageFollower& before, std::span<const Slot> changed) {
  const auto lower_height = [&](Slot cell) {
    return std::min(height()[cell], before.height()[cell]);
  };
  std::vector<std::size_t> chunks;
  for (const Slot cell : changed) {
    const std::size_t chunk = chunk_of_slot(cell);
    if (sea()[cell] != 0 || before.sea()[cell] != 0 ||
        lower_height(cell) <= shores[chunk].lowest_land)
      chunks.push_back(chunk);
  }
  sort_unique(chunks);
  for (const std::size_t chunk : chunks) shores[chunk] = shore_of(height(), sea(), chunk);
  Shore whole;
  for (const Shore& shore : shores) whole.include(shore);
  if (whole.has_sea || !call.grid.wraps_y())
    return sinks.size() == 0 && base == std::min(whole.highest_sea, whole.lowest_land);
  // The sink and its lake depend only on the cells at or below the lake's level.
  return sinks.size() > 0 &&
         std::ranges::all_of(changed, [&](Slot cell) { return lower_height(cell) > base; });
}

WholeMapResult DrainageFollower::follow(std::vector<Map> inputs, std::vector<Map> outputs) const {
  const auto next = std::make_shared<DrainageFollower>(*this);
  next->call.inputs = std::move(inputs);
  std::vector<Slot> new_heights;
  std::vector<Slot> new_coasts;
  next->height().list_cells_unlike(height(), new_heights);
  next->sea().list_cells_unlike(sea(), new_coasts);
  std::erase_if(new_coasts, [&](Slot cell) { return sea()[cell] != 0 && next->sea()[cell] != 0; });

  std::vector<Slot> changed = new_heights;
  changed.insert(changed.end(), new_coasts.begin(), new_coasts.end());

  // On so narrow a wrap, one diagonal lies in two squares, and crossings depend on their order.
  if (wraps_narrowly(call.grid) || quicker_afresh(changed.size(), height().layout()) ||
      !next->keeps_base(*this, changed)) {
    return run_drainage(next->call);
  }

  const Map old_level = outputs[level_output];
  const ChangedRelief relief{next->height(), next->sea(), base, sinks, new_heights, new_coasts};
  for (const Slot cell : update_levels(*map, relief, routes, outputs[level_output])) {
    if (next->height()[cell] == height()[cell]) changed.push_back(cell);
  }
  MapEditor<float> depths(outputs[depth_output]);
  for (const Slot cell : changed)
    depths.set(cell,
               depth_of(outputs[level_output][cell], next->height()[cell], next->sea()[cell]));
  RouteUpdate(*this, old_level, *next, outputs).run(changed);
  return {std::move(outputs), next};
}

}  // namespace

WholeMapResult run_drainage(WholeMapCall call) {
  const MapGraph map = call.graph();
  const ChunkLayout layout = call.layout();
  const CellArray<float> height = call.inputs[0].flattened(*call.executor);
  const CellArray<float> sea = call.inputs[1].flattened(*call.executor);
  if (!call.followed) call.inputs.clear();
  Drainage drainage = route_water(map, {height, sea}, call.seed);

  WholeMapResult result;
  if (call.followed) {
    const auto follower = std::make_shared<DrainageFollower>(call);
    const auto slot_of = [&](CellIndex cell) { return layout.slot(layout.cell(cell)); };
    follower->map = std::make_shared<MapGraph>(call.graph(Numbering::by_chunk));
    follower->base = drainage.base;
    for (const CellIndex sink : drainage.sinks) follower->sinks.push_back(slot_of(sink));
    follower->shores.resize(layout.count());
    parallel_for(*call.executor, layout.count(), [&](std::size_t chunk) {
      follower->shores[chunk] = shore_of(follower->height(), follower->sea(), chunk);
    });
    follower->routes = ChunkedMap<Slot>::computed(
        layout, *call.executor, [&](CellIndex cell) { return slot_of(drainage.downstream[cell]); });
    follower->flat_costs = chunked(call, drainage.flat_costs);
    result.follower = follower;
  }
  const auto map_of = [&](auto value_at) {
    return Map::computed(layout, *call.executor, value_at);
  };
  const auto fork_bits = [&](CellIndex cell) {
    return forks_at(map, drainage.level, drainage.flat_costs, cell, drainage.downstream[cell]);
  };
  const Map forks = call.symmetry.any() ? map_of(fork_bits) : Map();
  undo_crossings(map, drainage);
  drainage.flat_costs = CellArray<std::int64_t>();

  const auto depth = [&](CellIndex cell) {
    return depth_of(drainage.level[cell], height[cell], sea[cell]);
  };
  const auto column = [&](CellIndex cell) {
    return static_cast<float>(layout.cell(drainage.downstream[cell]).x);
  };
  const auto row = [&](CellIndex cell) {
    return static_cast<float>(layout.cell(drainage.downstream[cell]).y);
  };
  result.outputs = {chunked(call, drainage.level), map_of(depth), map_of(column), map_of(row)};
  if (call.symmetry.any()) result.outputs.push_back(forks);
  return result;
}

}  // namespace ecotone::detail::landform
