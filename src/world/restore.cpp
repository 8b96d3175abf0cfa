#include "world/restore.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/simd.hpp"
#include "evaluate/engine.hpp"
#include "influence/fixed_point.hpp"
#include "state/access.hpp"
#include "state/event_check.hpp"
#include "world/migration.hpp"
#include "world/resources.hpp"

namespace ecotone::detail::world {
namespace {

void require(bool holds, std::string_view fault) {
  if (!holds) throw Error(ErrorKind::data, std::string(fault));
}

class ChunkCheck {
 public:
  ChunkCheck(const recipe::CompiledRecipe& recipe, Chunk chunk) : recipe_(recipe) {
    constexpr std::int32_t furthest = std::numeric_limits<std::int32_t>::max() / chunk_side;
    const auto fits = [](std::int32_t index) {
      return index >= -furthest - 1 && index <= furthest;
    };
    const Grid& grid = recipe.spec.grid;
    require(fits(chunk.x) && fits(chunk.y) && grid.wrapped(chunk.origin()) == chunk.origin(),
            "a chunk is off the map");
    on_map_ = region_of(grid, chunk);
  }

  /// The same chunk, in order and without planes that say nothing.
  [[nodiscard]] state::ChunkState checked(const state::ChunkState& chunk) const {
    const recipe::Spec& spec = recipe_.spec;
    state::ChunkState result{.chunk = chunk.chunk, .cause = chunk.cause};
    for (const state::Push& push : chunk.pushes) {
      require(push.layer < spec.layers.size() && push.owner >= nobody &&
                  push.owner < spec.layers[push.layer].owners,
              "a push has no layer or owner in the recipe");
      result.set_push(push.layer, push.owner,
                      within(push.plane, -influence::largest_push, influence::largest_push));
    }
    for (const state::EditPlanes& edit : chunk.edits) {
      require(edit.editable < recipe_.editable.size(), "an edit has no value in the recipe");
      constexpr float largest = std::numeric_limits<float>::max();
      result.set_edit({edit.editable, within(edit.cover, 0.0F, 1.0F),
                       within(edit.addition, -largest, largest)});
    }
    const auto last_biome = static_cast<std::uint8_t>(spec.biomes.size() - 1);
    result.pins = within<std::uint8_t>(chunk.pins, 0, last_biome + 1);
    static_cast<void>(within<std::uint8_t>(chunk.biomes, 0, last_biome));
    result.biomes = chunk.biomes;
    result.wins = within<std::uint16_t>(chunk.wins, 0, std::max(spec.settle - 1, 0));
    if (result.wins) result.challengers = within<std::uint8_t>(chunk.challengers, 0, last_biome);
    return result;
  }

  /// Null if it is all zeros.
  template <class T>
  [[nodiscard]] SharedPlane<T> within(const SharedPlane<T>& plane, T low, T high) const {
    if (same_cells<T>(plane, nullptr)) return nullptr;
    auto expected = copy_of(plane);
    clear_off_map(on_map_, expected->data());
    for (T& cell : expected->cells()) {
      if constexpr (std::is_same_v<T, float>) cell = formula::canonical(cell);
      cell = std::clamp(cell, low, high);
    }
    require(same_cells<T>(plane, expected), "a cell holds a number out of its range");
    return plane;
  }

 private:
  const recipe::CompiledRecipe& recipe_;
  Region on_map_;
};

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
  for (const state::ChunkState& chunk : parts.chunks)
    state->put(ChunkCheck(recipe, chunk.chunk).checked(chunk));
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
    fog->put(seen.player, seen.chunk,
             ChunkCheck(recipe, seen.chunk).within<std::uint8_t>(seen.cells, 0, most));
  }
  return Access::snapshot(std::move(state), std::move(queue), std::move(fog));
}

}  // namespace

WorldParts parts_of(const WorldView& world) {
  const Snapshot moment = world.snapshot();
  const auto state = Access::state(moment);
  const evaluate::Engine& engine = *state->engine;
  std::vector<state::ChunkState> chunks;
  state->chunks.for_each([&](const state::ChunkState& chunk) { chunks.push_back(chunk); });
  std::sort(
      chunks.begin(), chunks.end(),
      [](const state::ChunkState& a, const state::ChunkState& b) { return a.chunk < b.chunk; });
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
  // A fault of the caller's must not be blamed on the save.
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
