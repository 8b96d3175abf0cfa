#include "convert.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

Grid grid_of(ecotone_grid grid) {
  const auto shape = choice<GridShape>(grid.shape, "grid shape");
  const auto wrap = choice<Wrap>(grid.wrap, "wrap");
  if (grid.width == 0 && grid.height == 0 && wrap == Wrap::none) return Grid(shape);
  return {shape, {grid.width, grid.height}, wrap};
}

}  // namespace

ecotone_status ecotone_grid_wrap_cell(ecotone_grid grid, ecotone_cell cell, ecotone_cell* wrapped,
                                      ecotone_bool* found) {
  return answer(found, "found", [&] {
    const std::optional<Cell> on_map = grid_of(grid).wrapped(from_c(cell));
    required(wrapped, "wrapped") = on_map ? to_c(*on_map) : cell;
    return on_map.has_value();
  });
}

ecotone_status ecotone_grid_distance(ecotone_grid grid, ecotone_cell from, ecotone_cell to,
                                     double* distance) {
  return answer(distance, "distance",
                [&] { return grid_of(grid).distance(from_c(from), from_c(to)); });
}

ecotone_status ecotone_grid_neighbours(ecotone_grid grid, ecotone_cell cell, ecotone_cell* out,
                                       size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return grid_of(grid).neighbours(from_c(cell)); });
}

ecotone_status ecotone_grid_neighbour(ecotone_grid grid, ecotone_cell cell, int32_t direction,
                                      ecotone_cell* neighbour, ecotone_bool* found) {
  return answer(found, "found", [&] {
    const std::optional<Cell> next = grid_of(grid).neighbour(from_c(cell), direction);
    required(neighbour, "neighbour") = next ? to_c(*next) : cell;
    return next.has_value();
  });
}

ecotone_status ecotone_grid_range(ecotone_grid grid, ecotone_cell centre, double radius,
                                  ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return grid_of(grid).range(from_c(centre), radius); });
}

ecotone_status ecotone_grid_ring(ecotone_grid grid, ecotone_cell centre, int32_t radius,
                                 ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return grid_of(grid).ring(from_c(centre), radius); });
}

ecotone_status ecotone_grid_line(ecotone_grid grid, ecotone_cell from, ecotone_cell to,
                                 ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return grid_of(grid).line(from_c(from), from_c(to)); });
}

ecotone_status ecotone_grid_position(ecotone_grid grid, ecotone_cell cell,
                                     ecotone_point* position) {
  return answer(position, "position", [&] { return to_c(grid_of(grid).position(from_c(cell))); });
}

ecotone_status ecotone_grid_corners(ecotone_grid grid, ecotone_cell cell, ecotone_point* out,
                                    size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return grid_of(grid).corners(from_c(cell)); });
}

ecotone_status ecotone_grid_cell_at(ecotone_grid grid, ecotone_point position, ecotone_cell* cell) {
  return answer(cell, "cell", [&] { return to_c(grid_of(grid).cell_at(from_c(position))); });
}
