#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ecotone/paths.hpp"
#include "strategy/flows.hpp"
#include "strategy/islands.hpp"
#include "strategy/landmarks.hpp"
#include "strategy/shared_search.hpp"
#include "strategy/subgoal_graph.hpp"
#include "strategy/turn_search.hpp"

namespace ecotone::detail::strategy {

/// Runs the searches of one movement within one rect, and keeps their caches.
class Router {
 public:
  Router(const Snapshot& world, const MovementInfo& movement, const MapRect& rect)
      : graph_(world, movement, rect), search_(graph_) {}

  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  /// Notes what has changed, which each search rereads as far as it needs to. False if the
  /// snapshot is of another world, which needs a new router.
  [[nodiscard]] bool update(const Snapshot& world) {
    return !half_refreshed_ && graph_.update(world);
  }
  [[nodiscard]] const MapRect& rect() const { return graph_.rect(); }
  [[nodiscard]] StepGraph& graph() { return graph_; }

  [[nodiscard]] std::optional<Path> path(Cell from, Cell to, const SearchOptions& options);
  /// What `path` gives for each pair.
  [[nodiscard]] std::vector<std::optional<Path>> paths(std::span<const Cell> from,
                                                       std::span<const Cell> to,
                                                       const SearchOptions& options);
  /// Of the cells that `from` can reach, all that are nearest to `to`, which it cannot reach. The
  /// cheapest is first.
  [[nodiscard]] std::vector<Cell> nearest_cells(Cell from, Cell to, const SearchOptions& options);
  void flood(Cell from, double budget, const SearchOptions& options);
  /// The cells that the last `flood` reached, row by row.
  [[nodiscard]] std::vector<ReachedCell> reached_cells() const;
  [[nodiscard]] Flows flows(std::span<const Cell> goals, const SearchOptions& options);
  /// What `flows` gives, from what it gave earlier for the same goals and options. Nothing if that
  /// cannot be repaired, or a new search would be quicker.
  [[nodiscard]] std::optional<Flows> repair(const Flows& kept, std::span<const Cell> goals,
                                            const SearchOptions& options);
  /// Leads the cells that can reach none of the goals to the nearest cells that they can reach.
  void lead_to_nearest(Flows& flows, std::span<const Cell> goals, const SearchOptions& options);
  /// From the start of `some_path`, which ends at one of the goals. `least_step` is given if the
  /// rect is a window, as for `cheaper_exits`.
  [[nodiscard]] std::vector<TurnStep> turn_path(const Path& some_path, std::span<const Cell> goals,
                                                const TurnRules& rules,
                                                const SearchOptions& options,
                                                std::optional<PathCost> least_step);
  [[nodiscard]] std::vector<TurnStep> turn_reach(Cell from, int turns, const TurnRules& rules,
                                                 const SearchOptions& options);
  void prepare();

  // The rest is for a rect that is a window on an infinite world.

  /// The borders that stopped the last `flood` or `flows`.
  [[nodiscard]] Sides exits_reached() const { return nearest_exit().sides; }
  /// The same for the last `turn_path` or `turn_reach`.
  [[nodiscard]] Sides turn_exits() const { return turn_search_.exits(graph_); }
  /// The borders past which a path may cost less than `found`; none if that is the exact answer.
  /// No straight step costs less than `least_step`, in the rect or outside it.
  [[nodiscard]] Sides cheaper_exits(Cell from, Cell to, const std::optional<Path>& found,
                                    const SearchOptions& options, PathCost least_step);
  /// Fills in `inexact` for the last `flows`.
  void mark_inexact(Flows& flows, const SearchOptions& options);

 private:
  class Groups;

  /// The border cells that the last search reached.
  struct Exit {
    Sides sides;
    PathCost least_cost = no_path;
  };

  /// Rereads what is stale within `radius` steps of a node, and a little further.
  void refresh(NodeIndex centre, std::int32_t radius);
  void refresh_all() { refresh(0, limits::map_side); }
  /// Runs a search that rereads only the land round `centre`, which is its goal or its start. False
  /// if it leads too far for that to pay, or there is no need; then nothing is stale.
  [[nodiscard]] bool search_nearby(NodeIndex centre, const SearchEnds& ends,
                                   const SearchOptions& options);
  [[nodiscard]] Exit nearest_exit() const;
  /// Finds the cost from each node to the nearest of these.
  void flood_towards(std::span<const NodeIndex> goals, PathCost max_cost);
  [[nodiscard]] NodeIndex node(Cell cell) const;
  [[nodiscard]] std::vector<NodeIndex> nodes(std::span<const Cell> cells) const;
  /// Tries the cells round `to`, nearest first. Finds none if a flood would be quicker.
  [[nodiscard]] std::vector<ReachedCell> nearest_in_rings(Cell from, Cell to,
                                                          const SearchOptions& options);
  [[nodiscard]] bool wants_landmark() const;
  void add_landmark();
  const Islands& islands();
  /// False if the search hit its work limit.
  bool search_path(const SearchEnds& ends);

  StepGraph graph_;
  PathSearch search_;
  std::optional<SharedSearch> shared_;
  TurnSearch turn_search_;
  std::optional<Islands> islands_;
  Landmarks landmarks_;
  /// Only while the landmarks are complete.
  std::optional<SubgoalGraph> subgoals_;
  /// The work of searches since the last landmark, or since the land changed.
  std::size_t work_since_landmark_ = 0;
  /// An exception has left the caches at odds with each other, so `update` asks for a new router.
  bool half_refreshed_ = false;
};

}  // namespace ecotone::detail::strategy
