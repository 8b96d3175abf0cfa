#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "recipe/compiled_recipe.hpp"

namespace ecotone::detail::state {

class Plan;

/// A formula, ready to be read. It is valid for as long as the plan that made it.
struct Query {
  const Plan* plan = nullptr;
  recipe::Term term{};
  /// Owns `plan`, if the formula needs nodes that the queried plan lacks.
  std::shared_ptr<const Plan> extension{};
  /// A term for each direction, if the formula reads a step. `term` is then the first.
  std::vector<recipe::Term> steps{};
};

/// A graph, and the programs compiled from it so far. Safe from any thread.
class Plan {
 public:
  explicit Plan(Recipe recipe, std::set<std::size_t> edited = {},
                std::optional<recipe::Graph> graph = {});

  [[nodiscard]] const recipe::Graph& graph() const { return *graph_; }
  [[nodiscard]] const std::set<std::size_t>& edited() const { return edited_; }

  [[nodiscard]] Query query(std::string_view formula) const { return find(formula, false); }
  /// The formula may use `from()` and `has_edge()`.
  [[nodiscard]] Query step_query(std::string_view formula) const { return find(formula, true); }
  [[nodiscard]] Query query(const recipe::Term& term) const { return {this, term}; }
  /// If any output is live, named values that never change become inputs, so they can be cached.
  /// So do followed nodes.
  [[nodiscard]] const formula::Routine& routine(std::span<const formula::NodeId> outputs) const;
  /// The plan with the `known_graph` of this one's.
  [[nodiscard]] std::shared_ptr<const Plan> for_known_view() const;

 private:
  struct KeptQuery {
    std::string formula;
    Query query;
    /// Grows with the memory that it takes; 1 for a short formula.
    std::size_t weight = 0;
  };

  [[nodiscard]] Query find(std::string_view formula, bool may_step) const;
  [[nodiscard]] Query extend(std::string_view formula, bool may_step) const;

  Recipe recipe_;
  std::set<std::size_t> edited_;
  std::optional<recipe::Graph> own_graph_;
  const recipe::Graph* graph_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::uint64_t, formula::Routine> routines_;
  /// By the hash of the formula.
  mutable std::map<std::uint64_t, KeptQuery> queries_;
  mutable std::size_t queries_weight_ = 0;
  mutable std::shared_ptr<const Plan> for_known_view_;
};

}  // namespace ecotone::detail::state
