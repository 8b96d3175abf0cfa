#include "export/plans.hpp"

#include "export/region.hpp"

namespace ecotone {
namespace detail::exporting {
namespace {

Paths plan(ExportFormat format, const Request& request) {
  switch (format) {
    case ExportFormat::csv:
      static_cast<void>(region_to_write(request.recipe.grid(), request.options.region));
      break;
    case ExportFormat::png: return picture::plan_png(request);
    case ExportFormat::gif: return picture::plan_gif(request);
    case ExportFormat::glb: return model::plan_glb(request);
    case ExportFormat::tmj:
    case ExportFormat::tmx: return tiled::plan_map(request);
    case ExportFormat::exr:
    case ExportFormat::r16:
    case ExportFormat::png16: return raster::plan_height_map(request);
    case ExportFormat::splat: return raster::plan_splat(request);
  }
  return {request.file};
}

}  // namespace
}  // namespace detail::exporting

std::vector<std::filesystem::path> plan_export(const Recipe& recipe, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options) {
  return detail::exporting::plan(format, {recipe, file, options});
}

std::vector<std::filesystem::path> plan_export(const WorldView& world, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options) {
  const Snapshot moment = world.snapshot();
  return detail::exporting::plan(format, {moment.recipe(), file, options, &moment});
}

}  // namespace ecotone
