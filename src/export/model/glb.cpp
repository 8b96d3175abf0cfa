#include "base/float_mode.hpp"
#include "export/model/scatter.hpp"
#include "export/model/surface.hpp"
#include "export/plans.hpp"
#include "export/region.hpp"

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

Region model_region(const Grid& grid, const ExportOptions& options) {
  const Region region = region_to_write(grid, options.region);
  require_cells(region, limits::model_cells, "model");
  return region;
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

}  // namespace
}  // namespace detail::exporting::model

detail::exporting::Paths detail::exporting::plan_model(const Recipe& recipe,
                                                       const std::filesystem::path& file,
                                                       const ExportOptions& options) {
  model::check_ground_texture(recipe.grid(), model::model_region(recipe.grid(), options), options);
  return {file};
}

void detail::exporting::check_model(const WorldView& world, const ExportOptions& options) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Region region = model::model_region(moment.grid(), options);
  static_cast<void>(model::Surface(moment, region, {}, options));
  model::check_scatter_count(moment, model::chunks_of(region), options.gpu_instancing);
}

void write_glb(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  using namespace detail::exporting::model;
  const detail::StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Region region = model_region(moment.grid(), options);
  const Point origin = moment.grid().position({region.x, region.y});
  Surface surface(moment, region, origin, options);
  detail::AtomicFile out(file);

  // Scatter comes first, because it is the only part that can still exceed a limit.
  const std::vector<Region> chunks = chunks_of(region);
  Scatter scatter(moment, origin, options.gpu_instancing);
  for (const Region chunk : chunks) scatter.gather(chunk);

  Gltf gltf;
  const int root = gltf.add_node(-1, "Terrain");
  gltf.node(root).extras = describe_model(moment.recipe(), region, origin);
  surface.begin(gltf, root);
  for (double done = 0; const Region chunk : chunks) {
    surface.add_chunk(gltf, chunk);
    if (options.progress) options.progress("meshing", ++done / static_cast<double>(chunks.size()));
  }
  scatter.add_to(gltf, root);
  gltf.write(out);
  out.commit();
}

}  // namespace ecotone
