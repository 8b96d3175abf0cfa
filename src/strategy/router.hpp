#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ecotone/paths.hpp"
#include "strategy/landmarks.hpp"

namespace ecotone::detail::strategy {

/// A flow field's arrays, over a rect.
struct Flows {
  MapRect rect;
  std::vector<double> costs{};
  /// An index over the rect, or -1.
  std::vector<std::int32_t> next{};
  /// The cells from which a way that leaves the rect may be cheaper. Empty if there are none.
  std::vector<bool> inexact{};
};

/// All searches of one movement within one rect, and what they have learnt about it.
class Router {
 public:
  Router(const Snapshot& world, const MovementInfo& movement, const MapRect& rect)
      : graph_(world, movement, rect), search_(graph_) {}

  /// False if this is a moment of another world, which needs another router.
  [[nodiscard]] bool follow(const Snapshot& world);
  [[nodiscard]] const MapRect& rect() const { return graph_.rect(); }

  [[nodiscard]] std::optional<Path> path(Cell from, Cell to, const SearchOptions& options);
  void flood(Cell from, double budget, const SearchOptions& options);
  /// Those of the last `flood`, row by row.
  [[nodiscard]] std::vector<ReachedCell> reached_cells() const;
  [[nodiscard]] Flows flows(std::span<const Cell> goals, const SearchOptions& options);
  void prepare();

  // For a rect that is only a window on the world.

  /// The borders that the last `flood` or `flows` came to. Past them it would have gone on.
  [[nodiscard]] Sides exits_reached() const { return nearest_exit().sides; }
  /// The borders past which a way may cost less than `found`; none if that is the exact answer.
  /// No straight step costs less than `least_step`, in the rect or outside it.
  [[nodiscard]] Sides cheaper_exits(Cell from, Cell to, const std::optional<Path>& found,
                                    const SearchOptions& options, WayCost least_step);
  /// Fills in `inexact` for the last `flows`.
  void mark_inexact(Flows& flows, const SearchOptions& options);

 private:
  /// The border cells that the last search reached.
  struct Exit {
    Sides sides;
    WayCost least_cost = no_way;
  };

  [[nodiscard]] Exit nearest_exit() const;
  /// Finds the cost from each node to the nearest of these.
  void flood_towards(std::span<const NodeIndex> goals, WayCost max_cost);
  [[nodiscard]] NodeIndex node(Cell cell) const;
  [[nodiscard]] bool wants_landmark() const;
  const Islands& islands();
  /// False if patience ran out.
  bool search_way(const SearchEnds& ends);
  [[nodiscard]] Path trace_back(NodeIndex from, NodeIndex to) const;
  /// Calls `visit(next)` for each first step of a cheapest way to a goal.
  template <class Visit>
  void for_each_way_on(NodeIndex from, Visit visit) const;
  [[nodiscard]] std::vector<NodeIndex> goals_reached() const;

  StepGraph graph_;
  WaySearch search_;
  std::optional<Islands> islands_;
  Landmarks landmarks_;
  /// The work of searches since the last landmark, or since the land changed.
  std::size_t unaided_work_ = 0;
};

}  // namespace ecotone::detail::strategy
