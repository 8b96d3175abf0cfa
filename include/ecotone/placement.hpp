#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/members.hpp"
#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"

/// Where to put things: an AI's next town, the recipe's resources, and the players.
namespace ecotone {

struct ScoredCell {
  Cell cell{};
  float score = 0;

  friend bool operator==(const ScoredCell&, const ScoredCell&) = default;
};

struct BestCellsOptions {
  /// The most cells to return.
  std::size_t count = 1;
  /// The least grid distance between two of them, and from each of `taken`.
  double spacing = 1;
  /// Only cells where this formula holds are chosen.
  std::string where = "1";
  std::vector<Cell> taken{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "count"}, self.count);
    visit({.key = "spacing"}, self.spacing);
    visit({.key = "where"}, self.where);
    visit({.key = "taken"}, self.taken);
  }
};

/// The cells within a grid distance where a formula is highest, best first: each is the best that
/// keeps its spacing from those before. Ties go to the nearest, then to the first row by row.
[[nodiscard]] std::vector<ScoredCell> best_cells(const WorldView& world, std::string_view formula,
                                                 Cell centre, double radius,
                                                 const BestCellsOptions& options = {});
/// The same over a region, such as the whole map. Ties go to the first row by row.
[[nodiscard]] std::vector<ScoredCell> best_cells(const WorldView& world, std::string_view formula,
                                                 Region region,
                                                 const BestCellsOptions& options = {});

struct Resource {
  Cell cell{};
  /// An index into `Recipe::resources()`.
  std::size_t kind = 0;

  friend bool operator==(const Resource&, const Resource&) = default;
};

/// The recipe's resources, by kind and then row by row. They are placed on the generated world.
/// Once play has begun they stay where they are, whatever changes the land or the recipe. A kind
/// that runs out of room has fewer than its `count`.
[[nodiscard]] std::vector<Resource> resources(const WorldView& world);

struct Starts {
  /// By team, then row by row. Empty if no fair set was found.
  std::vector<ScoredCell> cells{};
  /// Why no fair set was found, as a sentence for the user.
  std::string failure{};
  /// The team of each start, from 0. Empty if the rules have no teams.
  std::vector<int> teams{};
};

/// A start for each player on a finite map, by the recipe's `[starts]`.
[[nodiscard]] Starts fair_starts(const WorldView& world, int players);
[[nodiscard]] Starts fair_starts(const WorldView& world, int players, const StartsInfo& rules);

}  // namespace ecotone
