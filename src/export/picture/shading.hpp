#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "export/picture/relief.hpp"

namespace ecotone::detail::exporting::picture {

/// What is blended between cells.
struct Shading {
  /// Positive under water and negative on land, about 1 in size.
  float wet = 0;
  float depth = 0;
  float light = 0;
  /// How much of the rock pattern's relief shows, on steep ground of any material.
  float rough = 0;
  /// How much of a mountain there is, where the picture is too small for its shape.
  float mountain = 0;

  friend Shading operator+(const Shading& a, const Shading& b) {
    return {a.wet + b.wet, a.depth + b.depth, a.light + b.light, a.rough + b.rough,
            a.mountain + b.mountain};
  }
  friend Shading operator*(const Shading& a, float times) {
    return {a.wet * times, a.depth * times, a.light * times, a.rough * times, a.mountain * times};
  }
};

struct ShadedCell {
  Shading shading;
  /// Whether it and all its neighbours are under water.
  bool open_water = false;
  /// Whether it is a level top with a neighbour at another height, and large enough to show that.
  bool has_sides = false;
};

/// The light and the water that follow from the heights of a window's cells.
class CellShading {
 public:
  CellShading(const WorldView& world, const Layout& layout, const Window& window, Look look);

  /// Over the window's cells.
  [[nodiscard]] std::span<const CellLevel> levels() const { return levels_; }
  /// For an index into the window.
  [[nodiscard]] const ShadedCell& operator[](std::size_t index) const { return cells_[index]; }

  /// The light at the sides of a level top: its own walls, and the shadows of higher neighbours.
  /// Both lie inside the cell that is drawn, so that no cell hides another.
  [[nodiscard]] float light_at_sides(LocalCell home, Vec from_home) const;

 private:
  [[nodiscard]] const CellLevel& level(LocalCell local) const {
    return levels_[window_.cell_index(local)];
  }
  [[nodiscard]] float top(LocalCell local) const {
    return std::max(level(local).height, level(local).water_level);
  }

  const Layout& layout_;
  const Window& window_;
  SurfaceStyle style_;
  std::vector<CellLevel> levels_;
  std::vector<ShadedCell> cells_;
};

}  // namespace ecotone::detail::exporting::picture
