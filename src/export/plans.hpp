#pragma once

#include "ecotone/export.hpp"
#include "export/file_set.hpp"

/// Each format's part of `plan_export`.
namespace ecotone::detail {

Paths plan_picture(const WorldView& world, const std::filesystem::path& file,
                   const ExportOptions& options);
Paths plan_model(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options);
Paths plan_tiled_map(const WorldView& world, const std::filesystem::path& file,
                     const ExportOptions& options);
Paths plan_height_map(const WorldView& world, const std::filesystem::path& file,
                      const ExportOptions& options);
Paths plan_splat(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options);

}  // namespace ecotone::detail
