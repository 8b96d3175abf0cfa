#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "strategy/landmarks.hpp"

namespace ecotone::detail::strategy {

/// A simple subgoal graph (Uras, Koenig and Hernandez, 2013), for squares that all cost the same.
///
/// There, most of A*'s work is to visit the many equally cheap paths across open ground. But a path
/// need only turn at the subgoals, which are the cells at the corners of obstacles. So this
/// searches those alone, and tells from their costs whether any other cell is on a cheapest path.
class SubgoalGraph {
 public:
  [[nodiscard]] static bool suits(const StepGraph& graph);

  /// Both must stay as they are while it is used.
  SubgoalGraph(const StepGraph& graph, const Landmarks& landmarks);

  /// False if the map has so many links between subgoals that they were not kept.
  [[nodiscard]] bool usable() const { return !subgoals_.empty(); }
  /// What `Router::path` gives for two different open nodes.
  [[nodiscard]] std::optional<Path> path(NodeIndex from, NodeIndex to, PathCost max_cost);

 private:
  using Position = StepGraph::Position;
  using SubgoalIndex = std::int32_t;

  struct Subgoal {
    NodeIndex node = 0;
    Position at{};
    /// Its part of `links_`.
    std::uint32_t first_link = 0;
    std::uint32_t end_link = 0;
  };
  struct Link {
    PathCost cost = 0;
    SubgoalIndex to = 0;
  };
  /// A subgoal on a cheapest path, and the cost up to it.
  struct Passed {
    PathCost cost = 0;
    Position at{};
  };

  void find_subgoals();
  void measure_runs();
  /// Appends a link to each subgoal that the node reaches in a straight way that passes no other.
  void add_links(NodeIndex node, std::vector<Link>& links) const;
  [[nodiscard]] std::span<const Link> links_of(SubgoalIndex subgoal) const;
  [[nodiscard]] PathCost open_cost(Position a, Position b) const;
  /// Whether a run of diagonal steps, and then one of straight steps, leads there.
  [[nodiscard]] bool runs_to(NodeIndex node, Position from, Position to) const;
  /// Finds the cost of each subgoal on a cheapest path, and returns that of the path.
  [[nodiscard]] PathCost search(NodeIndex from, NodeIndex to, PathCost max_cost);
  /// The start and those subgoals, the costliest first.
  [[nodiscard]] std::vector<Passed> passed(NodeIndex from, PathCost total);

  const StepGraph& graph_;
  const Landmarks& landmarks_;
  PathCost straight_;
  PathCost diagonal_;
  std::array<NodeIndex, 8> offsets_{};
  /// For each node; 0 for none.
  std::vector<SubgoalIndex> subgoal_at_;
  /// For each node and direction, the steps that lead on until an obstacle or onto a subgoal.
  std::vector<std::array<std::uint16_t, 8>> runs_;
  /// The first is unused.
  std::vector<Subgoal> subgoals_;
  std::vector<Link> links_;

  // The last search.

  /// For each subgoal.
  std::vector<PathCost> costs_;
  std::vector<SubgoalIndex> reached_;
  std::vector<Link> start_links_;
  std::vector<Link> goal_links_;
  BucketQueue queue_;
  std::vector<SearchEntry> wave_;
};

}  // namespace ecotone::detail::strategy
