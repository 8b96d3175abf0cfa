#pragma once

#include "ecotone/recipe_info.hpp"
#include "export/picture/canvas.hpp"

namespace ecotone::detail::exporting::picture {

/// At scale 1 a glyph stays within this many cells of its foot.
inline constexpr float glyph_reach = 1.3F;

struct GlyphLook {
  ScatterShape shape = ScatterShape::tree;
  Rgb color{};
  /// Tells one item from the next, from -1 to 1.
  float quirk = 0;
  /// How snowy the ground is, from 0 to 1.
  float snow = 0;
};

/// Draws a scattered item, seen from the south and lit from the west. It stands on the pen's
/// origin.
void draw_glyph(const Pen& pen, const GlyphLook& look);

}  // namespace ecotone::detail::exporting::picture
