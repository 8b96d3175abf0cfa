#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace ecotone::test {

inline constexpr const char* small_recipe = R"([world]
size = [24, 16]
seed = 3

[params]
sea_level = -0.1

[noise.hills]
wavelength = 8

[fields]
land = "hills > sea_level"

[influence.order]
rise = 0.2
fade = 0.05
spread = 0.1

[source.fort]
radius = 4
emits = { order = 1 }

[biome.sea]
priority = 9
when = "not land"

[biome.farm]
priority = 5
when = "order > 0.3"

[biome.grass]
)";

inline constexpr const char* small_scenario = R"([[event]]
tick = 0
add = "fort"
id = "keep"
at = [6, 6]

[[event]]
tick = 10
add = "fort"
at = [16, 8]

[[event]]
tick = 20
move = "keep"
at = [9, 9]
)";

struct Result {
  int status = -1;
  std::string out;
  std::string err;
};

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// Runs shell lines with the real program on the PATH, in a folder of the test's own. It holds
/// `small.toml`, its infinite twin `open.toml`, and the scenario `war.toml`.
class Shell : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "ecotone-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    top_ = pattern;
    std::filesystem::create_directory(top_ / "work");
    write("small.toml", small_recipe);
    write("open.toml", "extends = 'small.toml'\n[world]\nsize = 'infinite'\n");
    write("war.toml", small_scenario);
  }

  void TearDown() override { std::filesystem::remove_all(top_); }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return top_ / "work" / name;
  }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  [[nodiscard]] std::set<std::filesystem::path> files() const {
    return {std::filesystem::recursive_directory_iterator(path("")), {}};
  }

  [[nodiscard]] Result run(const std::string& line) const {
    const std::string script = "PATH='" ECOTONE_PROGRAM_DIR "':$PATH; cd '" + path("").string() +
                               "' && { " + line + "; } >../out 2>../err </dev/null";
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), read("../out"), read("../err")};
  }

  /// Expects success, and returns stdout.
  std::string ok(const std::string& line) {
    const Result result = run(line);
    EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
    return result.out;
  }

  /// Expects this status and cause, no result and no new file.
  void refused(const std::string& line, int status, const std::string& cause) {
    SCOPED_TRACE(line);
    const auto before = files();
    const Result result = run(line);
    EXPECT_EQ(result.status, status);
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(files(), before);
  }

 private:
  std::filesystem::path top_;
};

}  // namespace ecotone::test
