#include "error_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

namespace ecotone::cli {
namespace {

/// Control characters from a file or an argument must not drive the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f; }, '?');
  return text;
}

std::string read_line(const Location& where) {
  std::error_code unreadable;
  if (where.line < 1 || !std::filesystem::is_regular_file(where.file, unreadable)) return "";
  std::ifstream file(where.file, std::ios::binary);
  std::string line;
  for (int number = 0; number < where.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (where.line == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

/// Where each UTF-8 character begins, and then the end.
std::vector<std::size_t> character_starts(std::string_view line) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if ((line[i] & 0xc0) != 0x80) starts.push_back(i);
  }
  starts.push_back(line.size());
  return starts;
}

std::string excerpt(const Location& where) {
  const std::string line = read_line(where);
  if (line.empty() || line.find('\0') != std::string::npos) return "";

  constexpr std::size_t most_before = 80;
  constexpr std::size_t most_shown = 120;
  const std::vector<std::size_t> starts = character_starts(line);
  const std::size_t length = starts.size() - 1;
  const std::size_t fault = std::min<std::size_t>(std::max(where.column, 1) - 1, length);
  const std::size_t first = fault - std::min(fault, most_before);
  const std::size_t last = std::min(length, first + most_shown);

  const std::string_view cut_before = first > 0 ? "..." : "";
  std::string indent(cut_before.size(), ' ');
  for (std::size_t i = first; i < fault; ++i) indent += line[starts[i]] == '\t' ? '\t' : ' ';
  return fmt::format("{:7} | {}{}{}\n{:7} | {}^\n", where.line, cut_before,
                     line.substr(starts[first], starts[last] - starts[first]),
                     last < length ? "..." : "", "", indent);
}

}  // namespace

std::string error_text(std::string_view cause) {
  return printable(fmt::format("ecotone: error: {}\n", cause));
}

std::string error_text(const Error& error) {
  const Location& where = error.where();
  if (where.file.empty() || where.line == 0) return error_text(error.what());
  return printable(fmt::format("{}:{}:{}: error: {}\n{}", where.file, where.line, where.column,
                               error.cause(), excerpt(where)));
}

}  // namespace ecotone::cli
