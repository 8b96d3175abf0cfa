#include "export/picture/font.hpp"

// Static, so that it cannot clash with a game's own copy.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>

#include "base/fail.hpp"

/// The bytes of the font's file. cmake/font.cmake generates the definition.
extern const std::uint64_t ecotone_font_file[];

namespace ecotone::detail::exporting::picture {
namespace {

constexpr std::size_t most_letters = 40;
/// Bounds the work on a text that is mostly accents.
constexpr std::size_t most_text_bytes = 1024;
/// Every font keeps its box for missing characters here.
constexpr int missing_glyph = 0;

/// Unicode's canonical combining classes, which say where an accent goes.
enum CombiningClass {
  overlay = 1,
  attached_below = 202,
  below = 220,
  above = 230,
  subscript = 240
};

/// In font units, with y upward.
struct GlyphBox {
  int left = 0;
  int bottom = 0;
  int right = 0;
  int top = 0;
};

const stbtt_fontinfo* built_in_font() {
  static const stbtt_fontinfo font = [] {
    stbtt_fontinfo info{};
    const auto* file = reinterpret_cast<const unsigned char*>(ecotone_font_file);
    if (stbtt_InitFont(&info, file, 0) == 0 || stbtt_FindGlyphIndex(&info, 'H') == missing_glyph) {
      fail(ErrorKind::data, "the built-in font, ECOTONE_FONT, is damaged or has no Latin letters");
    }
    return info;
  }();
  return &font;
}

int glyph_of(int character) {
  const bool control = utf8proc_category(character) == UTF8PROC_CATEGORY_CC;
  return control ? missing_glyph : stbtt_FindGlyphIndex(built_in_font(), character);
}

GlyphBox box_of(int glyph) {
  GlyphBox box;
  stbtt_GetGlyphBox(built_in_font(), glyph, &box.left, &box.bottom, &box.right, &box.top);
  return box;
}

float capital_height() { return static_cast<float>(box_of(glyph_of('H')).top); }

/// An accent above an i or a j, Latin or Cyrillic, replaces its dot.
int without_dot(int character) {
  if (character == 'i' || character == 0x456) return 0x131;
  return character == 'j' || character == 0x458 ? 0x237 : character;
}

/// In normalization form C, which joins a letter and its accents wherever Unicode has a character
/// for them. Invisible characters are dropped, and each byte that is not UTF-8 becomes a zero.
std::vector<std::int32_t> composed_characters(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.begin(), text.end());
  for (utf8proc_ssize_t at = 0; at < std::ssize(bytes);) {
    std::int32_t character = 0;
    const auto count = utf8proc_iterate(&bytes[at], std::ssize(bytes) - at, &character);
    if (count < 0) bytes[at] = 0;
    at += std::max<utf8proc_ssize_t>(count, 1);
  }
  const auto form =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_IGNORE);
  std::vector<std::int32_t> characters(
      utf8proc_decompose(bytes.data(), std::ssize(bytes), nullptr, 0, form));
  utf8proc_decompose(bytes.data(), std::ssize(bytes), characters.data(), std::ssize(characters),
                     form);
  characters.resize(utf8proc_normalize_utf32(characters.data(), std::ssize(characters), form));
  return characters;
}

int combining_class(int character) { return utf8proc_get_property(character)->combining_class; }

/// `origin` is on the baseline, in pixels.
void paint_glyph(Canvas& canvas, int glyph, Vec origin, float scale, Ink ink) {
  const Vec corner{std::floor(origin.x), std::floor(origin.y)};
  const Vec shift = origin - corner;
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  stbtt_GetGlyphBitmapBoxSubpixel(built_in_font(), glyph, scale, scale, shift.x, shift.y, &left,
                                  &top, &right, &bottom);
  const int columns = right - left;
  const int rows = bottom - top;
  left += static_cast<int>(corner.x);
  top += static_cast<int>(corner.y);
  if (top >= canvas.bottom() || top + rows <= canvas.top()) return;

  std::vector<std::uint8_t> coverage(static_cast<std::size_t>(columns) * rows);
  stbtt_MakeGlyphBitmapSubpixel(built_in_font(), coverage.data(), columns, rows, columns, scale,
                                scale, shift.x, shift.y, glyph);
  for (int y = std::max(top, canvas.top()); y < std::min(top + rows, canvas.bottom()); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + columns, canvas.width()); ++x) {
      const float covered = static_cast<float>(coverage[(y - top) * columns + x - left]) / 255;
      canvas.at(x, y) = mix(canvas.at(x, y), ink.color, covered * ink.alpha);
    }
  }
}

}  // namespace

Lettering::Lettering(std::string_view text, float height) : scale_(height / capital_height()) {
  const std::vector<std::int32_t> characters = composed_characters(text.substr(0, most_text_bytes));
  bool cut = text.size() > most_text_bytes;
  std::size_t letters = 0;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const int character = characters[i];
    if (letters > 0 && combining_class(character) != 0 && glyph_of(character) != missing_glyph) {
      add_accent(character);
    } else if (letters++ < most_letters) {
      const bool accented =
          i + 1 < characters.size() && combining_class(characters[i + 1]) == above;
      add_letter(accented ? without_dot(character) : character);
    } else {
      cut = true;
      break;
    }
  }
  if (cut) add_letter(U'…');
  whole_ = !cut && std::ranges::count(glyphs_, missing_glyph, &Glyph::index) == 0;
}

void Lettering::add_letter(int character) {
  const int glyph = glyph_of(character);
  if (!glyphs_.empty()) {
    width_ += stbtt_GetGlyphKernAdvance(built_in_font(), glyphs_[letter_].index, glyph);
  }
  letter_ = glyphs_.size();
  glyphs_.push_back({glyph, width_, 0});
  int advance = 0;
  stbtt_GetGlyphHMetrics(built_in_font(), glyph, &advance, nullptr);
  width_ += advance;
}

/// For accents that Unicode cannot join to their letter, as in Yoruba or stressed Russian.
/// stb_truetype does not read the font's anchor points, so they are placed by the glyphs' boxes.
void Lettering::add_accent(int character) {
  Glyph accent{glyph_of(character), width_, 0};
  const GlyphBox box = box_of(accent.index);
  const GlyphBox letter = box_of(glyphs_[letter_].index);
  const int place = combining_class(character);
  if (place == overlay || place == attached_below || place == below || place == above ||
      place == subscript) {
    accent.x = glyphs_[letter_].x + (letter.left + letter.right - box.left - box.right) / 2;
  }
  // It keeps clear of the letter and of the accents before it.
  int top = letter.top;
  int bottom = letter.bottom;
  for (const Glyph& earlier : std::span(glyphs_).subspan(letter_ + 1)) {
    const GlyphBox taken = box_of(earlier.index);
    top = std::max(top, earlier.y + taken.top);
    bottom = std::min(bottom, earlier.y + taken.bottom);
  }
  const auto gap = static_cast<int>(capital_height() / 10);
  if (place == above) accent.y = top + gap - box.bottom;
  if (place == below) accent.y = bottom - gap - box.top;
  glyphs_.push_back(accent);
}

void Lettering::draw(Canvas& canvas, Vec start, Ink ink, float bold) const {
  // A baseline between two rows of pixels would blur every letter.
  const Vec baseline{std::round(start.x), std::round(start.y + capital_height() * scale_ / 2)};
  for (const Glyph& glyph : glyphs_) {
    const Vec origin =
        baseline + Vec{static_cast<float>(glyph.x), static_cast<float>(-glyph.y)} * scale_;
    paint_glyph(canvas, glyph.index, origin - Vec{bold, 0}, scale_, ink);
    if (bold > 0) paint_glyph(canvas, glyph.index, origin + Vec{bold, 0}, scale_, ink);
  }
}

}  // namespace ecotone::detail::exporting::picture
