#pragma once

#include <array>
#include <vector>

#include "export/picture/layout.hpp"

namespace ecotone::detail::exporting::picture {

/// Detail finer than a cell, at one pixel.
struct Texel {
  /// Bends borders, by less than half a cell.
  Vec warp{};
  /// Decides which of several materials shows. Each part is within about ±1.
  Vec patches{};
  /// The light that each pattern's own relief adds.
  std::array<float, static_cast<std::size_t>(Pattern::field) + 1> light{};

  [[nodiscard]] float of(Pattern pattern) const { return light[static_cast<std::size_t>(pattern)]; }
};

/// A tile of detail that repeats over the map. It is fixed to the cells, and fits a wrap.
class Texture {
 public:
  Texture(const Layout& layout, Executor& executor);

  [[nodiscard]] const Texel& at(int x, int y) const { return texels_[rows_[y] + columns_[x]]; }

 private:
  std::vector<Texel> texels_;
  std::vector<std::size_t> columns_;
  std::vector<std::size_t> rows_;
};

}  // namespace ecotone::detail::exporting::picture
