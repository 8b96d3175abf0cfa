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
  /// The texture of a model, which brings its own sun, water and scatter.
  bare,
};

/// The land and water under a window, ready to paint.
class Ground {
 public:
  Ground(const WorldView& world, const Layout& layout, const Window& window, const Texture& texture,
         Look look);

  /// `rivers` says how far river water covers each of the canvas's pixels, from 0 to 1.
  void paint(Canvas& canvas, std::span<const float> rivers) const;

  /// How much of a cell lies under snow or ice, from 0 to 1.
  [[nodiscard]] float snow(Place place) const;

 private:
  /// A material, or a biome where the recipe has no materials.
  struct Cover {
    Rgb color;
    Pattern pattern = Pattern::plain;
    /// Picks this cover's patches out of `Texel::patches`.
    Vec patches;
  };

  /// What is blended between cells.
  struct Shape {
    /// Positive under water and negative on land, about 1 in size.
    float wet = 0;
    float depth = 0;
    float light = 0;
    /// Steep ground is craggy, whatever covers it.
    float rough = 0;
  };

  struct Spot {
    MaterialMix covers;
    /// Varies the crops of a field.
    std::uint8_t plot = 0;
    Shape shape;
  };

  class Blend;

  void read_covers(const WorldView& world);
  void read_shapes(const WorldView& world);
  [[nodiscard]] Rgb color_at(Vec position, const Texel& texel, float river, Blend& blend) const;
  [[nodiscard]] Rgb land_color(Vec position, const Texel& texel, const Blend& blend) const;
  [[nodiscard]] Rgb field_color(Rgb crop, Vec position) const;
  [[nodiscard]] Rgb water_color(const Shape& shape, const Texel& texel) const;

  Look look_;
  const Layout& layout_;
  const Window& window_;
  const Texture& texture_;
  Rgb shallow_;
  Rgb deep_;
  std::vector<Cover> covers_;
  std::vector<Spot> spots_;
};

}  // namespace ecotone::detail::exporting::picture
