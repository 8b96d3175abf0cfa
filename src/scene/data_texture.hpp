#pragma once

#include <optional>
#include <vector>

#include "ecotone/scene.hpp"
#include "scene/cell_planes.hpp"
#include "scene/river_field.hpp"

namespace ecotone::detail::scene {

/// A chunk's per-cell data, packed into one texture because shaders have few samplers.
/// `docs/scene.md` gives the layout.
class DataTexture {
 public:
  explicit DataTexture(Region chunk) : chunk_(chunk) {}

  // Each returns whether its part of the texture has changed.
  /// Also the roads. The highlighted cells must be wrapped, and in row order.
  bool update_overlays(const WorldView& world, const SceneOverlays& overlays);
  /// Materials and rivers share one cross-fade, so a change of either starts it anew for both.
  /// Leaves the materials as they are without a `world`, and the rivers without `rivers`.
  bool update_ground(const WorldView* world, const std::vector<surface::RiverSegment>* rivers,
                     Point origin, bool fades);

  [[nodiscard]] bool empty() const { return materials_.empty(); }
  [[nodiscard]] SceneTexture pack() const;

 private:
  Region chunk_;
  Plane overlays_;
  Plane edges_;
  Plane materials_;
  int material_bits_ = 0;
  /// What the materials cross-fade from.
  Plane old_materials_;
  /// Empty if there are none.
  RiverField rivers_;
  /// Nothing unless the last cross-fade changes the rivers.
  std::optional<RiverField> old_rivers_;
};

}  // namespace ecotone::detail::scene
