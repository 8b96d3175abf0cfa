#pragma once

#include <string>
#include <vector>

#include "ecotone/level_tools.hpp"

/// The two families of tools. Each takes a stroke that has been checked.
namespace ecotone::detail::level {

[[nodiscard]] std::vector<Event> plan_heights(const WorldView& world, const ToolStroke& stroke);
[[nodiscard]] std::vector<Event> plan_edges(const Recipe& recipe, const ToolStroke& stroke);

/// Each edge and its copies in the other parts of the map, once. Edges out of play are left out.
[[nodiscard]] std::vector<Edge> mirror_edges(const Recipe& recipe, const std::vector<Edge>& edges);

}  // namespace ecotone::detail::level
