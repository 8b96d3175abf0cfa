#include "objects.hpp"

namespace ecotone::godot {

/// A `Vector2i` of q and r.
template <>
struct Convert<Axial> {
  static constexpr Type type = Convert<Cell>::type;
  static Axial from(const Variant& value) {
    const Cell pair = Convert<Cell>::from(value);
    return {pair.x, pair.y};
  }
  static Variant to(Axial axial) {
    if (!std::in_range<std::int32_t>(axial.q) || !std::in_range<std::int32_t>(axial.r)) {
      refuse("these axial coordinates do not fit a Vector2i");
    }
    return Cell{static_cast<std::int32_t>(axial.q), static_cast<std::int32_t>(axial.r)};
  }
};

namespace {

using GridRef = const GridObject&;

void declare_shape(Class<GridObject>& grid) {
  grid.static_method(
      "create(shape, size, wrap)", "A grid without a world. A size of zero makes it infinite.",
      [](GridShape shape, Size size, Wrap wrap) {
        return GridObject(size == Size{} && wrap == Wrap::none ? Grid(shape)
                                                               : Grid(shape, size, wrap));
      },
      {Size{}, "none"});
  grid.method("get_shape()", "\"hex\", \"hex-flat\" or \"square\".",
              [](GridRef self) { return self.grid.shape(); });
  grid.method("get_wrap()", "\"none\", \"x\" or \"xy\".",
              [](GridRef self) { return self.grid.wrap(); });
  grid.method("is_finite()", "Whether the map has a size.",
              [](GridRef self) { return self.grid.finite(); });
  grid.method("get_size()", "Columns and rows; zero when infinite.",
              [](GridRef self) { return self.grid.size(); });
  grid.method("get_bounds()", "The whole map. An error when infinite.",
              [](GridRef self) { return self.grid.bounds(); });
  grid.method("has_cell(cell)", "False past an open border.",
              [](GridRef self, Cell cell) { return self.grid.wrapped(cell).has_value(); });
  grid.method("wrap_cell(cell)", "The cell wrapped onto the map; unchanged past an open border.",
              [](GridRef self, Cell cell) { return self.grid.wrapped(cell).value_or(cell); });
}

void declare_cells(Class<GridObject>& grid) {
  grid.method("get_neighbours(cell)", "The cells that share an edge, clockwise.",
              [](GridRef self, Cell cell) { return self.grid.neighbours(cell); });
  grid.method("get_direction_count()",
              "The directions of edges and steps: 6 on hexes, and 8 on squares.",
              [](GridRef self) { return self.grid.directions(); });
  grid.method(
      "get_neighbour(cell, direction)",
      "The next cell in a direction, or null if there is none. Directions count clockwise "
      "from east, or from south-east on flat hexes. On squares the odd ones are diagonal.",
      [](GridRef self, Cell cell, int direction) { return self.grid.neighbour(cell, direction); });
  grid.method("get_distance(from, to)",
              "The fewest steps between the cells. A diagonal counts as √2.",
              [](GridRef self, Cell from, Cell to) { return self.grid.distance(from, to); });
  grid.method(
      "get_range(centre, radius)", "The cells within that distance.",
      [](GridRef self, Cell centre, double radius) { return self.grid.range(centre, radius); });
  grid.method("get_ring(centre, radius)", "The cells at that distance, clockwise.",
              [](GridRef self, Cell centre, int radius) { return self.grid.ring(centre, radius); });
  grid.method("get_line(from, to)", "A straight line of adjacent cells, with both ends.",
              [](GridRef self, Cell from, Cell to) { return self.grid.line(from, to); });
}

void declare_coordinates(Class<GridObject>& grid) {
  grid.method("to_axial(cell)", "The axial coordinates (q, r), which add like vectors.",
              [](GridRef self, Cell cell) { return self.grid.to_axial(cell); });
  grid.method("from_axial(axial)", "The cell at (q, r).",
              [](GridRef self, Axial axial) { return self.grid.from_axial(axial); });
  grid.static_method("axial_length(axial)", "Hex steps from the origin.",
                     [](Axial axial) { return axial.length(); });
  grid.static_method("axial_rotated(axial, sixths)", "Turned clockwise about the origin.",
                     [](Axial axial, int sixths) { return axial.rotated(sixths); });
  grid.method("position_of(cell)", "The cell's centre. Neighbours are one unit apart.",
              [](GridRef self, Cell cell) { return self.grid.position(cell); });
  grid.method("cell_at(position)", "The cell whose centre is nearest. Does not wrap.",
              [](GridRef self, Point position) { return self.grid.cell_at(position); });
  grid.method("get_corners(cell)", "The cell's outline, clockwise.",
              [](GridRef self, Cell cell) { return self.grid.corners(cell); });
  grid.method("get_spacing()", "The distance between columns, and between rows.",
              [](GridRef self) { return self.grid.spacing(); });
}

const Declaration grid_declaration([] {
  Class<GridObject> grid(
      "The geometry of a map: neighbours, distances, ranges and lines.\n"
      "Get it from [method EcotoneWorldView.get_grid]. Cells are those of a [TileMapLayer] in its "
      "default stacked layout. Lists of cells are wrapped, and leave out what is off the map.");
  declare_shape(grid);
  declare_cells(grid);
  declare_coordinates(grid);
});

}  // namespace
}  // namespace ecotone::godot
