#pragma once

#include <span>

#include "export/picture/edge_strokes.hpp"

/// Painters for edges, by their look. They keep references to the strokes. Rivers are part of the
/// ground, and are painted with it.
namespace ecotone::detail::exporting::picture {

/// What lies flat: roads, plain lines and, on a `Look::map`, bridges.
[[nodiscard]] Painter road_painter(const WorldView& world, const Layout& layout,
                                   const Window& window, std::span<const EdgeStrokes> kinds,
                                   Look look);
/// What stands: fences and walls, seen from the south as scatter is.
[[nodiscard]] Painter wall_painter(const Layout& layout, std::span<const EdgeStrokes> kinds);

}  // namespace ecotone::detail::exporting::picture
