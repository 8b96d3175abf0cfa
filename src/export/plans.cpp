#include "export/plans.hpp"

#include "export/region.hpp"

namespace ecotone {

std::vector<std::filesystem::path> plan_export(const WorldView& world, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options) {
  switch (format) {
    case ExportFormat::csv:
      static_cast<void>(detail::region_to_write(world.grid(), options.region));
      break;
    case ExportFormat::png: return detail::plan_picture(world, file, options);
    case ExportFormat::glb: return detail::plan_model(world, file, options);
    case ExportFormat::tmj:
    case ExportFormat::tmx: return detail::plan_tiled_map(world, file, options);
    case ExportFormat::exr:
    case ExportFormat::r16:
    case ExportFormat::png16: return detail::plan_height_map(world, file, options);
    case ExportFormat::splat: return detail::plan_splat(world, file, options);
  }
  return {file};
}

}  // namespace ecotone
