#pragma once

#include <vector>

#include "ecotone/scene.hpp"

/// Which chunks a view needs, and in how much detail.
namespace ecotone::detail::scene {

struct ChunkLod {
  /// Of the meshes; negative if the chunk is not drawn.
  int level = -1;
  bool scatter = false;
  bool colliders = false;
  /// From the view's focus.
  double distance = 0;

  [[nodiscard]] bool drawn() const { return level >= 0; }
  [[nodiscard]] bool needed() const { return drawn() || colliders; }
};

/// The view with its distances clamped. Throws if anything else is not finite.
[[nodiscard]] SceneView checked_view(SceneView view);
/// Whether the views differ enough to choose levels of detail again.
[[nodiscard]] bool view_changed(SceneView a, const SceneView& b);
/// The chunks that may be needed: those of a square around the focus.
[[nodiscard]] std::vector<Region> chunks_around(const Grid& grid, const SceneView& view);
[[nodiscard]] ChunkLod choose_lod(const Grid& grid, const SceneView& view, Region chunk,
                                  const ChunkLod& before);

}  // namespace ecotone::detail::scene
