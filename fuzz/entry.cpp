// libFuzzer's way in. It ignores arguments that start with two dashes.
//
//   ecotone_fuzz --target=NAME [LIBFUZZER_ARGUMENT]...
//   ecotone_fuzz --target=NAME --write-seeds=FOLDER
#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "targets.hpp"

namespace {

using ecotone::fuzz::Target;

const Target* chosen = nullptr;

std::string_view option(std::span<char*> arguments, std::string_view start) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(start)) return argument.substr(start.size());
  }
  return {};
}

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : chosen->seeds()) {
    ecotone::detail::AtomicFile file(folder / fmt::format("seed-{}", ++number));
    file.write(seed);
    file.commit();
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, static_cast<std::size_t>(*count));
  const std::string_view name = option(arguments, "--target=");
  std::vector<std::string> names;
  for (const Target* target : ecotone::fuzz::targets) {
    if (target->name == name) chosen = target;
    names.emplace_back(target->name);
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "{}\n", ecotone::detail::unknown("--target", name, names));
    std::exit(2);
  }
  if (const std::string_view folder = option(arguments, "--write-seeds="); !folder.empty()) {
    write_seeds(folder);
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
