#pragma once

#include "export/picture/layout.hpp"

/// Markers that are drawn over the map.
namespace ecotone::detail::exporting::picture {

[[nodiscard]] Rgb owner_color(int owner);

/// Throws if a cell of the path or a start is off the map.
void check_path_and_starts(const Grid& grid, const ExportOptions& options);

[[nodiscard]] Painter resource_painter(const WorldView& world, const Layout& layout);
/// Sources, with their routes, and with their names if `named`.
[[nodiscard]] Painter source_painter(const WorldView& world, const Layout& layout, bool named);
/// The options' path and starts. Throws if they cannot be drawn.
[[nodiscard]] Painter path_painter(const Layout& layout, const ExportOptions& options);

}  // namespace ecotone::detail::exporting::picture
