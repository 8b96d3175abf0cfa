#pragma once

#include <vector>

#include "ecotone/scene.hpp"

/// Which chunks a view needs, and in how much detail.
namespace ecotone::detail::scene {

/// The camera moves this far before levels of detail are chosen again.
inline constexpr double view_step = 2;

struct ChunkLod {
  /// Of the meshes; negative if the chunk is not drawn.
  int level = -1;
  bool scatter = false;
  /// From the view's focus.
  double distance = 0;

  [[nodiscard]] bool drawn() const { return level >= 0; }
};

/// The view with its distances clamped. Throws if anything else is not finite.
[[nodiscard]] SceneView checked_view(SceneView view);
/// Whether the views differ enough to choose levels of detail again.
[[nodiscard]] bool view_changed(SceneView a, const SceneView& b);
/// The chunks of the square around a circle.
[[nodiscard]] std::vector<Region> chunks_around(const Grid& grid, Point focus, double radius);
/// From a point, at some height above the map, to the nearest of these cells.
[[nodiscard]] double distance_from(const Grid& grid, Region cells, Point point, double height = 0);
/// What was in range stays so a little further out.
[[nodiscard]] bool in_range(double distance, double limit, bool was_in_range);
[[nodiscard]] ChunkLod choose_lod(const Grid& grid, const SceneView& view, Region chunk,
                                  const ChunkLod& before);

}  // namespace ecotone::detail::scene
