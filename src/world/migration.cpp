#include "world/migration.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "influence/fixed_point.hpp"
#include "world/access.hpp"
#include "world/event_check.hpp"
#include "world/ticker.hpp"

namespace ecotone::detail {
namespace {

/// For each old name, its index among the new ones.
using Renumbering = std::vector<std::optional<std::size_t>>;

Renumbering renumber(const std::vector<std::string>& before,
                     const std::vector<std::string>& after) {
  Renumbering indices;
  for (const std::string& name : before) {
    const auto found = std::find(after.begin(), after.end(), name);
    indices.push_back(found == after.end() ? std::nullopt
                                           : std::optional<std::size_t>(found - after.begin()));
  }
  return indices;
}

SharedPlane<std::int32_t> added(const SharedPlane<std::int32_t>& a,
                                const SharedPlane<std::int32_t>& b) {
  if (!a) return b;
  auto sum = copy_of(a);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    sum->data()[i] = static_cast<std::int32_t>(std::clamp<std::int64_t>(
        std::int64_t{a->data()[i]} + b->data()[i], -largest_push, largest_push));
  }
  return sum;
}

void carry_chunks(const State& from, State& to) {
  const CompiledRecipe& before = from.engine->compiled;
  const CompiledRecipe& after = to.engine->compiled;
  const Renumbering layers = renumber(names_of(before.spec.layers), names_of(after.spec.layers));
  const Renumbering biomes = renumber(names_of(before.spec.biomes), names_of(after.spec.biomes));
  const Renumbering editable = renumber(before.editable, after.editable);
  from.chunks.for_each([&](const ChunkState& old) {
    ChunkState chunk{old.chunk};
    for (const Push& push : old.pushes) {
      const std::optional<std::size_t> layer = layers[push.layer];
      if (!layer) continue;
      // What a vanished owner pushed stays, as nobody's.
      const int owner = push.owner < after.spec.layers[*layer].owners ? push.owner : nobody;
      chunk.set_push(*layer, owner, added(chunk.push(*layer, owner), push.plane));
    }
    for (const EditPlanes& edit : old.edits) {
      if (const auto index = editable[edit.editable])
        chunk.set_edit({*index, edit.cover, edit.addition});
    }
    if (old.pins) {
      auto pins = copy_of(old.pins);
      for (std::uint8_t& pin : pins->cells()) {
        pin = pin != 0 && biomes[pin - 1] ? static_cast<std::uint8_t>(*biomes[pin - 1] + 1) : 0;
      }
      update_plane(chunk.pins, std::move(pins));
    }
    to.put(std::move(chunk));
  });
}

void carry_sources(const State& from, State& to, std::vector<std::string>& dropped) {
  const Renumbering kinds =
      renumber(names_of(from.engine->spec.sources), names_of(to.engine->spec.sources));
  from.sources.for_each([&](const Source& source) {
    const std::string& id = source.added.options.id;
    if (const auto kind = kinds[source.kind]) {
      to.sources.set(source_key(id), std::make_shared<Source>(Source{source.added, *kind}));
    } else {
      dropped.push_back(
          fmt::format("'{}' was removed: the recipe has no source '{}'", id, source.added.kind));
    }
  });
}

bool has_new_image(const std::string& input, const Spec& before, const Spec& after) {
  const ImageInput* old = image_of(before, input);
  const ImageInput* image = image_of(after, input);
  return image != nullptr && (old == nullptr || *old->cells != *image->cells);
}

}  // namespace

State migrate(const State& state, const Recipe& recipe, Inputs inputs,
              std::vector<std::string>& dropped) {
  const Engine& engine = *state.engine;
  if (recipe.grid() != engine.spec.grid) {
    fail(ErrorKind::argument, "a running world cannot change its grid, size or wrap");
  }
  for (const std::string& name : recipe.inputs()) {
    if (has_new_image(name, engine.spec, Access::compiled(recipe).spec)) continue;
    if (const auto kept = engine.inputs.find(name); kept != engine.inputs.end())
      inputs.insert(*kept);
  }
  State next = generate(recipe, {engine.seed, std::move(inputs), engine.runtime});
  if (next.engine->hash == engine.hash) return state;
  next.tick = state.tick;
  carry_chunks(state, next);
  carry_sources(state, next, dropped);
  plan_for_edits(next);
  return Ticker(next).settled_at_once(next);
}

std::shared_ptr<EventQueue> migrate(const EventQueue& queue, const State& migrated,
                                    std::vector<std::string>& dropped) {
  auto kept = std::make_shared<EventQueue>();
  for (TimedEvent& timed : queue.all()) {
    try {
      check_event(timed.event, migrated.engine->compiled);
      kept->push(std::move(timed));
    } catch (const Error& error) {
      dropped.push_back(fmt::format("tick {}: {}", timed.tick, error.what()));
    }
  }
  return kept;
}

void plan_for_edits(State& state) {
  std::set<std::size_t> edited;
  state.chunks.for_each([&](const ChunkState& chunk) {
    for (const EditPlanes& edit : chunk.edits) edited.insert(edit.editable);
  });
  if (edited != state.plan->edited())
    state.plan = std::make_shared<Plan>(state.engine->recipe, std::move(edited));
}

}  // namespace ecotone::detail
