#include "same_file.hpp"

#include <algorithm>
#include <random>
#include <string>
#include <system_error>

namespace ecotone::cli {
namespace {

namespace fs = std::filesystem;

/// Where a write would go. Unlike `canonical`, this follows a link to a file that is yet to be
/// made.
fs::path link_target(const fs::path& name) {
  constexpr int most_links = 64;
  std::error_code error;
  fs::path path = fs::absolute(name, error);
  for (int links = 0; links < most_links; ++links) {
    const fs::path next = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// False if no file system treats the names as equal. Each folds non-ASCII case in its own way.
bool may_be_one_name(const std::u8string& first, const std::u8string& second) {
  const auto past_ascii = [](char8_t c) { return c > 127; };
  const auto lower = [](char8_t c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : int{c}; };
  return std::ranges::any_of(first + second, past_ascii) ||
         std::ranges::equal(first, second, {}, lower, lower);
}

/// Only the file system knows whether it ignores case, so this tries the names in a scratch folder.
bool are_one_name(const fs::path& folder, const fs::path& first, const fs::path& second) {
  if (first == second) return true;
  if (!may_be_one_name(first.u8string(), second.u8string())) return false;
  const fs::path scratch = folder / (".ecotone-" + std::to_string(std::random_device()()) + ".tmp");
  std::error_code error;
  if (!fs::create_directory(scratch, error)) return false;
  const bool same =
      fs::create_directory(scratch / first, error) && fs::exists(scratch / second, error);
  fs::remove_all(scratch, error);
  return same;
}

}  // namespace

bool same_file(const fs::path& first, const fs::path& second) {
  std::error_code error;
  if (fs::is_regular_file(first, error) || fs::is_regular_file(second, error)) {
    return fs::equivalent(first, second, error);
  }
  const fs::path one = link_target(first);
  const fs::path other = link_target(second);
  return fs::equivalent(one.parent_path(), other.parent_path(), error) &&
         are_one_name(one.parent_path(), one.filename(), other.filename());
}

}  // namespace ecotone::cli
