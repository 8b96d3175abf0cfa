#include "world/restore.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/simd.hpp"
#include "evaluate/generate.hpp"
#include "state/access.hpp"
#include "state/chunk_check.hpp"
#include "state/event_check.hpp"
#include "world/migration.hpp"
#include "world/resources.hpp"

namespace ecotone::detail::world {
namespace {

using state::ChunkCheck;
using state::require;

void check_shifts(const state::PushShifts& shifts, const recipe::Spec& spec) {
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    require(shifts[i] <= (i < spec.layers.size() ? recipe::most_push_shift(spec.layers[i]) : 0),
            "a layer's pushes are too large for its range");
  }
}

void check_resources(std::span<const Resource> resources, const recipe::Spec& spec) {
  for (const auto& [cell, kind] : resources) {
    require(kind < spec.resources.size() && spec.grid.finite() && spec.grid.bounds().contains(cell),
            "a resource is off the map, or has no kind in the recipe");
  }
  require(std::ranges::is_sorted(resources, {}, listing_order), "its resources are out of order");
}

Snapshot assemble(WorldParts parts, const Runtime& runtime) {
  const StandardFloats floats;
  auto state = std::make_shared<state::State>(
      evaluate::generate(parts.recipe, {parts.seed, std::move(parts.inputs), runtime}));
  const recipe::CompiledRecipe& recipe = state->engine->compiled;
  require(std::in_range<std::int64_t>(parts.tick), "the tick is past the last");
  state->tick = parts.tick;
  check_shifts(parts.push_shifts, recipe.spec);
  state->push_shifts = parts.push_shifts;
  if (parts.resources) {
    check_resources(*parts.resources, recipe.spec);
    state->resources = std::make_shared<state::KeptResources>(std::move(*parts.resources));
  }
  for (const auto& [place, chunk] : parts.chunks)
    state->put(ChunkCheck(recipe, place).checked(chunk));
  plan_for_edits(*state);

  for (AddSource& added : parts.sources) {
    // A change of recipe may have left a source with an owner that its layer no longer has.
    const int owner = std::exchange(added.options.owner, nobody);
    Event event = std::move(added);
    state::check_event(event, recipe);
    auto source =
        std::make_shared<state::Source>(state::Source{std::get<AddSource>(std::move(event))});
    source->added.options.owner = owner;
    source->kind = index_of(recipe.spec.sources, "source", source->added.kind);
    const std::uint64_t key = state::source_key(source->added.options.id);
    require(owner >= nobody && owner < limits::owners, "a source has an impossible owner");
    require(state->sources.find(key) == nullptr, "two sources share an id");
    state->sources.set(key, std::move(source));
  }

  auto queue = std::make_shared<state::EventQueue>();
  for (TimedEvent& timed : parts.queued) {
    require(timed.tick >= parts.tick, "an event is queued for the past");
    state::check_event(timed.event, recipe);
    queue->push(std::move(timed));
  }
  auto fog = std::make_shared<state::Fog>();
  for (const state::FogChunk& seen : parts.fog) {
    const auto most = static_cast<std::uint8_t>(Visibility::visible);
    fog->put(seen.player, seen.chunk, ChunkCheck(recipe, seen.chunk).within(seen.cells, 0, most));
  }
  return Access::snapshot(std::move(state), std::move(queue), std::move(fog));
}

}  // namespace

WorldParts parts_of(const WorldView& world) {
  const Snapshot moment = world.snapshot();
  const auto state = Access::state(moment);
  const state::Engine& engine = *state->engine;
  std::map<Chunk, state::ChunkState> chunks;
  state->chunks.for_each([&](const state::ChunkState& chunk) { chunks[chunk.chunk] = chunk; });
  std::vector<state::FogChunk> fog;
  Access::fog(moment)->chunks().for_each(
      [&](const state::FogChunk& chunk) { fog.push_back(chunk); });
  std::sort(fog.begin(), fog.end(), [](const state::FogChunk& a, const state::FogChunk& b) {
    return a.player != b.player ? a.player < b.player : a.chunk < b.chunk;
  });
  return {.recipe = engine.recipe,
          .seed = engine.seed,
          .inputs = engine.inputs,
          .tick = state->tick,
          .sources = moment.sources(),
          .chunks = std::move(chunks),
          .queued = moment.queued_events(),
          .fog = std::move(fog),
          .overrides = engine.spec.overrides,
          .given_inputs = engine.given_inputs,
          .push_shifts = state->push_shifts,
          .resources = state->resources ? std::optional(state->resources->list) : std::nullopt};
}

World world_from(WorldParts parts, const Runtime& runtime) {
  // Check the runtime first, so that an error in it is not reported as a damaged save.
  Runtime checked = runtime;
  checked.simd = choose_simd(runtime.simd);
  if (!checked.executor) checked.executor = make_thread_pool(runtime.threads);
  try {
    return World(assemble(std::move(parts), checked));
  } catch (const Error& error) {
    fail(ErrorKind::data, "the save is damaged: {}", error.what());
  }
}

}  // namespace ecotone::detail::world
