// Random histories on every grid and wrap. Whatever has happened, the water must be what a new
// world would compute from the values that it now has.
#include "world/living_water.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "ecotone/look.hpp"
#include "ecotone/save.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

using MapValues = std::map<std::string, std::vector<float>>;

MapValues read_all(const WorldView& world, const auto& formulas) {
  MapValues values;
  for (const auto& formula : formulas) {
    values[formula] = world.read_values(formula, world.grid().bounds());
  }
  return values;
}

testing::AssertionResult same_bits(const MapValues& found, const MapValues& wanted, Region map) {
  for (const auto& [name, values] : wanted) {
    const std::vector<float>& others = found.at(name);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::bit_cast<std::uint32_t>(values[i]) == std::bit_cast<std::uint32_t>(others[i])) {
        continue;
      }
      return testing::AssertionFailure()
             << fmt::format("{} at ({}, {}) is {}, not {}", name, map.cell(i).x, map.cell(i).y,
                            others[i], values[i]);
    }
  }
  return testing::AssertionSuccess();
}

/// Water goes to a touching cell, never uphill or in a circle, and all of it leaves the land.
testing::AssertionResult water_runs_down(const Grid& grid, const MapValues& inputs,
                                         const MapValues& water) {
  const Region map = grid.bounds();
  const auto& [sea, rain] = std::tie(inputs.at("sea"), inputs.at("rain"));
  const auto& [level, flow] = std::tie(water.at("level"), water.at("flow"));
  const auto& [down_x, down_y] = std::tie(water.at("down_x"), water.at("down_y"));
  const std::vector<float>& upstream = water.at("upstream");
  const auto fault = [&](std::size_t i, const char* what) {
    return testing::AssertionFailure() << map.cell(i).x << ", " << map.cell(i).y << ": " << what;
  };
  const auto on_open_border = [&](Cell cell) {
    return (!grid.wraps_x() && (cell.x == 0 || cell.x == map.width - 1)) ||
           (!grid.wraps_y() && (cell.y == 0 || cell.y == map.height - 1));
  };

  double fallen = 0;
  double arrived = 0;
  double cells_undrained = 0;
  int sinks = 0;
  std::vector<float> inflow(map.area());
  for (std::size_t i = 0; i < map.area(); ++i) {
    if (sea[i] != 0) continue;
    const Cell down{static_cast<int>(down_x[i]), static_cast<int>(down_y[i])};
    if (!map.contains(down) || grid.distance(map.cell(i), down) > 1.5) return fault(i, "a jump");
    const std::size_t next = map.index(down);
    if (level[next] > level[i]) return fault(i, "uphill");
    fallen += std::max(rain[i], 0.0F);
    cells_undrained += 1;
    if (next == i) sinks += on_open_border(down) ? 0 : 1;
    if (next == i || sea[next] != 0) {
      arrived += flow[i];
      cells_undrained -= upstream[i];
    } else {
      inflow[next] += upstream[i];
    }
  }
  // No circle can meet this, since the count would have to grow all the way round.
  for (std::size_t i = 0; i < map.area(); ++i) {
    if (sea[i] == 0 && upstream[i] != inflow[i] + 1) return fault(i, "a loop, or lost water");
  }
  const bool has_outlet = !grid.wraps_y() || std::ranges::max(sea) != 0;
  if (sinks != (has_outlet ? 0 : 1)) return testing::AssertionFailure() << sinks << " sinks";
  if (cells_undrained != 0 || std::abs(arrived - fallen) > 1e-6 * fallen) {
    return testing::AssertionFailure() << arrived << " of " << fallen << " arrived";
  }
  return testing::AssertionSuccess();
}

/// All that a game draws, and so all that a change list has to cover.
struct FullRead {
  static constexpr std::array formulas{"3 * level",
                                       "river * min(0.6, 0.1 + 0.02 * sqrt(flow))",
                                       "river * (down_x + 256 * down_y)",
                                       "flow",
                                       "lake",
                                       "landmass",
                                       "landmass_ore",
                                       "woodland",
                                       "tainted",
                                       "season * blur(depth, 2)"};

  explicit FullRead(const WorldView& world)
      : moment(world.snapshot()),
        map(world.grid().bounds()),
        values(read_all(world, formulas)),
        biomes(world.read_biomes(map)),
        heights(world.read_heights(map)),
        materials(world.read_materials(map)),
        scatter(by_cell(world.read_scatter(map), [](const auto& item) { return item.cell; })),
        placed(by_cell(place_scatter(world, map), [](const auto& at) { return at.item.cell; })) {}

  template <class Item>
  [[nodiscard]] std::vector<std::vector<Item>> by_cell(const std::vector<Item>& items,
                                                       auto cell_of) const {
    std::vector<std::vector<Item>> cells(map.area());
    for (const Item& item : items) cells[map.index(cell_of(item))].push_back(item);
    return cells;
  }

  Snapshot moment;
  Region map;
  MapValues values;
  std::vector<std::uint8_t> biomes;
  std::vector<float> heights;
  std::vector<MaterialMix> materials;
  std::vector<std::vector<ScatterItem>> scatter;
  std::vector<std::vector<PlacedItem>> placed;
};

void expect_listed(const FullRead& before, const FullRead& after, const Changes& changes) {
  ASSERT_FALSE(changes.everything || changes.everywhere.any());
  const Region map = before.map;
  std::vector<std::uint8_t> biomes = before.biomes;
  for (const BiomeChange& change : changes.biomes) {
    std::uint8_t& biome = biomes[map.index(change.cell)];
    ASSERT_EQ(change.from.index(), biome);
    ASSERT_NE(change.to.index(), biome);
    biome = change.to.index();
  }
  EXPECT_TRUE(biomes == after.biomes) << "a change of biome is not listed";

  const auto expect_covered = [&](const auto& from, const auto& to,
                                  const std::vector<Region>& stale, std::string_view what) {
    for (std::size_t i = 0; i < map.area(); ++i) {
      if (from[i] == to[i]) continue;
      const Cell cell = map.cell(i);
      ASSERT_TRUE(std::ranges::any_of(stale, [&](Region chunk) { return chunk.contains(cell); }))
          << what << " changed at " << cell.x << ", " << cell.y;
    }
  };
  expect_covered(before.heights, after.heights, changes.stale_heights, "the height");
  expect_covered(before.materials, after.materials, changes.stale_materials, "a material");
  expect_covered(before.scatter, after.scatter, changes.stale_scatter, "scatter");
  expect_covered(before.placed, after.placed, changes.stale_placed_scatter, "placed scatter");
  for (std::size_t i = 0; i < FullRead::formulas.size(); ++i) {
    const std::string formula = FullRead::formulas[i];
    const auto& [from, to] = std::tie(before.values.at(formula), after.values.at(formula));
    if (i == 0) expect_covered(from, to, changes.stale_heights, "the water level");
    if (i < 3) expect_covered(from, to, changes.stale_water, "the surface's " + formula);
    const auto stale = stale_between(before.moment, after.moment, formula);
    ASSERT_TRUE(stale.has_value()) << formula;
    expect_covered(from, to, stale.value_or(std::vector<Region>()), formula);
  }
}

constexpr std::array grid_names{"hex", "hex-flat", "square"};
constexpr std::array wrap_names{"none", "x", "xy"};

/// The parameter numbers the pairs of a grid and a wrap.
class LivingWater : public testing::TestWithParam<int> {
 protected:
  /// Each size has a last chunk that is only partly on the map, and each meets every wrap.
  static Overrides on_map(Overrides set) {
    constexpr std::array sizes{"[134, 30]", "[68, 66]", "[30, 130]"};
    set.push_back(fmt::format("world.grid={}", grid_names.at(GetParam() / 3)));
    set.push_back(fmt::format("world.wrap={}", wrap_names.at(GetParam() % 3)));
    set.push_back(fmt::format("world.size={}", sizes.at((GetParam() / 3 + GetParam()) % 3)));
    set.push_back(fmt::format("world.seed={}", GetParam()));
    return set;
  }

  static World started(const Overrides& set, unsigned threads = 1) {
    return World(watershed(on_map(set)), {.runtime = {.threads = threads}});
  }

  static World loaded(const WorldView& world, const Runtime& runtime = {.threads = 1}) {
    return load_from_bytes(save_to_bytes(world), runtime);
  }

  /// Inputs cannot change, so a world of this recipe runs each function once, over the whole map.
  void compare_with_new_worlds(const Overrides& set, int edits) {
    const Recipe from_scratch = Recipe::parse(
        fmt::format("world.size = [2, 2]\nbiome.only = {{}}\n"
                    "input = {{ height = {{}}, sea = {{}}, rain = {{}}, ore = {{}} }}\n[fields]{}",
                    water_fields),
        "from scratch", {.set = on_map({})});
    World world = started(set);
    const Region map = world.grid().bounds();
    MapValues water = read_all(world, water_results);
    int changes_of_course = 0;
    for (int edit = 0; edit < edits; ++edit) {
      do world.queue(events_.next(map, water.at("upstream")));
      while (events_.below(5) == 0);
      world.step(events_.below(3) == 0 ? 1 : 0);

      const MapValues inputs = read_all(world, water_inputs);
      const World fresh(from_scratch, {.inputs = inputs, .runtime = {.threads = 1}});
      const MapValues earlier = std::exchange(water, read_all(world, water_results));
      ASSERT_TRUE(same_bits(water, read_all(fresh, water_results), map)) << "edit " << edit;
      ASSERT_TRUE(water_runs_down(world.grid(), inputs, water)) << "edit " << edit;
      changes_of_course += water.at("upstream") != earlier.at("upstream") ? 1 : 0;
    }
    EXPECT_GT(changes_of_course, edits / 3);
  }

  WaterEvents events_{static_cast<unsigned>(GetParam())};
};

TEST_P(LivingWater, EqualsANewWorldOnHills) { compare_with_new_worlds({}, 100); }

TEST_P(LivingWater, EqualsANewWorldOnPlateausOverAnUnevenSeaFloor) {
  compare_with_new_worlds({"fields.height=floor(8 * ground) / 8"}, 80);
}

TEST_P(LivingWater, EqualsANewWorldWithoutASea) {
  compare_with_new_worlds({"fields.shore=flood - 9"}, 60);
}

TEST_P(LivingWater, GoesOnAlikeAfterALoadARestoreOrInPieces) {
  const Overrides set{fmt::format("world.settle={}", GetParam() % 2 * 3)};
  World world = started(set);
  World twin = started(set, 3);
  const Region map = world.grid().bounds();
  for (int tick = 0; tick < 30; ++tick) {
    SCOPED_TRACE(fmt::format("tick {}", tick));
    const Snapshot now = twin.snapshot();
    switch (tick % 5) {
      // So small a cache keeps nothing.
      case 1: twin = loaded(now, {.threads = 2, .cache_bytes = 100'000}); break;
      case 2: twin = World(now); break;
      case 3:
        twin.queue(Edit{"ground", {20, 20}, 6, EditMode::add, 0.4F});
        twin.step(2);
        twin.queue(SetVariable{"flood", 0.15F});
        static_cast<void>(twin.step_for({}));
        twin.restore(now);
        break;
      default: break;
    }
    ASSERT_EQ(twin.hash(map), world.hash(map));

    for (int count = events_.below(4); count > 0; --count) {
      const Event event = events_.next(world);
      world.queue(event);
      twin.queue(event);
      if (events_.below(3) > 0) continue;
      world.step(0);
      twin.step(0);
    }
    world.step();
    while (!twin.step_for({})) {
    }
    ASSERT_EQ(twin.state_hash(), world.state_hash());
  }
}

TEST_P(LivingWater, RunsManyTicksAtOnceAsOneByOne) {
  World world = started({"world.settle=2"});
  for (std::uint64_t tick = 0; tick < 16; ++tick) {
    world.queue(TimedEvent{tick, events_.next(world)});
  }
  World unread = loaded(world);
  unread.step(20);
  const Region map = world.grid().bounds();
  for (int tick = 0; tick < 20; ++tick) {
    world.step();
    static_cast<void>(world.read_heights(map));
  }
  EXPECT_EQ(unread.state_hash(), world.state_hash());
  EXPECT_EQ(unread.hash(map), world.hash(map));
}

// A layer that closes its whole gap in a tick shows what its feed was. If the water failed to wake
// a chunk, the layer would be out of date there.
TEST_P(LivingWater, WakesEveryChunkWhoseFeedOrBiomeItChanges) {
  const std::array feeds{"flow > 9", "blur(lake, 2)", "landmass == 1", "woodland > 40",
                         "upwind(depth > 0.02, 1, 0) * (season > 0)"};
  Overrides set;
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    set.push_back(fmt::format(
        "influence.echo_{}={{ range = [-1, 1], rise = 1, fade = 1, feed = '{}' }}", i, feeds[i]));
  }
  World world = started(set);
  const Region map = world.grid().bounds();
  const MapValues generated = read_all(world, feeds);
  for (int tick = 0; tick < 24; ++tick) {
    SCOPED_TRACE(fmt::format("tick {}", tick));
    const Event event = events_.next(world);
    if (!std::holds_alternative<Pin>(event)) world.queue(event);
    world.step(0);
    const MapValues fed = read_all(world, feeds);
    world.step();
    for (std::size_t i = 0; i < feeds.size(); ++i) {
      const std::vector<float> echo = world.read_values(fmt::format("echo_{}", i), map);
      const auto& [now, then] = std::tie(fed.at(feeds[i]), generated.at(feeds[i]));
      float error = 0;
      for (std::size_t cell = 0; cell < map.area(); ++cell) {
        error = std::max(error, std::abs(echo[cell] - (now[cell] - then[cell])));
      }
      ASSERT_LT(error, 1e-5) << feeds[i];
    }
    const std::vector<float> wrong = world.read_values(
        "is(ocean) != (sea != 0) or is(ice) != (lake and not sea and season < -0.3)"
        " or (is(ice) or is(lake)) != (lake and not sea)",
        map);
    ASSERT_EQ(std::ranges::max(wrong), 0);
  }
}

TEST_P(LivingWater, ListsTheDifferenceBetweenTwoFullReads) {
  World world = started({fmt::format("world.settle={}", (GetParam() + 1) % 2 * 3)});
  const FullRead first(world);
  FullRead last = first;
  std::set<float> seasons;
  for (int turn = 0; turn < 16; ++turn) {
    SCOPED_TRACE(fmt::format("turn {}", turn));
    if (turn % 4 != 3) world.queue(events_.next(world));
    const Changes changes = world.step(static_cast<std::uint64_t>(turn % 3));
    FullRead now(world);
    ASSERT_NO_FATAL_FAILURE(expect_listed(last, now, changes));
    last = std::move(now);
    seasons.insert(world.value("season", {0, 0}));
  }
  EXPECT_GT(seasons.size(), 3U);
  const FullRead afresh(loaded(world));
  EXPECT_TRUE(same_bits(last.values, afresh.values, first.map));
  expect_listed(first, afresh, changes_between(first.moment, afresh.moment));
  expect_listed(last, afresh, changes_between(last.moment, afresh.moment));
  expect_listed(last, first, world.restore(first.moment));
}

TEST_P(LivingWater, ReturnsToTheGeneratedWorldWhenADamIsTakenBack) {
  const Overrides set{"variables.season=0", "influence.rot.feed=0"};
  World world = started(set);
  World untouched = started(set);
  const Region map = world.grid().bounds();
  const std::uint64_t generated = world.hash(map);
  const std::vector<float> flow = world.read_values("flow * (not hollow) * (edge > 0.2)", map);
  const Cell river = map.cell(std::ranges::max_element(flow) - flow.begin());

  for (const std::uint64_t ticks : {0, 5}) {
    world.queue(Edit{"ground", river, 2, EditMode::add, 0.5F});
    world.step(ticks);
    EXPECT_LT(world.value("flow", river), flow[map.index(river)]);
    world.queue(Edit{"ground", river, 2, EditMode::erase});
    world.step(12 * ticks);
    untouched.step(13 * ticks);
    EXPECT_EQ(world.hash(map), generated);
    EXPECT_EQ(world.state_hash(), untouched.state_hash());
  }
  EXPECT_EQ(world.awake_chunks(), 0U);
}

TEST_P(LivingWater, SumsOverAreasAsAFloodFillDoes) {
  World world = started({});
  const Grid grid = world.grid();
  const Region map = grid.bounds();
  for (int tick = 0; tick < 12; ++tick) {
    world.queue(events_.next(world));
    world.step();
  }
  for (const auto& [sum, value, areas] : {std::array{"woodland", "is(forest)", "is(forest)"},
                                          std::array{"volume", "depth", "hollow"}}) {
    const MapValues read = read_all(world, std::array{sum, value, areas});
    const std::vector<float>& kind = read.at(areas);
    std::vector<bool> seen(map.area());
    for (std::size_t start = 0; start < map.area(); ++start) {
      if (seen[start]) continue;
      seen[start] = true;
      std::vector<std::size_t> area{start};
      double total = 0;
      for (std::size_t i = 0; i < area.size(); ++i) {
        total += read.at(value)[area[i]];
        for (const Cell cell : grid.neighbours(map.cell(area[i]))) {
          const std::size_t next = map.index(cell);
          if (seen[next] || kind[next] != kind[start]) continue;
          seen[next] = true;
          area.push_back(next);
        }
      }
      for (const std::size_t cell : area) {
        ASSERT_FLOAT_EQ(read.at(sum)[cell], static_cast<float>(total)) << sum;
      }
    }
  }
}

std::string map_name(const testing::TestParamInfo<int>& test) {
  std::string name =
      fmt::format("{}_wrap_{}", grid_names.at(test.param / 3), wrap_names.at(test.param % 3));
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Maps, LivingWater, testing::Range(0, 9), map_name);

}  // namespace
}  // namespace ecotone::test
