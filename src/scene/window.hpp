#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ecotone/scene.hpp"
#include "grid/clip.hpp"

/// A chunk's window is its cells and a margin around them, so that shaders can filter across seams.
namespace ecotone::detail::scene {

inline constexpr std::int32_t window_margin = 3;
inline constexpr std::int32_t window_side = scene_chunk_side + 2 * window_margin;
inline constexpr std::size_t window_cells = std::size_t{window_side} * window_side;

/// Its size is the same for a chunk that the map's border cuts short.
[[nodiscard]] inline Region window_of(Region chunk, std::int32_t margin = window_margin) {
  const std::int32_t side = scene_chunk_side + 2 * margin;
  return {chunk.x - margin, chunk.y - margin, side, side};
}

/// Fills a window from `read(region)`. Past an open border the outermost cells repeat.
template <class Read>
[[nodiscard]] auto read_window(const Grid& grid, Region window, Read read) {
  const Region inside = with_margin(grid, window, 0);
  auto values = read(inside);
  if (inside == window) return values;
  decltype(values) padded(window.area());
  for (std::size_t k = 0; k < padded.size(); ++k) {
    const Cell cell = window.cell(k);
    padded[k] = values[inside.index({std::clamp(cell.x, inside.x, inside.x + inside.width - 1),
                                     std::clamp(cell.y, inside.y, inside.y + inside.height - 1)})];
  }
  return padded;
}

/// Without a player, every cell is visible.
[[nodiscard]] inline std::vector<Visibility> read_visibility(const WorldView& world, int player,
                                                             Region region) {
  return player == nobody ? std::vector(region.area(), Visibility::visible)
                          : world.read_fog(player, region);
}

/// For what stands on cells. Explored ones count as visible if they are not to be dimmed.
[[nodiscard]] inline std::vector<Visibility> read_item_fog(const WorldView& world,
                                                           const SceneOverlays& overlays,
                                                           Region region) {
  std::vector<Visibility> fog = read_visibility(world, overlays.fog_player, region);
  if (!overlays.dim_explored) std::ranges::replace(fog, Visibility::explored, Visibility::visible);
  return fog;
}

}  // namespace ecotone::detail::scene
