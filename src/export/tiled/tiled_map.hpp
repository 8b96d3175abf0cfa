#pragma once

#include <string>

#include "export/json_text.hpp"
#include "export/tiled/tileset.hpp"

namespace ecotone::detail::exporting::tiled {

/// A region in Tiled's JSON map format. `image` is the name of the tileset's file.
[[nodiscard]] Json tiled_map(const WorldView& world, const ExportOptions& options,
                             const Tileset& tileset, const std::string& image);

}  // namespace ecotone::detail::exporting::tiled
