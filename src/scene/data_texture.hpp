#pragma once

#include <cstdint>
#include <span>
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
  bool update_weights(const WorldView& world);
  bool update_rivers(std::span<const RiverReach> rivers, Point origin);

  [[nodiscard]] bool empty() const { return weights_.empty(); }
  [[nodiscard]] SceneTexture pack() const;

 private:
  Region chunk_;
  std::vector<std::uint8_t> overlays_;
  std::vector<std::uint8_t> weights_;
  /// What the weights cross-fade from.
  std::vector<std::uint8_t> old_weights_;
  std::vector<std::uint8_t> rivers_;
};

}  // namespace ecotone::detail::scene
