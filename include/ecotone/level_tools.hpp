#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ecotone/event.hpp"
#include "ecotone/world.hpp"

/// Tools for level editors. They turn a stroke into ordinary events, and change no world
/// themselves. A *level* is a list of such events, which a new world gets before its first tick.
namespace ecotone {

enum class LevelTool {
  raise,    ///< By `amount` on the route, and by less towards the rim.
  lower,    ///< The reverse.
  flatten,  ///< To the height of the first cell.
  smooth,   ///< Towards the mean of each cell and its neighbours.
  ramp,     ///< An even, straight slope from the first cell to the last.
  lake,     ///< Digs down to `amount` below the water, and fills the bed.
  road,     ///< Links along the route.
  wall,     ///< Borders on the left of the route, or around a single cell.
};
template <>
inline constexpr auto enum_names<LevelTool> =
    name_list("raise", "lower", "flatten", "smooth", "ramp", "lake", "road", "wall");

/// The tools move the ground by whole multiples of this, so that their edits add up exactly.
inline constexpr double ground_step = 1.0 / 256;

struct ToolStroke {
  LevelTool tool = LevelTool::raise;
  /// Waypoints, which straight lines join.
  std::vector<Cell> along{};
  /// Of a round brush. Roads and walls use it only to erase.
  double radius = 2;
  /// A height, in cells, for `raise`, `lower` and `lake`.
  double amount = 0.5;
  /// For `flatten`, in place of the first cell's.
  std::optional<double> height{};
  /// The kind of edge for `road` and `wall`. The default is the first that `level_tools` lists.
  std::string kind{};
  /// Gives the covered cells the recipe's own ground and water, or its own edges of that kind.
  bool erase = false;
  /// Repeats the stroke in every part of a symmetric map, and leaves out cells that are out of
  /// play.
  bool mirror = false;

  static void members(auto& self, auto&& visit) {
    visit({.key = "tool", .required = true}, self.tool);
    visit(event_key::route, self.along);
    visit(event_key::radius, self.radius);
    visit({.key = "amount"}, self.amount);
    visit({.key = "height"}, self.height);
    visit({.key = "kind"}, self.kind);
    visit({.key = "erase"}, self.erase);
    visit({.key = "mirror"}, self.mirror);
  }
};

/// What a recipe offers to an editor.
struct LevelToolsInfo {
  /// The field that the height tools edit. Empty if there is none.
  std::string ground{};
  /// The fields and layers for a brush, from the ground on. All others are helpers.
  std::vector<std::string> paint{};
  /// The kinds of edge for each tool, the most fitting first.
  std::vector<std::string> roads{};
  std::vector<std::string> walls{};
};

[[nodiscard]] LevelToolsInfo level_tools(const Recipe& recipe);

/// What the recipe lacks for a tool, and how to add it. Empty if it lacks nothing.
[[nodiscard]] std::string why_unavailable(const Recipe& recipe, LevelTool tool);

/// The events that make the stroke on this world; none if it would change nothing. Throws if the
/// tool is unavailable, or if the recipe puts no water in a lake's bed.
[[nodiscard]] std::vector<Event> plan_stroke(const WorldView& world, const ToolStroke& stroke);

/// An edit, pin, claim or edge event, or one that undoes those, repeated in every part of a
/// symmetric map. Where the copies overlap, a cell changes once. Nothing if all of its cells are
/// out of play. Throws for other events, and for an edit with an `end_amount`.
[[nodiscard]] std::optional<Event> mirror_event(const Recipe& recipe, Event event);

/// Portable, versioned and compressed bytes. Edits by which the tools moved the same cell are added
/// up, so the size follows the area that was worked on, and not the number of strokes.
[[nodiscard]] std::vector<std::byte> encode_level(std::span<const Event> events);
/// Throws if the bytes are damaged. No bytes are a level without events.
[[nodiscard]] std::vector<Event> decode_level(std::span<const std::byte> bytes);

/// Queues all that fits the world's recipe and map, and returns why the rest does not, each cause
/// once. A cell past a wrapped border counts as off the map, since it was meant for a larger one.
std::vector<std::string> queue_level(World& world, std::span<const Event> events);

}  // namespace ecotone
