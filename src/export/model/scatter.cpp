#include "export/model/scatter.hpp"

#include <numeric>

#include "base/fail.hpp"
#include "ecotone/export.hpp"
#include "ecotone/rivers.hpp"
#include "export/cell_quad.hpp"
#include "export/model/shapes.hpp"
#include "export/region.hpp"

namespace ecotone::detail::exporting::model {
namespace {

/// The least upward part of the ground's normal on which anything but a mountain stands.
constexpr float steepest_footing = 0.62F;
constexpr float bank_width = 0.14F;

std::size_t most_items(bool gpu_instancing) {
  return gpu_instancing ? limits::model_instances : limits::model_nodes;
}

Point position_of(const Grid& grid, const ScatterItem& item) {
  const Point centre = grid.position(item.cell);
  return {centre.x + item.offset_x, centre.y + item.offset_y};
}

/// A mesh runs from centre to centre, so it has half of its first cells and half of the next.
bool on_mesh(const Grid& grid, Region region, Point point) {
  const CellQuad quad =
      quad_under(grid.shape(), point.x / grid.spacing().x, point.y / grid.spacing().y);
  const Region first = cells_on_map(grid, quad.x, quad.y, quad.x + 2, quad.y + 2);
  return region.contains({first.x, first.y});
}

/// Says whether a point lies in a river, or on its bank.
class RiverBeds {
 public:
  RiverBeds(const WorldView& world, Region cells)
      : cells_(cells),
        reaches_(trace_rivers(world, with_margin(world.grid(), cells, 1))),
        near_(cells.area()) {
    for (const RiverReach& reach : reaches_) {
      const Region around = with_margin(world.grid(), {reach.cell.x, reach.cell.y, 1, 1}, 1);
      for (std::size_t i = 0; i < around.area(); ++i) {
        if (cells.contains(around.cell(i))) near_[cells.index(around.cell(i))].push_back(&reach);
      }
    }
  }

  [[nodiscard]] bool hold(Cell cell, Point point) const {
    const auto way = [&](const RiverPoint& to) {
      return picture::Vec{static_cast<float>(to.position.x - point.x),
                          static_cast<float>(to.position.y - point.y)};
    };
    const auto covers = [&](const RiverPoint& from, const RiverPoint& to) {
      return picture::distance_to_segment({}, way(from), way(to)) < to.width / 2 + bank_width;
    };
    return std::ranges::any_of(near_[cells_.index(cell)], [&](const RiverReach* reach) {
      return std::ranges::adjacent_find(reach->points, covers) != reach->points.end();
    });
  }

 private:
  Region cells_;
  std::vector<RiverReach> reaches_;
  std::vector<std::vector<const RiverReach*>> near_;
};

}  // namespace

Scatter::Scatter(const WorldView& world, Point origin, bool gpu_instancing)
    : world_(world),
      recipe_(world.recipe()),
      origin_(origin),
      gpu_instancing_(gpu_instancing),
      kinds_(recipe_.scatters().size()) {}

void Scatter::gather(Region region) {
  const Grid grid = world_.grid();
  const Region cells = with_margin(grid, region, 1);
  std::vector<ScatterItem> items = world_.read_scatter(cells);
  if (items.empty()) return;
  const RiverBeds rivers(world_, cells);
  std::erase_if(items, [&](const ScatterItem& item) {
    const Point point = position_of(grid, item);
    return !on_mesh(grid, region, point) || rivers.hold(item.cell, point);
  });
  std::vector<Point> points;
  points.reserve(items.size());
  for (const ScatterItem& item : items) points.push_back(position_of(grid, item));

  const auto grounds = surface_at(world_, points);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const ScatterItem& item = items[i];
    const std::optional<SurfacePoint>& ground = grounds[i];
    if (!ground || ground->water || item.scale == 0) continue;
    const bool peak = recipe_.scatters()[item.scatter].shape == ScatterShape::mountain;
    if (!peak && (ground->cliff || ground->normal.y < steepest_footing)) continue;
    // On a slope a peak would stand out like a tower.
    const float sunk = peak ? 0.4F * item.scale * (1 - ground->normal.y) : 0;
    Instances& kind = kinds_[item.scatter];
    kind.translations.push_back({static_cast<float>(points[i].x - origin_.x), ground->height - sunk,
                                 static_cast<float>(points[i].y - origin_.y)});
    kind.rotations.push_back({0, std::sin(item.rotation / 2), 0, std::cos(item.rotation / 2)});
    kind.scales.push_back({item.scale, item.scale, item.scale});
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
  const Solid solid = scatter_solid(info.shape, picture::to_rgb(info.color));
  std::vector<std::uint32_t> indices(solid.positions.size());
  std::iota(indices.begin(), indices.end(), 0);
  tinygltf::Primitive faces = gltf.add_triangles(solid.positions, solid.normals, indices, material);
  faces.attributes["COLOR_0"] = gltf.add_floats(solid.colors);
  // No name ends in the user's: Godot would make a vehicle's wheel of a "mill_wheel".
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
  // Counting the items is much quicker than finding out which of them can stand.
  std::size_t candidates = 0;
  for (const Region region : regions) {
    candidates += world.read_scatter(with_margin(world.grid(), region, 1)).size();
  }
  if (candidates <= most_items(gpu_instancing)) return;
  Scatter scatter(world, {}, gpu_instancing);
  for (const Region region : regions) scatter.gather(region);
}

}  // namespace ecotone::detail::exporting::model
