#include "strategy/movement.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "ecotone/changes.hpp"
#include "evaluate/known_difference.hpp"
#include "formula/syntax.hpp"
#include "grid/chunk.hpp"
#include "state/access.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Overwrites the calls in place, so that an error in the result has its position in the original.
std::string without_calls(std::string_view text, std::string_view function) {
  std::string result(text);
  const formula::Formula parsed = formula::standalone_formula(text);
  for (const formula::AstNode& node : parsed.ast()) {
    if (node.syntax != formula::Syntax::call || node.word != function) continue;
    if (function == "from") {
      result.replace(result.find(node.word, node.begin), node.word.size(), node.word.size(), ' ');
    } else {
      const std::size_t length = node.end - node.begin;
      result.replace(node.begin, length, "(0" + std::string(length - 3, ' ') + ")");
    }
  }
  return result;
}

std::vector<std::string_view> formulas_read(const SurfaceInfo& surface,
                                            const MovementInfo& movement) {
  std::vector<std::string_view> formulas{movement.cost, movement.blocked};
  if (has_roads(movement)) formulas.insert(formulas.end(), {movement.road, movement.road_cost});
  if (has_rivers(movement)) {
    formulas.insert(formulas.end(), {movement.river, movement.river_cost, surface.river,
                                     surface.downstream_x, surface.downstream_y});
  }
  if (ends_turns(movement)) formulas.emplace_back(movement.ends_turn);
  return formulas;
}

/// The state that a movement's steps are computed from, in one of a world's plans.
recipe::Dependency state_read(const state::State& state, const Recipe& recipe,
                              const MovementInfo& movement) {
  recipe::Dependency read;
  for (const std::string_view text : formulas_read(recipe.surface(), movement)) {
    const state::Query query = state.plan->step_query(text);
    const auto& dependencies = query.plan->graph().dependencies;
    read.include(dependencies[query.term.live]);
    for (const recipe::Term& step : query.steps) read.include(dependencies[step.live]);
  }
  if (!movement.blocked_by_cliffs) return read;
  const recipe::Graph& graph = state.graph();
  read.include(graph.dependencies[graph.height.live]);
  read.include(graph.dependencies[graph.water_level.live]);
  if (std::ranges::any_of(recipe.biomes(), &BiomeInfo::cliff)) {
    read.include(graph.dependencies[graph.choices[recipe::biome_set].current.live]);
  }
  return read;
}

/// Compares no cells of the true world, so that it stays quick where a tick changes every chunk.
std::optional<std::vector<Region>> stale_inputs(const Snapshot& before, const Snapshot& after,
                                                const MovementInfo& movement) {
  const auto from = Access::state(before);
  const auto to = Access::state(after);
  const Recipe recipe = after.recipe();
  recipe::Dependency read = state_read(*to, recipe, movement);
  if (from->plan != to->plan) read.include(state_read(*from, recipe, movement));
  const state::Difference difference = evaluate::difference_between(*from, *to);
  if (difference.unbounded(read)) return std::nullopt;
  std::vector<Region> stale;
  if (const std::optional<int> player = after.known_by()) {
    stale = fog_between(before, after, *player);
  }
  for (const Chunk chunk : difference.stale(read)) stale.push_back(region_of(recipe.grid(), chunk));
  return stale;
}

}  // namespace

bool same_world(const Snapshot& a, const Snapshot& b) {
  const auto first = Access::state(a);
  const auto second = Access::state(b);
  return first->generator->hash == second->generator->hash &&
         evaluate::have_one_viewer(*first, *second);
}

Region box_around(Region a, Region b) {
  const std::int32_t x = std::min(a.x, b.x);
  const std::int32_t y = std::min(a.y, b.y);
  return {x, y, std::max(a.x - x + a.width, b.x - x + b.width),
          std::max(a.y - y + a.height, b.y - y + b.height)};
}

void require_cost(double cost, std::string_view what) {
  if (!(cost >= 0)) fail(ErrorKind::argument, "{} must be a number from 0 up, not {}", what, cost);
}

void require_between(double number, double least, double most, std::string_view what) {
  if (number >= least && number <= most) return;
  fail(ErrorKind::argument, "{} must be a number from {} to {}, not {}", what, least, most, number);
}

MovementInfo movement_named(const Recipe& recipe, std::string_view name) {
  if (recipe.movements().empty()) {
    fail(ErrorKind::argument, "unknown movement '{}'; the recipe has no [movement.NAME]", name);
  }
  return recipe.movements()[index_of(recipe.movements(), "movement", name)];
}

bool has_roads(const MovementInfo& movement) { return movement.road != MovementInfo{}.road; }
bool has_rivers(const MovementInfo& movement) { return movement.river != MovementInfo{}.river; }
bool ends_turns(const MovementInfo& movement) {
  return movement.ends_turn != MovementInfo{}.ends_turn;
}
bool needs_clearance(const MovementInfo& movement) { return movement.clearance > 0.5; }

MovementInfo without_costs(const MovementInfo& movement) {
  return {.name = movement.name,
          .blocked = movement.blocked,
          .blocked_by_cliffs = movement.blocked_by_cliffs,
          .clearance = movement.clearance};
}

bool is_step_formula(std::string_view formula) { return without_steps(formula) != formula; }
std::string without_from(std::string_view formula) { return without_calls(formula, "from"); }
std::string without_edges(std::string_view formula) { return without_calls(formula, "has_edge"); }
std::string without_steps(std::string_view formula) { return without_edges(without_from(formula)); }

int step_reach(const Snapshot& world, const MovementInfo& movement) {
  const bool compares_cells = movement.blocked_by_cliffs || world.known_by() ||
                              (has_roads(movement) && !is_step_formula(movement.road)) ||
                              (has_rivers(movement) && !is_step_formula(movement.river));
  const int reach = compares_cells ? 1 : 0;
  if (!needs_clearance(movement)) return reach;
  // Rows of hexes are 0.87 apart. The step, and the two cells of a side, add a cell each.
  return reach + 3 + static_cast<int>(std::ceil(1.2 * movement.clearance));
}

std::optional<std::vector<Region>> stale_steps(const Snapshot& before, const Snapshot& after,
                                               const MovementInfo& movement) {
  if (!same_world(before, after)) return std::nullopt;
  std::optional<std::vector<Region>> stale = stale_inputs(before, after, movement);
  if (!stale || stale->empty()) return stale;
  const Grid grid = after.grid();
  const int reach = step_reach(after, movement);
  std::map<Chunk, Region> boxes;
  for (const Region region : *stale) {
    for (const ChunkSlice& slice : slices_of(grid, region, reach)) {
      const Cell origin = slice.chunk.origin();
      const Region part{origin.x + slice.chunk_x, origin.y + slice.chunk_y, slice.width,
                        slice.height};
      Region& box = boxes.try_emplace(slice.chunk, part).first->second;
      box = box_around(box, part);
    }
  }
  stale->clear();
  for (const auto& [chunk, box] : boxes) stale->push_back(box);
  return stale;
}

}  // namespace ecotone::detail::strategy
