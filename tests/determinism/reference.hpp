#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "determinism/board.hpp"
#include "determinism/digest.hpp"
#include "ecotone/ecotone.hpp"

/// The worlds that every build must make. It uses only the public API, so it builds anywhere.
namespace ecotone::reference {

using Hashes = std::map<std::string, std::uint64_t>;

/// A recipe and a seed keep their world in later releases. If one of these moves, users' maps and
/// saves have changed too.
inline Hashes committed() {
  return {
      {"a field of view", 0x08ce169e64162fa8},
      {"a mesh", 0xfa67e07ede8a17a6},
      {"a sixth of a turn", 0xe4974a258336d29b},
      {"an import", 0xb09a2f32691a6127},
      {"archipelago", 0xf70dc7529b55017d},
      {"arithmetic on hex-flat", 0xa5d21945fb34c8cb},
      {"arithmetic on square", 0x3848dd4292719711},
      {"classic", 0xe6a7a720811253c4},
      {"continents", 0x4ac53e949ae9b83d},
      {"empire", 0x6aa00efa497679e7},
      {"endless", 0x5d70f0542c8c49c4},
      {"far out", 0xe6559d4833e27ff1},
      {"frontier", 0x74b08fd4c58c3d85},
      {"frontier in play", 0xcf6cb710f46f8fff},
      {"image formats", 0xa3f84d22606a823b},
      {"known views on hex", 0x91c36d271bcbb410},
      {"known views on hex-flat", 0x74f7ca8f8642d876},
      {"known views on square", 0xeee449313ecbfe55},
      {"living", 0x3aadbee2fc701350},
      {"living water on hex", 0x2da74a93c5c97a6e},
      {"living water on hex-flat", 0x882ad15ecc4e82a8},
      {"living water on square", 0x83aaffc3a759550c},
      {"maths on hex", 0x390d1f27e6f2b681},
      {"maths on hex-flat", 0x97f0800433337c82},
      {"maths on square", 0x6e32726be77c46c5},
      {"mountains and river beds", 0x7a1b4ba13b44c799},
      {"pangaea", 0xeec4c5aeae003b9a},
      {"skirmish", 0xe39acbc7ec62e5c2},
      {"starts on empire", 0x8147be9ac30d0fef},
      {"starts on skirmish", 0x089ae49eb919d9a9},
      {"steering on hex", 0xbd86436a9f61525a},
      {"steering on hex-flat", 0xfc6662927ec97273},
      {"steering on square", 0x56691d552bb2f804},
      {"the board on hex", 0x1f5dad98f45ffc26},
      {"the board on hex-flat", 0xdb4a4b1c1264b4bb},
      {"the board on square", 0x15e8efddb302a2e9},
      {"the example", 0x4ea5c1a66b10a05a},
      {"the long scenario", 0xeaa05861206033e6},
      {"the paths", 0x594290c345189376},
      {"the placed scatter", 0x020960431f12fc5e},
      {"the resources", 0x034f0392fd6bad7c},
      {"the scatter", 0x11074871b7a9aaad},
      {"the starts", 0x0d20fa09924f5b30},
      {"turns on hex", 0xe7958316e6930728},
      {"turns on hex-flat", 0x0cc5f1294c6016db},
      {"turns on square", 0xdeabf1c88b250f98},
  };
}

inline constexpr std::uint64_t history_ticks = 2000;
inline constexpr const char* history_name = "the long scenario";

/// The long scenario at tick 0, with all its events queued.
inline World history(const std::filesystem::path& checkout, const Runtime& runtime) {
  World world(Recipe::preset("living"), {.runtime = runtime});
  Scenario::load(checkout / "tests/determinism/history.toml").queue(world, history_ticks);
  return world;
}

inline constexpr std::uint64_t water_ticks = 12;

/// Overrides that give each grid another wrap.
inline std::vector<std::string> on_grid(const std::string& grid) {
  const std::string wrap = grid == "hex" ? "none" : (grid == "square" ? "xy" : "x");
  return {"world.grid=" + grid, "world.wrap=" + wrap};
}

/// The scenario of living water at tick 0.
inline World water_history(const std::filesystem::path& checkout, const Runtime& runtime,
                           const std::string& grid) {
  World world(Recipe::load(checkout / "tests/determinism/water.toml", {.set = on_grid(grid)}),
              {.runtime = runtime});
  Scenario::load(checkout / "tests/determinism/water_history.toml").queue(world, water_ticks);
  return world;
}

/// A dam, a canal, decay and a fire, while the sea rises and winter comes.
inline std::uint64_t frontier_in_play(World world) {
  const Region map = world.grid().bounds();
  const Cell river = best_cells(world, "flow * (elevation > 0.5)", map).at(0).cell;
  world.add_source("dam", river);
  world.add_route("canal", {{30, 20}, {42, 26}});
  world.add_source("necromancer_tower", river);
  world.pulse("wildfire", best_cells(world, "fuel", map).at(0).cell);
  world.queue(TimedEvent{10, SetVariable{"flood", 0.1F}});
  world.queue(TimedEvent{15, SetVariable{"winter", 0.8F}});
  world.step(20);
  return whole_hash(world);
}

inline void add_strategy(const World& continents, Hashes& hashes) {
  const Starts starts = fair_starts(continents, 6);
  if (starts.cells.empty()) throw std::runtime_error(starts.failure);
  Digest places;
  for (const ScoredCell& start : starts.cells) places.add(start.cell, start.score);
  hashes["the starts"] = places.value();

  Digest ways;
  Pathfinder infantry("infantry");
  std::size_t steps = 0;
  for (const ScoredCell& from : starts.cells) {
    for (const ScoredCell& to : starts.cells) {
      const Path path = infantry.path(continents, from.cell, to.cell).value_or(Path{});
      ways.add(path.cost);
      for (const Cell cell : path.cells) ways.add(cell);
      steps += path.cells.size();
    }
  }
  if (steps < 100) throw std::runtime_error("the paths are too short to show anything");
  hashes["the paths"] = ways.value();

  Digest deposits;
  for (const Resource& resource : resources(continents)) deposits.add(resource.cell);
  hashes["the resources"] = deposits.value();

  Digest seen;
  for (const Cell cell : field_of_view(continents, {.at = starts.cells[0].cell, .radius = 14})) {
    seen.add(cell);
  }
  hashes["a field of view"] = seen.value();
}

inline void add_surface(const World& world, Hashes& hashes) {
  const Region region{24, 24, 32, 24};
  Digest surface;
  const GroundMesh mesh = ground_mesh(world, region);
  for (const Vec3 position : mesh.positions) surface.add(position);
  for (const Vec3 normal : mesh.normals) surface.add(normal);
  hashes["a mesh"] = surface.value();

  Digest styled;
  for (const std::string style : {"natural", "board", "prism"}) {
    const World empire(
        Recipe::preset("empire", {.set = {"surface.style=" + style, "world.size=[48, 30]"}}));
    const GroundMesh board = ground_mesh(empire, empire.grid().bounds());
    for (const Vec3 position : board.positions) styled.add(position);
    for (const Vec3 normal : board.normals) styled.add(normal);
  }
  hashes["mountains and river beds"] = styled.value();

  Digest scatter;
  for (const ScatterItem& item : world.read_scatter(region)) {
    scatter.add(item.cell, item.offset_x, item.offset_y, item.rotation, item.scale);
  }
  hashes["the scatter"] = scatter.value();

  Digest placed;
  for (const PlacedItem& item : place_scatter(world, region)) {
    placed.add(item.item.cell, item.height, item.vertical_scale, item.tint[0], item.snow);
  }
  hashes["the placed scatter"] = placed.value();
}

inline std::uint64_t starts_hash(const World& world, int players) {
  Digest digest;
  const StartsInfo in_teams = world.recipe().starts_with({{"teams", 2.0}});
  for (const auto& [cell, score] : fair_starts(world, players, in_teams).cells)
    digest.add(cell, score);
  for (const Resource& resource : resources(world)) digest.add(resource.cell);
  return digest.value();
}

/// A 16-bit image that has to be resampled, as a recipe's input.
inline Recipe imported() {
  std::string pixels;
  for (int i = 0; i < 2 * 23 * 17; ++i) pixels += static_cast<char>(i * i * 31 % 251);
  const auto read_file = [&](const std::string& path) {
    return path.ends_with(".json") ? R"({"width": 23, "height": 17, "min": -0.3, "max": 1.7})"
                                   : pixels;
  };
  return Recipe::parse(
      "world = { grid = 'hex', size = [50, 40] }\ninput.land.file = 'land.r16'\n"
      "fields.height = 'land'\n[biome.only]",
      "import.toml", {.read_file = read_file});
}

/// A file for each decoder, most with a gap to fill, averaged onto a smaller map. The recipe is in
/// UTF-16.
inline Recipe from_image_formats(const std::filesystem::path& checkout) {
  std::string text = "world = { grid = 'hex', size = [17, 13] }\n[biome.only]\n";
  for (const std::string file :
       {"bands_piz.exr", "gdal.asc", "gdal_double_bigtiff.tif", "gdal_float_tiles.tif",
        "gdal_int16_lzw.tif", "plasma.bmp", "plasma.jpg", "plasma.tga", "plasma.webp",
        "plasma_b44.exr", "plasma_jpeg.tif", "plasma_progressive.jpg", "slope.hgt"}) {
    text += "[input.i" + std::to_string(text.size()) + "]\nfile = '" + file + "'\n";
  }
  std::string wide = "\xff\xfe";
  for (const char letter : text) wide += {letter, '\0'};
  const std::u8string name = (checkout / "tests/image/samples/formats.toml").u8string();
  return Recipe::parse(wide, {name.begin(), name.end()});
}

/// Throws unless every world runs on `runtime.simd`.
inline Hashes computed(const std::filesystem::path& checkout, const Runtime& runtime) {
  const auto create = [&](const Recipe& recipe) {
    World world(recipe, {.runtime = runtime});
    if (world.simd() != runtime.simd) {
      throw std::runtime_error("it ran on " + std::string(to_string(world.simd())));
    }
    return world;
  };
  Hashes hashes;
  for (const PresetInfo& preset : presets()) {
    const World world = create(Recipe::preset(preset.name));
    const Grid grid = world.grid();
    hashes[std::string(preset.name)] =
        world.hash(grid.finite() ? grid.bounds() : Region{-128, -80, 256, 160});
    if (preset.name == "continents") add_strategy(world, hashes);
    if (preset.name == "empire") hashes["starts on empire"] = starts_hash(world, 8);
    if (preset.name == "skirmish") hashes["starts on skirmish"] = starts_hash(world, 2);
    if (preset.name == "endless") hashes["far out"] = world.hash({999999990, -1000000010, 20, 20});
  }

  World example = create(Recipe::preset("living"));
  Scenario::load(checkout / "examples/living.toml").queue(example, 300);
  example.step(300);
  hashes["the example"] = example.hash(example.grid().bounds());
  add_surface(example, hashes);

  hashes["an import"] = whole_hash(create(imported()));
  hashes["image formats"] = whole_hash(create(from_image_formats(checkout)));

  World aged = history(checkout, runtime);
  aged.step(history_ticks);
  hashes[history_name] = whole_hash(aged);

  for (const std::string grid : {"hex-flat", "square"}) {
    World world = create(Recipe::load(checkout / "tests/determinism/arithmetic.toml",
                                      {.set = {"world.grid=\"" + grid + '"'}}));
    world.add_source("shock", {2, 63});
    world.step(12);
    hashes["arithmetic on " + grid] = whole_hash(world);
  }

  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    World maths = create(
        Recipe::load(checkout / "tests/determinism/maths.toml", {.set = {"world.grid=" + grid}}));
    maths.add_source("chimney", {68, 62});
    maths.queue(TimedEvent{3, SetVariable{"gust", -0.8F}});
    maths.step(7);
    hashes["maths on " + grid] = whole_hash(maths);

    World water = water_history(checkout, runtime, grid);
    water.step(water_ticks);
    hashes["living water on " + grid] = whole_hash(water);

    World board = board_history(checkout, runtime, on_grid(grid));
    play_board(board, board_ticks);
    hashes["the board on " + grid] = board_hash(board);
    hashes["known views on " + grid] = known_hash(board);
    hashes["turns on " + grid] = turns_hash(board);
    hashes["steering on " + grid] = steering_hash(board);
  }
  hashes["a sixth of a turn"] = whole_hash(create(Recipe::preset(
      "continents",
      {.set = {"world.size=[44, 50]", "world.wrap=none", "world.symmetry=sixth-turn"}})));
  hashes["frontier in play"] = frontier_in_play(
      create(Recipe::preset("frontier", {.set = {"world.size=[96, 64]", "variables.winter=0"}})));
  return hashes;
}

}  // namespace ecotone::reference
