#include "parse.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <sstream>

#include "command.hpp"

namespace ecotone::cli {
namespace {

constexpr std::int32_t lowest_coordinate = std::numeric_limits<std::int32_t>::min();
constexpr std::int32_t highest_coordinate = std::numeric_limits<std::int32_t>::max();

template <class Number>
Number number_between(std::string_view text, Number least, Number most, std::string_view what) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
    throw UsageError(fmt::format("{} a whole number from {} to {}", what, least, most));
  }
  return number;
}

}  // namespace

std::uint64_t parse_number(std::string_view text, std::uint64_t least, std::uint64_t most) {
  return number_between(text, least, most, "expected");
}

Cell parse_cell(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) throw UsageError("expected X,Y, such as 10,12");
  return {
      number_between(text.substr(0, comma), lowest_coordinate, highest_coordinate, "X must be"),
      number_between(text.substr(comma + 1), lowest_coordinate, highest_coordinate, "Y must be")};
}

Size parse_size(std::string_view text) {
  const std::size_t by = text.find_first_of("xX");
  if (by == std::string_view::npos) throw UsageError("expected WxH, such as 128x80");
  return {number_between(text.substr(0, by), 1, highest_coordinate, "the width must be"),
          number_between(text.substr(by + 1), 1, highest_coordinate, "the height must be")};
}

Region parse_region(std::string_view text) {
  const std::size_t comma = text.rfind(',');
  if (comma == text.find(',') || text.find_first_of("xX", comma) == std::string_view::npos) {
    throw UsageError("expected X,Y,WxH, such as -64,-40,128x80");
  }
  const Cell corner = parse_cell(text.substr(0, comma));
  const Size size = parse_size(text.substr(comma + 1));
  if (corner.x > highest_coordinate - (size.width - 1) ||
      corner.y > highest_coordinate - (size.height - 1)) {
    throw UsageError(fmt::format("it reaches past {}, the last row or column", highest_coordinate));
  }
  return {corner.x, corner.y, size.width, size.height};
}

ValueRange parse_range(std::string_view text) {
  std::istringstream in{std::string(text)};
  ValueRange range;
  char comma = 0;
  if (!(in >> range.min >> comma >> range.max) || comma != ',' || !(in >> std::ws).eof()) {
    throw UsageError("expected MIN,MAX, such as -0.5,12");
  }
  if (range.min >= range.max) throw UsageError("MIN must be below MAX");
  return range;
}

SeedRange parse_seeds(std::string_view text, std::size_t most) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) throw UsageError("expected FIRST..LAST, such as 1..16");
  const std::uint64_t first = parse_number(text.substr(0, dots));
  const std::uint64_t last = parse_number(text.substr(dots + 2));
  if (last < first) throw UsageError("FIRST must not be above LAST");
  if (last - first >= most) throw UsageError(fmt::format("there can be at most {} seeds", most));
  return {first, static_cast<std::size_t>(last - first) + 1};
}

std::filesystem::path parse_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const std::filesystem::path& file) {
  std::string extension = path_text(file.extension());
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace ecotone::cli
