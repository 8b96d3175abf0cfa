#include "console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

#include "parse.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace ecotone::cli {
namespace {

using namespace std::chrono_literals;

bool write_all(std::FILE* stream, std::string_view text) {
  try {
    // Unlike fwrite, this shows UTF-8 rightly on a Windows console.
    fmt::print(stream, "{}", text);
  } catch (const std::system_error&) {
    return false;
  }
  return std::fflush(stream) == 0;
}

/// Control characters from a file or an argument must not drive the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f; }, '?');
  return text;
}

std::string read_line(const Location& where) {
  const std::filesystem::path path = parse_path(where.file);
  std::error_code unreadable;
  if (where.line < 1 || !std::filesystem::is_regular_file(path, unreadable)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string line;
  for (int number = 0; number < where.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (where.line == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  // A line of UTF-16 would show as rubbish.
  if (line.find('\0') != std::string::npos) return "";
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

Console::Console()
    : terminal_(isatty(fileno(stderr)) != 0),
      next_progress_(std::chrono::steady_clock::now() + (terminal_ ? 1s : 3s)) {
#ifdef _WIN32
  // Text mode would turn each line feed into two bytes.
  _setmode(_fileno(stdout), _O_BINARY);
#endif
}

void Console::print(std::string_view text) {
  erase_progress();
  if (!write_all(stdout, text)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void Console::log(std::string_view text) {
  erase_progress();
  write_all(stderr, text);
}

void Console::report(std::string_view level, std::string_view text) {
  log(printable(fmt::format("ecotone: {}: {}\n", level, text)));
}

void Console::report(const Error& error) {
  const Location& where = error.where();
  if (where.file.empty() || where.line == 0) return report("error", error.what());
  log(printable(fmt::format("{}:{}:{}: error: {}\n{}", where.file, where.line, where.column,
                            error.cause(), excerpt(where))));
}

void Console::show_progress(std::string_view work, double done) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + (terminal_ ? 100ms : 5000ms);
  const std::string line = fmt::format("{}: {}%", work, static_cast<int>(100 * done));
  if (terminal_) {
    write_all(stderr, fmt::format("\r{:{}}", line, progress_width_));
    progress_width_ = line.size();
  } else {
    write_all(stderr, line + "\n");
  }
}

Progress Console::progress() {
  return [this](std::string_view work, double done) { show_progress(work, done); };
}

void Console::erase_progress() {
  if (progress_width_ == 0) return;
  write_all(stderr, fmt::format("\r{:{}}\r", "", progress_width_));
  progress_width_ = 0;
}

}  // namespace ecotone::cli
