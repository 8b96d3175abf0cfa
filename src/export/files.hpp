#pragma once

#include <deque>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "base/fail.hpp"
#include "base/file.hpp"

/// For formats that are several files, with JSON that describes them.
namespace ecotone::detail::exporting {

using Json = nlohmann::ordered_json;

/// Files that belong together. None replaces an old one until all are on the disk.
class FileSet {
 public:
  explicit FileSet(std::span<const std::filesystem::path> paths) {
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

/// A file's name without its folder, as another file refers to it.
[[nodiscard]] inline std::string relative_name(const std::filesystem::path& file) {
  std::string name = path_to_utf8(file.filename());
  try {
    static_cast<void>(Json(name).dump());
  } catch (const Json::type_error&) {
    fail(ErrorKind::file, "cannot write '{}': its name is not UTF-8", path_to_utf8(file));
  }
  return name;
}

/// Bytes that are not UTF-8, which a source's id may hold, become U+FFFD.
[[nodiscard]] inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ecotone::detail::exporting
