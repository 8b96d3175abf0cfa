#include <algorithm>
#include <optional>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/changes.hpp"
#include "ecotone/navigation.hpp"
#include "grid/clip.hpp"
#include "strategy/movement.hpp"
#include "strategy/walkable_cells.hpp"
#include "surface/cells.hpp"
#include "surface/cliffs.hpp"
#include "surface/detail.hpp"
#include "surface/stale.hpp"

namespace ecotone {
namespace {

/// Far quicker than comparing the steps that follow from them.
bool inputs_differ(const Snapshot& then, const Snapshot& now, const MovementInfo& rules,
                   Region region) {
  using detail::surface::read_ground_levels;
  // A known view's steps also depend on its fog.
  if (now.known_by()) return true;
  const auto differs = [&](const std::string& formula) {
    return then.read_steps(formula, region).values != now.read_steps(formula, region).values;
  };
  if (differs(rules.blocked)) return true;
  // This decides which diagonal steps may pass between blocked cells.
  const std::string edgeless = detail::strategy::without_edges(rules.blocked);
  if (edgeless != rules.blocked && differs(edgeless)) return true;
  return rules.blocked_by_cliffs &&
         read_ground_levels(then, region) != read_ground_levels(now, region);
}

}  // namespace

std::vector<Region> stale_navigation(const WorldView& before, const WorldView& after,
                                     std::string_view movement, std::span<const Region> chunks) {
  const Snapshot now = after.snapshot();
  return stale_navigation(before, now, detail::strategy::movement_named(now.recipe(), movement),
                          chunks);
}

std::vector<Region> stale_navigation(const WorldView& before, const WorldView& after,
                                     const MovementInfo& movement, std::span<const Region> chunks) {
  using namespace detail;
  using strategy::WalkableCells;
  const StandardFloats floats;
  const Snapshot then = before.snapshot();
  const Snapshot now = after.snapshot();
  const Grid grid = now.grid();
  const surface::Layout layout(grid);
  const Changes changes = changes_between(then, now);
  if (changes.everything) return {chunks.begin(), chunks.end()};
  const MovementInfo rules = strategy::without_costs(movement);
  const std::optional<std::vector<Region>> steps = strategy::stale_steps(then, now, rules);

  // Change lists only say where an input has changed, which in a living world is nearly everywhere
  // at every tick. So they choose the chunks to compare.
  const auto steps_differ = [&](Region chunk) {
    const auto is_near = [&](Region cells) {
      return surface::within_reach(grid, chunk, WalkableCells::margin, cells);
    };
    if (steps && std::ranges::none_of(*steps, is_near)) return false;
    const Region read =
        with_margin(grid, chunk, WalkableCells::margin + strategy::step_reach(now, rules));
    return inputs_differ(then, now, rules, read) &&
           WalkableCells(then, rules, chunk) != WalkableCells(now, rules, chunk);
  };
  const auto surface_differs = [&](Region chunk, const surface::Block& patches) {
    // On hexes a navigation mesh reaches into the patches after the chunk's.
    const Region covered = with_margin(grid, chunk, 1);
    const surface::Block read = patches.grown(0, layout.hex() ? 1 : 0);
    if (stale_meshes(now, changes, {&covered, 1}, {}).empty()) return false;
    const surface::Cells cells(now, layout, read);
    return !cells.same_levels(surface::Cells(then, layout, read)) ||
           surface::rivers_over(then, cells) != surface::rivers_over(now, cells);
  };
  std::vector<Region> stale;
  for (const Region chunk : chunks) {
    const surface::Block patches = layout.patches_of(chunk);
    if (surface_differs(chunk, patches) || steps_differ(chunk)) stale.push_back(chunk);
  }
  return stale;
}

}  // namespace ecotone
