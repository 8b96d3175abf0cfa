#include "world/value_bounds.hpp"

#include <algorithm>
#include <map>

#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "state/access.hpp"
#include "state/fog.hpp"
#include "state/state.hpp"

namespace ecotone::detail::world {
namespace {

double width_of(formula::Interval interval) {
  return static_cast<double>(interval.high) - interval.low;
}

formula::Interval exactly(float value) { return {value, value}; }

formula::Interval widened(formula::Interval interval, std::span<const float> values) {
  const auto [least, most] = std::ranges::minmax(values);
  return {std::min(interval.low, least), std::max(interval.high, most)};
}

/// Reading the edits gives closer bounds, in time that grows with the edited chunks.
enum class Edits : bool { unbounded, read };

/// Gives `interval_of` the bounds of a graph's leaves.
class LeafBounds {
 public:
  LeafBounds(const state::State& state, const recipe::Graph& graph, Edits edits)
      : state_(state), graph_(graph), edits_(edits) {
    // In the order of their ids, so that what a leaf reads is known before it.
    for (const auto& [node, leaf] : graph.leaves)
      bounds_[node] = state.known ? of_known_leaf(node, leaf) : of_leaf(leaf);
  }

  [[nodiscard]] formula::Interval of(formula::NodeId node) const {
    return formula::interval_of(graph_.nodes, node,
                                [&](formula::NodeId leaf) { return bounds_.at(leaf); });
  }

 private:
  /// A known view has a variable's old values too. Its plan may read edits that it has not seen.
  [[nodiscard]] formula::Interval of_known_leaf(formula::NodeId node,
                                                const recipe::Leaf& leaf) const {
    using enum recipe::LeafKind;
    if (leaf.kind != variable && leaf.kind != edit_cover && leaf.kind != edit_addition)
      return of_leaf(leaf);
    if (edits_ == Edits::unbounded)
      return leaf.kind == edit_cover ? of_leaf(leaf) : formula::Interval{};
    const StandardFloats floats;
    formula::Interval seen =
        exactly(leaf.kind == variable ? state_.generator->compiled.variables.start(leaf.index) : 0);
    const recipe::MemoryId id = graph_.remembered->at_leaf(node)->id;
    for (const Chunk chunk : state_.known->fog->places())
      seen = widened(seen, evaluate::Evaluator(state_).known_values(id, chunk)->cells());
    return seen;
  }

  [[nodiscard]] formula::Interval of_leaf(const recipe::Leaf& leaf) const {
    const recipe::Spec& spec = state_.spec();
    switch (leaf.kind) {
      case recipe::LeafKind::noise: return {-1, 1};
      case recipe::LeafKind::random:
      case recipe::LeafKind::live_rank:
      case recipe::LeafKind::share:
      case recipe::LeafKind::edit_cover: return {0, 1};
      case recipe::LeafKind::generated_choice:
      case recipe::LeafKind::live_choice:
        return {0, static_cast<float>(members_of(spec, leaf.index).size() - 1)};
      case recipe::LeafKind::edges: return {0, 255};
      case recipe::LeafKind::owner:
        return {-1, static_cast<float>(spec.layers[leaf.index].owners - 1)};
      case recipe::LeafKind::nearby: return of_nearby(leaf);
      // The 0 that stands for a missing neighbour belongs to no step.
      case recipe::LeafKind::neighbour:
      case recipe::LeafKind::upwind: return of(leaf.arguments[0]);
      case recipe::LeafKind::variable: return exactly(state_.variable(leaf.index));
      case recipe::LeafKind::starting_value:
        return exactly(state_.generator->compiled.variables.start(leaf.index));
      case recipe::LeafKind::edit_addition:
        return edits_ == Edits::read ? of_additions(leaf.index) : formula::Interval{};
      // The rest count as unbounded. For pushes, their layer's range clamps that.
      default: return {};
    }
  }

  [[nodiscard]] formula::Interval of_nearby(const recipe::Leaf& leaf) const {
    const auto function = static_cast<landform::Nearby>(leaf.index);
    if (function == landform::Nearby::distance_to) return {0, leaf.numbers[0]};
    const formula::Interval value = of(leaf.arguments[0]);
    return function == landform::Nearby::blur
               ? value
               : formula::Interval{0, formula::canonical(width_of(value))};
  }

  [[nodiscard]] formula::Interval of_additions(std::size_t editable) const {
    formula::Interval added{0, 0};
    state_.chunks.for_each([&](const state::ChunkState& chunk) {
      if (const auto plane = chunk.edit(editable).addition) added = widened(added, plane->cells());
    });
    return added;
  }

  const state::State& state_;
  const recipe::Graph& graph_;
  Edits edits_;
  std::map<formula::NodeId, formula::Interval> bounds_;
};

state::Query query_or_height(const state::Plan& plan, std::string_view formula) {
  return formula.empty() ? plan.query(plan.graph().height) : plan.query(formula);
}

}  // namespace

std::optional<formula::Interval> value_bounds(const WorldView& world, std::string_view formula) {
  // Anything wider comes from an unbounded input that arithmetic has only scaled down.
  constexpr double widest_bounds = 1e9;
  const auto state = Access::state(world);
  const state::Query query = query_or_height(*state->plan, formula);
  const formula::Interval bounds =
      LeafBounds(*state, query.plan->graph(), Edits::read).of(query.term.live);
  if (width_of(bounds) > widest_bounds) return std::nullopt;
  return bounds;
}

float lower_bound_of(const WorldView& world, std::string_view formula) {
  const auto state = Access::state(world);
  const state::Query query =
      formula.empty() ? query_or_height(*state->plan, formula) : state->plan->step_query(formula);
  const LeafBounds bounds(*state, query.plan->graph(), Edits::unbounded);
  // The directions of a step formula differ only in which cells and bits they read.
  // A chunk with no state reads the generated node.
  return std::min(bounds.of(query.term.live).low, bounds.of(query.term.generated).low);
}

double sampled_spread(const WorldView& world, std::string_view formula) {
  constexpr std::int32_t samples_each_way = 16;
  const auto state = Access::state(world);
  const state::Query query = query_or_height(*state->plan, formula);
  formula::Interval seen{formula::Interval().high, formula::Interval().low};
  std::vector<float> values(chunk_cells);
  const auto sample = [&](const recipe::Term& term, Chunk chunk) {
    const Region cells = region_of(state->spec().grid, chunk);
    evaluate::read_query(*state, {query.plan, term}, cells, values);
    seen = widened(seen, values);
  };
  const recipe::Term generated{.live = query.term.generated, .generated = query.term.generated};
  for (std::int32_t i = -samples_each_way; i < samples_each_way; ++i) {
    sample(generated, {.y = 977 * i * i * i, .x = 100'003 * i});
  }
  if (width_of(seen) == 0) return 0;
  state->chunks.for_each(
      [&](const state::ChunkState& changed) { sample(query.term, changed.chunk); });
  if (state->known) {
    for (const Chunk chunk : state->known->fog->places()) sample(query.term, chunk);
  }
  return width_of(seen);
}

}  // namespace ecotone::detail::world
