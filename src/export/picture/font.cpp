#include "export/picture/font.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr float cap_height = 8;
constexpr float gap = 2.6F;
constexpr std::size_t most_letters = 40;

// A glyph is strokes with spaces between; a stroke is points, each a digit of x and a digit of y.
constexpr std::string_view missing = "0151570701";

constexpr std::array<std::string_view, 26> capitals{"083068 1656",
                                                    "08004051534404 4465675808",
                                                    "6150200206285867",
                                                    "00406266480800",
                                                    "50000858 0444",
                                                    "500008 0444",
                                                    "61502002062858676434",
                                                    "0008 6068 0464",
                                                    "0008",
                                                    "4047381807",
                                                    "0008 6005 2368",
                                                    "000858",
                                                    "0800468088",
                                                    "08006860",
                                                    "204062664828060220",
                                                    "08005061645505",
                                                    "204062664828060220 4669",
                                                    "08005061635404 3468",
                                                    "615010010314546567581807",
                                                    "0060 3038",
                                                    "000628486660",
                                                    "003860",
                                                    "0028426880",
                                                    "0068 6008",
                                                    "003460 3438",
                                                    "00600868"};

constexpr std::array<std::string_view, 10> digit_glyphs{
    "104051574818070110",          "022028",   "01104051530858",
    "01104051534424 445557481807", "48400656", "50100444555748 481807",
    "4020020718485755441405",      "005028",   "104051534414030110 1405071848575544",
    "1838565140100103144453"};

constexpr std::string_view signs = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
constexpr std::array<std::string_view, signs.size()> sign_strokes{"3",
                                                                  "0005 0808",
                                                                  "0002 3032",
                                                                  "2018 5048 0363 0565",
                                                                  "51110203144455564707 3039",
                                                                  "6008 1112 5657",
                                                                  "681211203041420507183864",
                                                                  "0002",
                                                                  "20020628",
                                                                  "00222608",
                                                                  "2125 0244 4204",
                                                                  "0464 3137",
                                                                  "1709",
                                                                  "0444",
                                                                  "0808",
                                                                  "4008",
                                                                  "0303 0808",
                                                                  "1313 1709",
                                                                  "510457",
                                                                  "0353 0666",
                                                                  "015407",
                                                                  "011040515325 2828",
                                                                  "582806022050616535335365",
                                                                  "20000828",
                                                                  "0048",
                                                                  "00202808",
                                                                  "022042",
                                                                  "0858",
                                                                  "0012",
                                                                  "30111304151738",
                                                                  "0009",
                                                                  "00212334252708",
                                                                  "05133553"};

// U+00C0 to U+00DF; the small letters follow in the same order.
constexpr std::string_view unaccented = "AAAAAAACEEEEIIIIDNOOOOO*OUUUUYPS";

std::string_view strokes_of(char c) {
  if (c >= 'a' && c <= 'z') return capitals[c - 'a'];
  if (c >= 'A' && c <= 'Z') return capitals[c - 'A'];
  if (c >= '0' && c <= '9') return digit_glyphs[c - '0'];
  const std::size_t sign = signs.find(c);
  return sign == std::string_view::npos ? missing : sign_strokes[sign];
}

template <class Visit>
void for_each_segment(std::string_view strokes, const Visit& visit) {
  const auto point = [&](std::size_t i) {
    return Vec{static_cast<float>(strokes[i] - '0'), static_cast<float>(strokes[i + 1] - '0')};
  };
  for (std::size_t i = 0; i + 3 < strokes.size();) {
    visit(point(i), point(i + 2));
    i += i + 4 < strokes.size() && strokes[i + 4] == ' ' ? 5 : 2;
  }
}

}  // namespace

Lettering::Lettering(std::string_view text, float height) : scale_(height / cap_height) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool continues_character = (byte & 0xc0) == 0x80;
    if (continues_character) continue;
    if (letters_.size() == most_letters) {
      add("0808 3838 6868");
      whole_ = false;
      break;
    }
    const bool accented = byte == 0xc3 && i + 1 < text.size();
    add(strokes_of(accented ? unaccented[text[i + 1] & 0x1f] : text[i]));
    whole_ = whole_ && letters_.back().strokes != missing;
  }
}

void Lettering::add(std::string_view strokes) {
  const float left = letters_.empty() ? 0 : width_ + gap;
  auto right = static_cast<float>(strokes[0] - '0');
  for_each_segment(strokes, [&](Vec from, Vec to) { right = std::max({right, from.x, to.x}); });
  letters_.push_back({strokes, left});
  width_ = left + right;
}

float Lettering::height() const { return cap_height * scale_; }

void Lettering::draw(Canvas& canvas, Vec start, Ink ink, float halo) const {
  const float radius = std::max(0.55F, 0.58F / scale_) + halo / scale_;
  for (const Letter& letter : letters_) {
    const auto distance = [&](Vec point) {
      float nearest = cap_height;
      for_each_segment(letter.strokes, [&](Vec from, Vec to) {
        nearest = std::min(nearest, distance_to_segment(point, from, to));
      });
      return nearest - radius;
    };
    // Upright strokes are sharpest through the centres of pixels.
    const Vec corner{std::floor(start.x + letter.left * scale_) + 0.5F,
                     std::floor(start.y - height() / 2) + 0.5F};
    Pen(canvas, corner, scale_).fill({-radius, -radius}, {8 + radius, 9 + radius}, distance, ink);
  }
}

}  // namespace ecotone::detail::exporting::picture
