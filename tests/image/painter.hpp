#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "ecotone/world.hpp"
#include "recipe/refusal.hpp"

namespace ecotone::testing {

using Samples = std::vector<std::uint16_t>;
using Files = std::map<std::string, std::string>;

inline std::string r16_of(const Samples& samples) {
  return {reinterpret_cast<const char*>(samples.data()), 2 * samples.size()};
}

/// Runs ImageMagick beside a file named `in`, and gives what it writes to `out`.
inline std::string converted(const std::string& in, const std::string& arguments,
                             const std::string& format) {
  const ScratchFolder folder;
  folder.write("in", in);
  const std::string command = fmt::format("cd '{}' && convert {} {}:out",
                                          detail::path_to_utf8(folder.path()), arguments, format);
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  return detail::read_file(folder.path() / "out", SIZE_MAX);
}

/// Has ImageMagick write a PNG from samples of "gray", "rgb" or "rgba".
inline std::string png_of(const Samples& samples, Size size, const std::string& layout = "gray",
                          const std::string& options = "") {
  return converted(r16_of(samples),
                   fmt::format("-size {}x{} -depth 16 -endian LSB {}:in {}", size.width,
                               size.height, layout, options),
                   "png");
}

/// A file in the folder `samples`, which GDAL, ImageMagick or OpenEXR's tools wrote.
inline Files sample_file(const std::string& name) {
  return {{name, detail::read_file(ECOTONE_SOURCE_DIR "/tests/image/samples/" + name, SIZE_MAX)}};
}

/// With its byte-order mark.
inline std::string utf16_of(std::u16string_view text, bool big_endian = false) {
  std::string bytes;
  for (const char16_t unit : u'\ufeff' + std::u16string(text)) {
    bytes += {static_cast<char>(unit >> (big_endian ? 8 : 0)),
              static_cast<char>(unit >> (big_endian ? 0 : 8))};
  }
  return bytes;
}

/// Seeded, and among `levels` even steps from black to white.
inline Samples random_samples(std::size_t count, std::uint32_t levels = 65'536) {
  std::mt19937 random(levels);
  Samples samples(count);
  for (auto& sample : samples) {
    sample = static_cast<std::uint16_t>(random() % levels * (65'535 / (levels - 1)));
  }
  return samples;
}

inline std::vector<float> shares_of(const Samples& samples, std::size_t first = 0,
                                    std::size_t step = 1) {
  std::vector<float> shares;
  for (std::size_t i = first; i < samples.size(); i += step) {
    shares.push_back(static_cast<float>(samples[i]) / 65'535.0F);
  }
  return shares;
}

/// A recipe whose input `a` has these keys, on a map of squares unless `set` says otherwise.
inline Recipe recipe_over(const Files& files, Size map, const std::string& keys = "",
                          const std::vector<std::string>& set = {}) {
  const std::string text = fmt::format(
      "[world]\ngrid = 'square'\nsize = [{}, {}]\n[biome.all]\n[input.a]\nfile = '{}'\n{}",
      map.width, map.height, files.begin()->first, keys);
  return Recipe::parse(text, "my.toml", {.set = set, .read_file = [&](const std::string& path) {
                                           return files.at(path);
                                         }});
}

inline std::vector<float> input_of(const WorldView& world) {
  return world.read_values("a", world.grid().bounds());
}

inline std::vector<float> input_of(const Recipe& recipe) {
  return input_of(World(recipe, {.runtime = {.threads = 1}}));
}

inline std::vector<float> imported(const Files& files, Size map, const std::string& keys = "",
                                   const std::vector<std::string>& set = {}) {
  return input_of(recipe_over(files, map, keys, set));
}

inline Error import_refusal(const Files& files, const std::string& keys = "", Size map = {3, 2}) {
  return refusal_of([&] { recipe_over(files, map, keys); });
}

}  // namespace ecotone::testing
