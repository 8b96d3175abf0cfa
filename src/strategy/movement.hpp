#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/world_view.hpp"

/// What a movement's rules read.
namespace ecotone::detail::strategy {

/// These check an argument of a search, which `what` names in the error.
void require_cost(double cost, std::string_view what);
void require_between(double number, double least, double most, std::string_view what);

/// Throws if the recipe has none of that name.
[[nodiscard]] MovementInfo movement_named(const Recipe& recipe, std::string_view name);

[[nodiscard]] bool has_roads(const MovementInfo& movement);
[[nodiscard]] bool has_rivers(const MovementInfo& movement);
[[nodiscard]] bool ends_turns(const MovementInfo& movement);
/// A cell's own sides are half a cell away, so a smaller unit fits everywhere.
[[nodiscard]] bool needs_clearance(const MovementInfo& movement);

/// Only the rules that can make a step impossible.
[[nodiscard]] MovementInfo without_costs(const MovementInfo& movement);

/// Whether it calls `from()` or `has_edge()`.
[[nodiscard]] bool is_step_formula(std::string_view formula);
/// The formula for a step from a cell that is just like the one entered.
[[nodiscard]] std::string without_from(std::string_view formula);
/// The formula for a step that meets no edge.
[[nodiscard]] std::string without_edges(std::string_view formula);
/// Both, which is a formula of one cell.
[[nodiscard]] std::string without_steps(std::string_view formula);

/// The steps into a cell depend on the movement's formulas up to this many columns and rows away.
[[nodiscard]] int step_reach(const Snapshot& world, const MovementInfo& movement);

/// Whether they are moments of one generated world, both true or both as one player knows it.
[[nodiscard]] bool same_world(const Snapshot& a, const Snapshot& b);

/// For two regions of one chunk.
[[nodiscard]] Region box_around(Region a, Region b);

/// The cells whose incoming steps may differ between two moments, as at most one region in each
/// chunk, in the order of chunks. Nothing if any cell's may.
[[nodiscard]] std::optional<std::vector<Region>> stale_steps(const Snapshot& before,
                                                             const Snapshot& after,
                                                             const MovementInfo& movement);

}  // namespace ecotone::detail::strategy
