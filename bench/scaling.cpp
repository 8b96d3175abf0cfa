#include <fmt/format.h>

#include <thread>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

Case generating(const Recipe& recipe, unsigned threads) {
  const Region map = recipe.grid().bounds();
  return [recipe, map, executor = make_thread_pool(threads),
          biomes = std::vector<std::uint8_t>(map.area())]() mutable {
    return seconds_of(
        [&] { World(recipe, {.runtime = {.executor = executor}}).read_biomes(map, biomes); });
  };
}

void ten_times_the_cells(const std::string& name, const Recipe& recipe, std::int32_t side) {
  const Size large{4 * side, 5 * side / 2};
  const Case small = mean_of(10, generating(resized(recipe, {side, side}), 1));
  print_cost(
      fmt::format("Generating {} at {} × {} against {}²", name, large.width, large.height, side),
      compare(generating(resized(recipe, large), 1), small, 7), 11);
}

void run_cells(const Options& /*options*/) {
  ten_times_the_cells("the script's world", script_recipe(), 512);
  ten_times_the_cells("`continents`", Recipe::preset("continents"), 256);
}

/// Other programs may hold a core for a while, so this takes the best of five medians.
void two_threads(const std::string& work, const Case& two, const Case& one) {
  Times best{1, 0};
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Times times = compare(two, one, 5);
    if (times.other / times.ours > best.other / best.ours) best = times;
  }
  print_faster(work + ", two threads against one", best, 1.8);
}

void run_threads(const Options& /*options*/) {
  if (std::thread::hardware_concurrency() < 2) return skip("two threads need two cores");
  const Recipe script = resized(script_recipe(), {2048, 2048});
  two_threads("Generating the script's world at 2048²", generating(script, 2),
              generating(script, 1));
  const Recipe continents = resized(Recipe::preset("continents"), {512, 512});
  two_threads("Generating `continents` at 512²", generating(continents, 2),
              generating(continents, 1));

  World two = awake_world(eight_layers(), {.runtime = {.threads = 2}});
  World one = awake_world(eight_layers(), one_thread());
  two_threads("The eight-layer tick", timed([&] { two.step(); }), timed([&] { one.step(); }));
  require_all_awake(two);
  require_all_awake(one);
}

const Benchmark cells_benchmark("cells", run_cells);
const Benchmark threads_benchmark("threads", run_threads);

}  // namespace
}  // namespace ecotone::bench
