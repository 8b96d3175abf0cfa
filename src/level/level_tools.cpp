#include "ecotone/level_tools.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <type_traits>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "grid/checks.hpp"
#include "level/cells.hpp"
#include "level/ground.hpp"
#include "level/tools.hpp"
#include "state/access.hpp"
#include "state/brush.hpp"
#include "state/edge_selection.hpp"
#include "state/events.hpp"

namespace ecotone {
namespace {

using namespace detail;

/// Rivers and ledges are left out: their rules make them.
std::vector<std::string> kinds_for(const Recipe& recipe, EdgeShape shape, EdgeLook look) {
  std::vector<std::string> kinds;
  for (const bool fitting : {true, false}) {
    for (const EdgeInfo& edge : recipe.edges()) {
      if (edge.shape != shape || (edge.look == look) != fitting) continue;
      if (fitting || (!edge.has_rule() && edge.look != EdgeLook::river)) kinds.push_back(edge.name);
    }
  }
  return kinds;
}

void check_range(std::string_view key, double number, double low, double high) {
  if (number >= low && number <= high) return;
  fail(ErrorKind::argument, "a stroke's {} must be from {} to {}, not {}", key, low, high, number);
}

ToolStroke checked(const Recipe& recipe, ToolStroke stroke) {
  if (to_string(stroke.tool).empty())
    fail(ErrorKind::argument, "there is no tool {}", static_cast<int>(stroke.tool));
  if (const std::string why = why_unavailable(recipe, stroke.tool); !why.empty())
    fail(ErrorKind::argument, "{}", why);
  constexpr double highest = 10000;
  check_range("radius", stroke.radius, 0, limits::radius);
  check_range("amount", stroke.amount, 0, highest);
  check_range("height", stroke.height.value_or(0), -highest, highest);
  if (stroke.along.empty()) fail(ErrorKind::argument, "a stroke needs at least one cell");
  for (Cell& cell : stroke.along) cell = checked_cell(recipe.grid(), cell);
  if (stroke.tool == LevelTool::ramp) stroke.along = {stroke.along.front(), stroke.along.back()};
  double length = 0;
  for (std::size_t i = 1; i < stroke.along.size(); ++i)
    length += recipe.grid().distance(stroke.along[i - 1], stroke.along[i]);
  if (length > limits::route_cells)
    fail(ErrorKind::limit, "the stroke is past the limit of {} cells", limits::route_cells);
  return stroke;
}

}  // namespace

LevelToolsInfo level_tools(const Recipe& recipe) {
  const recipe::Spec& spec = Access::compiled(recipe).spec;
  LevelToolsInfo info{.ground = level::ground_of(spec).field,
                      .paint = spec.editor.paint.value_or(names_of(spec.layers)),
                      .roads = kinds_for(recipe, EdgeShape::link, EdgeLook::road),
                      .walls = kinds_for(recipe, EdgeShape::border, EdgeLook::wall)};
  std::erase(info.paint, info.ground);
  if (!info.ground.empty()) info.paint.insert(info.paint.begin(), info.ground);
  return info;
}

std::string why_unavailable(const Recipe& recipe, LevelTool tool) {
  const LevelToolsInfo info = level_tools(recipe);
  if (tool == LevelTool::road) {
    if (!info.roads.empty()) return "";
    return R"(the recipe has no roads: add [edge.road] with shape = "link" and look = "road")";
  }
  if (tool == LevelTool::wall) {
    if (!info.walls.empty()) return "";
    return R"(the recipe has no walls: add [edge.wall] with look = "wall")";
  }
  if (!info.ground.empty()) return "";
  return "the recipe has no ground: make the 'height' of [surface] from a field, and name that as "
         "'ground' in [editor]";
}

std::vector<Event> plan_stroke(const WorldView& world, const ToolStroke& stroke) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Recipe recipe = moment.recipe();
  ToolStroke valid = checked(recipe, stroke);
  if (valid.tool != LevelTool::road && valid.tool != LevelTool::wall)
    return level::plan_heights(moment, valid);
  const LevelToolsInfo info = level_tools(recipe);
  const std::vector<std::string>& kinds = valid.tool == LevelTool::road ? info.roads : info.walls;
  if (valid.kind.empty()) valid.kind = kinds.front();
  if (std::ranges::count(kinds, valid.kind) == 0)
    fail(ErrorKind::argument, "{}", unknown(to_string(valid.tool), valid.kind, kinds));
  return level::plan_edges(recipe, valid);
}

std::optional<Event> mirror_event(const Recipe& recipe, Event event) {
  state::check_event(event, Access::compiled(recipe));
  if (const Edit* edit = std::get_if<Edit>(&event); edit != nullptr && edit->end_amount)
    fail(ErrorKind::argument, "an edit with an 'end_amount' cannot be mirrored; use the ramp tool");
  const auto mirror = [&](auto& held) -> bool {
    if constexpr (requires { held.between; }) {
      const EdgeInfo& kind = recipe.edges()[index_of(recipe.edges(), "edge", held.kind)];
      held.between = level::mirror_edges(
          recipe, state::select_edges(recipe.grid(), kind, held.along, held.between, held.around));
      held.along.clear();
      held.around.clear();
      return !held.between.empty();
    } else if constexpr (requires { held.brush; }) {
      std::set<Cell, RowOrder> origins;
      for (const Cell cell : state::origins_of(recipe.grid(), held)) {
        for (const Cell copy : recipe.symmetric_cells(cell)) origins.insert(copy);
      }
      held.cells.emplace(origins.begin(), origins.end());
      held.along.reset();
      held.at = {};
      return !origins.empty();
    } else {
      fail(ErrorKind::argument, "only edits, pins, claims and edges can be mirrored, not '{}'",
           verb_of(event));
    }
  };
  if (!std::visit(mirror, event)) return std::nullopt;
  return event;
}

}  // namespace ecotone
