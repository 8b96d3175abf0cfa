// Esri's ASCII grid: lines of a key and a number, then the heights row by row from the north.
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/formats.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

constexpr std::array<std::string_view, 10> asc_keys{
    "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
    "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

bool is_asc_key(std::string_view word) {
  return word.size() <= asc_keys.back().size() &&
         std::ranges::count(asc_keys, in_lower_case(word)) != 0;
}

class AscWords {
 public:
  explicit AscWords(std::string_view text) : text_(text) { advance(); }

  /// Empty at the end.
  [[nodiscard]] std::string_view word() const { return text_.substr(start_, end_ - start_); }
  [[nodiscard]] std::size_t bytes_left() const { return text_.size() - start_; }

  void advance() {
    // DOS programs end a file with Ctrl-Z.
    const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a'; };
    for (start_ = end_; start_ < text_.size() && blank(text_[start_]);) ++start_;
    for (end_ = start_; end_ < text_.size() && !blank(text_[end_]);) ++end_;
  }

  double take_number() {
    if (word().empty()) refuse_damaged("ASCII grid", ends_too_soon);
    const std::string_view digits = word().substr(word().starts_with('+') ? 1 : 0);
    const char* const end = digits.data() + digits.size();
    // ArcGIS writes the decimal mark of the user's language, and never groups digits.
    for (const char mark : {'.', ','}) {
      double number = 0;
      const fast_float::parse_options options(fast_float::chars_format::general, mark);
      if (!digits.empty() &&
          fast_float::from_chars_advanced(end - digits.size(), end, number, options).ptr == end) {
        advance();
        return number;
      }
    }
    refuse("is not a number");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    constexpr std::size_t most_shown = 24;
    std::string shown(word().substr(0, most_shown));
    std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    fail(ErrorKind::data, "on its line {}, '{}' {}",
         1 + std::ranges::count(text_.substr(0, start_), '\n'), shown, cause);
  }

 private:
  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

std::int64_t take_side(AscWords& words) {
  const AscWords before = words;
  const double side = words.take_number();
  if (side < 1 || side >= 1e18 || side != std::floor(side)) {
    before.refuse("is not a whole number of cells");
  }
  return static_cast<std::int64_t>(side);
}

}  // namespace

bool is_asc(std::string_view bytes) {
  return is_asc_key(AscWords(to_utf8(std::string(bytes.substr(0, 64)))).word());
}

DecodedImage decode_asc(std::string_view bytes) {
  const std::string text = to_utf8(std::string(bytes));
  AscWords words(text);
  DecodedImage image{.meaning = PixelMeaning::elevation};
  std::int64_t columns = 0;
  std::int64_t rows = 0;
  while (is_asc_key(words.word())) {
    const std::string key = in_lower_case(words.word());
    words.advance();
    if (key == "ncols" || key == "nrows") {
      (key == "ncols" ? columns : rows) = take_side(words);
    } else if (const double number = words.take_number(); key == "nodata_value") {
      image.no_data = number;
    }
  }
  if (columns == 0 || rows == 0) {
    fail(ErrorKind::data, "it is not an Esri ASCII grid, which begins with ncols and nrows");
  }
  const Size size = checked_size(columns, rows);
  const auto count = static_cast<std::size_t>(columns * rows);
  std::vector<float> heights;
  heights.reserve(std::min(count, words.bytes_left() / 2 + 1));
  while (heights.size() < count && !words.word().empty()) {
    heights.push_back(static_cast<float>(words.take_number()));
  }
  if (heights.size() < count) {
    fail(ErrorKind::data, "it ends after {} heights, but ncols and nrows call for {} x {}",
         heights.size(), columns, rows);
  }
  if (!words.word().empty()) {
    words.refuse(fmt::format("comes after the last of its {} x {} heights", columns, rows));
  }
  image.plane = {size, std::move(heights)};
  return image;
}

}  // namespace ecotone::detail::importing
