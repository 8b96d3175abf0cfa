#pragma once

#include "ecotone/export.hpp"
#include "export/file_set.hpp"

/// Each format's part of `plan_export`.
namespace ecotone::detail::exporting {

/// These check the options against the recipe alone, and list the files to be written.
Paths plan_picture(const Recipe& recipe, const std::filesystem::path& file,
                   const ExportOptions& options);
Paths plan_animation(const Recipe& recipe, const std::filesystem::path& file,
                     const ExportOptions& options);
Paths plan_model(const Recipe& recipe, const std::filesystem::path& file,
                 const ExportOptions& options);
Paths plan_tiled_map(const Recipe& recipe, const std::filesystem::path& file,
                     const ExportOptions& options);
Paths plan_height_map(const Recipe& recipe, const std::filesystem::path& file,
                      const ExportOptions& options);
Paths plan_splat(const Recipe& recipe, const std::filesystem::path& file,
                 const ExportOptions& options);

/// These do the checks that need a world.
void check_picture(const WorldView& world, const ExportOptions& options);
void check_animation(const WorldView& world, const ExportOptions& options);
void check_model(const WorldView& world, const ExportOptions& options);
void check_height_map(const WorldView& world, const ExportOptions& options);

}  // namespace ecotone::detail::exporting
