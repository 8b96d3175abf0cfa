#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

constexpr double no_path = std::numeric_limits<double>::infinity();

SearchOptions search_options(const ecotone_search_options* theirs) {
  const ecotone_search_options options = read_struct(theirs, "options");
  return {.occupied = from_c(options.occupied, options.occupied_count, "occupied"),
          .max_cost = given(options.has_max_cost, options.max_cost, "max_cost").value_or(no_path),
          .within = given(options.has_within, from_c(options.within), "within"),
          .nearest = options.nearest != 0,
          .clearance = given(options.has_clearance, options.clearance, "clearance"),
          .player = given(options.has_player, options.player, "player")};
}

TurnRules turn_rules(const ecotone_turn_rules* theirs) {
  const ecotone_turn_rules rules = read_struct(&required(theirs, "rules"), "rules");
  return {.moves = rules.moves,
          .moves_left = given(rules.has_moves_left, rules.moves_left, "moves_left"),
          .overspend = rules.overspend != 0,
          .zones_of_control = from_c(rules.zones_of_control, rules.zone_count, "zones_of_control")};
}

/// A caller who does not ask whether a search was exact must not take its limit for "no path".
void report_exact(bool is_exact, bool found, ecotone_bool* exact) {
  if (exact != nullptr) {
    *exact = is_exact;
  } else if (!is_exact && !found) {
    refuse(PathResult().limit_message(), ECOTONE_ERROR_LIMIT);
  }
}

PathResult search(ecotone_pathfinder* pathfinder, const ecotone_world* world, ecotone_cell from,
                  ecotone_cell to, const ecotone_search_options* options) {
  return held(pathfinder, "pathfinder")
      .path(view_of(world), from_c(from), from_c(to), search_options(options));
}

std::vector<Cell> cells_and_cost(const PathResult& found, double* cost) {
  Path path = found.value_or(Path{.cost = no_path});
  if (cost != nullptr) *cost = path.cost;
  return std::move(path.cells);
}

}  // namespace

ecotone_status ecotone_pathfinder_create(const char* movement, ecotone_pathfinder** pathfinder) {
  return create(pathfinder, "pathfinder",
                [&] { return Pathfinder(std::string(text_of(movement, "movement"))); });
}

ecotone_status ecotone_pathfinder_prepare(ecotone_pathfinder* pathfinder,
                                          const ecotone_world* world) {
  return guarded([&] { held(pathfinder, "pathfinder").prepare(view_of(world)); });
}

void ecotone_pathfinder_free(const ecotone_pathfinder* pathfinder) { destroy(pathfinder); }

ecotone_status ecotone_find_path(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                 ecotone_cell from, ecotone_cell to,
                                 const ecotone_search_options* options, double* cost,
                                 ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    const PathResult found = search(pathfinder, world, from, to, options);
    report_exact(found.exact, found.has_value(), nullptr);
    return cells_and_cost(found, cost);
  });
}

ecotone_status ecotone_search_path(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                   ecotone_cell from, ecotone_cell to,
                                   const ecotone_search_options* options, double* cost,
                                   ecotone_bool* exact, ecotone_cell* out, size_t capacity,
                                   size_t* count) {
  return list(out, capacity, count, [&] {
    required(exact, "exact") = 0;
    const PathResult found = search(pathfinder, world, from, to, options);
    *exact = found.exact;
    return cells_and_cost(found, cost);
  });
}

ecotone_status ecotone_find_paths(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                  const ecotone_cell* from, const ecotone_cell* to,
                                  size_t pair_count, const ecotone_search_options* options,
                                  size_t* lengths, double* costs, ecotone_cell* out,
                                  size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    if (pair_count > 0) required(lengths, "lengths") = 0;
    const std::vector<PathResult> found =
        held(pathfinder, "pathfinder")
            .paths(view_of(world), from_c(from, pair_count, "from"), from_c(to, pair_count, "to"),
                   search_options(options));
    std::vector<Cell> all;
    for (std::size_t i = 0; i < found.size(); ++i) {
      report_exact(found[i].exact, found[i].has_value(), nullptr);
      const std::vector<Cell> cells =
          cells_and_cost(found[i], costs != nullptr ? costs + i : costs);
      lengths[i] = cells.size();
      all.insert(all.end(), cells.begin(), cells.end());
    }
    return all;
  });
}

ecotone_status ecotone_find_reach(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                  ecotone_cell from, double budget,
                                  const ecotone_search_options* options, ecotone_reached_cell* out,
                                  size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return held(pathfinder, "pathfinder")
        .reach(view_of(world), from_c(from), budget, search_options(options));
  });
}

ecotone_status ecotone_find_turn_path(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                      ecotone_cell from, ecotone_cell to,
                                      const ecotone_turn_rules* rules,
                                      const ecotone_search_options* options, ecotone_bool* exact,
                                      ecotone_turn_step* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    TurnPath path = held(pathfinder, "pathfinder")
                        .turn_path(view_of(world), from_c(from), from_c(to), turn_rules(rules),
                                   search_options(options));
    report_exact(path.exact, !path.steps.empty(), exact);
    return std::move(path.steps);
  });
}

ecotone_status ecotone_find_turn_reach(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                       ecotone_cell from, int32_t turns,
                                       const ecotone_turn_rules* rules,
                                       const ecotone_search_options* options,
                                       ecotone_turn_step* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return held(pathfinder, "pathfinder")
        .turn_reach(view_of(world), from_c(from), turns, turn_rules(rules),
                    search_options(options));
  });
}

ecotone_status ecotone_find_smooth_path(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                        ecotone_point from, ecotone_point to,
                                        const ecotone_search_options* options, double* cost,
                                        ecotone_bool* exact, ecotone_point* out, size_t capacity,
                                        size_t* count) {
  return list(out, capacity, count, [&] {
    SmoothPath path = smooth_path(held(pathfinder, "pathfinder"), view_of(world), from_c(from),
                                  from_c(to), search_options(options));
    report_exact(path.exact, !path.points.empty(), exact);
    if (cost != nullptr) *cost = path.points.empty() ? no_path : path.cost;
    return std::move(path.points);
  });
}

ecotone_status ecotone_make_flow_field(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                       const ecotone_cell* goals, size_t goal_count,
                                       const ecotone_search_options* options,
                                       ecotone_flow_field** field) {
  return create(field, "field", [&] {
    return held(pathfinder, "pathfinder")
        .flow_field(view_of(world), from_c(goals, goal_count, "goals"), search_options(options));
  });
}

ecotone_status ecotone_repair_flow_field(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                         const ecotone_flow_field* kept,
                                         ecotone_flow_field** field) {
  return create(field, "field", [&] {
    return held(pathfinder, "pathfinder").repair(view_of(world), held(kept, "kept"));
  });
}

ecotone_status ecotone_flow_field_get_next(const ecotone_flow_field* field, ecotone_cell from,
                                           ecotone_cell* next) {
  return answer(next, "next", [&] {
    return to_c(held(field, "field").next(from_c(from)).value_or(from_c(from)));
  });
}

ecotone_status ecotone_flow_field_get_cost(const ecotone_flow_field* field, ecotone_cell from,
                                           double* cost) {
  return answer(cost, "cost",
                [&] { return held(field, "field").cost(from_c(from)).value_or(no_path); });
}

ecotone_status ecotone_flow_field_is_exact(const ecotone_flow_field* field, ecotone_cell from,
                                           ecotone_bool* exact) {
  return answer(exact, "exact", [&] { return held(field, "field").exact(from_c(from)); });
}

ecotone_status ecotone_flow_field_get_directions(const ecotone_flow_field* field,
                                                 const ecotone_point* points, size_t point_count,
                                                 ecotone_point* out, size_t capacity) {
  return guarded([&] {
    const std::span room = room_for(point_count, out, capacity);
    std::ranges::transform(
        flow_directions(held(field, "field"), from_c(points, point_count, "points")), room.begin(),
        [](Point direction) { return to_c(direction); });
  });
}

void ecotone_flow_field_free(const ecotone_flow_field* field) { destroy(field); }
