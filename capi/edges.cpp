#include "ecotone/edges.hpp"

#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

ecotone_status ecotone_recipe_get_edge_kind(const ecotone_recipe* recipe, int32_t kind,
                                            ecotone_edge_kind* info) {
  static_assert(enum_names<EdgeShape>.size() == ECOTONE_EDGE_LINK + 1);
  static_assert(enum_names<EdgeLook>.size() == ECOTONE_EDGE_LOOK_NONE + 1);
  return guarded([&] {
    const EdgeInfo& edge = recipe_entry(held(recipe, "recipe").edges(), kind, "kind of edge");
    const EdgeStyle style = edge_style(edge.look);
    const ecotone_edge_kind ours{.struct_size = 0,
                                 .shape = static_cast<std::int32_t>(edge.shape),
                                 .look = static_cast<std::int32_t>(edge.look),
                                 .has_rule = edge.has_rule(),
                                 .flows = edge.drainage.has_value(),
                                 .rounded = style.rounded,
                                 .drawn_height = style.height};
    write_struct(ours, info, "info");
  });
}

ecotone_status ecotone_has_edge(const ecotone_world* world, const char* kind, ecotone_cell from,
                                ecotone_cell to, ecotone_bool* found) {
  return answer(found, "found", [&] {
    return view_of(world).has_edge(text_of(kind, "kind"), from_c(from), from_c(to));
  });
}

ecotone_status ecotone_get_edges(const ecotone_world* world, const char* kind,
                                 ecotone_region region, ecotone_edge* out, size_t capacity,
                                 size_t* count) {
  return list(out, capacity, count,
              [&] { return view_of(world).edges(text_of(kind, "kind"), from_c(region)); });
}

ecotone_status ecotone_read_edge_masks(const ecotone_world* world, const char* kind,
                                       ecotone_region region, uint8_t* out, size_t capacity) {
  return fill_over(region, out, capacity, [&](Region cells) {
    return view_of(world).read_edge_masks(text_of(kind, "kind"), cells);
  });
}

ecotone_status ecotone_trace_edges(const ecotone_world* world, const char* kind,
                                   ecotone_region region, ecotone_edge_point* out, size_t capacity,
                                   size_t* count) {
  return list(out, capacity, count, [&] {
    std::vector<ecotone_edge_point> points;
    std::int32_t index = 0;
    for (const EdgeLine& line :
         trace_edges(view_of(world), text_of(kind, "kind"), from_c(region))) {
      // A closed line has as many edges as points, so it comes round to its first point again.
      for (std::size_t i = 0; i <= line.edges.size(); ++i) {
        const std::size_t point = i % line.points.size();
        const Edge onward = line.edges[std::min(i, line.edges.size() - 1)];
        points.push_back({to_c(line.points[point]), to_c(onward), index, line.widths[point]});
      }
      ++index;
    }
    return points;
  });
}

ecotone_status ecotone_find_bridges(const ecotone_world* world, ecotone_region region,
                                    ecotone_bridge* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return find_bridges(view_of(world), from_c(region)); });
}

ecotone_status ecotone_get_step_value(const ecotone_world* world, const char* formula,
                                      ecotone_cell from, ecotone_cell to, float* value) {
  return answer(value, "value", [&] {
    return view_of(world).step_value(text_of(formula, "formula"), from_c(from), from_c(to));
  });
}

ecotone_status ecotone_read_steps(const ecotone_world* world, const char* formula,
                                  ecotone_region region, float* out, size_t capacity) {
  return guarded([&] {
    const Snapshot moment = view_of(world).snapshot();
    const StepValues steps = moment.read_steps(text_of(formula, "formula"), from_c(region));
    const int directions = moment.grid().directions();
    const std::size_t cells = from_c(region).area();
    auto next = room_for(cells * static_cast<std::size_t>(directions), out, capacity).begin();
    for (std::size_t cell = 0; cell < cells; ++cell) {
      for (int direction = 0; direction < directions; ++direction)
        *next++ = steps.into(cell, direction);
    }
  });
}
