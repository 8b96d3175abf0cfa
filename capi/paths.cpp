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
          .within = given(options.has_within, from_c(options.within), "within")};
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
    if (!found && !found.exact) refuse(found.limit_message(), ECOTONE_ERROR_LIMIT);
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

ecotone_status ecotone_find_reach(ecotone_pathfinder* pathfinder, const ecotone_world* world,
                                  ecotone_cell from, double budget,
                                  const ecotone_search_options* options, ecotone_reached_cell* out,
                                  size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return held(pathfinder, "pathfinder")
        .reach(view_of(world), from_c(from), budget, search_options(options));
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

void ecotone_flow_field_free(const ecotone_flow_field* field) { destroy(field); }
