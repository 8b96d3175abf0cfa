#pragma once

#include <vector>

#include "export/picture/ground.hpp"
#include "export/picture/sprites.hpp"

namespace ecotone::detail::exporting::picture {

/// Paints the terrain of one window: ground, rivers, cell edges, borders and scatter.
class Terrain {
 public:
  /// Prepares `texture` and `sprites` for this window.
  Terrain(const WorldView& world, const Layout& layout, const Window& window, Texture& texture,
          Sprites& sprites, Look look);

  void paint(Canvas& canvas) const;

 private:
  /// A straight piece of river, in pixels.
  struct RiverSegment {
    Vec from;
    Vec to;
    float radius = 0;
  };

  [[nodiscard]] std::vector<SpriteItem> read_items(const WorldView& world) const;
  void read_rivers(const WorldView& world);
  [[nodiscard]] std::vector<float> river_cover(const Canvas& canvas) const;
  void paint_edges(Canvas& canvas) const;

  Look look_;
  const Layout& layout_;
  const Window& window_;
  const Sprites& sprites_;
  Ground ground_;
  /// Over the window's cells; empty if no layer has owners.
  std::vector<int> owners_;
  std::vector<RiverSegment> rivers_;
};

}  // namespace ecotone::detail::exporting::picture
