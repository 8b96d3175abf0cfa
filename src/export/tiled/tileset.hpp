#pragma once

#include <cstddef>
#include <vector>

#include "base/file.hpp"
#include "ecotone/world_view.hpp"
#include "export/picture/canvas.hpp"

namespace ecotone::detail::exporting::tiled {

using picture::Vec;

/// A cell in Tiled's whole pixels. A hex's side is half its long measure, as Godot needs too.
struct TileShape {
  /// 0 pixels per cell means the default.
  TileShape(GridShape grid_shape, int pixels_per_cell);

  /// Converts an offset on the map to pixels.
  [[nodiscard]] Vec to_pixels(Vec way) const { return {way.x * per_unit.x, way.y * per_unit.y}; }
  /// How many pixels inside the outline a point lies. `point` is measured from the centre.
  [[nodiscard]] float inset(Vec point) const;

  GridShape grid;
  int width = 0;
  int height = 0;
  Vec per_unit;
};

/// The image of a Tiled map's tiles: first those of each biome, then a river tile for each set of
/// neighbours that it can connect, then those of each class's members. A tile's number depends on
/// the recipe alone.
class Tileset {
 public:
  static constexpr int columns = 16;

  /// Checks the size, and does no long work.
  Tileset(const Recipe& recipe, int pixels_per_cell);

  [[nodiscard]] const TileShape& shape() const { return shape_; }
  [[nodiscard]] int rows() const { return (count_ + columns - 1) / columns; }
  /// A biome has one tile for each of its `tiles`, or else one.
  [[nodiscard]] int first_of(std::size_t biome) const { return firsts_[biome]; }
  /// The same for a member of a class.
  [[nodiscard]] int first_of(std::size_t cell_class, std::size_t member) const {
    return member_firsts_[cell_class][member];
  }
  /// The bit for the neighbour at this offset, which is in map units.
  [[nodiscard]] unsigned way_bit(Vec way) const;
  [[nodiscard]] int river(unsigned ways) const {
    return first_river() + static_cast<int>(ways) - 1;
  }

  /// A biome's tiles show the ground and the scatter that it mostly has in the region. A member's
  /// show its scatter, or else a dot in its colour.
  void write(const WorldView& world, Region region, AtomicFile& file) const;

 private:
  [[nodiscard]] int first_river() const { return firsts_.back(); }

  TileShape shape_;
  /// Each biome's first tile, and then the first river tile.
  std::vector<int> firsts_{0};
  std::vector<Vec> ways_;
  int rivers_ = 0;
  std::vector<std::vector<int>> member_firsts_;
  int count_ = 0;
};

}  // namespace ecotone::detail::exporting::tiled
