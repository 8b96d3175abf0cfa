#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/members.hpp"
#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"

/// Pathfinding over the world's current terrain. `docs/movement.md` gives the rules of a step.
namespace ecotone {

namespace detail::strategy {
struct PathAccess;
}  // namespace detail::strategy

/// A cell's cost is clamped to this range, also if it is zero or negative.
inline constexpr float least_cell_cost = 0.001F;
inline constexpr float greatest_cell_cost = 1e6F;

struct SearchOptions {
  /// Cells that count as blocked for this search. A unit may always leave its own cell.
  std::vector<Cell> occupied{};
  /// Paths that cost more are not found.
  double max_cost = std::numeric_limits<double>::infinity();
  /// Paths stay inside this. It defaults to the whole map. In an infinite world the search then
  /// widens until its answer is exact, up to `limits::search_margin` cells past its ends.
  std::optional<Region> within{};
  /// If the goal is blocked or cannot be reached, the path ends at the nearest cell that can be.
  /// That may be the start. A flow field leads every cell in this way.
  bool nearest = false;
  /// Replaces the movement's `clearance`.
  std::optional<double> clearance{};
  /// Searches the world as this player knows it: the same as giving `world.known_view(player)`.
  std::optional<int> player{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "occupied"}, self.occupied);
    visit({.key = "max_cost"}, self.max_cost);
    visit({.key = "within"}, self.within);
    visit({.key = "nearest"}, self.nearest);
    visit({.key = "clearance"}, self.clearance);
    visit({.key = "player"}, self.player);
  }
};

struct Path {
  /// With both ends, wrapped onto the map.
  std::vector<Cell> cells{};
  double cost = 0;

  friend bool operator==(const Path&, const Path&) = default;
};

/// A path, or none.
struct PathResult : std::optional<Path> {
  PathResult() = default;
  PathResult(std::nullopt_t /*none*/) {}
  PathResult(Path path) : optional(std::move(path)) {}
  PathResult(std::optional<Path> path) : optional(std::move(path)) {}

  /// False if the search of an infinite world reached `limits::search_margin` first. A path, or a
  /// cheaper one than this, may then lie further out.
  bool exact = true;

  /// Tells the user what it means that this result is not `exact`.
  [[nodiscard]] std::string limit_message() const {
    return "the search stopped at its limit of " + std::to_string(limits::search_margin) +
           " cells past the ends, and a " + (*this ? "cheaper path" : "path") +
           " may lie further out";
  }

  // These compare the paths alone. Those of `std::optional` would take a result for a `Path`.
  friend bool operator==(const PathResult& a, const std::optional<Path>& b) {
    return static_cast<const optional&>(a) == b;
  }
  friend bool operator==(const PathResult& a, const PathResult& b) {
    return a == static_cast<const optional&>(b);
  }
  friend bool operator==(const PathResult& a, const Path& b) { return a && *a == b; }
  friend bool operator==(const PathResult& a, std::nullopt_t /*none*/) { return !a; }
};

struct ReachedCell {
  Cell cell{};
  double cost = 0;

  friend bool operator==(const ReachedCell&, const ReachedCell&) = default;
};

/// How a unit spends its moves in a turn-based game. A step uses as many moves as it costs.
struct TurnRules {
  /// The moves that the unit gets each turn, from `least_cell_cost` to `greatest_cell_cost`.
  double moves = 1;
  /// What it has left in the current turn. It defaults to `moves`.
  std::optional<double> moves_left{};
  /// If true, any moves left allow one more step, as in Civilization V. If false, a step that costs
  /// more than is left waits for the next turn, as in Civilization VI. Either way, a unit with all
  /// its moves can take one step, whatever that costs.
  bool overspend = false;
  /// A step into one of these cells uses up the moves left. Leaving one costs nothing extra.
  std::vector<Cell> zones_of_control{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "moves", .required = true}, self.moves);
    visit({.key = "moves_left"}, self.moves_left);
    visit({.key = "overspend"}, self.overspend);
    visit({.key = "zones_of_control"}, self.zones_of_control);
  }
};

/// A unit's arrival at a cell.
struct TurnStep {
  Cell cell{};
  /// The current turn is 1.
  int turn = 1;
  double moves_left = 0;
  /// The sum of the steps' costs from the start.
  double cost = 0;

  friend bool operator==(const TurnStep&, const TurnStep&) = default;
};

struct TurnPath {
  /// With both ends; empty if there is no path.
  std::vector<TurnStep> steps{};
  /// As in `PathResult`.
  bool exact = true;

  friend bool operator==(const TurnPath&, const TurnPath&) = default;
};

/// The path from every cell to the nearest goal. Immutable, cheap to copy, and safe to share.
class FlowField {
 public:
  /// Nothing on a goal, where there is no path, and outside the region.
  [[nodiscard]] std::optional<Cell> next(Cell from) const;
  /// Nothing where there is no path, and outside the region.
  [[nodiscard]] std::optional<double> cost(Cell from) const;

  /// Whether the cell's answer holds for the whole world. False where a path that leaves the region
  /// of an infinite world may be cheaper, or the only one.
  [[nodiscard]] bool exact(Cell from) const;

  [[nodiscard]] Region region() const;
  /// Over the region, with infinity where there is no path.
  [[nodiscard]] std::span<const double> costs() const;

 private:
  friend class Pathfinder;
  friend struct detail::strategy::PathAccess;
  struct Impl;
  explicit FlowField(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

/// Finds the cheapest paths for one movement. Keep it between searches: it reads again only the
/// chunks that have changed, and gets faster with use. Earlier searches never affect a result.
/// Only one thread at a time may use it.
class Pathfinder {
 public:
  /// For the `[movement.NAME]` of whichever world it is given.
  explicit Pathfinder(std::string movement);
  /// For rules that are not in the recipe, such as one that avoids a faction's land.
  explicit Pathfinder(MovementInfo movement);
  Pathfinder(Pathfinder&&) noexcept;
  Pathfinder& operator=(Pathfinder&&) noexcept;
  ~Pathfinder();

  /// Nothing where there is no path. Of equally cheap paths, it takes one near the straight line.
  [[nodiscard]] PathResult path(const WorldView& world, Cell from, Cell to,
                                const SearchOptions& options = {});

  /// What `path` gives for each `from[i]` and `to[i]`, which must be equally many. Searches whose
  /// goals are the same or close together share their work.
  [[nodiscard]] std::vector<PathResult> paths(const WorldView& world, std::span<const Cell> from,
                                              std::span<const Cell> to,
                                              const SearchOptions& options = {});

  /// The cells that can be reached for at most `budget`, row by row, with `from` among them.
  /// Throws an `Error` of kind `limit` if they go past `limits::search_margin`.
  [[nodiscard]] std::vector<ReachedCell> reach(const WorldView& world, Cell from, double budget,
                                               const SearchOptions& options = {});

  /// The path that arrives in the earliest turn and, of those, costs least. Only the turn-based
  /// searches use the movement's `ends_turn`.
  [[nodiscard]] TurnPath turn_path(const WorldView& world, Cell from, Cell to,
                                   const TurnRules& rules, const SearchOptions& options = {});

  /// The last step of `turn_path` for each cell that can be reached within `turns`, row by row,
  /// with `from` among them. With 1, that is the current turn. Throws like `reach`.
  [[nodiscard]] std::vector<TurnStep> turn_reach(const WorldView& world, Cell from, int turns,
                                                 const TurnRules& rules,
                                                 const SearchOptions& options = {});

  /// In an infinite world it covers `within`, else all that `max_cost` reaches, else the box around
  /// the goals with at least 64 cells all round.
  [[nodiscard]] FlowField flow_field(const WorldView& world, std::span<const Cell> goals,
                                     const SearchOptions& options = {});

  /// What `flow_field` gives in this world for the goals and options of `kept`, which stays as it
  /// is. If this pathfinder made `kept` and little has changed since, it searches only the cells
  /// that the changes affect.
  [[nodiscard]] FlowField repair(const WorldView& world, const FlowField& kept);

  /// Precomputes, for a finite map, the data that long searches would otherwise build gradually.
  void prepare(const WorldView& world);

 private:
  friend struct detail::strategy::PathAccess;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ecotone
