#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "tick/footprints.hpp"
#include "world/known_view.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// A known view has the sources that are wholly in sight, as a part would give away the rest.
bool is_listed(const state::State& state, const state::Source& source) {
  if (!state.known) return true;
  const Grid& grid = state.spec().grid;
  return std::ranges::all_of(influence::route_cells(grid, source.added.route), [&](Cell cell) {
    return state.known->fog->visibility(checked_cell(grid, cell)) == Visibility::visible;
  });
}

/// Those that this state may list, by id.
std::vector<const state::Source*> listed(const state::State& state,
                                         std::vector<const state::Source*> found) {
  std::erase_if(found, [&](const state::Source* source) { return !is_listed(state, *source); });
  std::sort(found.begin(), found.end(), [](const state::Source* a, const state::Source* b) {
    return a->added.options.id < b->added.options.id;
  });
  return found;
}

template <class Wanted>
std::vector<const state::Source*> sources_where(const state::State& state, Wanted wanted) {
  std::vector<const state::Source*> found;
  world::truth_of(state).sources.for_each([&](const state::Source& source) {
    if (wanted(source)) found.push_back(&source);
  });
  return listed(state, std::move(found));
}

std::vector<AddSource> as_events(const std::vector<const state::Source*>& sources) {
  std::vector<AddSource> events;
  events.reserve(sources.size());
  for (const state::Source* source : sources) events.push_back(source->added);
  return events;
}

}  // namespace

std::vector<AddSource> WorldView::sources() const {
  const auto now = state();
  return as_events(sources_where(*now, [](const state::Source& /*source*/) { return true; }));
}

std::optional<AddSource> WorldView::source(std::string_view id) const {
  const auto now = state();
  const state::Source* found = world::truth_of(*now).source(id);
  return found != nullptr && is_listed(*now, *found) ? std::optional(found->added) : std::nullopt;
}

std::vector<AddSource> WorldView::sources_near(Cell centre, double radius) const {
  if (std::isnan(radius) || radius < 0)
    fail(ErrorKind::argument, "the radius must be 0 or more, not {}", radius);
  const auto now = state();
  const Grid& grid = now->spec().grid;
  centre = checked_cell(grid, centre);
  const StandardFloats floats;
  return as_events(sources_where(*now, [&](const state::Source& source) {
    return state::stands_within(grid, source, centre, radius);
  }));
}

std::vector<SourceShare> WorldView::sources_reaching(Cell cell) const {
  const auto now = state();
  const recipe::Spec& spec = now->spec();
  cell = checked_cell(spec.grid, cell);
  const StandardFloats floats;
  auto near = now->generator->source_index.may_reach(world::truth_of(*now), cell);
  std::vector<SourceShare> shares;
  for (const state::Source* source : listed(*now, std::move(near))) {
    const AddSource& added = source->added;
    for (const tick::LayerFootprint& emitted :
         tick::emit(*now, source->kind, added.route, added.options)) {
      const float weight = emitted.footprint.weight_at(cell);
      if (weight == 0) continue;
      shares.push_back({added.options.id, added.kind, spec.layers[emitted.layer].name,
                        emitted.owner, emitted.amount * weight});
    }
  }
  return shares;
}

}  // namespace ecotone
