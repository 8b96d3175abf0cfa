#include <algorithm>
#include <array>
#include <numeric>

#include "landform/catchments.hpp"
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
  [[nodiscard]] bool has_forks() const { return maps.size() > 4; }
  [[nodiscard]] const Map& forks() const { return maps[4]; }

  [[nodiscard]] Cell next_cell(Slot cell) const {
    return {static_cast<std::int32_t>(columns()[cell]), static_cast<std::int32_t>(rows()[cell])};
  }
  [[nodiscard]] Slot downstream(Slot cell) const { return sea().layout().slot(next_cell(cell)); }
  [[nodiscard]] PartList<Slot> receivers(const MapGraph& map, Slot cell) const {
    return receivers_of(map, cell, downstream(cell), has_forks() ? forks()[cell] : 0);
  }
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
  /// order of a sum, so a cell's tributaries are added in the order of this number.
  ChunkedMap<CellIndex> last_springs;

  /// Sums these cells again, and all that are downstream of them.
  void sum_downstream(std::span<const Slot> changed, Map& flow);

 private:
  /// The water that flows into a cell of a symmetric map, added from the smallest amount up, since
  /// that order is the same for all of its images.
  [[nodiscard]] double symmetric_inflow(Slot cell) const;
};

double FlowFollower::symmetric_inflow(Slot cell) const {
  const FlowInputs in{call.inputs};
  const std::span<const Link> links = map->links(cell);
  std::array<double, 8> amounts{};
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Slot other = cell + links[i].offset;
    if (in.downstream(other) != cell && in.forks()[other] == 0) continue;
    const PartList<Slot> receivers = in.receivers(*map, other);
    // Across a narrow wrap, two links can lead to one cell.
    if (std::ranges::count(links.first(i), links[i].offset, &Link::offset) == 0 &&
        std::ranges::count(receivers, cell) > 0)
      amounts[i] = gathered[other] / static_cast<double>(receivers.size());
  }
  std::ranges::sort(amounts);
  return std::accumulate(amounts.begin(), amounts.end(), 0.0);
}

void FlowFollower::sum_downstream(std::span<const Slot> changed, Map& flow) {
  const FlowInputs in{call.inputs};
  // 0 for a cell that stays as it is; otherwise 1, plus the tributaries that it waits for.
  CellBytes waiting(flow.layout());
  const auto count = [&](Slot cell, int more) {
    waiting.set(cell, static_cast<std::uint8_t>(waiting[cell] + more));
  };
  std::vector<Slot> stack;
  const auto pop = [&] {
    const Slot cell = stack.back();
    stack.pop_back();
    return cell;
  };
  for (const Slot start : changed) {
    if (waiting[start] != 0) continue;
    count(start, 1);
    for (stack.push_back(start); !stack.empty();) {
      for (const Slot next : in.receivers(*map, pop())) {
        const bool known = waiting[next] != 0;
        count(next, known ? 1 : 2);
        if (!known) stack.push_back(next);
      }
    }
  }

  MapEditor<double> sums(gathered);
  MapEditor<CellIndex> springs(last_springs);
  MapEditor<float> flows(flow);
  std::vector<std::pair<CellIndex, double>> tributaries;
  const auto sum = [&](Slot cell) {
    if (in.has_forks()) {
      const double total = in.own_rain(cell) + symmetric_inflow(cell);
      sums.set(cell, total);
      // Each side's share, so that a river does not narrow where it forks and leaves the axis.
      return flows.set(cell, in.flow(cell, total / map->parts_sharing(cell)));
    }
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
  for (const Slot start : changed) {
    if (waiting[start] == 1) stack.push_back(start);
    while (!stack.empty()) {
      const Slot cell = pop();
      sum(cell);
      count(cell, -1);
      for (const Slot next : in.receivers(*map, cell)) {
        count(next, -1);
        if (waiting[next] == 1) stack.push_back(next);
      }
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
  if (after.has_forks()) after.forks().list_cells_unlike(before.forks(), turned);
  std::vector<Slot> changed;
  after.sea().list_cells_unlike(before.sea(), changed);
  after.rain().list_cells_unlike(before.rain(), changed);
  if (quicker_afresh(changed.size() + turned.size(), after.sea().layout()))
    return run_flow(next->call);
  for (const Slot cell : turned) {
    for (const FlowInputs& in : {before, after})
      std::ranges::copy(in.receivers(*map, cell), std::back_inserter(changed));
  }
  next->sum_downstream(changed, outputs[0]);
  return {std::move(outputs), next};
}

/// Adds to each cell's amount those of all cells upstream, and gives it their highest spring.
void gather(const MapGraph& map, std::span<const CellIndex> downstream, std::span<double> amounts,
            std::span<CellIndex> springs) {
  const auto is_outlet = [&](CellIndex cell) { return downstream[cell] == cell; };
  for_each_catchment(map, downstream, is_outlet, [&](const Catchments& cells) {
    for (std::size_t i = cells.size(); i-- > 0;) {
      std::array<CellIndex, 8> sorted{};
      std::size_t count = 0;
      for (const CellIndex tributary : cells.tributaries(i)) {
        std::size_t place = count++;
        for (; place > 0 && springs[sorted[place - 1]] > springs[tributary]; --place)
          sorted[place] = sorted[place - 1];
        sorted[place] = tributary;
      }
      for (const CellIndex tributary : std::span(sorted).first(count)) {
        amounts[cells[i]] += amounts[tributary];
        springs[cells[i]] = springs[tributary];
      }
    }
  });
}

/// Rivers may fork, so this sums every cell as an update does.
WholeMapResult run_symmetric_flow(const WholeMapCall& call) {
  const ChunkLayout layout = call.layout();
  const auto follower = std::make_shared<FlowFollower>(call);
  follower->map = std::make_shared<MapGraph>(call.graph(Numbering::by_chunk));
  follower->gathered = ChunkedMap<double>::filled(layout, *call.executor);
  std::vector<Slot> cells(layout.cells());
  for (CellIndex i = 0; i < std::ssize(cells); ++i) cells[i] = layout.slot(layout.cell(i));
  Map flow = Map::filled(layout, *call.executor);
  follower->sum_downstream(cells, flow);
  return {{flow}, call.followed ? follower : nullptr};
}

}  // namespace

WholeMapResult run_flow(WholeMapCall call) {
  if (call.symmetry.any()) return run_symmetric_flow(call);
  const FlowInputs in{call.inputs};
  const ChunkLayout layout = call.layout();
  CellArray<CellIndex> downstream(layout.cells());
  CellArray<CellIndex> last_springs(layout.cells());
  CellArray<double> gathered(layout.cells());
  parallel_for(*call.executor, layout.count(), [&](std::size_t chunk) {
    layout.for_each_row(chunk, [&](CellIndex first, std::size_t in_chunk, std::int32_t length) {
      const auto first_slot = static_cast<Slot>(chunk * chunk_cells + in_chunk);
      for (std::int32_t x = 0; x < length; ++x) {
        downstream[first + x] = layout.index(in.next_cell(first_slot + x));
        last_springs[first + x] = first + x;
        gathered[first + x] = in.own_rain(first_slot + x);
      }
    });
  });
  gather(call.graph(), downstream, gathered, last_springs);
  WholeMapResult result{{Map::computed(layout, *call.executor, [&](CellIndex cell) {
    return in.flow(layout.slot(layout.cell(cell)), gathered[cell]);
  })}};
  if (!call.followed) return result;

  const auto follower = std::make_shared<FlowFollower>(std::move(call));
  follower->map = std::make_shared<MapGraph>(follower->call.graph(Numbering::by_chunk));
  follower->gathered = chunked(follower->call, gathered);
  follower->last_springs = chunked(follower->call, last_springs);
  result.follower = follower;
  return result;
}

}  // namespace ecotone::detail::landform
