#pragma once

#include <deque>
#include <filesystem>
#include <vector>

#include "base/file.hpp"

namespace ecotone::detail::exporting {

using Paths = std::vector<std::filesystem::path>;

/// Files that belong together. None replaces an old one until all are on the disk.
class FileSet {
 public:
  explicit FileSet(const Paths& paths) {
    for (const std::filesystem::path& path : paths) files_.emplace_back(path);
  }

  AtomicFile& operator[](std::size_t index) { return files_[index]; }

  /// The first file appears last, so a program that watches it finds the others ready.
  void commit() {
    for (AtomicFile& file : files_) file.finish();
    for (; !files_.empty(); files_.pop_back()) files_.back().commit();
  }

 private:
  std::deque<AtomicFile> files_;
};

/// "map.r16" and ".json" give "map.r16.json".
[[nodiscard]] inline std::filesystem::path with_suffix(std::filesystem::path file,
                                                       const char* suffix) {
  return file += suffix;
}

}  // namespace ecotone::detail::exporting
