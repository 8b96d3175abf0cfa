#include "watch.hpp"

#include <chrono>
#include <thread>

namespace ecotone::cli {

void Watch::add(const std::filesystem::path& file) { stamps_.try_emplace(file, stamp_of(file)); }

void Watch::wait() {
  while (!look_again()) {
  }
  while (look_again()) {
  }
}

Watch::Stamp Watch::stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(file, missing);
  if (missing) return std::nullopt;
  return std::pair{written, std::filesystem::file_size(file, missing)};
}

bool Watch::look_again() {
  std::this_thread::sleep_for(std::chrono::milliseconds(60));
  bool changed = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp before = std::exchange(stamp, stamp_of(file));
    changed = changed || stamp != before;
  }
  return changed;
}

}  // namespace ecotone::cli
