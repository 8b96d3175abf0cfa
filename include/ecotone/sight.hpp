#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/members.hpp"
#include "ecotone/world.hpp"

/// Line of sight, over the ground, the water and the obstacles of the recipe's `[sight]`.
namespace ecotone {

namespace detail::state {
struct GridCells;
}

/// Heights above the ground or the water. Both are the recipe's `eye_height` unless set, and sight
/// between equal heights is mutual.
struct SightOptions {
  std::optional<float> eye_height{};
  std::optional<float> target_height{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "eye_height"}, self.eye_height);
    visit({.key = "target_height"}, self.target_height);
  }
};

struct Viewer {
  Cell at{};
  /// A grid distance, up to `limits::radius`.
  double radius = 0;
  SightOptions options{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "at", .required = true}, self.at);
    visit({.key = "radius", .required = true}, self.radius);
    SightOptions::members(self.options, visit);
  }
};

/// Whether no cell between the two rises above the line from the eye to the target.
[[nodiscard]] bool in_sight(const WorldView& world, Cell from, Cell to,
                            const SightOptions& options = {});

/// The cells within the viewer's radius that are `in_sight`, in the order of `Grid::range`.
[[nodiscard]] std::vector<Cell> field_of_view(const WorldView& world, const Viewer& viewer);

/// What some viewers see together, ready for `reveal`. It never changes, and copies share it.
class VisibleCells {
 private:
  explicit VisibleCells(std::shared_ptr<const detail::state::GridCells> cells)
      : cells_(std::move(cells)) {}

  friend VisibleCells visible_cells(const WorldView& world, int player,
                                    std::span<const Viewer> viewers);
  friend void reveal(World& world, int player, const VisibleCells& cells);

  std::shared_ptr<const detail::state::GridCells> cells_;
};

/// The costly half of `reveal`. It changes no fog, and is safe on any thread. The player's fields
/// of view are kept for the next call, which reuses those that are still right.
[[nodiscard]] VisibleCells visible_cells(const WorldView& world, int player,
                                         std::span<const Viewer> viewers);

/// Sets a player's fog of war to these cells, which may come from an earlier snapshot, but not from
/// another grid. Cells that leave sight become explored, and are remembered as they are now.
void reveal(World& world, int player, const VisibleCells& cells);
/// The same with what these viewers see now.
void reveal(World& world, int player, std::span<const Viewer> viewers);

/// An earlier snapshot with the world's current fog, to draw while the next tick runs.
[[nodiscard]] Snapshot with_fog_of(const WorldView& world, const Snapshot& moment);

}  // namespace ecotone
