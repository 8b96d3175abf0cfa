#include <fmt/format.h>
#include <libnoise/noise.h>

#include <array>

#include "fastnoise2.hpp"
#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

constexpr Region noise_map{0, 0, 1024, 1024};

Recipe noise_recipe(const std::string& keys) {
  return Recipe::parse(
      "[world]\nsize = [1024, 1024]\n[biome.plain]\n"
      "[noise.hills]\nwavelength = 100\noctaves = 5\n" +
      keys);
}

/// A fresh world each time, so that nothing comes from a cache.
Case reading(const Recipe& recipe, std::optional<Simd> simd, std::vector<float>& out) {
  return timed([recipe, simd, &out] {
    World(recipe, {.runtime = {.threads = 1, .simd = simd}}).read_values("hills", noise_map, out);
  });
}

struct Match {
  const char* name;
  const char* keys;
  const char* generator;
  bool warped;
  double avx2_target;
  double avx512_target;
};

constexpr std::array<Match, 4> matches{{
    {"Gradient", "", "Perlin", false, 10, 6},
    {"Simplex", "kind = 'simplex'", "Simplex", false, 2, 2},
    {"Cellular", "kind = 'cellular'", "CellularDistance", false, 1, 1},
    {"Warped gradient", "warp = 50", "Perlin", true, 2, 2},
}};

void against_fastnoise2(const std::string& path, Simd simd, std::vector<float>& out) {
  const std::string set = simd == Simd::avx512 ? "AVX-512" : "AVX2";
  if (World(noise_recipe(""), {.runtime = {.threads = 1, .simd = simd}}).simd() != simd) {
    return skip(set + " is not available");
  }
  const FastNoise2 peer(path, simd);
  for (const Match& match : matches) {
    const Recipe recipe = noise_recipe(match.keys);
    const FastNoise2::Node fbm = peer.fbm(match.generator);
    const FastNoise2::Node node = match.warped ? peer.warped(fbm) : fbm;
    const Case theirs =
        timed([&] { peer.fill(node, recipe.grid().size(), recipe.grid().spacing(), out); });
    const double target = simd == Simd::avx512 ? match.avx512_target : match.avx2_target;
    const Case ours = mean_of(static_cast<int>(target), reading(recipe, simd, out));
    print_faster(fmt::format("{} noise against FastNoise2, {}", match.name, set),
                 compare(ours, theirs), target);
  }
}

void against_libnoise(std::vector<float>& out) {
  const Recipe recipe = noise_recipe("");
  const double row_height = recipe.grid().spacing().y;
  noise::module::Perlin perlin;
  perlin.SetFrequency(0.01);
  perlin.SetOctaveCount(5);
  const Case theirs = timed([&] {
    for (int y = 0; y < noise_map.height; ++y) {
      for (int x = 0; x < noise_map.width; ++x) {
        out[noise_map.index({x, y})] =
            static_cast<float>(perlin.GetValue(x + 0.5 * (y % 2), y * row_height, 0));
      }
    }
  });
  print_faster("Gradient noise against libnoise", compare(reading(recipe, {}, out), theirs, 5));
}

void run_noise(const Options& options) {
  std::vector<float> out(noise_map.area());
  against_libnoise(out);
  if (options.fastnoise2.empty()) return skip("FastNoise2 needs --fastnoise2 PATH");
  for (const Simd simd : {Simd::avx512, Simd::avx2}) {
    against_fastnoise2(options.fastnoise2, simd, out);
  }
}

const Benchmark noise_benchmark("noise", run_noise);

}  // namespace
}  // namespace ecotone::bench
