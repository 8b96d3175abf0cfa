#include "worlds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ecotone::bench {

Recipe resized(const Recipe& recipe, Size size) {
  return recipe.with({fmt::format("world.size=[{}, {}]", size.width, size.height)});
}

Recipe script_recipe() { return Recipe::load(ECOTONE_BENCH_DIR "/baselines/script_terrain.toml"); }

Recipe eight_layers(const std::string& resistance) {
  constexpr int layers = 8;
  std::string text = "[world]\nsize = [1024, 1024]\n[biome.plain]\n[source.all]\nradius = 64\n";
  for (int n = 0; n < layers; ++n) text += fmt::format("emits.layer_{} = 0.05\n", n);
  for (int n = 0; n < layers; ++n) {
    text += fmt::format(R"(
[noise.noise_{0}]
wavelength = 64
octaves = 5

[influence.layer_{0}]
base = "0.4 + 0.4 * noise_{0}"
rise = 0.01
fade = 0.01
spread = 0.1
{3}

[source.one_{0}]
radius = 8
emits.layer_{0} = 0.5

[biome.high_{0}]
when = "layer_{0} > 0.6 and layer_{1} > 0.5"

[biome.low_{0}]
when = "layer_{0} < 0.3 and layer_{2} > 0.5"
)",
                        n, (n + 1) % layers, (n + 3) % layers,
                        resistance.empty() ? "" : "resistance = '" + resistance + "'");
  }
  return Recipe::parse(text);
}

World awake_world(const Recipe& recipe, WorldOptions options) {
  World world(recipe, std::move(options));
  const Size size = world.grid().size();
  for (int y = chunk_side / 2; y < size.height; y += chunk_side) {
    for (int x = chunk_side / 2; x < size.width; x += chunk_side) world.add_source("all", {x, y});
  }
  world.step(2);
  return world;
}

Recipe living_board() {
  return Recipe::parse(R"toml(
extends = "living"
edge.road = { shape = "link", look = "road" }
edge.wall = { look = "wall" }
edge.river = { look = "river", drainage = { height = "elevation", sea = "not land", flow = 12 } }
class.relief = { hill = { when = "elevation > 0.9" }, flat = {} }
class.feature = { wood = { when = "water > 0.56 and land" }, none = {} }
influence.civilization.barriers = ["wall"]
sight.barriers = ["wall"]
surface.clear_scatter = "edge_count(road) > 0"
)toml");
}

void add_every_source(World& world, int factions, SourceOptions options) {
  const Recipe recipe = world.recipe();
  const Size size = recipe.grid().size();
  std::mt19937 random(1);
  for (int y = 0; y < size.height; y += chunk_side) {
    for (int x = 0; x < size.width; x += chunk_side) {
      const Region chunk{x, y, chunk_side, chunk_side};
      for (int faction = 0; faction < factions; ++faction) {
        options.owner = (x * 8 / size.width + faction) % 8;
        for (const SourceInfo& kind : recipe.source_kinds()) {
          world.add_source(kind.name, chunk.cell(random() % chunk.area()), options);
        }
      }
    }
  }
}

void require_all_awake(const World& world) {
  const std::size_t chunks = world.grid().bounds().area() / (chunk_side * chunk_side);
  if (world.awake_chunks() != chunks) {
    throw std::runtime_error(
        fmt::format("only {} of {} chunks are awake", world.awake_chunks(), chunks));
  }
}

Case resting(World& world) {
  return [&world] {
    constexpr int ticks = 1000;
    const double seconds = seconds_of([&] {
      for (int i = 0; i < ticks; ++i) world.step();
    });
    return seconds / ticks;
  };
}

Cell random_cell(const Grid& grid, std::mt19937& random) {
  return grid.bounds().cell(random() % grid.bounds().area());
}

std::vector<Cell> sites(const World& world, std::string_view where, std::size_t count) {
  const Region map = world.grid().bounds();
  const std::vector<float> allowed = world.read_values(where, map);
  if (std::ranges::max(allowed) == 0) throw std::runtime_error("the map has no river");
  std::mt19937 random(1);
  std::vector<Cell> cells;
  while (cells.size() < count) {
    const Cell cell = random_cell(world.grid(), random);
    if (allowed[map.index(cell)] != 0) cells.push_back(cell);
  }
  return cells;
}

}  // namespace ecotone::bench
