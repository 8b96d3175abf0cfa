#include "world/restore.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/simd.hpp"
#include "evaluate/generate.hpp"
#include "formula/program.hpp"
#include "state/access.hpp"
#include "state/channels.hpp"
#include "state/clearings.hpp"
#include "state/events.hpp"
#include "world/migration.hpp"
#include "world/resources.hpp"

namespace ecotone::detail::world {
namespace {

using state::ChunkCheck;
using state::require;

/// The same chunk, with its lists sorted and its planes of zeros dropped.
state::ChunkState checked_chunk(const state::ChunkState& chunk,
                                const recipe::CompiledRecipe& recipe) {
  const ChunkCheck check = ChunkCheck::of(recipe.spec, chunk.chunk);
  state::ChunkState result{.chunk = chunk.chunk, .cause = chunk.cause};
  state::for_each_channel([&]<class Entry>(const state::Channel<Entry>& channel) {
    if (channel.entries(chunk).empty()) return;
    if constexpr (state::Indexed<Entry>) {
      const std::size_t count = channel.list->of(recipe).size();
      for (const Entry& entry : channel.entries(chunk)) {
        if (entry.index >= count) {
          fail(ErrorKind::data, "it holds {} #{}, which its recipe does not have",
               channel.loss->what, entry.index);
        }
        state::set_entry(result.*channel.store, channel.check(check, entry));
      }
    } else {
      result.*channel.store = channel.check(check, chunk.*channel.store);
    }
  });
  return result;
}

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

void check_variable(std::size_t index, float value, const recipe::CompiledRecipe& recipe) {
  require(index < recipe.spec.variables.size() && !recipe.variables.driven(index),
          "it sets a variable that its recipe lacks or drives");
  require(std::bit_cast<std::uint32_t>(formula::canonical(value)) ==
              std::bit_cast<std::uint32_t>(value),
          "a variable has an impossible value");
}

Snapshot assemble(WorldParts parts, const Runtime& runtime) {
  const StandardFloats floats;
  auto state = std::make_shared<state::State>(evaluate::generate(
      parts.recipe, {parts.seed, std::move(parts.inputs), runtime}, parts.tries));
  const recipe::CompiledRecipe& recipe = state->generator->compiled;
  require(std::in_range<std::int64_t>(parts.tick), "the tick is past the last");
  state->tick = parts.tick;
  check_shifts(parts.push_shifts, recipe.spec);
  state->push_shifts = parts.push_shifts;
  if (parts.resources) {
    check_resources(*parts.resources, recipe.spec);
    state->resources = std::make_shared<state::KeptResources>(std::move(*parts.resources));
  }
  for (const auto& entry : parts.chunks) state->put(checked_chunk(entry.second, recipe));
  state::check_both_ends(*state);
  for (const auto& [index, value] : parts.variables) {
    check_variable(index, value, recipe);
    state->set_variable(index, value);
  }
  complete_state(*state);

  for (AddSource& added : parts.sources) {
    // A change of recipe may have left a source with an owner that its layer no longer has.
    const int owner = std::exchange(added.options.owner, nobody);
    Event event = std::move(added);
    state::check_event(event, recipe);
    AddSource& checked = std::get<AddSource>(event);
    checked.options.owner = owner;
    const std::uint64_t key = state::source_key(checked.options.id);
    require(owner >= nobody && owner < limits::owners, "a source has an impossible owner");
    require(state->sources.find(key) == nullptr, "two sources share an id");
    const std::size_t kind = index_of(recipe.spec.sources, "source", checked.kind);
    state->sources.set(key,
                       std::make_shared<state::Source>(state::Source{std::move(checked), kind}));
  }
  state::count_clearings(*state);

  auto queue = std::make_shared<state::EventQueue>();
  for (TimedEvent& timed : parts.queued) {
    require(timed.tick >= parts.tick, "an event is queued for the past");
    state::check_event(timed.event, recipe);
    queue->push(std::move(timed));
  }
  auto fog = std::make_shared<state::Fog>(restored_fog(parts.fog, *state));
  return Access::snapshot(std::move(state), std::move(queue), std::move(fog));
}

}  // namespace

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
