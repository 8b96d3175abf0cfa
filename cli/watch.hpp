#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

namespace ecotone::cli {

/// Notices when files are saved. It looks at them by name, so it also follows an editor that saves
/// by renaming, a link, and a file that does not exist yet.
class Watch {
 public:
  /// Call it before reading the file, so that no save falls between the two.
  void add(const std::filesystem::path& file);
  /// For the program's own output, which would otherwise trigger it endlessly.
  void ignore(const std::filesystem::path& file) { stamps_.erase(file); }
  [[nodiscard]] bool empty() const { return stamps_.empty(); }

  /// Returns once a file has changed, and no file has changed again for a moment.
  void wait();

 private:
  /// Nothing for a missing file.
  using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file);
  /// After a pause, whether any file has changed since the last look.
  bool look_again();

  std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace ecotone::cli
