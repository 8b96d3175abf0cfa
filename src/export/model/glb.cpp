#include <algorithm>
#include <cmath>
#include <optional>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/look.hpp"
#include "ecotone/structures.hpp"
#include "export/known_land.hpp"
#include "export/model/surface.hpp"
#include "export/plans.hpp"
#include "export/region.hpp"
#include "grid/clip.hpp"
#include "scene/look_math.hpp"
#include "surface/layout.hpp"

namespace ecotone {
namespace detail::exporting::model {
namespace {

std::vector<Region> chunks_of(Region region) {
  std::vector<Region> chunks;
  for (std::int32_t y = 0; y < region.height; y += chunk_side) {
    for (std::int32_t x = 0; x < region.width; x += chunk_side) {
      chunks.push_back({region.x + x, region.y + y, std::min(chunk_side, region.width - x),
                        std::min(chunk_side, region.height - y)});
    }
  }
  return chunks;
}

tinygltf::Value describe_model(const Recipe& recipe, Region region, Point origin) {
  using tinygltf::Value;
  const auto list = [](auto... numbers) { return Value(Value::Array{Value(numbers)...}); };
  Value::Object facts{{"origin", list(origin.x, origin.y)},
                      {"region", list(region.x, region.y, region.width, region.height)}};
  Value::Array materials;
  for (const MaterialInfo& material : recipe.materials()) materials.emplace_back(material.name);
  if (!materials.empty()) facts["materials"] = Value(std::move(materials));
  return Value(std::move(facts));
}

/// The items of one scatter.
struct Instances {
  std::vector<Vec3> translations;
  std::vector<Float4> rotations;
  std::vector<Vec3> scales;
};

std::size_t most_items(bool gpu_instancing) {
  return gpu_instancing ? limits::model_instances : limits::model_nodes;
}

/// The items that stand on the chunks' meshes, by scatter. Throws once there are too many.
std::vector<Instances> gather_scatter(const WorldView& world, std::span<const Region> chunks,
                                      Point origin, bool gpu_instancing) {
  const surface::Layout layout(world.grid());
  std::vector<Instances> kinds(world.recipe().scatters().size());
  std::size_t count = 0;
  for (const Region chunk : chunks) {
    // A mesh runs from centre to centre, so it covers parts of the cells after its last.
    const surface::Block mesh = layout.patches_of(chunk);
    for (const PlacedItem& placed : place_scatter(world, with_margin(world.grid(), chunk, 1))) {
      const std::optional<surface::Block> patch = layout.patch_at(layout.place(placed.at));
      const bool on_mesh = patch && patch->u >= mesh.u && patch->u < mesh.u + mesh.width &&
                           patch->v >= mesh.v && patch->v < mesh.v + mesh.height;
      if (!on_mesh) continue;
      const ScatterItem& item = placed.item;
      const picture::Vec at = picture::offset(origin, placed.at);
      Instances& kind = kinds[item.scatter];
      kind.translations.push_back({at.x, placed.height, at.y});
      // This sine and cosine are approximate, and glTF wants a length of 1.
      const float sine = scene::sine(item.rotation / 2);
      const float cosine = scene::cosine(item.rotation / 2);
      const float length = std::sqrt(sine * sine + cosine * cosine);
      kind.rotations.push_back({0, sine / length, 0, cosine / length});
      kind.scales.push_back({item.scale, placed.vertical_scale, item.scale});
      ++count;
    }
    if (const std::size_t most = most_items(gpu_instancing); count > most) {
      fail(ErrorKind::limit, "the model has more than the limit of {} scattered items; choose {}",
           most, gpu_instancing ? "a smaller region" : "a smaller region, or GPU instancing");
    }
  }
  return kinds;
}

void check_scatter_count(const WorldView& world, std::span<const Region> chunks,
                         bool gpu_instancing) {
  // Counting the items is much quicker than placing them.
  std::size_t candidates = 0;
  for (const Region chunk : chunks) {
    candidates += world.read_scatter(with_margin(world.grid(), chunk, 1)).size();
  }
  if (candidates > most_items(gpu_instancing)) gather_scatter(world, chunks, {}, gpu_instancing);
}

/// For a mesh whose colours are in its vertices.
template <class Mesh>
tinygltf::Primitive add_colored(Gltf& gltf, const Mesh& mesh, int material) {
  std::vector<Float4> colors;
  colors.reserve(mesh.colors.size());
  for (const Color color : mesh.colors) colors.push_back(linear(picture::to_rgb(color)));
  tinygltf::Primitive faces =
      gltf.add_triangles(mesh.positions, mesh.normals, mesh.indices, material);
  faces.attributes["COLOR_0"] = gltf.add_floats(colors);
  return faces;
}

/// Walls, fences and bridges.
void add_structures(Gltf& gltf, int parent, const WorldView& world, std::span<const Region> chunks,
                    Point origin) {
  int group = -1;
  int material = -1;
  for (const Region chunk : chunks) {
    const StructureMesh mesh = structure_mesh(world, chunk);
    if (mesh.indices.empty()) continue;
    if (group < 0) {
      group = gltf.add_node(parent, "Structures");
      material = gltf.add_material("Structures", 0.9);
    }
    const std::string name = fmt::format("Structures {},{}", chunk.x, chunk.y);
    const int node =
        gltf.add_node(group, name, gltf.add_mesh(name, {add_colored(gltf, mesh, material)}));
    gltf.node(node).translation = {mesh.origin.x - origin.x, 0, mesh.origin.y - origin.y};
  }
}

void add_instances(Gltf& gltf, int parent, int material, const ScatterInfo& info,
                   const Instances& items, bool gpu_instancing) {
  using tinygltf::Value;
  const tinygltf::Primitive faces =
      add_colored(gltf, scatter_mesh(info.shape, info.color), material);
  // Names get a suffix, because Godot imports one that ends in "_wheel" as a vehicle's wheel.
  const int mesh = gltf.add_mesh(info.name + " shape", {faces});
  const int group = gltf.add_node(parent, info.name + " items", gpu_instancing ? mesh : -1);
  gltf.node(group).extras = Value(Value::Object{{"scatter", Value(info.name)}});

  const auto& [translations, rotations, scales] = items;
  if (gpu_instancing) {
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

void add_scatter(Gltf& gltf, int parent, const Recipe& recipe, std::span<const Instances> kinds,
                 bool gpu_instancing) {
  const auto none = [](const Instances& items) { return items.translations.empty(); };
  if (std::ranges::all_of(kinds, none)) return;
  const int group = gltf.add_node(parent, "Scatter");
  const int material = gltf.add_material("Scatter", 0.9);
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    if (none(kinds[i])) continue;
    add_instances(gltf, group, material, recipe.scatters()[i], kinds[i], gpu_instancing);
  }
}

/// Checks all that is quick to check, and returns the region.
Region check_model(const Request& request) {
  const Region region = region_to_write(request.recipe.grid(), request.options.region);
  require_cells(region, limits::model_cells, "model");
  check_surface(request, region);
  return region;
}

}  // namespace

Paths plan_glb(const Request& request) {
  const StandardFloats floats;
  const Region region = check_model(request);
  if (request.world != nullptr) {
    check_scatter_count(*request.world, chunks_of(region), request.options.gpu_instancing);
  }
  return {request.file};
}

}  // namespace detail::exporting::model

void write_glb(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  using namespace detail::exporting::model;
  const detail::StandardFloats floats;
  const Snapshot moment = detail::exporting::KnownLand(world, options).view();
  const Recipe recipe = moment.recipe();
  const Region region = check_model({recipe, file, options, &moment});
  const Point origin = moment.grid().position({region.x, region.y});
  detail::AtomicFile out(file);

  // Scatter comes first, so that too many items are refused before the slow meshing.
  const std::vector<Region> chunks = chunks_of(region);
  const auto scatter = gather_scatter(moment, chunks, origin, options.gpu_instancing);

  Gltf gltf;
  const int root = gltf.add_node(-1, "Terrain");
  gltf.node(root).extras = describe_model(recipe, region, origin);
  add_surface(gltf, root, moment, region, chunks, options);
  add_structures(gltf, root, moment, chunks, origin);
  add_scatter(gltf, root, recipe, scatter, options.gpu_instancing);
  gltf.write(out);
  out.commit();
}

}  // namespace ecotone
