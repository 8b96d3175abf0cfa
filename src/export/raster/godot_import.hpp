#pragma once

#include <filesystem>
#include <string>

namespace ecotone::detail::exporting::raster {

/// The text for an image's `.import` file, with which Godot leaves every pixel as it is. If `file`
/// exists, its other settings are kept, and so is the id by which scenes refer to the image.
[[nodiscard]] std::string godot_import_for_data(const std::filesystem::path& file);

}  // namespace ecotone::detail::exporting::raster
