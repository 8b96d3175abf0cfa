#pragma once

#include <filesystem>
#include <vector>

#include "ecotone/export.hpp"

/// Each format's part of `plan_export`: it checks the options, and lists the files to be written.
namespace ecotone::detail::exporting {

using Paths = std::vector<std::filesystem::path>;

struct Request {
  const Recipe& recipe;
  const std::filesystem::path& file;
  const ExportOptions& options;
  /// If null, the checks that need a world are skipped.
  const WorldView* world = nullptr;
};

namespace picture {
Paths plan_png(const Request& request);
Paths plan_gif(const Request& request);
}  // namespace picture

namespace model {
Paths plan_glb(const Request& request);
}  // namespace model

namespace tiled {
Paths plan_map(const Request& request);
}  // namespace tiled

namespace raster {
Paths plan_height_map(const Request& request);
Paths plan_splat(const Request& request);
}  // namespace raster

}  // namespace ecotone::detail::exporting
