#pragma once

#include <vector>

#include "export/picture/glyphs.hpp"
#include "export/picture/ground.hpp"

namespace ecotone::detail::exporting::picture {

/// All that the terrain picture shows under a window: ground, rivers, cell edges, borders, scatter.
class Terrain {
 public:
  Terrain(const WorldView& world, const Layout& layout, const Window& window,
          const Texture& texture, Look look);

  void paint(Canvas& canvas) const;

 private:
  /// In pixels, like `Reach`.
  struct Glyph {
    Vec foot;
    float size = 0;
    GlyphLook look;
  };

  /// A short straight piece of river.
  struct Reach {
    Vec from;
    Vec to;
    float radius = 0;
  };

  void read_glyphs(const WorldView& world);
  void read_rivers(const WorldView& world);
  [[nodiscard]] std::vector<float> river_cover(const Canvas& canvas) const;
  void paint_edges(Canvas& canvas) const;

  Look look_;
  const Layout& layout_;
  const Window& window_;
  Ground ground_;
  /// Over the window's cells; empty if no layer has owners.
  std::vector<int> owners_;
  /// From the back to the front.
  std::vector<Glyph> glyphs_;
  std::vector<Reach> rivers_;
};

}  // namespace ecotone::detail::exporting::picture
