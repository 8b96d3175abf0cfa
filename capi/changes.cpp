#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

template <class T, class Items>
ecotone_status list_changed(const ecotone_changes* changes, Items Changes::* part, T* out,
                            std::size_t capacity, std::size_t* count) {
  return list(out, capacity, count,
              [&]() -> const Items& { return held(changes, "changes").*part; });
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

ecotone_status ecotone_get_awake_chunks(const ecotone_world* world, size_t* chunks) {
  return answer(chunks, "chunks", [&] { return living(world).awake_chunks(); });
}

ecotone_status ecotone_changes_between(const ecotone_world* before, const ecotone_world* after,
                                       ecotone_changes** changes) {
  return create(changes, "changes", [&] {
    return changes_between(view_of(before, "before"), view_of(after, "after"));
  });
}

ecotone_status ecotone_get_gained_cells(const ecotone_world* before, const ecotone_world* after,
                                        const char* formula, const ecotone_region* within,
                                        ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return gained_cells(view_of(before, "before"), view_of(after, "after"),
                        text_of(formula, "formula"),
                        within != nullptr ? std::optional(from_c(*within)) : std::nullopt);
  });
}

void ecotone_changes_free(const ecotone_changes* changes) { destroy(changes); }

ecotone_status ecotone_changes_is_everything(const ecotone_changes* changes,
                                             ecotone_bool* everything) {
  return answer(everything, "everything", [&] { return held(changes, "changes").everything; });
}

ecotone_status ecotone_changes_get_biomes(const ecotone_changes* changes, ecotone_biome_change* out,
                                          size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::biomes, out, capacity, count);
}

ecotone_status ecotone_changes_get_captures(const ecotone_changes* changes, ecotone_capture* out,
                                            size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::captures, out, capacity, count);
}

ecotone_status ecotone_changes_get_classes(const ecotone_changes* changes,
                                           ecotone_class_change* out, size_t capacity,
                                           size_t* count) {
  return list_changed(changes, &Changes::classes, out, capacity, count);
}

ecotone_status ecotone_changes_get_edges(const ecotone_changes* changes, ecotone_edge_change* out,
                                         size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::edges, out, capacity, count);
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

ecotone_status ecotone_changes_get_stale_water(const ecotone_changes* changes, ecotone_region* out,
                                               size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::stale_water, out, capacity, count);
}

ecotone_status ecotone_changes_get_stale_scatter(const ecotone_changes* changes,
                                                 ecotone_region* out, size_t capacity,
                                                 size_t* count) {
  return list_changed(changes, &Changes::stale_scatter, out, capacity, count);
}

ecotone_status ecotone_changes_get_everywhere(const ecotone_changes* changes, int32_t* flags) {
  return answer(flags, "flags", [&] {
    const Everywhere& stale = held(changes, "changes").everywhere;
    return (stale.biomes ? ECOTONE_EVERYWHERE_BIOMES : 0) |
           (stale.materials ? ECOTONE_EVERYWHERE_MATERIALS : 0) |
           (stale.heights ? ECOTONE_EVERYWHERE_HEIGHTS : 0) |
           (stale.water ? ECOTONE_EVERYWHERE_WATER : 0) |
           (stale.scatter ? ECOTONE_EVERYWHERE_SCATTER : 0) |
           (stale.classes ? ECOTONE_EVERYWHERE_CLASSES : 0) |
           (stale.edges ? ECOTONE_EVERYWHERE_EDGES : 0);
  });
}

ecotone_status ecotone_changes_get_dropped_events(const ecotone_changes* changes, const char** out,
                                                  size_t capacity, size_t* count) {
  return list_changed(changes, &Changes::dropped_events, out, capacity, count);
}
