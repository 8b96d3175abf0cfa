#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

/// Runs `change`, and hands over the changes that it returns, if any, to a caller who wants them.
template <class Change>
ecotone_status changing(ecotone_world* world, ecotone_changes** out, const Change& change) {
  if (out == nullptr) return guarded([&] { change(living(world)); });
  return guarded([&] {
    *out = nullptr;
    World& live = living(world);
    auto handle = std::make_unique<ecotone_changes>();
    Recipe before = live.recipe();
    std::optional<Changes> changes = change(live);
    if (!changes) return;
    handle->value = {std::move(*changes), std::move(before), live.recipe()};
    *out = handle.release();
  });
}

template <class T, class Items>
ecotone_status list_changed(const ecotone_changes* changes, Items Changes::* part, T* out,
                            std::size_t capacity, std::size_t* count) {
  return list(out, capacity, count,
              [&]() -> const Items& { return held(changes, "changes").changes.*part; });
}

}  // namespace

ecotone_status ecotone_step(ecotone_world* world, uint64_t ticks, ecotone_changes** changes) {
  return changing(world, changes, [&](World& live) { return live.step(ticks); });
}

ecotone_status ecotone_step_for(ecotone_world* world, uint32_t microseconds, ecotone_bool* whole,
                                ecotone_changes** changes) {
  return changing(world, changes, [&](World& live) {
    required(whole, "whole") = 0;
    std::optional<Changes> made = live.step_for(std::chrono::microseconds(microseconds));
    *whole = made.has_value();
    return made;
  });
}

ecotone_status ecotone_restore(ecotone_world* world, const ecotone_world* snapshot,
                               ecotone_changes** changes) {
  return changing(world, changes, [&](World& live) {
    return live.restore(view_of(snapshot, "snapshot").snapshot());
  });
}

ecotone_status ecotone_apply_recipe(ecotone_world* world, const ecotone_recipe* recipe,
                                    const ecotone_input* inputs, size_t input_count,
                                    ecotone_changes** changes) {
  return changing(world, changes, [&](World& live) {
    return live.apply_recipe(held(recipe, "recipe"), inputs_of(inputs, input_count));
  });
}

ecotone_status ecotone_get_awake_chunks(const ecotone_world* world, size_t* chunks) {
  return answer(chunks, "chunks", [&] { return living(world).awake_chunks(); });
}

ecotone_status ecotone_changes_between(const ecotone_world* before, const ecotone_world* after,
                                       ecotone_changes** changes) {
  return create(changes, "changes", [&] {
    const Snapshot first = view_of(before, "before").snapshot();
    const Snapshot second = view_of(after, "after").snapshot();
    return HeldChanges{changes_between(first, second), first.recipe(), second.recipe()};
  });
}

void ecotone_changes_free(const ecotone_changes* changes) { destroy(changes); }

ecotone_status ecotone_changes_is_everything(const ecotone_changes* changes,
                                             ecotone_bool* everything) {
  return answer(everything, "everything",
                [&] { return held(changes, "changes").changes.everything; });
}

ecotone_status ecotone_changes_get_biomes(const ecotone_changes* changes, ecotone_biome_change* out,
                                          size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::biomes, out, capacity, count);
}

ecotone_status ecotone_changes_get_captures(const ecotone_changes* changes, ecotone_capture* out,
                                            size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::captures, out, capacity, count);
}

ecotone_status ecotone_changes_get_stale_materials(const ecotone_changes* changes,
                                                   ecotone_region* out, size_t capacity,
                                                   size_t* count) {
  return list_changed(changes, &Changes::stale_materials, out, capacity, count);
}

ecotone_status ecotone_changes_get_stale_heights(const ecotone_changes* changes,
                                                 ecotone_region* out, size_t capacity,
                                                 size_t* count) {
  return list_changed(changes, &Changes::stale_heights, out, capacity, count);
}

ecotone_status ecotone_changes_get_stale_scatter(const ecotone_changes* changes,
                                                 ecotone_region* out, size_t capacity,
                                                 size_t* count) {
  return list_changed(changes, &Changes::stale_scatter, out, capacity, count);
}

ecotone_status ecotone_changes_get_dropped_events(const ecotone_changes* changes, const char** out,
                                                  size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::dropped_events, out, capacity, count);
}
