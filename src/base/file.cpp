#include "base/file.hpp"

#include <cerrno>
#include <chrono>
#include <random>
#include <system_error>
#include <thread>

#include "base/fail.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace ecotone::detail::inline base {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
std::FILE* open_to_read(const fs::path& path) { return _wfopen(path.c_str(), L"rb"); }
std::FILE* open_to_write(const fs::path& path) { return _wfopen(path.c_str(), L"wb"); }
bool sync_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
/// Virus scanners and indexers briefly open each new file, and renaming it fails while they do.
constexpr int rename_retries = 300;
#else
std::FILE* open_to_read(const fs::path& path) { return std::fopen(path.c_str(), "rb"); }
std::FILE* open_to_write(const fs::path& path) { return std::fopen(path.c_str(), "wb"); }
bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }
constexpr int rename_retries = 0;
#endif

constexpr std::chrono::milliseconds rename_pause{10};

std::string last_failure() { return std::generic_category().message(errno); }

/// Unlike `canonical`, this also follows a link to a file that does not exist yet.
fs::path resolve_links(fs::path path) {
  std::error_code error;
  while (true) {
    const fs::path next = fs::read_symlink(path, error);
    if (error) return path;
    path = path.parent_path() / next;
  }
}

}  // namespace

fs::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string path_to_utf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

void CloseFile::operator()(std::FILE* file) const { std::fclose(file); }

std::string read_file(const fs::path& path, std::size_t most_bytes) {
  const auto refusal = [&](ErrorKind kind, const std::string& cause) {
    return Error(kind, fmt::format("cannot read '{}': {}", path_to_utf8(path), cause));
  };
  const std::string too_large = fmt::format("it is larger than the limit of {} bytes", most_bytes);
  std::error_code error;
  if (fs::is_directory(path, error)) throw refusal(ErrorKind::file, "it is a folder");
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > most_bytes) throw refusal(ErrorKind::limit, too_large);
  const std::unique_ptr<std::FILE, CloseFile> file(open_to_read(path));
  if (!file) throw refusal(ErrorKind::file, last_failure());

  std::string bytes;
  if (!error) bytes.reserve(static_cast<std::size_t>(size));
  std::string block(std::size_t{1} << 16, '\0');
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw refusal(ErrorKind::file, last_failure());
    if (count > most_bytes - bytes.size()) throw refusal(ErrorKind::limit, too_large);
    bytes.append(block, 0, count);
  }
  return bytes;
}

AtomicFile::AtomicFile(const fs::path& path) : name_(path_to_utf8(path)) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (!fs::status_known(old)) refuse(error.message());
  if (fs::is_directory(old)) refuse("it is a folder");
  if (fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none) {
    refuse("it is read-only");
  }
  if (!fs::is_other(old)) {
    target_ = resolve_links(path);
    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".ecotone-{:x}{:x}.tmp", random(), random());
  }
  file_.reset(open_to_write(temporary_.empty() ? path : temporary_));
  if (!file_) refuse(errno == ENOENT ? "its folder does not exist" : last_failure());
  // Some file systems have no permissions to keep.
  if (fs::is_regular_file(old)) fs::permissions(temporary_, old.permissions(), error);
}

AtomicFile::~AtomicFile() {
  file_.reset();
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    refuse(last_failure());
  }
}

void AtomicFile::finish() {
  if (!file_) return;
  if (std::ferror(file_.get()) != 0) refuse("an earlier write failed");
  if (std::fflush(file_.get()) != 0) refuse(last_failure());
  if (!temporary_.empty() && !sync_to_disk(file_.get())) refuse(last_failure());
  if (std::fclose(file_.release()) != 0) refuse(last_failure());
}

void AtomicFile::commit() {
  finish();
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  for (int retry = 0; error && retry < rename_retries; ++retry) {
    std::this_thread::sleep_for(rename_pause);
    fs::rename(temporary_, target_, error);
  }
  if (error) refuse(error.message());
  temporary_.clear();
}

void AtomicFile::refuse(std::string_view cause) const {
  fail(ErrorKind::file, "cannot write '{}': {}", name_, cause);
}

}  // namespace ecotone::detail::inline base
