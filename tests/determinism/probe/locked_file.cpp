#include "determinism/probe/locked_file.hpp"

#include <chrono>
#include <fstream>
#include <future>
#include <iostream>
#include <thread>

#include "base/file.hpp"
#include "ecotone/error.hpp"

namespace ecotone::reference {
namespace {

void replace_text(const std::filesystem::path& path, std::string_view text) {
  detail::AtomicFile file(path);
  file.write(text);
  file.commit();
}

bool holds(const std::filesystem::path& path, std::string_view text) {
  const std::string found = detail::read_file(path, 99);
  if (found != text) std::cout << "the file holds '" << found << "', not '" << text << "'\n";
  return found == text;
}

}  // namespace

bool outlasts_a_lock(const std::filesystem::path& path) {
  replace_text(path, "old");
  // On Windows a file that is open cannot be replaced, as when a virus scanner reads it.
  std::ifstream lock(path);
  try {
    replace_text(path, "blocked");
  } catch (const Error& error) {
    std::cout << error.what() << '\n';
  }
  if (!holds(path, "old")) return false;

  detail::AtomicFile file(path);
  file.write("new");
  file.finish();
  [[maybe_unused]] const std::future<void> scanner = std::async(std::launch::async, [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    lock.close();
  });
  file.commit();
  return holds(path, "new");
}

}  // namespace ecotone::reference
