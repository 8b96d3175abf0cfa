#pragma once

#include <span>
#include <vector>

#include "export/picture/layout.hpp"

/// Hills and mountains, rendered from the ground's mesh.
namespace ecotone::detail::exporting::picture {

/// A cell as the surface has it: `hill` and `mountain` stand on `height`, or are part of a prism's.
struct CellLevel {
  float height = 0;
  float water_level = 0;
  float hill = 0;
  float mountain = 0;
};

/// Row by row.
[[nodiscard]] std::vector<CellLevel> read_cell_levels(const WorldView& world, Region cells);

/// The light on ground that rises by `slope` for each cell, for `lit`. The sun is in the
/// north-west.
[[nodiscard]] float sunlight_on(Vec slope, float hollow = 0);

struct ReliefPixel {
  /// How much of the cells' own shading `light` replaces. The next four are multiplied by it.
  float cover = 0;
  float light = 0;
  /// As in `GroundMesh`.
  float rock = 0;
  float peak = 0;
  /// How far up the picture this ground has moved, in cells.
  float lean = 0;
  /// From a mountain, from 0 to 1.
  float shadow = 0;
};

/// The relief under a window. Only the parts of the picture that have any are rendered and stored.
class ReliefImage {
 public:
  /// At fewer pixels a cell the image is empty.
  static constexpr float least_scale = 5;
  /// Hills may need more.
  [[nodiscard]] static bool shows_hills(const Layout& layout, SurfaceStyle style);

  /// `levels` is over the window's cells. On a `Look::map`, mountains lean north, as if seen from
  /// the south, and are lit.
  ReliefImage(const WorldView& world, const Layout& layout, const Window& window,
              std::span<const CellLevel> levels, Look look);

  [[nodiscard]] ReliefPixel at(int x, int y) const {
    y -= top_;
    const std::vector<ReliefPixel>& block = blocks_[(y >> shift_) * columns_ + (x >> shift_)];
    const int within = (1 << shift_) - 1;
    return block.empty() ? ReliefPixel{} : block[((y & within) << shift_) + (x & within)];
  }

 private:
  int top_;
  /// A block is a square whose side is 2 to this power.
  int shift_;
  int columns_;
  std::vector<std::vector<ReliefPixel>> blocks_;
};

}  // namespace ecotone::detail::exporting::picture
