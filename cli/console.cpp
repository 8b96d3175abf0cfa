#include "console.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace ecotone::cli {
namespace {

using namespace std::chrono_literals;

bool write_all(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

}  // namespace

Console::Console()
    : terminal_(isatty(fileno(stderr)) != 0),
      next_progress_(std::chrono::steady_clock::now() + (terminal_ ? 1s : 3s)) {}

void Console::print(std::string_view text) {
  erase_progress();
  if (!write_all(stdout, text)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void Console::complain(std::string_view text) {
  erase_progress();
  write_all(stderr, text);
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
