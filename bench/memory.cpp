#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

double resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double bytes_per_cell(int factions) {
  const Recipe recipe = resized(Recipe::preset("living"), {1024, 1024});
  const Region map = recipe.grid().bounds();
  std::vector<std::uint8_t> biomes(map.area());
  // What earlier benchmarks freed must not be reused unseen.
  malloc_trim(0);
  const double before = resident_bytes();

  World world(recipe, one_thread());
  add_every_source(world, factions, {});
  for (int tick = 0; tick < 20; ++tick) world.step();
  world.read_biomes(map, biomes);
  require_all_awake(world);
  return (resident_bytes() - before) / static_cast<double>(map.area());
}

void print_memory(const std::string& work, double bytes) {
  print_row({.work = "Memory of `living` at 1024², all awake, " + work,
             .ours = fmt::format("{:.0f} MiB", bytes),
             .result = fmt::format("{:.0f} bytes a cell", bytes),
             .target = "at most 128",
             .missed = bytes > 128});
}

void run_memory(const Options& /*options*/) {
  print_memory("eight factions side by side", bytes_per_cell(1));
  print_memory("all eight in every chunk", bytes_per_cell(8));
}

const Benchmark memory_benchmark("memory", run_memory);

}  // namespace
}  // namespace ecotone::bench
