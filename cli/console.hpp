#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "ecotone/runtime.hpp"

namespace ecotone::cli {

/// Results go to stdout; errors and progress to stderr.
class Console {
 public:
  Console();

  /// Throws if stdout does not take it all.
  void print(std::string_view text);
  void complain(std::string_view text);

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
