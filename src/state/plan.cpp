#include "state/plan.hpp"

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "recipe/graph.hpp"
#include "recipe/remembered.hpp"
#include "state/access.hpp"

namespace ecotone::detail::state {
namespace {

std::size_t nodes_read(const Query& query) {
  const recipe::Graph& graph = query.plan->graph();
  std::vector<bool> seen(graph.nodes.size());
  std::vector<formula::NodeId> found{query.term.live};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const formula::NodeId operand : graph.nodes[found[next]].operands()) {
      if (!seen[operand]) found.push_back(operand);
      seen[operand] = true;
    }
  }
  return found.size();
}

}  // namespace

Plan::Plan(Recipe recipe, std::set<std::size_t> edited, std::optional<recipe::Graph> graph)
    : recipe_(std::move(recipe)), edited_(std::move(edited)), own_graph_(std::move(graph)) {
  const recipe::CompiledRecipe& compiled = Access::compiled(recipe_);
  if (!own_graph_ && !edited_.empty()) own_graph_ = recipe::build_graph(compiled.spec, edited_);
  graph_ = own_graph_ ? &*own_graph_ : &compiled.graph;
}

Query Plan::find(std::string_view formula, bool may_step) const {
  constexpr std::size_t most_weight = 4096;
  if (const auto named = graph_->values.find(formula); named != graph_->values.end())
    return query(named->second);
  const std::uint64_t key = hash_text(formula);
  const std::lock_guard lock(mutex_);
  if (const auto known = queries_.find(key); known != queries_.end() &&
                                             known->second.formula == formula &&
                                             (may_step || known->second.query.steps.empty()))
    return known->second.query;

  const Query made = extend(formula, may_step);
  const std::size_t added_nodes = made.plan->graph().nodes.size() - graph_->nodes.size();
  // An extended plan compiles routines of its own, for all that the formula reads.
  const std::size_t read_nodes = made.extension ? nodes_read(made) : 0;
  const std::size_t weight = 1 + added_nodes / 16 + read_nodes / 128 + formula.size() / 4096;
  // The next hash picks a victim at random. Dropping the oldest would miss on every read of a game
  // that goes round a few more formulas than fit.
  while (!queries_.empty() && queries_weight_ + weight > most_weight) {
    auto victim = queries_.lower_bound(key);
    if (victim == queries_.end()) victim = queries_.begin();
    queries_weight_ -= victim->second.weight;
    queries_.erase(victim);
  }
  if (queries_.emplace(key, KeptQuery{std::string(formula), made, weight}).second)
    queries_weight_ += weight;
  return made;
}

Query Plan::extend(std::string_view formula, bool may_step) const {
  const StandardFloats floats;
  const formula::Formula parsed = formula::standalone_formula(formula);
  const recipe::Spec& spec = Access::compiled(recipe_).spec;
  recipe::Graph graph = *graph_;
  const std::vector<recipe::Term> terms = may_step
                                              ? recipe::lower_steps(parsed, spec, graph)
                                              : std::vector{recipe::lower(parsed, spec, graph)};
  Query result = query(terms.front());
  if (terms.size() > 1) result.steps = terms;
  if (graph.nodes.size() == graph_->nodes.size()) return result;
  graph.trace_dependencies();
  result.extension = std::make_shared<Plan>(recipe_, edited_, std::move(graph));
  result.plan = result.extension.get();
  return result;
}

std::shared_ptr<const Plan> Plan::for_known_view() const {
  const std::lock_guard lock(mutex_);
  if (!for_known_view_)
    for_known_view_ = std::make_shared<const Plan>(recipe_, edited_, recipe::known_graph(*graph_));
  return for_known_view_;
}

const formula::Routine& Plan::routine(std::span<const formula::NodeId> outputs) const {
  const std::uint64_t key = hash_bytes(std::as_bytes(outputs));
  const std::lock_guard lock(mutex_);
  if (const auto known = routines_.find(key); known != routines_.end()) return known->second;
  const auto is_live = [&](formula::NodeId id) { return graph_->dependencies[id].live(); };
  const bool live = std::any_of(outputs.begin(), outputs.end(), is_live);
  const auto supplied = [&](formula::NodeId id) {
    if (graph_->followed.contains(id)) return std::ranges::find(outputs, id) == outputs.end();
    return live && !is_live(id) && graph_->named.contains(id);
  };
  return routines_.emplace(key, graph_->nodes.compile(outputs, supplied)).first->second;
}

}  // namespace ecotone::detail::state
