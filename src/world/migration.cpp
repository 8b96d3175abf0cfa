#include "world/migration.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/generate.hpp"
#include "recipe/merge.hpp"
#include "state/access.hpp"
#include "state/clearings.hpp"
#include "state/events.hpp"
#include "tick/simulator.hpp"

namespace ecotone::detail::world {
namespace {

std::set<std::string> kinds_removed_by(const recipe::Spec& patch) {
  std::set<std::string> kinds;
  for (const recipe::Override& set : patch.overrides) {
    if (set.path.size() == 2 && set.path[0] == "source" && recipe::is_removal(set))
      kinds.insert(set.path[1]);
  }
  return kinds;
}

const recipe::CompiledRecipe& on_the_same_grid(const Recipe& recipe, const Grid& grid) {
  if (recipe.grid() == grid) return Access::compiled(recipe);
  const auto [width, height] = grid.size();
  fail(ErrorKind::argument, "a running world cannot change its grid, size or wrap{}",
       grid.finite() && recipe.grid().size() != grid.size()
           ? fmt::format("; give the patch the override 'world.size=[{},{}]'", width, height)
           : "");
}

}  // namespace

Migration::Migration(const Snapshot& world, const Recipe& patch, Inputs inputs,
                     const PatchOptions& options)
    : from_(Access::state(world)),
      allow_loss_(options.allow_loss),
      removed_kinds_(kinds_removed_by(Access::compiled(patch).spec)),
      renamed_(from_->spec(), Access::compiled(patch).spec, options.renames),
      settings_(
          carry_settings(*from_->generator, patch, std::move(inputs), options, renamed_, losses_)),
      after_(on_the_same_grid(settings_.recipe, from_->spec().grid)),
      resources_(*from_, *Access::queue(world), after_.spec, renamed_, losses_) {
  const StandardFloats floats;
  carried_.tick = from_->tick;
  state::ChunkMigration{*from_, after_, renamed_, carried_}.run(losses_);
  variables_ = state::carry_variables(*from_, after_, renamed_, losses_);
  if (resources_.keeps_sources()) carry_sources();
  static_cast<void>(new_queue(*Access::queue(world)));
}

void Migration::carry_sources() {
  const state::Renumbering kinds =
      state::renumber(names_of(from_->spec().sources), names_of(after_.spec.sources),
                      recipe::Names::source, renamed_);
  from_->sources.for_each([&](const state::Source& old) {
    const std::string& id = old.added.options.id;
    const std::optional<std::size_t> kind = kinds[old.kind];
    if (kind &&
        !state::clearing_fits(old.added.route, after_.spec.sources[*kind], after_.spec.grid)) {
      losses_.add({LossKind::sources, "routes too long for the 'clears' of the kind", "source"},
                  old.added.kind);
      dropped_sources_.push_back(
          fmt::format("'{}' was removed: its route is too long for its kind's 'clears'", id));
    } else if (kind) {
      auto source = std::make_shared<state::Source>(state::Source{old.added, *kind});
      source->added.kind = after_.spec.sources[*kind].name;
      carried_.sources.set(state::source_key(id), std::move(source));
    } else {
      losses_.add({LossKind::sources, "sources of the kind", "source"}, old.added.kind);
      dropped_sources_.push_back(
          fmt::format("'{}' was removed: the recipe has no source '{}'", id, old.added.kind));
    }
  });
}

state::State Migration::new_state() {
  const state::Generator& generator = *from_->generator;
  const state::State generated = evaluate::generate(
      settings_.recipe, {generator.given_seed, std::move(settings_.inputs), generator.runtime},
      generator.tries);
  unchanged_ = generated.generator->hash == generator.hash && renamed_.empty();
  state::State next = unchanged_ ? *from_ : carried_;
  next.generator = generated.generator;
  next.plan = generated.plan;
  for (const auto& [index, value] : variables_) next.set_variable(index, value);
  complete_state(next);
  if (unchanged_) return next;
  state::count_clearings(next);
  resource_sources_ = resources_.place(next);
  return tick::Simulator(next).settled_at_once(next);
}

std::shared_ptr<state::EventQueue> Migration::new_queue(const state::EventQueue& queue) {
  if (unchanged_) return std::make_shared<state::EventQueue>(queue);
  const StandardFloats floats;
  losses_.forget(LossKind::events);
  dropped_events_.clear();
  auto kept = std::make_shared<state::EventQueue>();
  for (const AddSource& source : resource_sources_) kept->push({from_->tick, source});
  std::vector<TimedEvent> events = queue.all();
  for (TimedEvent& timed : std::span(events).subspan(resources_.replaced_events())) {
    const std::string old_name = state::rename_in(timed.event, renamed_);
    try {
      state::check_event(timed.event, after_);
    } catch (const Error& error) {
      losses_.add({LossKind::events, "queued events for", "event"}, old_name);
      dropped_events_.push_back(fmt::format("tick {}: {}", timed.tick, error.what()));
      continue;
    }
    kept->push(std::move(timed));
  }
  return kept;
}

bool Migration::refused() const {
  return !allow_loss_ && std::ranges::any_of(losses(), [&](const Loss& loss) {
    const bool of_a_source = loss.kind == LossKind::sources || loss.kind == LossKind::events;
    return !of_a_source || !removed_kinds_.contains(loss.name);
  });
}

void Migration::throw_if_refused() const {
  if (!refused()) return;
  std::string list;
  for (const Loss& loss : losses()) list += (list.empty() ? "" : "; ") + loss.text;
  fail(ErrorKind::argument,
       "the patch would discard {}. Give their new names in 'renames', or set 'allow_loss'", list);
}

std::vector<std::string> Migration::dropped() const {
  std::vector<std::string> lines = dropped_sources_;
  lines.insert(lines.end(), dropped_events_.begin(), dropped_events_.end());
  for (const Loss& loss : losses()) {
    if (loss.kind != LossKind::sources && loss.kind != LossKind::events)
      lines.push_back("the patch discarded " + loss.text);
  }
  return lines;
}

void complete_state(state::State& state) {
  std::set<std::size_t> edited;
  state.chunks.for_each([&](const state::ChunkState& chunk) {
    for (const state::EditPlanes& edit : chunk.edits) edited.insert(edit.index);
  });
  state.drive_variables();
  evaluate::plan_for_edits(state, edited);
}

}  // namespace ecotone::detail::world

namespace ecotone {

using namespace detail;
using namespace detail::world;

std::vector<std::string> missing_inputs(const WorldView& world, const Recipe& recipe,
                                        const PatchOptions& options) {
  if (recipe.inputs().empty()) return {};
  const Snapshot before = world.snapshot();
  const state::Generator& generator = *Access::state(before)->generator;
  const recipe::Renaming renamed(generator.spec, Access::compiled(recipe).spec, options.renames);
  state::Losses losses;
  const auto settings = carry_settings(generator, recipe, {}, options, renamed, losses);
  std::vector<std::string> missing;
  for (const std::string& name : settings.recipe.inputs()) {
    if (!settings.inputs.contains(name) && !settings.recipe.has_image(name))
      missing.push_back(name);
  }
  return missing;
}

}  // namespace ecotone
