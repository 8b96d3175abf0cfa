// Makes maps from a seed until one meets the recipe's requirements.
#include "ecotone/world.hpp"
#include "evaluate/generate.hpp"
#include "setup/requirements.hpp"
#include "state/access.hpp"
#include "state/event_queue.hpp"
#include "state/fog.hpp"
#include "strategy/starts.hpp"
#include "world/resources.hpp"

namespace ecotone {
namespace detail::setup {
namespace {

Snapshot snapshot_of(state::State map) {
  return Access::snapshot(std::make_shared<state::State>(std::move(map)),
                          std::make_shared<state::EventQueue>(), std::make_shared<state::Fog>());
}

/// Gives the map the resources that its starts lack. Returns why it cannot, or nothing.
std::string prepare_for_players(state::State& map, int players) {
  const Snapshot snapshot = snapshot_of(map);
  const Starts starts = strategy::starts_of_new_map(snapshot, players);
  if (starts.cells.empty()) return starts.failure;
  if (!strategy::guarantees_resources(snapshot.recipe())) return {};
  std::vector<Cell> cells;
  cells.reserve(starts.cells.size());
  for (const ScoredCell& start : starts.cells) cells.push_back(start.cell);
  const std::vector<Resource> usual = world::resources_of(map);
  std::optional<std::vector<Resource>> all = world::resources_for_starts(map, usual, cells);
  if (!all) return "a start had no free cell for a resource that is 'near_starts'";
  if (*all != usual) map.resources = std::make_shared<state::KeptResources>(std::move(*all));
  return {};
}

Snapshot first_good_map(const Recipe& recipe, WorldOptions options) {
  const recipe::Spec& spec = Access::compiled(recipe).spec;
  if (spec.requirements.empty() && !spec.starts.players)
    return snapshot_of(evaluate::generate(recipe, std::move(options), 1));
  RequirementLog log(spec);
  for (int tries = 1; tries <= spec.tries; ++tries) {
    state::State map = evaluate::generate(recipe, options, tries);
    options.runtime.executor = map.generator->runtime.executor;
    if (!log.check(map)) continue;
    std::string cause = spec.starts.players ? prepare_for_players(map, *spec.starts.players) : "";
    if (cause.empty()) return snapshot_of(std::move(map));
    log.note_no_starts(std::move(cause));
  }
  log.give_up(options.seed.value_or(spec.seed));
}

}  // namespace
}  // namespace detail::setup

World::World(const Recipe& recipe, WorldOptions options)
    : World(detail::setup::first_good_map(recipe, std::move(options))) {
  for (AddSource& source : detail::world::starting_sources(*state())) queue(std::move(source));
}

}  // namespace ecotone
