#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "recipe/compiled_recipe.hpp"

namespace ecotone::detail::state {

/// A graph, and the programs compiled from it so far. Safe from any thread.
class Plan {
 public:
  /// A formula, ready to be read.
  struct Query {
    /// A larger plan, if the formula needs nodes that the queried plan lacks.
    std::shared_ptr<const Plan> extension;
    recipe::Term term;

    [[nodiscard]] const Plan& plan(const Plan& asked) const {
      return extension ? *extension : asked;
    }
  };

  explicit Plan(Recipe recipe, std::set<std::size_t> edited = {},
                std::optional<recipe::Graph> graph = {});

  [[nodiscard]] const recipe::Graph& graph() const { return *graph_; }
  [[nodiscard]] const std::set<std::size_t>& edited() const { return edited_; }

  [[nodiscard]] Query query(std::string_view formula) const;
  /// If any output is live, named values that never change become inputs, so they can be cached.
  [[nodiscard]] const formula::Routine& routine(std::span<const formula::NodeId> outputs) const;

 private:
  [[nodiscard]] Query extend(std::string_view formula) const;

  Recipe recipe_;
  std::set<std::size_t> edited_;
  std::optional<recipe::Graph> own_graph_;
  const recipe::Graph* graph_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::uint64_t, formula::Routine> routines_;
  mutable std::map<std::string, Query, std::less<>> queries_;
};

}  // namespace ecotone::detail::state
