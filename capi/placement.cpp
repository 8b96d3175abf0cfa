#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

BestCellsOptions best_cells_options(const ecotone_best_cells_options* theirs) {
  const ecotone_best_cells_options options = read_struct(theirs, "options");
  BestCellsOptions ours{.taken = from_c(options.taken, options.taken_count, "taken")};
  if (options.count != 0) ours.count = options.count;
  if (options.spacing != 0) ours.spacing = options.spacing;
  if (options.where != nullptr) ours.where = options.where;
  return ours;
}

/// Writes `convert(starts, index)` for each player.
template <class T, class Convert>
ecotone_status write_starts(const ecotone_world* world, std::int32_t players, T* out,
                            std::size_t capacity, const Convert& convert) {
  return guarded([&] {
    // An invalid number is left for the library to report.
    const bool possible = players >= 0 && players <= limits::starts;
    const std::span room =
        room_for(possible ? static_cast<std::size_t>(players) : 0, out, capacity);
    const Starts starts = fair_starts(view_of(world), players);
    if (!starts.failure.empty()) refuse(starts.failure, ECOTONE_ERROR_NOT_FOUND);
    for (std::size_t i = 0; i < starts.cells.size(); ++i) room[i] = convert(starts, i);
  });
}

}  // namespace

ecotone_status ecotone_get_best_cells(const ecotone_world* world, const char* formula,
                                      ecotone_cell centre, double radius,
                                      const ecotone_best_cells_options* options,
                                      ecotone_scored_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return best_cells(view_of(world), text_of(formula, "formula"), from_c(centre), radius,
                      best_cells_options(options));
  });
}

ecotone_status ecotone_get_best_cells_in(const ecotone_world* world, const char* formula,
                                         ecotone_region region,
                                         const ecotone_best_cells_options* options,
                                         ecotone_scored_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return best_cells(view_of(world), text_of(formula, "formula"), from_c(region),
                      best_cells_options(options));
  });
}

ecotone_status ecotone_get_resources(const ecotone_world* world, ecotone_resource* out,
                                     size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return resources(view_of(world)); });
}

ecotone_status ecotone_get_fair_starts(const ecotone_world* world, int32_t players,
                                       ecotone_scored_cell* out, size_t capacity) {
  return write_starts(world, players, out, capacity,
                      [](const Starts& starts, std::size_t i) { return to_c(starts.cells[i]); });
}

ecotone_status ecotone_get_team_starts(const ecotone_world* world, int32_t players,
                                       ecotone_team_start* out, size_t capacity) {
  return write_starts(world, players, out, capacity, [](const Starts& starts, std::size_t i) {
    return ecotone_team_start{to_c(starts.cells[i].cell), starts.cells[i].score,
                              starts.teams.empty() ? nobody : starts.teams[i]};
  });
}
