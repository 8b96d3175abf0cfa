#pragma once

#include <string_view>
#include <vector>

#include "export/picture/canvas.hpp"

namespace ecotone::detail::exporting::picture {

/// A line of UTF-8 set in capitals of a small stroke font. Accents are dropped from Latin-1
/// letters, any other character outside ASCII is a box, and a long line ends in an ellipsis.
class Lettering {
 public:
  /// `height` is that of a capital, in pixels.
  Lettering(std::string_view text, float height);

  [[nodiscard]] float width() const { return width_ * scale_; }
  [[nodiscard]] float height() const;
  /// Whether all of the text can be read.
  [[nodiscard]] bool whole() const { return whole_; }

  /// `start` is the middle of the left end. `halo` thickens the strokes by that many pixels.
  void draw(Canvas& canvas, Vec start, Ink ink, float halo = 0) const;

 private:
  struct Letter {
    std::string_view strokes;
    float left = 0;
  };

  void add(std::string_view strokes);

  std::vector<Letter> letters_;
  float scale_;
  float width_ = 0;
  bool whole_ = true;
};

}  // namespace ecotone::detail::exporting::picture
