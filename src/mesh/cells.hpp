#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "mesh/layout.hpp"

namespace ecotone::detail {

/// Which cells to read from a world for a block, and where each of the block's cells lies among
/// them. Past an open border the outermost cells repeat.
class BlockReader {
 public:
  BlockReader(const Layout& layout, const Block& cells);

  [[nodiscard]] Region region() const { return region_; }
  [[nodiscard]] std::size_t index(int u, int v) const { return along_[u] + across_[v]; }

 private:
  Region region_;
  std::vector<std::size_t> along_;
  std::vector<std::size_t> across_;
};

struct GroundCell {
  /// The centre, measured from the first patch.
  float u = 0;
  float v = 0;
  /// With terraces applied.
  float height = 0;
  float water_level = 0;
  /// The same number for cells between which no biome asks for a cliff.
  std::uint8_t plateau = 0;

  [[nodiscard]] bool wet() const { return water_level > height; }
};

/// The cells that decide the surface of a block of patches. (0, 0) is the first patch's first cell.
class Cells {
 public:
  /// Cells reach this far past the corners of the patches.
  static constexpr int margin = mesh_reach - 1;

  Cells(const WorldView& world, const Layout& layout, const Block& patches);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Block& patches() const { return patches_; }
  [[nodiscard]] const GroundCell& at(int u, int v) const {
    return cells_[static_cast<std::size_t>(v + margin) * stride_ + u + margin];
  }
  [[nodiscard]] bool odd_row(int v) const { return ((patches_.v + v) & 1) != 0; }

  /// Whether two neighbours meet in a cliff.
  [[nodiscard]] bool parted(const GroundCell& a, const GroundCell& b) const {
    const float step = std::abs(a.height - b.height);
    return step > cliff_height_ || (a.plateau != b.plateau && step > least_cliff);
  }
  /// No ground or water over the patches is outside these.
  [[nodiscard]] float floor() const;
  [[nodiscard]] float ceiling() const;

 private:
  /// A lower step would be a strip of rock that lies almost flat.
  static constexpr float least_cliff = 0.0625F;

  Layout layout_;
  Block patches_;
  std::size_t stride_;
  float cliff_height_;
  std::vector<GroundCell> cells_;
  float lowest_;
  float highest_;
};

}  // namespace ecotone::detail
