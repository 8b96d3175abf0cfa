#include "world/value_bounds.hpp"

#include <algorithm>
#include <map>

#include "world/access.hpp"
#include "world/engine.hpp"
#include "world/plan.hpp"
#include "world/reading.hpp"
#include "world/state.hpp"

namespace ecotone::detail {
namespace {

double width_of(Interval interval) { return static_cast<double>(interval.high) - interval.low; }

Interval widened(Interval interval, std::span<const float> values) {
  const auto [least, most] = std::ranges::minmax(values);
  return {std::min(interval.low, least), std::max(interval.high, most)};
}

/// Reading the edits gives closer bounds, in time that grows with the edited chunks.
enum class Edits : bool { unbounded, read };

/// Gives `interval_of` the bounds of a graph's leaves.
class LeafBounds {
 public:
  LeafBounds(const State& state, const Graph& graph, Edits edits)
      : state_(state), graph_(graph), edits_(edits) {
    // In the order of their ids, so that what a leaf reads is known before it.
    for (const auto& [node, leaf] : graph.leaves) known_[node] = of_leaf(leaf);
  }

  [[nodiscard]] Interval of(NodeId node) const {
    return interval_of(graph_.nodes, node, [&](NodeId leaf) { return known_.at(leaf); });
  }

 private:
  [[nodiscard]] Interval of_leaf(const Leaf& leaf) const {
    const Spec& spec = state_.engine->spec;
    switch (leaf.kind) {
      case LeafKind::noise: return {-1, 1};
      case LeafKind::random:
      case LeafKind::share:
      case LeafKind::edit_cover: return {0, 1};
      case LeafKind::generated_biome:
      case LeafKind::live_biome: return {0, static_cast<float>(spec.biomes.size() - 1)};
      case LeafKind::owner: return {-1, static_cast<float>(spec.layers[leaf.index].owners - 1)};
      case LeafKind::nearby: return of_nearby(leaf);
      case LeafKind::edit_addition:
        return edits_ == Edits::read ? of_additions(leaf.index) : Interval{};
      // The rest count as unbounded. For pushes, their layer's range clamps that.
      default: return {};
    }
  }

  [[nodiscard]] Interval of_nearby(const Leaf& leaf) const {
    const auto function = static_cast<Nearby>(leaf.index);
    if (function == Nearby::distance_to) return {0, leaf.numbers[0]};
    const Interval value = of(leaf.arguments[0]);
    return function == Nearby::blur ? value : Interval{0, canonical(width_of(value))};
  }

  [[nodiscard]] Interval of_additions(std::size_t editable) const {
    Interval added{0, 0};
    state_.chunks.for_each([&](const ChunkState& chunk) {
      if (const auto plane = chunk.edit(editable).addition) added = widened(added, plane->cells());
    });
    return added;
  }

  const State& state_;
  const Graph& graph_;
  Edits edits_;
  std::map<NodeId, Interval> known_;
};

Plan::Query query_or_height(const Plan& plan, std::string_view formula) {
  return formula.empty() ? Plan::Query{{}, plan.graph().height} : plan.query(formula);
}

}  // namespace

std::optional<Interval> value_bounds(const WorldView& world, std::string_view formula) {
  // Arithmetic can shrink the range of all floats, but hardly to this.
  constexpr double widest_bounds = 1e9;
  const std::shared_ptr<const State> state = Access::state(world);
  const Plan::Query query = query_or_height(*state->plan, formula);
  const Interval bounds =
      LeafBounds(*state, query.plan(*state->plan).graph(), Edits::read).of(query.term.live);
  if (width_of(bounds) > widest_bounds) return std::nullopt;
  return bounds;
}

float lower_bound_of(const WorldView& world, std::string_view formula) {
  const std::shared_ptr<const State> state = Access::state(world);
  const Plan::Query query = query_or_height(*state->plan, formula);
  const LeafBounds bounds(*state, query.plan(*state->plan).graph(), Edits::unbounded);
  // A chunk with no state reads the generated node.
  return std::min(bounds.of(query.term.live).low, bounds.of(query.term.generated).low);
}

double sampled_spread(const WorldView& world, std::string_view formula) {
  constexpr std::int32_t samples_each_way = 16;
  const std::shared_ptr<const State> state = Access::state(world);
  const Plan::Query query = query_or_height(*state->plan, formula);
  Interval seen{Interval().high, Interval().low};
  std::vector<float> values(chunk_cells);
  const auto sample = [&](const Term& term, Chunk chunk) {
    const Region cells = region_of(state->engine->spec.grid, chunk);
    read_term(*state, query.plan(*state->plan), term, cells, values);
    seen = widened(seen, values);
  };
  const Term generated{.live = query.term.generated, .generated = query.term.generated};
  for (std::int32_t i = -samples_each_way; i < samples_each_way; ++i) {
    sample(generated, {.y = 977 * i * i * i, .x = 100'003 * i});
  }
  if (width_of(seen) == 0) return 0;
  state->chunks.for_each([&](const ChunkState& changed) { sample(query.term, changed.chunk); });
  return width_of(seen);
}

}  // namespace ecotone::detail
