#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/file.hpp"
#include "export/picture/glyphs.hpp"
#include "export/picture/texture.hpp"

namespace ecotone::detail::exporting::tiled {

/// A cell in Tiled's whole pixels. A hex's side is half its long measure, as Godot needs too.
struct TileShape {
  /// 0 chooses the pixels per cell.
  TileShape(GridShape grid_shape, int pixels_per_cell);

  /// From a tile's centre to that of a cell which lies `way` from it on the map.
  [[nodiscard]] picture::Vec to_pixels(picture::Vec way) const {
    return {way.x * per_unit.x, way.y * per_unit.y};
  }
  /// How many pixels a point lies inside the outline. It is measured from the centre.
  [[nodiscard]] float inset(picture::Vec point) const;

  GridShape grid;
  int width = 0;
  int height = 0;
  picture::Vec per_unit;
};

/// The picture of a Tiled map's tiles: those of each biome, then a river for each set of ways out
/// of a cell. A tile's number depends on the recipe alone.
class Tileset {
 public:
  static constexpr int columns = 16;

  /// Checks the size, and does no long work.
  Tileset(const Recipe& recipe, int pixels_per_cell);

  [[nodiscard]] const TileShape& shape() const { return shape_; }
  [[nodiscard]] int rows() const { return (first_river() + rivers_ + columns - 1) / columns; }
  /// A biome has one tile for each of its `tiles`, or else one.
  [[nodiscard]] int first_of(std::size_t biome) const { return firsts_[biome]; }
  /// The bit that stands for the way to a touching cell, in map units.
  [[nodiscard]] unsigned way_bit(picture::Vec way) const;
  [[nodiscard]] int river(unsigned ways) const {
    return first_river() + static_cast<int>(ways) - 1;
  }

  /// A biome's tiles show the ground and the scatter that it mostly has in the region.
  void write(const WorldView& world, Region region, AtomicFile& file) const;

 private:
  struct BiomeLook {
    picture::Rgb color;
    Pattern pattern = Pattern::plain;
    bool wet = false;
    std::vector<picture::GlyphLook> glyphs;
  };
  using Pixel = std::array<std::uint8_t, 4>;

  [[nodiscard]] int first_river() const { return firsts_.back(); }
  [[nodiscard]] static std::vector<BiomeLook> survey(const WorldView& world, Region region);
  [[nodiscard]] std::vector<Pixel> draw_biome(const BiomeLook& look, int variant,
                                              const picture::Texture& texture) const;
  [[nodiscard]] std::vector<Pixel> draw_river(unsigned ways, picture::Rgb water) const;
  /// `paint(x, y, point)` gives an `Ink`; `point` is measured from the centre.
  template <class Paint>
  [[nodiscard]] std::vector<Pixel> cut_out(const Paint& paint) const;

  TileShape shape_;
  /// One more than there are biomes.
  std::vector<int> firsts_{0};
  std::vector<picture::Vec> ways_;
  int rivers_ = 0;
};

}  // namespace ecotone::detail::exporting::tiled
