// What each whole-map function does in a running world, how far a change reaches, and what is
// refused.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "ecotone/save.hpp"
#include "world/helpers.hpp"
#include "world/living_water.hpp"

namespace ecotone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::vector<float> whole(const WorldView& world, std::string_view formula) {
  return world.read_values(formula, world.grid().bounds());
}

Cell highest(const WorldView& world, std::string_view formula) {
  const std::vector<float> values = whole(world, formula);
  return world.grid().bounds().cell(std::ranges::max_element(values) - values.begin());
}

Edit dam_at(Cell cell) { return {"ground", cell, 2, EditMode::add, 0.6F}; }

/// With edits, pushes, new biomes and a variable set.
World disturbed(const Overrides& set = {}) {
  World world(watershed(set), {.runtime = {.threads = 1}});
  world.queue(dam_at(highest(world, "flow * (edge > 0.3)")));
  world.queue(Edit{"ground", {64, 20}, 5, EditMode::add, -0.3F, Falloff::smooth});
  world.queue(SetVariable{"flood", 0.05F});
  world.add_source("mound", {100, 12});
  world.step(5);
  return world;
}

TEST(WholeMapRules, RankIsTheShareOfGeneratedCellsThatAreLowerThanTheValueIsNow) {
  const Overrides set{"fields.steps=floor(20 * ground)", "fields.order=rank(steps)"};
  std::vector<float> generated = whole(World(watershed(set)), "steps");
  std::ranges::sort(generated);
  World world = disturbed(set);
  world.queue(Edit{"steps", {3, 3}, 0, EditMode::set, 1000});
  world.queue(Edit{"steps", {4, 3}, 0, EditMode::set, -1000});
  world.queue(Edit{"steps", {5, 3}, 0, EditMode::set, 0.5F});
  world.step(0);
  std::vector<float> expected;
  for (const float now : whole(world, "steps")) {
    const auto lower = std::ranges::lower_bound(generated, now) - generated.begin();
    expected.push_back(
        static_cast<float>(static_cast<double>(lower) / static_cast<double>(generated.size())));
  }
  EXPECT_TRUE(whole(world, "order") == expected);
  EXPECT_EQ(world.value("order", {3, 3}), 1);
}

TEST(WholeMapRules, ErodePassesTheChangeInHeightThrough) {
  const Overrides set{"fields.worn=erode(ground, sea)", "fields.cut=erosion_depth(ground, sea)"};
  const World generated(watershed(set));
  const World world = disturbed(set);
  EXPECT_TRUE(whole(world, "cut") == whole(generated, "cut"));
  const std::vector<float> ground = whole(world, "ground");
  const std::vector<float> worn = whole(world, "worn");
  const std::vector<float> old_ground = whole(generated, "ground");
  const std::vector<float> old_worn = whole(generated, "worn");
  ASSERT_TRUE(ground != old_ground && old_worn != old_ground);
  for (std::size_t i = 0; i < ground.size(); ++i) {
    const float change = ground[i] - old_ground[i];
    ASSERT_NEAR(worn[i], old_worn[i] + change, change == 0 ? 0 : 1e-6) << i;
  }
}

TEST(WholeMapRules, RainfallIgnoresEdits) {
  const Overrides set{"fields.rock=hills", "fields.wet=rainfall(rock, rock < 0, latitude)",
                      "fields.damp=rainfall(generated(ground), generated(sea), latitude)"};
  const World generated(watershed(set));
  World world = disturbed(set);
  world.queue(Edit{"rock", {60, 20}, 9, EditMode::add, 2});
  world.step();
  EXPECT_TRUE(whole(world, "wet") == whole(generated, "wet"));
  EXPECT_TRUE(whole(world, "damp") == whole(generated, "damp"));
}

TEST(WholeMapRules, GeneratedGivesTheValueInTheGeneratedWorld) {
  const World generated(watershed());
  const World world = disturbed({"fields.rise=level - generated(level)"});
  for (const std::string formula :
       {"ground", "earth", "flood + season", "flow", "lake", "is(forest)", "woodland",
        "blur(depth, 2)", "water_flow(ground, sea, 2)"}) {
    EXPECT_FALSE(whole(world, formula) == whole(generated, formula)) << formula;
    EXPECT_TRUE(whole(world, "generated(" + formula + ")") == whole(generated, formula)) << formula;
  }
  EXPECT_GT(std::ranges::max(whole(world, "rise")), 0.1);
  EXPECT_TRUE(whole(world, "generated(rise)") == whole(world, "0"));
  EXPECT_TRUE(whole(world, "generated(generated(flow))") == whole(generated, "flow"));
}

TEST(WholeMapRules, AnAdHocFormulaGivesWhatAFieldWouldAlsoOnOldSnapshots) {
  const std::array formulas{"water_flow(ground, sea, storm + 1)",
                            "lake_depth(-ground, false)",
                            "area_size(lake_depth(ground + 0.1 * clouds, sea) > 0)",
                            "area_id(is(forest))",
                            "blur(area_sum(flow, lake), 2)",
                            "rank(ground)",
                            "rank(clouds)",
                            "erode(ground, sea, softness = 0.2)",
                            "rainfall(hills, hills < 0, latitude)",
                            "generated(drain_x(ground, sea))"};
  Overrides fields;
  for (const char* formula : formulas) {
    fields.push_back(fmt::format("fields.named_{}={}", fields.size(), formula));
  }
  World named = disturbed(fields);
  World plain = disturbed();
  WaterEvents events(1);
  std::vector<std::pair<Snapshot, Snapshot>> moments;
  for (int tick = 0; tick < 4; ++tick) {
    moments.emplace_back(named.snapshot(), plain.snapshot());
    for (const Event& event : {events.next(named), Event(dam_at(highest(named, "flow")))}) {
      named.queue(event);
      plain.queue(event);
    }
    named.step();
    plain.step();
  }
  const std::uint64_t hash = plain.state_hash();
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    for (const std::size_t moment : {3, 0, 2, 3}) {
      const auto& [with_fields, without] = moments[moment];
      EXPECT_TRUE(whole(without, formulas[i]) == whole(with_fields, fmt::format("named_{}", i)))
          << formulas[i] << " at moment " << moment;
    }
    const std::vector<float> before = whole(moments[0].second, formulas[i]);
    const std::vector<float> after = whole(plain, formulas[i]);
    const Region map = plain.grid().bounds();
    const std::vector<Region> stale =
        stale_between(moments[0].second, plain, formulas[i]).value_or(std::vector{map});
    for (std::size_t cell = 0; cell < map.area(); ++cell) {
      const auto holds_cell = [&](Region chunk) { return chunk.contains(map.cell(cell)); };
      ASSERT_TRUE(before[cell] == after[cell] || std::ranges::any_of(stale, holds_cell))
          << formulas[i];
    }
  }
  EXPECT_EQ(plain.state_hash(), hash);
}

// A recipe's field is kept up to date step by step, and an ad-hoc formula is computed afresh.
TEST(WholeMapRules, AnyFunctionCanReadAnyOtherAndAnEditedResult) {
  constexpr std::array outer{"rank({})",
                             "erode({}, sea)",
                             "blur({}, 1)",
                             "area_size({} > 0.3)",
                             "lake_depth({}, false)",
                             "upwind({}, 1, 0)"};
  constexpr std::array inner{"rank(flow)", "erode(level, sea)", "level", "flow", "landmass_size"};
  const auto played = [](Overrides set) {
    set.emplace_back("world.size=[70, 24]");
    World world(watershed(set), {.runtime = {.threads = 1}});
    for (const char* name : {"ground", "level", "flow", "landmass_size", "ground"}) {
      world.queue(Edit{name, {62, 12}, 3, EditMode::add, 0.4F});
      world.step();
    }
    return world;
  };
  Overrides formulas;
  Overrides fields;
  for (const char* function : outer) {
    for (const char* argument : inner) {
      formulas.push_back(fmt::format(fmt::runtime(function), argument));
      fields.push_back(fmt::format("fields.named_{}={}", fields.size(), formulas.back()));
    }
  }
  const World named = played(fields);
  const World plain = played({});
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    EXPECT_TRUE(whole(named, fmt::format("named_{}", i)) == whole(plain, formulas[i]))
        << formulas[i];
  }
}

TEST(WholeMapRules, APatchKeepsTheWaterOfTheEditedLand) {
  const Overrides more_rain{"fields.rain=1 + storm"};
  World world = disturbed();
  const std::vector<float> level = whole(world, "level");
  world.apply_recipe(watershed(more_rain));
  EXPECT_TRUE(whole(world, "level") == level);
  EXPECT_TRUE(whole(world, "flow") == whole(world, "upstream"));
  World loaded = load_from_bytes(save_to_bytes(world));
  for (World* each : {&world, &loaded}) {
    each->queue(dam_at(highest(*each, "flow")));
    each->step(3);
  }
  EXPECT_EQ(world.hash(world.grid().bounds()), loaded.hash(world.grid().bounds()));
}

/// The columns of chunks that a list touches.
std::set<int> columns_of(const std::vector<Region>& chunks) {
  std::set<int> columns;
  for (const Region chunk : chunks) columns.insert(chunk.x / chunk_side);
  return columns;
}

/// Dams the largest river that `where` allows. Nothing may be stale further than one chunk from a
/// cell whose water changed.
void expect_local_dam(World& world, const std::string& where, const std::string& water) {
  const Region map = world.grid().bounds();
  const Snapshot before = world.snapshot();
  const Cell site = highest(world, "flow * (" + where + ")");
  world.queue(dam_at(site));
  const Changes changes = world.step(0);
  EXPECT_GT(world.height(site), before.height(site));
  EXPECT_LT(world.value("flow", site), before.value("flow", site));

  const int columns = map.width / chunk_side;
  std::set<int> near;
  for (const std::string& formula : {water, std::string("flow"), std::string("lake")}) {
    const std::vector<float> from = whole(before, formula);
    const std::vector<float> to = whole(world, formula);
    for (std::size_t i = 0; i < map.area(); ++i) {
      if (from[i] == to[i]) continue;
      for (const int step : {-1, 0, 1}) {
        near.insert((map.cell(i).x / chunk_side + step + columns) % columns);
      }
    }
  }
  ASSERT_LE(near.size(), 4U);
  ASSERT_FALSE(changes.everything);
  EXPECT_FALSE(changes.stale_water.empty());
  for (const std::vector<Region>& stale :
       {changes.stale_water, changes.stale_heights, changes.stale_materials, changes.stale_scatter,
        changes.stale_placed_scatter,
        stale_between(before, world, "lake").value_or(std::vector<Region>())}) {
    EXPECT_THAT(columns_of(stale), testing::IsSubsetOf(near));
  }
  EXPECT_LE(world.awake_chunks(), near.size() * static_cast<std::size_t>(map.height / chunk_side));
}

TEST(Watersheds, OthersKeepTheirBitsAndStayAsleep) {
  // Without the recipe's sums over whole landmasses and forests, which do reach far.
  const Overrides set{"world.size=[512, 64]", "variables.season=0", "fields.woodland=0",
                      "material.mud.weight=lake", "biome.forest.when=moisture > 0.45"};
  World world(watershed(set));
  const Region far{256, 0, 256, 64};
  const Snapshot generated = world.snapshot();
  world.step();
  expect_local_dam(world, "70 < x < 120 and edge > 0.2 and not hollow", "level");
  for (int tick = 0; tick < 10; ++tick) {
    const Changes changes = world.step();
    EXPECT_THAT(columns_of(changes.stale_materials), testing::Each(testing::Lt(4)));
    EXPECT_LE(world.awake_chunks(), 4U);
  }
  for (const char* formula : {"level", "down_x", "down_y", "flow", "lake", "moisture"}) {
    EXPECT_TRUE(world.read_values(formula, far) == generated.read_values(formula, far)) << formula;
  }
}

TEST(Watersheds, ADamOnContinentsRaisesTheGroundAndTouchesOnlyItsOwn) {
  World world(Recipe::preset("continents", {.set = {"world.size=[512, 128]"}}));
  const Region map = world.grid().bounds();
  const std::uint64_t generated = world.hash(map);
  const std::string inland = "distance_to(not land or hollow, 5) > 4";
  const Cell site = highest(world, "flow * (" + inland + ")");
  expect_local_dam(world, inland, "water_level");
  world.queue(Edit{"ground", site, 2, EditMode::erase});
  world.step(0);
  EXPECT_EQ(world.hash(map), generated);
}

TEST(Watersheds, ATickThatMovesNoInputOfTheWaterLeavesNoneStale) {
  World world(watershed({"variables.season=0", "source.town.emits.rot=0"}));
  world.add_source("town", highest(world, "flow"));
  world.queue(SetVariable{"flood", 0});
  for (int tick = 0; tick < 5; ++tick) {
    const Changes changes = world.step();
    EXPECT_TRUE(changes.stale_water.empty() && changes.stale_heights.empty());
  }
}

std::string refusal_of(std::string_view size, std::string_view more) {
  return error_of([&] {
    const World world(Recipe::parse(fmt::format(R"toml(
world.size = {}
variables.flood = 0
noise.hills.wavelength = 9
influence.earth.range = [-1, 1]
biome.wood.when = "hills > 0"
biome.plain = {{}}
{})toml",
                                                size, more)));
  });
}

TEST(WaterRefusals, AWaterFunctionInAnInfiniteWorld) {
  const World endless(Recipe::preset("endless"));
  for (const std::string call :
       {"water_surface(x, y)", "lake_depth(x, y)", "drain_x(x, y)", "drain_y(x, y)",
        "water_flow(x, y, 1)", "area_id(x)", "area_size(x)", "area_sum(x, y)"}) {
    const auto says_why =
        AllOf(HasSubstr(call.substr(0, call.find('('))), HasSubstr("finite"), HasSubstr("size"));
    EXPECT_THAT(refusal_of("'infinite'", "fields.f = '" + call + "'"), says_why);
    EXPECT_THAT(refusal_of("'infinite'", "fields.f = 'generated(" + call + ")'"), says_why);
    EXPECT_THAT(error_of([&] { static_cast<void>(endless.value(call, {0, 0})); }), says_why);
  }
}

TEST(WaterRefusals, ALiveInputToRainfall) {
  const auto says_why = AllOf(HasSubstr("rainfall"), HasSubstr("generated("));
  for (const std::string live : {"earth", "is(wood)", "flood", "blur(hills + earth, 2)",
                                 "lake_depth(hills, hills < flood)"}) {
    for (const std::string call : {"rainfall(v, 0, 0)", "rainfall(0, v, 0)", "rainfall(0, 0, v)"}) {
      const auto fields = [&](const std::string& value) {
        return fmt::format("fields = {{ v = '{}', rain = '{}' }}", value, call);
      };
      EXPECT_THAT(refusal_of("[8, 8]", fields(live)), says_why) << live;
      EXPECT_EQ(refusal_of("[8, 8]", fields("generated(" + live + ")")), "no error");
    }
  }
  const World world(watershed());
  EXPECT_THAT(error_of([&] { static_cast<void>(world.value("rainfall(ground, 0, 0)", {0, 0})); }),
              says_why);
}

TEST(WaterRefusals, AFeedThatReadsAVariableInAnInfiniteWorld) {
  for (const std::string feed : {"flood", "wet", "blur(wet, 2)", "tide"}) {
    const auto recipe = [](const std::string& formula) {
      return "fields.wet = 'hills < flood'\n"
             "influence.tide.base = 'flood'\ninfluence.mud.feed = '" +
             formula + "'";
    };
    EXPECT_THAT(
        refusal_of("'infinite'", recipe(feed)),
        AllOf(HasSubstr("feed"), HasSubstr("flood"), HasSubstr("infinite"), HasSubstr("base")))
        << feed;
    EXPECT_EQ(refusal_of("[8, 8]", recipe(feed)), "no error");
    EXPECT_EQ(refusal_of("'infinite'", recipe("generated(" + feed + ")")), "no error");
  }
}

TEST(WaterRefusals, NotAFeedOfABiomeThatAVariableTurns) {
  World world(Recipe::parse(R"toml(
world = { size = "infinite", settle = 2 }
variables = { flood = 0, tide = { value = "0.1 * sin(tick)", every = 3 } }
noise.hills.wavelength = 9
influence.mud = { rise = 0.6, fade = 0.6, feed = "0.3 * is(marsh)", blocked = "hills < flood - 0.5" }
source.spring = { radius = 5, emits = { mud = 1 } }
biome.marsh.when = "hills - mud < flood + tide"
biome.plain = {}
)toml"));
  const Region home{-20, -20, 40, 40};
  const Region far{5000, 0, 20, 20};
  const std::vector<std::uint8_t> dry = world.read_biomes(far);
  world.add_source("spring", {0, 0}, {.id = "spring"});
  for (int tick = 0; tick < 20; ++tick) {
    if (tick % 4 == 2) world.set_variable("flood", tick % 8 == 2 ? 0.3F : -0.2F);
    if (tick == 12) world.remove_source("spring");
    World loaded = load_from_bytes(save_to_bytes(world));
    world.step();
    loaded.step();
    ASSERT_EQ(world.state_hash(), loaded.state_hash()) << tick;
    ASSERT_EQ(world.hash(home), loaded.hash(home)) << tick;
    ASSERT_LE(world.awake_chunks(), 16U) << tick;
  }
  EXPECT_NE(world.read_biomes(far), dry);
  EXPECT_THAT(world.read_values("mud", far), testing::Each(0));
  EXPECT_THAT(world.read_values("mud", {30, 30, 20, 20}), testing::Each(0));
}

TEST(WaterRefusals, ACycleThroughTheWater) {
  EXPECT_THAT(refusal_of("[8, 8]", "fields = { a = 'hills - b', b = 'water_flow(a, 0, 1)' }"),
              HasSubstr("cycle"));
  EXPECT_THAT(refusal_of("[8, 8]", "fields.a = 'generated(a)'"), HasSubstr("cycle"));
  EXPECT_THAT(refusal_of("[8, 8]", "biome.deep.when = 'area_size(is(wood)) > 4'"),
              HasSubstr("is("));
}

}  // namespace
}  // namespace ecotone::test
