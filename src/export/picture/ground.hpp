#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/world_view.hpp"
#include "export/picture/layout.hpp"
#include "export/picture/texture.hpp"

namespace ecotone::detail::exporting::picture {

enum class Look {
  map,
  /// The texture of a model, which has its own lighting, water and scatter.
  bare,
};

/// The land and water under a window, ready to paint.
class Ground {
 public:
  Ground(const WorldView& world, const Layout& layout, const Window& window, Texture& texture,
         Look look);

  /// `rivers` says how far river water covers each of the canvas's pixels, from 0 to 1.
  void paint(Canvas& canvas, std::span<const float> rivers) const;

 private:
  /// A material, or a biome where the recipe has no materials.
  struct Cover {
    Rgb color;
    Pattern pattern = Pattern::plain;
    /// Picks this cover's patches out of `Texture::Noise::patches`.
    Vec patches;
  };

  /// What is blended between cells.
  struct Shape {
    /// Positive under water and negative on land, about 1 in size.
    float wet = 0;
    float depth = 0;
    float light = 0;
    /// How much of the rock pattern's relief shows, on steep ground of any material.
    float rough = 0;
  };

  struct GroundCell {
    MaterialMix covers;
    Shape shape;
  };

  class Blend;

  void read_covers(const WorldView& world);
  void read_shapes(const WorldView& world);
  [[nodiscard]] Rgb color_at(int x, int y, float river, Blend& blend) const;
  [[nodiscard]] Rgb land_color(int x, int y, Vec patches, const Blend& blend) const;
  [[nodiscard]] Rgb water_color(const Shape& shape, Vec patches) const;

  Look look_;
  const Layout& layout_;
  const Window& window_;
  Texture& texture_;
  Rgb shallow_;
  Rgb deep_;
  std::vector<Cover> covers_;
  std::vector<GroundCell> cells_;
};

}  // namespace ecotone::detail::exporting::picture
