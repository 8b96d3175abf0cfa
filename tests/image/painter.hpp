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

/// Has ImageMagick write a PNG from samples of "gray", "rgb" or "rgba".
inline std::string png_of(const Samples& samples, Size size, const std::string& layout = "gray",
                          const std::string& options = "") {
  const ScratchFolder folder;
  folder.write("raw", r16_of(samples));
  const std::string command =
      fmt::format("cd '{}' && convert -size {}x{} -depth 16 -endian LSB {}:raw {} out.png",
                  detail::path_to_utf8(folder.path()), size.width, size.height, layout, options);
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  return detail::read_file(folder.path() / "out.png", SIZE_MAX);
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
