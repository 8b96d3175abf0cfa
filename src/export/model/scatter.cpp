#include "export/model/scatter.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "ecotone/export.hpp"
#include "ecotone/look.hpp"
#include "export/cell_quad.hpp"
#include "export/region.hpp"

namespace ecotone::detail::exporting::model {
namespace {

std::size_t most_items(bool gpu_instancing) {
  return gpu_instancing ? limits::model_instances : limits::model_nodes;
}

/// A mesh runs from centre to centre, so it covers half of its first cells and half of those after
/// its last.
bool on_mesh(const Grid& grid, Region region, Point point) {
  const CellQuad quad =
      quad_under(grid.shape(), point.x / grid.spacing().x, point.y / grid.spacing().y);
  const Region first = cells_on_map(grid, quad.x, quad.y, quad.x + 2, quad.y + 2);
  return region.contains({first.x, first.y});
}

}  // namespace

Scatter::Scatter(const WorldView& world, Point origin, bool gpu_instancing)
    : world_(world),
      recipe_(world.recipe()),
      origin_(origin),
      gpu_instancing_(gpu_instancing),
      kinds_(recipe_.scatters().size()) {}

void Scatter::gather(Region region) {
  const Grid grid = world_.grid();
  for (const PlacedItem& placed : place_scatter(world_, with_margin(grid, region, 1))) {
    if (!on_mesh(grid, region, placed.at)) continue;
    const ScatterItem& item = placed.item;
    Instances& kind = kinds_[item.scatter];
    kind.translations.push_back({static_cast<float>(placed.at.x - origin_.x), placed.height,
                                 static_cast<float>(placed.at.y - origin_.y)});
    kind.rotations.push_back({0, std::sin(item.rotation / 2), 0, std::cos(item.rotation / 2)});
    kind.scales.push_back({item.scale, placed.vertical_scale, item.scale});
    ++count_;
  }
  const std::size_t most = most_items(gpu_instancing_);
  if (count_ > most) {
    fail(ErrorKind::limit, "the model has more than the limit of {} scattered items; choose {}",
         most, gpu_instancing_ ? "a smaller region" : "a smaller region, or GPU instancing");
  }
}

void Scatter::add_to(Gltf& gltf, int parent) const {
  if (count_ == 0) return;
  const int group = gltf.add_node(parent, "Scatter");
  const int material = gltf.add_material("Scatter", 0.9);
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    if (!kinds_[kind].translations.empty()) add_kind(gltf, group, kind, material);
  }
}

void Scatter::add_kind(Gltf& gltf, int parent, std::size_t kind, int material) const {
  using tinygltf::Value;
  const ScatterInfo& info = recipe_.scatters()[kind];
  const ScatterMesh shape = scatter_mesh(info.shape, info.color);
  std::vector<Float4> colors;
  colors.reserve(shape.colors.size());
  for (const Color color : shape.colors) colors.push_back(linear(picture::to_rgb(color)));
  tinygltf::Primitive faces =
      gltf.add_triangles(shape.positions, shape.normals, shape.indices, material);
  faces.attributes["COLOR_0"] = gltf.add_floats(colors);
  // Names get a suffix, because Godot imports one that ends in "_wheel" as a vehicle's wheel.
  const int mesh = gltf.add_mesh(info.name + " shape", {faces});
  const int group = gltf.add_node(parent, info.name + " items", gpu_instancing_ ? mesh : -1);
  gltf.node(group).extras = Value(Value::Object{{"scatter", Value(info.name)}});

  const auto& [translations, rotations, scales] = kinds_[kind];
  if (gpu_instancing_) {
    const std::string extension = "EXT_mesh_gpu_instancing";
    const Value::Object attributes{{"TRANSLATION", Value(gltf.add_floats(translations, false))},
                                   {"ROTATION", Value(gltf.add_floats(rotations, false))},
                                   {"SCALE", Value(gltf.add_floats(scales, false))}};
    gltf.node(group).extensions[extension] =
        Value(Value::Object{{"attributes", Value(attributes)}});
    return gltf.require_extension(extension);
  }
  for (std::size_t i = 0; i < translations.size(); ++i) {
    tinygltf::Node& node =
        gltf.node(gltf.add_node(group, fmt::format("{} item {}", info.name, i + 1), mesh));
    node.translation = {translations[i].x, translations[i].y, translations[i].z};
    node.rotation.assign(rotations[i].begin(), rotations[i].end());
    node.scale = {scales[i].x, scales[i].y, scales[i].z};
  }
}

void check_scatter_count(const WorldView& world, std::span<const Region> regions,
                         bool gpu_instancing) {
  // Counting the items is much quicker than placing them.
  std::size_t candidates = 0;
  for (const Region region : regions) {
    candidates += world.read_scatter(with_margin(world.grid(), region, 1)).size();
  }
  if (candidates <= most_items(gpu_instancing)) return;
  Scatter scatter(world, {}, gpu_instancing);
  for (const Region region : regions) scatter.gather(region);
}

}  // namespace ecotone::detail::exporting::model
