#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ecotone/mesh.hpp"
#include "ecotone/navigation.hpp"
#include "ecotone/steering.hpp"
#include "keys.hpp"
#include "objects.hpp"
#include "strategy/path_objects.hpp"

namespace ecotone::godot {
namespace {

struct NavigationObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeNavigation";
};

/// A terrain's positions are in cells from the centre of its origin, which keeps them precise.
std::vector<Point> map_points(Point origin, std::span<const Vector3> positions) {
  std::vector<Point> points;
  points.reserve(positions.size());
  for (const Vector3 at : positions) points.push_back({origin.x + at.x, origin.y + at.z});
  return points;
}

std::vector<Point> smooth_points(PathfinderObject& self, View view, Point from, Point to,
                                 const SearchOptions& options) {
  const SmoothPath path = self.use(
      [&](Pathfinder& finder) { return smooth_path(finder, view.get(), from, to, options); });
  if (path.points.empty() && !path.exact) {
    refuse(PathResult().limit_message() + "; give it a \"max_cost\"");
  }
  return path.points;
}

std::vector<Vector3> path_on_surface(PathfinderObject& finder, View view, Cell origin, Vector3 from,
                                     Vector3 to, const SearchOptions& options) {
  const Point centre = view.get().grid().position(origin);
  const std::vector<Point> ends = map_points(centre, std::vector{from, to});
  const std::vector<Point> points = smooth_points(finder, view, ends[0], ends[1], options);
  std::vector<Vector3> positions;
  positions.reserve(points.size());
  const Snapshot ground =
      options.player ? view.get().known_view(*options.player) : view.get().snapshot();
  for (const std::optional<float> height : heights_at(ground, points)) {
    const Point at = points[positions.size()];
    positions.push_back({static_cast<float>(at.x - centre.x), height.value_or(0),
                         static_cast<float>(at.y - centre.y)});
  }
  return positions;
}

/// As the terrain's `cell_at`.
std::vector<Cell> cells_under(View view, Cell origin, std::span<const Vector3> positions) {
  constexpr std::int32_t lost = std::numeric_limits<std::int32_t>::min();
  const Grid grid = view.get().grid();
  std::vector<Cell> cells;
  cells.reserve(positions.size());
  for (const Point at : map_points(grid.position(origin), positions)) {
    const Cell cell =
        std::abs(at.x) < 1.8e9 && std::abs(at.y) < 1.8e9 ? grid.cell_at(at) : Cell{lost, lost};
    cells.push_back(cell.x == lost ? cell : grid.wrapped(cell).value_or(cell));
  }
  return cells;
}

/// `up` and `lift` give a position's global y.
std::vector<float> global_heights(View view, Cell origin, std::span<const Vector3> positions,
                                  bool on_water, Vector3 up, float lift) {
  const std::vector<Point> points = map_points(view.get().grid().position(origin), positions);
  std::vector<float> heights;
  heights.reserve(points.size());
  for (const std::optional<float> found : heights_at(view.get(), points, on_water)) {
    const Vector3 at = positions[heights.size()];
    const float height = found.value_or(at.y);
    heights.push_back(up.x * at.x + up.y * height + up.z * at.z + lift);
  }
  return heights;
}

std::vector<Vector3> level_directions(const FlowFieldObject& field, View view, Cell origin,
                                      std::span<const Vector3> positions) {
  const std::vector<Point> points = map_points(view.get().grid().position(origin), positions);
  std::vector<Vector3> directions;
  directions.reserve(points.size());
  for (const Point direction : flow_directions(field.get(), points)) {
    directions.push_back({static_cast<float>(direction.x), 0, static_cast<float>(direction.y)});
  }
  return directions;
}

Dictionary bake_chunk(View view, const std::string& movement, Region region, Cell origin,
                      bool on_water) {
  const NavigationMesh mesh = navigation_mesh(
      view.get(), movement, region,
      {.origin = view.get().grid().position(origin), .on_water = on_water, .clockwise = true});
  std::vector<Variant> polygons;
  polygons.reserve(mesh.indices.size() / 3);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    polygons.emplace_back(std::span(mesh.indices).subspan(i, 3));
  }
  std::vector<Vec3> links;
  for (const auto& [from, to] : mesh.links) links.insert(links.end(), {from, to});
  return {{"vertices", mesh.positions}, {"polygons", polygons}, {"links", links}};
}

void declare_steering() {
  Class<PathfinderObject>().method(
      "find_smooth_path(view, from, to, options)",
      "The corners of a path between any two map points, with both ends; empty if there is none. "
      "It is the path of [method find_path], with the same options, straightened wherever that "
      "crosses no barrier and costs no more. Over the seam of a map that wraps, its points run on "
      "past the border.\nMap points are those of [method EcotoneGrid.position_of]. For global "
      "positions, use [method EcotoneTerrain3D.find_smooth_path].",
      smooth_points, {Dictionary()});

  Class<FlowFieldObject> field;
  field.method(
      "get_direction(point)",
      "The direction in which to move from a map point, of length 1. In a goal's cell it "
      "points at the centre, and shrinks to zero there. Zero where there is no path. A "
      "unit that moves at most a quarter of a cell along each direction crosses no "
      "barrier, and arrives.\nFor global positions, use "
      "[method EcotoneTerrain3D.directions_at].",
      [](const FlowFieldObject& self, Point at) { return flow_direction(self.get(), at); });
  field.method("get_directions(points)", "[method get_direction] for many units in one call.",
               [](const FlowFieldObject& self, std::span<const Vector2> given) {
                 std::vector<Point> points;
                 points.reserve(given.size());
                 for (const Vector2 at : given) points.push_back({at.x, at.y});
                 return flow_directions(self.get(), points);
               });
}

void declare_navigation() {
  Class<NavigationObject> native("Internal: moves units over an [EcotoneTerrain3D].");
  native.static_method("cells_at(view, origin, positions)", "", cells_under);
  native.static_method("heights_at(view, origin, positions, on_water, up, lift)", "",
                       global_heights);
  native.static_method("find_smooth_path(finder, view, origin, from, to, options)", "",
                       path_on_surface);
  native.static_method("directions_at(field, view, origin, positions)", "", level_directions);
  native.static_method("bake(view, movement, region, origin, on_water)", "", bake_chunk);
  native.static_method(
      "find_stale(before, after, movement, chunks)", "",
      [](View before, View after, const std::string& movement, const std::vector<Region>& chunks) {
        return stale_navigation(before.get(), after.get(), movement, chunks);
      });
  native.static_method("get_vertex_spacing()", "", [] { return navigation_vertex_spacing; });
}

const Declaration real_time_declaration([] {
  declare_steering();
  declare_navigation();
});

}  // namespace
}  // namespace ecotone::godot
