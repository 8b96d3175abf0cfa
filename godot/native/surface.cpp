#include "ecotone/look.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/rivers.hpp"
#include "snapshot_object.hpp"

namespace ecotone::godot {
namespace {

using View = const SnapshotObject&;

Dictionary describe_reach(const RiverReach& reach) {
  std::vector<Point> points;
  std::vector<float> widths;
  for (const RiverPoint& point : reach.points) {
    points.push_back(point.position);
    widths.push_back(point.width);
  }
  return {{"cell", reach.cell},
          {"upstream", reach.upstream},
          {"downstream", reach.downstream},
          {"points", points},
          {"widths", widths}};
}

std::vector<Dictionary> describe_rivers(View self, Region region) {
  std::vector<Dictionary> reaches;
  for (const RiverReach& reach : trace_rivers(self.get(), region)) {
    reaches.push_back(describe_reach(reach));
  }
  return reaches;
}

Dictionary describe_ground(View self, Region region, int level) {
  const GroundMesh mesh =
      ground_mesh(self.get(), region, {.level = level, .materials = true, .clockwise = true});
  std::vector<std::uint8_t> materials;
  std::vector<float> weights;
  for (const MaterialMix& mix : mesh.materials) {
    materials.insert(materials.end(), mix.materials.begin(), mix.materials.end());
    weights.insert(weights.end(), mix.weights.begin(), mix.weights.end());
  }
  return {{"origin", mesh.origin},   {"positions", mesh.positions}, {"normals", mesh.normals},
          {"indices", mesh.indices}, {"cliffs", mesh.cliffs},       {"materials", materials},
          {"weights", weights}};
}

Dictionary describe_water(View self, Region region) {
  const WaterMesh mesh = water_mesh(self.get(), region, {.clockwise = true});
  return {{"origin", mesh.origin},
          {"positions", mesh.positions},
          {"depths", mesh.depths},
          {"indices", mesh.indices}};
}

Dictionary describe_items(std::span<const ScatterItem> items) {
  std::vector<Cell> cells;
  std::vector<std::uint8_t> scatters;
  std::vector<std::uint8_t> slots;
  std::vector<Vector2> offsets;
  std::vector<float> rotations;
  std::vector<float> scales;
  for (const ScatterItem& item : items) {
    cells.push_back(item.cell);
    scatters.push_back(item.scatter);
    slots.push_back(item.slot);
    offsets.push_back({item.offset_x, item.offset_y});
    rotations.push_back(item.rotation);
    scales.push_back(item.scale);
  }
  return {{"cells", cells},     {"scatters", scatters},   {"slots", slots},
          {"offsets", offsets}, {"rotations", rotations}, {"scales", scales}};
}

Dictionary describe_scatter(View self, Region region, bool include_hidden) {
  if (include_hidden) return describe_items(self.get().read_scatter(region));
  const Point origin = self.get().grid().position({region.x, region.y});
  std::vector<ScatterItem> items;
  std::vector<Vector3> positions;
  for (const PlacedItem& placed : place_scatter(self.get(), region)) {
    items.push_back(placed.item);
    positions.push_back({static_cast<float>(placed.at.x - origin.x), placed.height,
                         static_cast<float>(placed.at.y - origin.y)});
  }
  Dictionary described = describe_items(items);
  described.set("origin", origin);
  described.set("positions", positions);
  return described;
}

const Declaration surface_declaration([] {
  Class<SnapshotObject> view;
  view.method("read_scatter(region, include_hidden)", "See [method EcotoneWorldView.read_scatter].",
              describe_scatter, {false});
  view.method("trace_rivers(region)", "See [method EcotoneWorldView.trace_rivers].",
              describe_rivers);
  view.method("make_ground_mesh(region, level)", "See [method EcotoneWorldView.make_ground_mesh].",
              describe_ground, {0});
  view.method("make_water_mesh(region)", "See [method EcotoneWorldView.make_water_mesh].",
              describe_water);
});

}  // namespace
}  // namespace ecotone::godot
