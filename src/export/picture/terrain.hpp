#pragma once

#include <span>

#include "export/picture/edge_strokes.hpp"
#include "export/picture/layout.hpp"
#include "export/picture/sprites.hpp"
#include "export/picture/texture.hpp"

/// Painters for the rows of one window. Each prepares the texture or the sprites that it needs,
/// and keeps references to all its arguments but the world.
namespace ecotone::detail::exporting::picture {

/// Land, rivers and water.
[[nodiscard]] Painter ground_painter(const WorldView& world, const Layout& layout,
                                     const Window& window, std::span<const EdgeStrokes> edges,
                                     Texture& texture, Look look);
/// The outlines of cells, and the borders of the first layer that has owners.
[[nodiscard]] Painter outline_painter(const WorldView& world, const Layout& layout,
                                      const Window& window);
/// It leaves out the items that would stand on an edge.
[[nodiscard]] Painter scatter_painter(const WorldView& world, const Layout& layout,
                                      const Window& window, std::span<const EdgeStrokes> edges,
                                      Sprites& sprites);

}  // namespace ecotone::detail::exporting::picture
