#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "ecotone/error.hpp"
#include "ecotone/runtime.hpp"

namespace ecotone::cli {

/// Results go to stdout; errors and progress to stderr.
class Console {
 public:
  Console();

  /// Throws if stdout does not take it all.
  void print(std::string_view text);
  void log(std::string_view text);
  /// Logs "ecotone: LEVEL: TEXT" as a line. The level is "error", "warning" or "note".
  void report(std::string_view level, std::string_view text);
  /// Logs it as a compiler would, with the faulty line and a caret where the file can be read.
  void report(const Error& error);

  /// Silent until the program has run for a while. Then a terminal gets one line that updates, and
  /// a log gets a line now and then.
  void show_progress(std::string_view work, double done);
  [[nodiscard]] Progress progress();

 private:
  void erase_progress();

  bool terminal_;
  std::chrono::steady_clock::time_point next_progress_;
  std::size_t progress_width_ = 0;
};

}  // namespace ecotone::cli
