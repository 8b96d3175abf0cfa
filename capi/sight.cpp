#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

SightOptions sight_options(const ecotone_sight_options* theirs) {
  const ecotone_sight_options options = read_struct(theirs, "options");
  return {given(options.has_eye_height, options.eye_height, "eye_height"),
          given(options.has_target_height, options.target_height, "target_height")};
}

Viewer viewer_of(const ecotone_viewer& viewer) {
  return {from_c(viewer.at), viewer.radius, sight_options(viewer.options)};
}

}  // namespace

ecotone_status ecotone_is_in_sight(const ecotone_world* world, ecotone_cell from, ecotone_cell to,
                                   const ecotone_sight_options* options, ecotone_bool* seen) {
  return answer(seen, "seen", [&] {
    return in_sight(view_of(world), from_c(from), from_c(to), sight_options(options));
  });
}

ecotone_status ecotone_get_field_of_view(const ecotone_world* world, const ecotone_viewer* viewer,
                                         ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count,
              [&] { return field_of_view(view_of(world), viewer_of(required(viewer, "viewer"))); });
}

ecotone_status ecotone_reveal(ecotone_world* world, int32_t player, const ecotone_viewer* viewers,
                              size_t viewer_count) {
  return guarded([&] {
    std::vector<Viewer> all;
    for (const ecotone_viewer& viewer : array_of(viewers, viewer_count, "viewers"))
      all.push_back(viewer_of(viewer));
    reveal(living(world), player, all);
  });
}

ecotone_status ecotone_set_visible_cells(ecotone_world* world, int32_t player,
                                         const ecotone_cell* cells, size_t cell_count) {
  return guarded(
      [&] { living(world).set_visible_cells(player, from_c(cells, cell_count, "cells")); });
}

ecotone_status ecotone_explore(ecotone_world* world, int32_t player, const ecotone_cell* cells,
                               size_t cell_count) {
  return guarded([&] { living(world).explore(player, from_c(cells, cell_count, "cells")); });
}

ecotone_status ecotone_reset_fog(ecotone_world* world, int32_t player) {
  return guarded([&] { living(world).reset_fog(player); });
}

ecotone_status ecotone_read_fog(const ecotone_world* world, int32_t player, ecotone_region region,
                                uint8_t* out, size_t capacity) {
  return guarded([&] {
    const std::span room = room_over(region, out, capacity);
    std::ranges::transform(view_of(world).read_fog(player, from_c(region)), room.begin(),
                           [](Visibility level) { return static_cast<std::uint8_t>(level); });
  });
}

ecotone_status ecotone_get_known_view(const ecotone_world* world, int32_t player,
                                      const ecotone_world** view) {
  return create(view, "view", [&] { return view_of(world).known_view(player); });
}

ecotone_status ecotone_get_known_by(const ecotone_world* world, int32_t* player) {
  return answer(player, "player", [&] { return view_of(world).known_by().value_or(nobody); });
}
