#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ecotone/rivers.hpp"
#include "ecotone/scene.hpp"

namespace ecotone::detail::scene {

/// A chunk's per-cell data, packed into one texture because shaders have few samplers.
/// `docs/scene.md` gives the layout.
class DataTexture {
 public:
  explicit DataTexture(Region chunk) : chunk_(chunk) {}

  // Each returns whether its part of the texture has changed.
  /// The highlighted cells must be wrapped, and in row order.
  bool update_overlays(const WorldView& world, const SceneOverlays& overlays);
  /// Materials and rivers share one cross-fade, so a change of either starts it anew for both.
  /// Leaves the weights as they are without a `world`, and the rivers without `rivers`.
  bool update_ground(const WorldView* world, const std::vector<RiverReach>* rivers, Point origin,
                     bool fades);

  [[nodiscard]] bool empty() const { return weights_.empty(); }
  [[nodiscard]] SceneTexture pack() const;

 private:
  Region chunk_;
  std::vector<std::uint8_t> overlays_;
  std::vector<std::uint8_t> weights_;
  /// What the weights cross-fade from.
  std::vector<std::uint8_t> old_weights_;
  /// Empty if there are none.
  std::vector<std::uint8_t> rivers_;
  /// Nothing unless the last cross-fade changes the rivers.
  std::optional<std::vector<std::uint8_t>> old_rivers_;
};

}  // namespace ecotone::detail::scene
