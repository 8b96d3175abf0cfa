#include "export/picture/glyphs.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr Rgb bark{84, 62, 44};
constexpr Rgb snow_white{214, 222, 232};

/// Shades a round thing from its lit upper left to its dark lower right.
auto rounded(Rgb color, Vec centre, float radius) {
  return [=](Vec point) {
    const float away = dot(point - centre, {0.62F, 0.78F}) / radius;
    return Ink{lit(color, std::clamp(0.08F - 0.62F * away, -0.55F, 0.7F))};
  };
}

void clump(const Pen& pen, Rgb color, Vec centre, float radius) {
  pen.disc(centre, radius, rounded(color, centre, radius));
}

void tree(const Pen& pen, const GlyphLook& look) {
  const float lean = 0.03F * look.quirk;
  pen.shadow({0.13F, 0.01F}, {0.33F, 0.16F}, 0.36F);
  pen.line({0, 0}, {lean, -0.2F}, 0.035F, Ink{bark});
  clump(pen, look.color, {lean, -0.42F}, 0.2F);
  clump(pen, lit(look.color, -0.14F), {0.12F, -0.28F - lean}, 0.17F);
  clump(pen, look.color, {-0.1F, -0.27F + lean}, 0.17F);
}

void conifer(const Pen& pen, const GlyphLook& look) {
  pen.shadow({0.14F, 0}, {0.3F, 0.12F}, 0.34F);
  pen.line({0, 0}, {0, -0.15F}, 0.03F, Ink{bark});
  const Rgb sunny = mix(lit(look.color, 0.45F), snow_white, 0.45F * look.snow);
  const Rgb shady = lit(look.color, -0.35F);
  const auto sides = [&](Vec point) {
    return Ink{mix(sunny, shady, saturate(0.5F + point.x / (0.06F + pen.pixel())))};
  };
  for (const float tier : {0.0F, 1.0F, 2.0F}) {
    const float foot = -0.07F - 0.18F * tier;
    const float half = 0.23F - 0.05F * tier;
    pen.polygon(std::array<Vec, 3>{{{0, foot - 0.38F + 0.02F * tier}, {half, foot}, {-half, foot}}},
                sides);
  }
}

void palm(const Pen& pen, const GlyphLook& look) {
  const Vec crown{0.12F * look.quirk, -0.52F};
  const Vec bend{0.02F * look.quirk, -0.28F};
  pen.shadow({0.18F, 0}, {0.28F, 0.1F}, 0.3F);
  pen.line({0, 0}, bend, 0.032F, Ink{lit(bark, 0.5F)});
  pen.line(bend, crown, 0.028F, Ink{lit(bark, 0.7F)});
  for (const Vec frond :
       {Vec{0.18F, 0}, {-0.18F, 0}, {0.14F, -0.11F}, {-0.13F, -0.12F}, {0, -0.13F}}) {
    const Ink leaf{lit(look.color, -0.1F - 1.8F * frond.x - 1.5F * frond.y)};
    pen.line(crown, crown + frond, 0.052F, leaf);
    pen.line(crown + frond, crown + Vec{1.6F * frond.x, 1.2F * frond.y + 0.1F}, 0.038F, leaf);
  }
}

void dead_tree(const Pen& pen, const GlyphLook& look) {
  const float side = look.quirk < 0 ? -1 : 1;
  const Ink wood{look.color};
  const Vec fork{0.03F * side, -0.3F};
  pen.shadow({0.12F, 0}, {0.22F, 0.07F}, 0.3F);
  pen.line({0, 0}, fork, 0.04F, wood);
  pen.line(fork, {-0.05F * side, -0.62F}, 0.024F, wood);
  pen.line(fork, {0.2F * side, -0.47F}, 0.022F, wood);
  pen.line({0, -0.2F}, {-0.17F * side, -0.34F}, 0.022F, wood);
  pen.line({-0.17F * side, -0.34F}, {-0.2F * side, -0.47F}, 0.014F, wood);
}

void bush(const Pen& pen, const GlyphLook& look) {
  pen.shadow({0.07F, 0.02F}, {0.22F, 0.09F}, 0.28F);
  clump(pen, look.color, {0.07F, -0.07F}, 0.09F);
  clump(pen, look.color, {-0.04F, -0.09F + 0.02F * look.quirk}, 0.115F);
}

void cactus(const Pen& pen, const GlyphLook& look) {
  pen.shadow({0.12F, 0}, {0.2F, 0.06F}, 0.3F);
  for (const float side : {-1.0F, 1.0F}) {
    const Vec elbow{0.13F * side, -0.19F + 0.05F * side * look.quirk};
    const Ink skin{lit(look.color, -0.2F * side)};
    pen.line({0, elbow.y + 0.02F}, elbow, 0.03F, skin);
    pen.line(elbow, elbow + Vec{0, -0.12F}, 0.032F, skin);
  }
  pen.line({0, -0.03F}, {0, -0.42F}, 0.046F,
           [&](Vec point) { return Ink{lit(look.color, std::clamp(-7 * point.x, -0.3F, 0.3F))}; });
}

void rock(const Pen& pen, const GlyphLook& look) {
  const Vec top{0.05F * look.quirk, -0.22F};
  pen.shadow({0.09F, 0.02F}, {0.25F, 0.1F}, 0.34F);
  pen.polygon(
      std::array<Vec, 5>{{{-0.17F, 0}, {-0.12F, -0.15F}, top, {0.17F, -0.1F}, {0.14F, 0.03F}}},
      Ink{lit(look.color, -0.38F)});
  pen.polygon(std::array<Vec, 4>{{{-0.17F, 0}, {-0.12F, -0.15F}, top, {0.02F, 0.01F}}},
              Ink{lit(look.color, 0.3F)});
}

void peak(const Pen& pen, const GlyphLook& look, Vec foot, float size) {
  const Vec summit = foot + Vec{0.1F * look.quirk, -1.05F} * size;
  const float tall = foot.y - summit.y;
  const float per_pixel = 1 / pen.pixel();
  const auto down = [&](Vec point) { return (point.y - summit.y) / tall; };
  const auto flanks = [&](Vec point) {
    const float across = point.x - summit.x;
    const float jag = 0.05F * zigzag(2.3F * down(point) + look.quirk + (across < 0 ? 0.4F : 0));
    return 0.8F * (std::abs(across) - size * down(point) * (0.78F + jag));
  };
  const auto faces = [&](Vec point) {
    const float fall = down(point);
    const float across = (point.x - summit.x) / size;
    const float ridge = fall * (0.06F + 0.15F * zigzag(1.7F * fall + 2 * look.quirk));
    const float shade = saturate(0.5F + (across - ridge) * size * per_pixel);
    const float gullies = zigzag(1.3F * across / (fall + 0.15F) + look.quirk);
    const float snow_line =
        0.8F * std::sqrt(look.snow) * (0.85F + 0.15F * zigzag(4 * across + look.quirk));
    const Rgb color = mix(look.color, snow_white, saturate((snow_line - fall) * tall * per_pixel));
    // The foot fades, so that the mountain grows out of the ground.
    return Ink{lit(color, mix(0.95F - 0.6F * fall, -0.62F + 0.22F * fall, shade) + 0.08F * gullies),
               saturate((1.12F - fall - 0.22F * std::abs(across)) * 3.6F)};
  };
  pen.fill({summit.x - size, summit.y}, {summit.x + size, foot.y + 0.15F * size}, flanks, faces);
}

void mountain(const Pen& pen, const GlyphLook& look) {
  const float side = look.quirk < 0 ? -1 : 1;
  GlyphLook shoulder = look;
  shoulder.quirk = zigzag(3 * look.quirk);
  shoulder.snow *= 0.5F;
  pen.shadow({0.42F, 0.08F}, {0.8F, 0.34F}, 0.3F);
  peak(pen, shoulder, {0.38F * side, 0.1F}, 0.66F);
  peak(pen, look, {0, 0.25F}, 1);
}

void house(const Pen& pen, const GlyphLook& look) {
  pen.shadow({0.12F, 0.02F}, {0.34F, 0.12F}, 0.36F);
  pen.box({-0.2F, -0.19F}, {0.2F, 0.02F}, Ink{lit(paper, -0.36F)});
  pen.polygon(
      std::array<Vec, 5>{
          {{-0.2F, 0.02F}, {-0.2F, -0.19F}, {-0.09F, -0.34F}, {0.02F, -0.19F}, {0.02F, 0.02F}}},
      Ink{paper});
  pen.polygon(
      std::array<Vec, 4>{{{-0.1F, -0.37F}, {0.13F, -0.37F}, {0.26F, -0.16F}, {0.02F, -0.16F}}},
      Ink{look.color});
  pen.line({-0.1F, -0.35F}, {-0.22F, -0.18F}, 0.022F, Ink{lit(look.color, 0.3F)});
  pen.box({-0.12F, -0.11F}, {-0.06F, 0.02F}, Ink{bark});
}

}  // namespace

void draw_glyph(const Pen& pen, const GlyphLook& look) {
  switch (look.shape) {
    case ScatterShape::tree: return tree(pen, look);
    case ScatterShape::conifer: return conifer(pen, look);
    case ScatterShape::palm: return palm(pen, look);
    case ScatterShape::dead_tree: return dead_tree(pen, look);
    case ScatterShape::bush: return bush(pen, look);
    case ScatterShape::cactus: return cactus(pen, look);
    case ScatterShape::rock: return rock(pen, look);
    case ScatterShape::mountain: return mountain(pen, look);
    case ScatterShape::house: return house(pen, look);
  }
}

}  // namespace ecotone::detail::exporting::picture
