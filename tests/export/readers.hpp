#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ecotone/ecotone.hpp"

/// Reads back what the exporters write, with none of their code.
namespace ecotone::test {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Color> pixels{};

  [[nodiscard]] Color at(int x, int y) const { return pixels.at(y * width + x); }
  friend bool operator==(const Image&, const Image&) = default;
};

/// A frame as a viewer shows it, over those before.
struct Frame {
  Image image;
  int delay = 0;
};

[[nodiscard]] std::string read_bytes(const std::filesystem::path& file);
[[nodiscard]] std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& file);
[[nodiscard]] Image read_png(const std::filesystem::path& file);
[[nodiscard]] std::vector<Frame> read_gif(const std::filesystem::path& file);

/// The largest difference in any channel.
[[nodiscard]] int gap(Color a, Color b);

/// Gives each test an empty folder.
class ExportTest : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static void expect_refusal(ErrorKind kind, const std::string& words,
                             const std::function<void()>& call);

  std::filesystem::path folder;
};

}  // namespace ecotone::test
