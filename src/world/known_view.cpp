// Reads of the fog of war, and views of the world as one player knows it.
#include "world/known_view.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "ecotone/changes.hpp"
#include "ecotone/sight.hpp"
#include "evaluate/generate.hpp"
#include "grid/checks.hpp"
#include "state/access.hpp"
#include "state/event_queue.hpp"
#include "state/fog_migration.hpp"

namespace ecotone {

using namespace detail;

namespace detail::world {

void require_true_world(const state::State& state, std::string_view action) {
  if (!state.known) return;
  fail(ErrorKind::argument,
       "a known view cannot {}, as it holds only what player {} has seen; use the world itself",
       action, state.known->player);
}

void plan_for_fog(const state::State& from, state::State& to, const recipe::Renaming& renamed) {
  const std::set<std::size_t> edited = state::edits_for_fog(from, to, renamed);
  if (edited != to.plan->edited()) evaluate::plan_for_edits(to, edited);
}

}  // namespace detail::world

Visibility WorldView::visibility(int player, Cell cell) const {
  const Snapshot moment = snapshot();
  return Access::fog(moment)->of(player)->visibility(checked_cell(moment.grid(), cell));
}

std::vector<Visibility> WorldView::read_fog(int player, Region region) const {
  const Snapshot moment = snapshot();
  const state::PlayerFog& own = *Access::fog(moment)->of(player);
  std::vector<Visibility> fog(checked_area(moment.grid(), region));
  for (const ChunkSlice& slice : slices_of(moment.grid(), region)) {
    const SharedPlane<std::uint8_t> cells = own.at(slice.chunk).visibilities();
    copy_slice(slice, data_or_zeros(cells), reinterpret_cast<std::uint8_t*>(fog.data()),
               static_cast<std::size_t>(region.width));
  }
  return fog;
}

std::vector<Region> fog_between(const WorldView& before, const WorldView& after, int player) {
  const Snapshot from = before.snapshot();
  const Snapshot to = after.snapshot();
  const Grid grid = to.grid();
  std::vector<Region> regions;
  if (player < 0 || player >= limits::owners) return regions;
  const state::PlayerFog& was = *Access::fog(from)->of(player);
  const state::PlayerFog& now = *Access::fog(to)->of(player);
  SharedMap<state::FogChunk>::compare(
      was.chunks(), now.chunks(),
      [&](std::uint64_t /*key*/, const state::FogChunk* a, const state::FogChunk* b) {
        const Chunk chunk = (b != nullptr ? b : a)->chunk;
        if (was.at(chunk).seen == now.at(chunk).seen &&
            was.at(chunk).visible == now.at(chunk).visible)
          return;
        // The two may be different worlds.
        if (grid.wrapped(chunk.origin()) != chunk.origin()) return;
        regions.push_back(region_of(grid, chunk));
      });
  return regions;
}

Snapshot WorldView::known_view(int player) const {
  Snapshot moment = snapshot();
  std::shared_ptr<const state::State> truth = Access::state(moment);
  if (truth->known) {
    if (truth->known->player == player) return moment;
    world::require_true_world(*truth, "give another player's view");
  }
  const std::shared_ptr<const state::PlayerFog>& own = Access::fog(moment)->of(player);
  auto view = std::make_shared<state::State>(state::State{.generator = truth->generator,
                                                          .plan = truth->plan->for_known_view(),
                                                          .tick = truth->tick,
                                                          .resources = truth->resources});
  view->known = std::make_shared<state::Knowledge>(state::Knowledge{player, own, std::move(truth)});
  auto fog = std::make_shared<state::Fog>();
  fog->set(player, own);
  return Access::snapshot(std::move(view), std::make_shared<state::EventQueue>(), std::move(fog));
}

std::optional<int> WorldView::known_by() const {
  const auto now = state();
  return now->known ? std::optional(now->known->player) : std::nullopt;
}

Snapshot with_fog_of(const WorldView& world, const Snapshot& moment) {
  const Snapshot now = world.snapshot();
  if (now.grid() != moment.grid())
    fail(ErrorKind::argument, "fog fits only the grid that it is on");
  const std::shared_ptr<const state::State> source = Access::state(now);
  const state::State& from = world::truth_of(*source);
  std::shared_ptr<const state::State> to = Access::state(moment);
  if (to->known) to = std::shared_ptr(to->known->truth);

  std::shared_ptr<const state::Fog> fog = Access::fog(now);
  const bool same_recipe = &from.generator->compiled == &to->generator->compiled;
  if (!fog->players().empty() &&
      !(same_recipe && std::ranges::includes(to->plan->edited(), from.plan->edited()))) {
    const recipe::Renaming same_names(from.spec(), to->spec(), {});
    auto planned = std::make_shared<state::State>(*to);
    world::plan_for_fog(from, *planned, same_names);
    if (!same_recipe)
      fog = std::make_shared<state::Fog>(state::carry_fog(*fog, from, *planned, same_names));
    to = std::move(planned);
  }
  const Snapshot result = Access::snapshot(std::move(to), Access::queue(moment), std::move(fog));
  // A known view never turns back into the true world.
  const std::optional<int> player = moment.known_by() ? moment.known_by() : now.known_by();
  return player ? result.known_view(*player) : result;
}

}  // namespace ecotone
