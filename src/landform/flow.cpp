#include <algorithm>
#include <array>
#include <numeric>

#include "landform/algorithms.hpp"
#include "landform/followers.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

struct FlowInputs {
  const std::vector<Map>& maps;

  [[nodiscard]] const Map& columns() const { return maps[0]; }
  [[nodiscard]] const Map& rows() const { return maps[1]; }
  [[nodiscard]] const Map& sea() const { return maps[2]; }
  [[nodiscard]] const Map& rain() const { return maps[3]; }

  [[nodiscard]] Cell next_cell(Slot cell) const {
    return {static_cast<std::int32_t>(columns()[cell]), static_cast<std::int32_t>(rows()[cell])};
  }
  [[nodiscard]] Slot downstream(Slot cell) const { return sea().layout().slot(next_cell(cell)); }
  [[nodiscard]] double own_rain(Slot cell) const { return std::max(rain()[cell], 0.0F); }
  [[nodiscard]] float flow(Slot cell, double gathered) const {
    return sea()[cell] != 0 ? 0 : storable(gathered);
  }
};

class FlowFollower final : public Follower {
 public:
  using Follower::Follower;

  [[nodiscard]] WholeMapResult follow(std::vector<Map> inputs,
                                      std::vector<Map> outputs) const override;

  std::shared_ptr<const MapGraph> map;
  ChunkedMap<double> gathered;
  /// The highest index among the cells upstream that nothing drains to. Rounding depends on the
  /// order of a sum, and `upstream_first` adds a cell's tributaries in the order of this number.
  ChunkedMap<CellIndex> last_springs;

 private:
  /// Sums these cells again, and all that are downstream of them.
  void sum_downstream(std::span<const Slot> changed, Map& flow);
};

void FlowFollower::sum_downstream(std::span<const Slot> changed, Map& flow) {
  const FlowInputs in{call.inputs};
  // 0 for a cell that stays as it is; otherwise 1, plus the tributaries that it waits for.
  CellBytes waiting(flow.layout());
  const auto count = [&](Slot cell, int more) {
    waiting.set(cell, static_cast<std::uint8_t>(waiting[cell] + more));
  };
  for (const Slot start : changed) {
    if (waiting[start] != 0) continue;
    count(start, 1);
    for (Slot cell = start, next = 0; (next = in.downstream(cell)) != cell; cell = next) {
      const bool known = waiting[next] != 0;
      count(next, known ? 1 : 2);
      if (known) break;
    }
  }

  MapEditor<double> sums(gathered);
  MapEditor<CellIndex> springs(last_springs);
  MapEditor<float> flows(flow);
  std::vector<std::pair<CellIndex, double>> tributaries;
  const auto sum = [&](Slot cell) {
    tributaries.clear();
    for (const Link link : map->links(cell)) {
      const Slot other = cell + link.offset;
      if (in.downstream(other) == cell) tributaries.emplace_back(springs[other], sums[other]);
    }
    // Across a narrow wrap, two links can lead to one cell.
    sort_unique(tributaries);
    double total = in.own_rain(cell);
    for (const auto& tributary : tributaries) total += tributary.second;
    sums.set(cell, total);
    springs.set(cell, tributaries.empty() ? map->row_index(cell) : tributaries.back().first);
    flows.set(cell, in.flow(cell, total));
  };
  for (Slot cell : changed) {
    while (waiting[cell] == 1) {
      sum(cell);
      count(cell, -1);
      const Slot next = in.downstream(cell);
      if (next != cell) count(next, -1);
      cell = next;
    }
  }
}

WholeMapResult FlowFollower::follow(std::vector<Map> inputs, std::vector<Map> outputs) const {
  const auto next = std::make_shared<FlowFollower>(*this);
  next->call.inputs = std::move(inputs);
  const FlowInputs before{call.inputs};
  const FlowInputs after{next->call.inputs};
  std::vector<Slot> turned;
  after.columns().list_cells_unlike(before.columns(), turned);
  after.rows().list_cells_unlike(before.rows(), turned);
  std::vector<Slot> changed;
  after.sea().list_cells_unlike(before.sea(), changed);
  after.rain().list_cells_unlike(before.rain(), changed);
  if (quicker_afresh(changed.size() + turned.size(), after.sea().layout()))
    return run_flow(next->call);
  for (const Slot cell : turned) {
    changed.push_back(before.downstream(cell));
    changed.push_back(after.downstream(cell));
  }
  next->sum_downstream(changed, outputs[0]);
  return {std::move(outputs), next};
}

}  // namespace

WholeMapResult run_flow(WholeMapCall call) {
  const FlowInputs in{call.inputs};
  const ChunkLayout layout = call.layout();
  std::vector<CellIndex> downstream(layout.cells());
  std::vector<double> gathered(layout.cells());
  parallel_for(*call.executor, layout.count(), [&](std::size_t chunk) {
    layout.for_each_row(chunk, [&](CellIndex first, std::size_t in_chunk, std::int32_t length) {
      const auto first_slot = static_cast<Slot>(chunk * chunk_cells + in_chunk);
      for (std::int32_t x = 0; x < length; ++x) {
        downstream[first + x] = layout.index(in.next_cell(first_slot + x));
        gathered[first + x] = in.own_rain(first_slot + x);
      }
    });
  });
  const std::vector<CellIndex> order = upstream_first(downstream);
  accumulate(downstream, order, gathered);
  WholeMapResult result{{Map::computed(layout, *call.executor, [&](CellIndex cell) {
    return in.flow(layout.slot(layout.cell(cell)), gathered[cell]);
  })}};
  if (!call.followed) return result;

  std::vector<CellIndex> last_springs(layout.cells());
  std::iota(last_springs.begin(), last_springs.end(), 0);
  for (const CellIndex cell : order) last_springs[downstream[cell]] = last_springs[cell];
  const auto follower = std::make_shared<FlowFollower>(std::move(call));
  follower->map = std::make_shared<MapGraph>(follower->call.grid, *follower->call.executor,
                                             Numbering::by_chunk, follower->call.lattice);
  follower->gathered = chunked(follower->call, gathered);
  follower->last_springs = chunked(follower->call, last_springs);
  result.follower = follower;
  return result;
}

}  // namespace ecotone::detail::landform
