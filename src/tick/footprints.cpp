#include "tick/footprints.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "influence/window_flood.hpp"

namespace ecotone::detail::tick {
namespace {

influence::Footprint footprint_on(const State& state, const recipe::LayerNodes& layer,
                                  std::span<const Cell> route, influence::Reach reach) {
  const state::Generator& generator = *state.generator;
  const Grid& grid = generator.spec.grid;
  const float even = state.graph().nodes.constant_value(layer.cost).value_or(0);
  const bool barriers = !state.graph().nodes.constant_value(layer.barriers);
  if (even > 0 && !barriers && route.size() == 1) {
    if (auto shape = generator.uniform_footprints.footprint(grid, route.front(), reach, even))
      return std::move(*shape);
  }
  evaluate::Evaluator evaluator(state);
  const influence::TerrainOf terrain_of = [&](Chunk chunk) {
    return influence::Terrain{evaluator.borrow(layer.cost, chunk),
                              barriers ? evaluator.borrow(layer.barriers, chunk) : nullptr};
  };
  if (route.size() == 1) {
    if (auto found =
            influence::flood_window(grid, route.front(), reach, terrain_of, generator.simd))
      return std::move(*found);
  }
  return influence::flood(grid, influence::route_cells(grid, route), reach, terrain_of);
}

/// All that the shape of a footprint depends on, in the order of `ActiveChunk::costs`.
std::array<formula::NodeId, 2> flood_inputs(const recipe::LayerNodes& layer) {
  return {layer.cost, layer.barriers};
}

/// A bit for each cell that differs.
std::array<std::uint64_t, chunk_side> differences(const float* a, const float* b) {
  static_assert(chunk_side == 64);
  std::array<std::uint64_t, chunk_side> rows{};
  for (std::uint64_t& row : rows) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): canonical floats are equal as bits
    if (std::memcmp(a, b, chunk_side * sizeof(float)) != 0) {
      for (int x = 0; x < chunk_side; ++x) row |= std::uint64_t{a[x] != b[x]} << x;
    }
    a += chunk_side;
    b += chunk_side;
  }
  return rows;
}

bool overlaps(const std::array<std::uint64_t, chunk_side>& rows, Region cells) {
  const std::uint64_t columns = (~std::uint64_t{0} >> (chunk_side - cells.width)) << cells.x;
  return std::any_of(rows.begin() + cells.y, rows.begin() + cells.y + cells.height,
                     [&](std::uint64_t row) { return (row & columns) != 0; });
}

/// Has the next update add the stamp to the chunk's target, unless summing afresh is quicker.
void change_target(ActiveChunk& active, const Stamp& stamp, const influence::Footprint& footprint) {
  Workspace& work = *active.workspace;
  if (work.saturated[stamp.layer] || work.target_changes.size() >= active.stamps.size())
    active.due.targets.set(stamp.layer);
  if (!active.due.targets[stamp.layer]) work.target_changes.push_back({stamp, footprint.weights});
}

}  // namespace

influence::Contribution LayerFootprint::contribution(const State& state,
                                                     const influence::FootprintSlice& slice) const {
  return {slice, std::clamp(amount / state.push_scale(layer), -limits::strength, limits::strength)};
}

std::vector<LayerFootprint> emit(const State& state, std::size_t kind, std::span<const Cell> route,
                                 const SourceOptions& options) {
  const recipe::Spec& spec = state.spec();
  const SourceInfo& info = spec.sources[kind];
  const std::vector<recipe::LayerNodes>& nodes = state.graph().layers;
  std::vector<LayerFootprint> emitted;
  emitted.reserve(info.emits.size());
  for (const Emission& emission : info.emits) {
    const recipe::LayerNodes& layer = nodes[emission.layer];
    const auto same_cost = std::ranges::find_if(emitted, [&](const LayerFootprint& e) {
      return flood_inputs(nodes[e.layer]) == flood_inputs(layer);
    });
    const double most = recipe::largest_emission(spec.layers[emission.layer]);
    emitted.push_back(
        {.layer = emission.layer,
         .owner = options.owner < spec.layers[emission.layer].owners ? options.owner : nobody,
         .amount = std::clamp(options.strength * emission.amount, -most, most),
         .footprint = same_cost != emitted.end()
                          ? same_cost->footprint
                          : footprint_on(state, layer, route,
                                         {options.radius.value_or(info.radius), info.falloff})});
  }
  return emitted;
}

std::size_t SourceFootprints::begin_refresh() {
  sort_unique(stale_);
  jobs_.clear();
  for (const std::uint64_t source : stale_) jobs_.emplace_back().first = source;
  stale_.clear();
  return jobs_.size();
}

void SourceFootprints::flood(std::size_t job, const State& state) {
  auto& [key, emitted] = jobs_[job];
  if (const state::Source* source = state.sources.find(key)) {
    emitted = emit(state, source->kind, source->added.route, source->added.options);
  }
}

void SourceFootprints::stamp(std::size_t job, const State& state, Schedule& schedule) {
  const std::uint64_t key = jobs_[job].first;
  const auto for_each_patch = [&](const std::vector<LayerFootprint>& source, auto visit) {
    for (const LayerFootprint& emitted : source) {
      const LayerSet layer = LayerSet().set(emitted.layer);
      for (const influence::FootprintSlice& slice : emitted.footprint.slices) {
        visit(schedule.wake(slice.chunk, {.pushes = layer}), emitted, slice);
      }
    }
  };

  std::vector<LayerFootprint>& placed = placed_[key];
  for_each_patch(placed, [&](ActiveChunk& active, const LayerFootprint& emitted,
                             const influence::FootprintSlice& /*slice*/) {
    Stamp& old = *std::ranges::find_if(active.stamps, [&](const Stamp& each) {
      return each.source == key && each.layer == emitted.layer;
    });
    old.contribution.amount = -old.contribution.amount;
    change_target(active, old, emitted.footprint);
    // Sums are exact, so stamps need no order.
    old = active.stamps.back();
    active.stamps.pop_back();
  });
  placed = std::move(jobs_[job].second);
  const recipe::Graph& graph = state.graph();
  for_each_patch(placed, [&](ActiveChunk& active, const LayerFootprint& emitted,
                             const influence::FootprintSlice& slice) {
    active.stamps.push_back(
        {key, emitted.layer, emitted.owner, emitted.contribution(state, slice)});
    change_target(active, active.stamps.back(), emitted.footprint);
    const auto inputs = flood_inputs(graph.layers[emitted.layer]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!graph.dependencies[inputs.at(i)].live()) continue;
      active.costs.resize(graph.layers.size());
      SharedPlane<float>& plane = active.costs[emitted.layer].at(i);
      if (!plane) plane = evaluate::Evaluator(state).values(inputs.at(i), active.chunk);
    }
  });
  if (placed.empty()) placed_.erase(key);
}

std::vector<std::uint64_t> review_costs(const State& state, ActiveChunk& active) {
  const LayerSet due = std::exchange(active.due.costs, {});
  std::vector<std::uint64_t> disturbed;
  for (std::size_t layer = 0; layer < active.costs.size(); ++layer) {
    if (!due[layer]) continue;
    const auto on_layer = [&](const Stamp& stamp) { return stamp.layer == layer; };
    const auto before = std::exchange(active.costs[layer], {});
    if (std::ranges::none_of(active.stamps, on_layer)) continue;
    const auto inputs = flood_inputs(state.graph().layers[layer]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!before.at(i)) continue;
      SharedPlane<float>& now = active.costs[layer].at(i);
      now = evaluate::Evaluator(state).values(inputs.at(i), active.chunk);
      const auto changed = differences(before.at(i)->data(), now->data());
      for (const Stamp& stamp : active.stamps) {
        if (on_layer(stamp) && overlaps(changed, stamp.contribution.slice.cells))
          disturbed.push_back(stamp.source);
      }
    }
  }
  return disturbed;
}

}  // namespace ecotone::detail::tick
