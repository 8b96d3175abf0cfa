#include "export/plans.hpp"

#include "export/region.hpp"

namespace ecotone {

using namespace detail::exporting;

std::vector<std::filesystem::path> plan_export(const Recipe& recipe, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options) {
  switch (format) {
    case ExportFormat::csv:
      static_cast<void>(region_to_write(recipe.grid(), options.region));
      break;
    case ExportFormat::png: return plan_picture(recipe, file, options);
    case ExportFormat::gif: return plan_animation(recipe, file, options);
    case ExportFormat::glb: return plan_model(recipe, file, options);
    case ExportFormat::tmj:
    case ExportFormat::tmx: return plan_tiled_map(recipe, file, options);
    case ExportFormat::exr:
    case ExportFormat::r16:
    case ExportFormat::png16: return plan_height_map(recipe, file, options);
    case ExportFormat::splat: return plan_splat(recipe, file, options);
  }
  return {file};
}

std::vector<std::filesystem::path> plan_export(const WorldView& world, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options) {
  Paths paths = plan_export(world.recipe(), format, file, options);
  switch (format) {
    case ExportFormat::png: check_picture(world, options); break;
    case ExportFormat::gif: check_animation(world, options); break;
    case ExportFormat::glb: check_model(world, options); break;
    case ExportFormat::exr:
    case ExportFormat::r16:
    case ExportFormat::png16: check_height_map(world, options); break;
    case ExportFormat::csv:
    case ExportFormat::tmj:
    case ExportFormat::tmx:
    case ExportFormat::splat: break;
  }
  return paths;
}

}  // namespace ecotone
