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

std::vector<Vector3> vectors_of(const std::vector<Vec3>& values) {
  std::vector<Vector3> vectors;
  vectors.reserve(values.size());
  for (const auto& [x, y, z] : values) vectors.push_back({x, y, z});
  return vectors;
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
  return {{"origin", mesh.origin},
          {"positions", vectors_of(mesh.positions)},
          {"normals", vectors_of(mesh.normals)},
          {"indices", mesh.indices},
          {"cliffs", mesh.cliffs},
          {"materials", materials},
          {"weights", weights}};
}

Dictionary describe_water(View self, Region region) {
  const WaterMesh mesh = water_mesh(self.get(), region, {.clockwise = true});
  return {{"origin", mesh.origin},
          {"positions", vectors_of(mesh.positions)},
          {"depths", mesh.depths},
          {"indices", mesh.indices}};
}

const Declaration surface_declaration([] {
  Class<SnapshotObject> view;
  view.method("trace_rivers(region)", "See [method EcotoneWorldView.trace_rivers].",
              describe_rivers);
  view.method("make_ground_mesh(region, level)", "See [method EcotoneWorldView.make_ground_mesh].",
              describe_ground, {0});
  view.method("make_water_mesh(region)", "See [method EcotoneWorldView.make_water_mesh].",
              describe_water);
});

}  // namespace
}  // namespace ecotone::godot
