#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "export/picture/canvas.hpp"

namespace ecotone::detail::exporting::picture {

/// One line of UTF-8 text, laid out in the built-in font. A character that the font lacks becomes a
/// box, and a long line is cut short with an ellipsis.
class Lettering {
 public:
  /// `height` is that of a capital letter, in pixels.
  Lettering(std::string_view text, float height);

  [[nodiscard]] float width() const { return static_cast<float>(width_) * scale_; }
  /// False if the text was cut short or has a box in it.
  [[nodiscard]] bool whole() const { return whole_; }

  /// `start` is the left end of the line, half way up a capital letter. `bold` widens the strokes
  /// by that many pixels on each side.
  void draw(Canvas& canvas, Vec start, Ink ink, float bold = 0) const;

 private:
  /// Its origin is in font units from the start of the baseline, with y upward.
  struct Glyph {
    int index = 0;
    int x = 0;
    int y = 0;
  };

  void add_letter(int character);
  void add_accent(int character);

  std::vector<Glyph> glyphs_;
  /// The last of `glyphs_` that is not an accent.
  std::size_t letter_ = 0;
  /// Pixels for each font unit.
  float scale_;
  int width_ = 0;
  bool whole_ = true;
};

}  // namespace ecotone::detail::exporting::picture
