#include "world/placements.hpp"

#include <algorithm>
#include <array>

namespace ecotone::detail {
namespace {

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

}  // namespace

std::size_t Placements::begin_refresh() {
  std::sort(stale_.begin(), stale_.end());
  stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
  jobs_.clear();
  for (const std::uint64_t source : stale_) jobs_.emplace_back().first = source;
  stale_.clear();
  return jobs_.size();
}

void Placements::flood(std::size_t job, const State& state) {
  auto& [key, emitted] = jobs_[job];
  if (const Source* source = state.sources.find(key)) {
    emitted = emit(state, source->kind, source->added.route, source->added.options);
  }
}

void Placements::stamp(std::size_t job, const State& state, Schedule& schedule) {
  const std::uint64_t key = jobs_[job].first;
  const auto for_each_patch = [&](const std::vector<Emitted>& source, auto visit) {
    for (const Emitted& emitted : source) {
      const LayerSet layer = LayerSet().set(emitted.layer);
      for (const Patch& patch : emitted.footprint.patches) {
        visit(schedule.wake(patch.chunk, {.pushes = layer, .targets = layer}), emitted, patch);
      }
    }
  };

  std::vector<Emitted>& placed = placed_[key];
  for_each_patch(placed, [&](Site& site, const Emitted& /*emitted*/, const Patch& /*patch*/) {
    // Sums are exact, so stamps need no order.
    *std::find_if(site.stamps.begin(), site.stamps.end(),
                  [&](const Stamp& s) { return s.source == key; }) = site.stamps.back();
    site.stamps.pop_back();
  });
  placed = std::move(jobs_[job].second);
  const Graph& graph = state.plan->graph();
  for_each_patch(placed, [&](Site& site, const Emitted& emitted, const Patch& patch) {
    site.stamps.push_back({key, emitted.layer, emitted.owner, emitted.contribution(state, patch)});
    const NodeId cost = graph.layers[emitted.layer].cost;
    if (!graph.dependencies[cost].live()) return;
    site.costs.resize(graph.layers.size());
    if (!site.costs[emitted.layer])
      site.costs[emitted.layer] = Evaluator(state).values(cost, site.chunk);
  });
  if (placed.empty()) placed_.erase(key);
}

std::vector<std::uint64_t> review_costs(const State& state, Site& site) {
  const LayerSet due = std::exchange(site.due.costs, {});
  std::vector<std::uint64_t> disturbed;
  for (std::size_t layer = 0; layer < site.costs.size(); ++layer) {
    if (!due[layer] || !site.costs[layer]) continue;
    const SharedPlane<float> before = std::move(site.costs[layer]);
    const auto on_layer = [&](const Stamp& stamp) { return stamp.layer == layer; };
    if (std::none_of(site.stamps.begin(), site.stamps.end(), on_layer)) continue;
    site.costs[layer] = Evaluator(state).values(state.plan->graph().layers[layer].cost, site.chunk);
    const auto changed = differences(before->data(), site.costs[layer]->data());
    for (const Stamp& stamp : site.stamps) {
      if (on_layer(stamp) && overlaps(changed, stamp.contribution.patch.cells))
        disturbed.push_back(stamp.source);
    }
  }
  return disturbed;
}

}  // namespace ecotone::detail
