#include "describe.hpp"
#include "ecotone/look.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/rivers.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

Dictionary describe_reach(const RiverReach& reach) {
  return {{"cell", reach.cell},
          {"upstream", reach.upstream},
          {"downstream", reach.downstream},
          {"points", collect(reach.points, &RiverPoint::position)},
          {"widths", collect(reach.points, &RiverPoint::width)}};
}

std::vector<Dictionary> describe_rivers(View self, Region region) {
  return collect(trace_rivers(self.get(), region), describe_reach);
}

Dictionary describe_ground(View self, Region region, int level) {
  const GroundMesh mesh =
      ground_mesh(self.get(), region, {.level = level, .materials = true, .clockwise = true});
  Dictionary described = describe_mixes(mesh.materials);
  described.set("origin", mesh.origin);
  described.set("positions", mesh.positions);
  described.set("normals", mesh.normals);
  described.set("indices", mesh.indices);
  described.set("cliffs", mesh.cliffs);
  described.set("rock", mesh.rock);
  described.set("peaks", mesh.peaks);
  return described;
}

Dictionary describe_water(View self, Region region) {
  const WaterMesh mesh = water_mesh(self.get(), region, {.clockwise = true});
  return {{"origin", mesh.origin},
          {"positions", mesh.positions},
          {"depths", mesh.depths},
          {"indices", mesh.indices}};
}

Dictionary describe_items(std::span<const ScatterItem> items) {
  const auto offset = [](const ScatterItem& item) { return Vector2{item.offset_x, item.offset_y}; };
  return {{"cells", collect(items, &ScatterItem::cell)},
          {"scatters", collect(items, &ScatterItem::scatter)},
          {"slots", collect(items, &ScatterItem::slot)},
          {"offsets", collect(items, offset)},
          {"rotations", collect(items, &ScatterItem::rotation)},
          {"scales", collect(items, &ScatterItem::scale)}};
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
