#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "ecotone/error.hpp"

namespace ecotone::testing {

/// The error that a call throws. Fails the test if there is none.
template <class Call>
Error refusal_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error;
  }
  ADD_FAILURE() << "nothing was refused";
  return {ErrorKind::argument, ""};
}

inline ::testing::AssertionResult says(const Error& error, std::string_view part) {
  if (std::string_view(error.what()).find(part) != std::string_view::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << '"' << error.what() << "\" lacks \"" << part << '"';
}

/// An empty folder with a name past ASCII, removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder() {
    path_ += std::to_string(std::random_device()());
    std::filesystem::create_directories(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / u8"écotone 地図 ";
};

}  // namespace ecotone::testing
