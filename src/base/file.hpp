#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ecotone::detail::inline base {

[[nodiscard]] std::filesystem::path path_from_utf8(std::string_view text);
/// With forward slashes.
[[nodiscard]] std::string path_to_utf8(const std::filesystem::path& path);

/// Reads a whole file or pipe. Throws if it holds more than `most_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

struct CloseFile {
  void operator()(std::FILE* file) const;
};

/// Replaces a file atomically. Bytes go to a temporary file beside it, which `commit` renames and
/// the destructor otherwise removes. Links are followed and permissions kept. A device or a pipe
/// is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Buffered, so small writes are cheap.
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Closes the file and flushes it to disk. When writing several files that belong together,
  /// finish them all before committing any.
  void finish();
  /// Call once, last. On Windows it retries for a few seconds if another program has the file open.
  void commit();

 private:
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::unique_ptr<std::FILE, CloseFile> file_;
};

}  // namespace ecotone::detail::inline base
