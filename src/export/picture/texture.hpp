#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "export/picture/layout.hpp"

namespace ecotone::detail::exporting::picture {

/// A texel of a ground pattern, in the picture's sunlight.
struct PatternSample {
  Rgb tint{1, 1, 1};
  /// What the slope of its relief adds.
  float light = 0;

  [[nodiscard]] Rgb on(Rgb color) const { return lit(color * tint, light); }
};

/// One repeat of a pattern, row by row.
[[nodiscard]] std::vector<PatternSample> sample_pattern(Pattern pattern, int side);

/// Detail finer than a cell, for each pixel of a picture. It is fixed to the map, and fits a wrap.
class Texture {
 public:
  struct Noise {
    /// Bends borders, by less than half a cell.
    Vec warp{};
    /// Decides which of several materials shows. Each part is within about ±1.
    Vec patches{};
  };

  using Patterns = std::bitset<enum_names<Pattern>.size()>;

  explicit Texture(const Layout& layout);

  /// Draws the noise and these patterns, unless they have been drawn already.
  void prepare(Patterns needed, Executor& executor);

  [[nodiscard]] Noise noise(int x, int y) const {
    const std::size_t k = noise_tile_.index(x, y);
    return {{noise_[0][k], noise_[1][k]}, {noise_[2][k], noise_[3][k]}};
  }
  /// The pattern must have been prepared.
  [[nodiscard]] const PatternSample& sample(Pattern pattern, int x, int y) const {
    return patterns_[static_cast<std::size_t>(pattern)][pattern_tile_.index(x, y)];
  }

 private:
  /// Maps pixels to the texels of an image that repeats after about `cells` cells.
  struct Tile {
    Tile(const Layout& layout, double about_cells, bool square);

    [[nodiscard]] std::size_t index(int x, int y) const { return rows[y] + columns[x]; }

    Point cells;
    Size texels;
    std::vector<std::size_t> columns;
    std::vector<std::size_t> rows;
  };

  void draw_noise(std::size_t plane);

  Tile noise_tile_;
  Tile pattern_tile_;
  std::array<std::vector<float>, 4> noise_;
  std::array<std::vector<PatternSample>, enum_names<Pattern>.size()> patterns_;
};

}  // namespace ecotone::detail::exporting::picture
