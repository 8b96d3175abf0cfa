#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <regex>

#include "ecotone/ecotone.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

constexpr Region county_map{0, 0, 80, 40};
constexpr std::string_view county_text = R"toml(
world.size = [80, 40]
params.level = 0.5
params.reach = 3
noise.hills = { wavelength = 9 }
fields.soil = 0.25
influence.power = { rise = 1, fade = 1, owners = 4 }
influence.earth = { range = [-1, 1], fade = 0 }
source.keep = { radius = 3, emits = { power = 1 } }
source.quake = { radius = 1, falloff = "constant", emits = { earth = 0.5 } }
source.oasis = {}
biome.town.when = "power > 0.6"
biome.hill.when = "earth + soil + hills > level"
biome.oasis.when = false
biome.wild = {}
surface.height = "earth"
)toml";

/// The recipe, after each pattern has given way to its text.
Recipe county(const std::vector<std::pair<std::string, std::string>>& changes = {},
              const Texts& set = {}) {
  std::string text(county_text);
  for (const auto& [pattern, replacement] : changes)
    text = std::regex_replace(text, std::regex(pattern), replacement);
  return Recipe::parse(text, "county", {.set = set});
}

struct CountyNames {
  std::string keep = "keep", soil = "soil", oasis = "oasis";
};

World played_county(const Recipe& recipe, const CountyNames& names = {}) {
  World world(recipe);
  world.add_source(names.keep, {5, 5}, {.id = "home", .owner = 3});
  world.add_source("oasis", {9, 9}, {.id = "well"});
  world.pulse("quake", {63, 30});
  world.queue(Edit{names.soil, {20, 20}, 2, EditMode::set, 0.9F});
  world.queue(Pin{names.oasis, {40, 5}, 1});
  world.queue(TimedEvent{9, Pin{names.oasis, {1, 1}}});
  world.queue(TimedEvent{9, Edit{names.soil, {1, 1}}});
  world.queue(TimedEvent{9, AddSource{names.keep, {{70, 9}}, {.id = "later"}}});
  world.step(3);
  return world;
}

World reloaded(const World& world) { return load_from_bytes(save_to_bytes(world)); }

Texts texts_of(const std::vector<Loss>& losses) {
  Texts texts;
  for (const Loss& loss : losses) texts.push_back(loss.text);
  return texts;
}

Recipe renamed_county() {
  return county(
      {{"earth", "uplift"}, {"soil", "loam"}, {"biome.oasis", "biome.spring"}, {"keep", "fort"}});
}

TEST(Patches, ThatWouldDiscardAnythingAreRefusedWithAList) {
  World world = played_county(county());
  const std::uint64_t hash = world.state_hash();
  const PatchPreview preview = preview_patch(world, renamed_county());
  EXPECT_TRUE(preview.refused);
  EXPECT_THAT(
      texts_of(preview.losses),
      ElementsAre("pushes on the layer 'earth' (7 cells)", "edits of 'soil' (19 cells)",
                  "pins of the biome 'oasis' (7 cells)", "sources of the kind 'keep' (1 source)",
                  "queued events for 'keep' (1 event)", "queued events for 'oasis' (1 event)",
                  "queued events for 'soil' (1 event)"));
  for (const Loss& loss : preview.losses)
    EXPECT_ERROR(world.apply_recipe(renamed_county()), loss.text);
  EXPECT_ERROR(world.apply_recipe(county({{"owners = 4", "owners = 2"}})),
               "owners of the layer 'power' (37 cells)");
  EXPECT_ERROR(
      world.apply_recipe(county({{"influence.earth.*", "fields.earth = 0"}, {"earth = 0.5", ""}})),
      "pushes on the layer 'earth'");
  EXPECT_ERROR(world.apply_recipe(county({}, {"world.size=[8, 8]"})), "cannot change its grid");
  EXPECT_EQ(world.state_hash(), hash);
  EXPECT_FALSE(world.apply_recipe(county()).everything);
  EXPECT_EQ(world.state_hash(), hash);

  World untouched(county());
  untouched.step(3);
  EXPECT_THAT(untouched.apply_recipe(renamed_county()).dropped_events, IsEmpty());
}

TEST(Patches, ARenamedWorldEqualsOneThatAlwaysHadTheNames) {
  const PatchOptions options{
      .renames = {
          {"earth", "uplift"}, {"soil", "loam"}, {"oasis", "spring"}, {"source.keep", "fort"}}};
  World world = played_county(county());
  const PatchPreview preview = preview_patch(world, renamed_county(), {}, options);
  EXPECT_THAT(preview.losses, IsEmpty());
  EXPECT_EQ(preview.changed_cells, 0U);
  world.apply_recipe(renamed_county(), {}, options);
  const std::uint64_t expected =
      played_county(renamed_county(), {"fort", "loam", "spring"}).state_hash();
  EXPECT_EQ(world.state_hash(), expected);
  world.apply_recipe(renamed_county(), {}, options);
  EXPECT_EQ(reloaded(world).state_hash(), expected) << "a game may give each save the same list";
}

TEST(Patches, NamesMaySwapAndMerge) {
  World world = played_county(county());
  world.queue(Edit{"earth", {20, 20}, 0, EditMode::add, 0.0625F});
  world.pulse("keep", {63, 30}, {.radius = 0});
  world.step(0);
  World swapped(world.snapshot());
  swapped.apply_recipe(county(), {}, {.renames = {{"keep", "quake"}, {"quake", "keep"}}});
  EXPECT_EQ(swapped.source("home").value().kind, "quake");

  world.apply_recipe(county({{"-1, 1", "-2, 2"}}), {}, {.renames = {{"fields.soil", "earth"}}});
  EXPECT_EQ(world.value("earth", {20, 20}), 0.9F + 0.0625F);
  world.apply_recipe(county({{"-1, 1", "-2, 2"}}), {}, {.renames = {{"influence.earth", "power"}}});
  EXPECT_EQ(world.value("power", {62, 30}), 0.5F);
  EXPECT_EQ(world.value("earth", {62, 30}), 0);
}

TEST(Patches, ARenameThatFitsNothingIsRefused) {
  World world = played_county(county());
  const auto rename = [&](const Recipe& patch, const std::vector<Rename>& renames) {
    world.apply_recipe(patch, {}, {.renames = renames, .allow_loss = true});
  };
  EXPECT_ERROR(rename(renamed_county(), {{"eart", "uplift"}}), "did you mean 'earth'?");
  EXPECT_ERROR(rename(renamed_county(), {{"earth", "uplif"}}), "did you mean 'uplift'?");
  EXPECT_ERROR(rename(renamed_county(), {{"earth", "spring"}}), "unknown value 'spring'");
  EXPECT_ERROR(rename(renamed_county(), {{"earth", "uplift"}, {"earth", "loam"}}), "both");
  EXPECT_ERROR(
      rename(county({}, {"source.well.radius=1", "biome.well.when=0"}), {{"oasis", "well"}}),
      "biome.oasis or source.oasis");
}

TEST(Patches, OneListOfRenamesServesSavesOfEveryAge) {
  const auto version = [](const Texts& layers) {
    std::string text = "world.size = [4, 4]\nbiome.a = {}\n";
    for (const std::string& layer : layers)
      text += fmt::format("influence.{0}.fade = 0\nsource.on_{0}.emits.{0} = 1\n", layer);
    return Recipe::parse(text);
  };
  // Soil became earth, and then uplift. Mana came later and became magic. The newest has a new
  // soil.
  const Recipe newest = version({"uplift", "magic", "soil"});
  const PatchOptions history{
      .renames = {{"soil", "earth"}, {"earth", "uplift"}, {"mana", "magic"}}};
  for (const Texts& layers : {Texts{"soil"}, Texts{"earth", "mana"}, Texts{"uplift", "mana"},
                              Texts{"uplift", "magic", "soil"}}) {
    SCOPED_TRACE(testing::PrintToString(layers));
    World world(version(layers));
    for (std::size_t i = 0; i < layers.size(); ++i)
      world.pulse("on_" + layers[i], {}, {.strength = 0.25 * static_cast<double>(i + 1)});
    world.step(0);
    for (int time = 0; time < 2; ++time) world.apply_recipe(newest, {}, history);
    EXPECT_EQ(world.value("uplift", {}), 0.25F);
    EXPECT_EQ(world.value("magic", {}), layers.size() > 1 ? 0.5F : 0);
    EXPECT_EQ(world.value("soil", {}), layers.size() > 2 ? 0.75F : 0);
  }
}

TEST(Patches, WithTheLossAllowedTheRestStays) {
  World world = played_county(county());
  const Biome before = world.biome({6, 5});
  const Recipe patch = Recipe::parse(R"toml(
    world = { size = [80, 40], settle = 9 }
    fields = { more = 1, soil = 0 }
    influence.other = {}
    influence.power = { rise = 1, fade = 1, owners = 2 }
    source.keep = { radius = 7, emits = { power = 1 } }
    biome.wild = {}
    biome.oasis.when = false
    biome.city.when = "power > 0.7")toml");
  const PatchPreview preview = preview_patch(world, patch, {}, {.allow_loss = true});
  const Snapshot old = world.snapshot();
  const Changes changes = world.apply_recipe(patch, {}, {.allow_loss = true});
  EXPECT_TRUE(changes.everything);
  EXPECT_THAT(changes.dropped_events,
              ElementsAre("'well' was removed: the recipe has no source 'oasis'",
                          "the patch discarded pushes on the layer 'earth' (7 cells)",
                          "the patch discarded owners of the layer 'power' (37 cells)"));
  EXPECT_EQ(before.name(), "town");
  EXPECT_EQ(world.tick(), 3U);
  EXPECT_EQ(world.value("soil", {20, 20}), 0.9F);
  EXPECT_EQ(world.biome({40, 5}).name(), "oasis");
  EXPECT_EQ(world.biome({6, 5}).name(), "city");
  EXPECT_EQ(world.value("power", {6, 5}), 0.75F);

  std::uint64_t turned = 0;
  std::uint64_t changed = 0;
  for (std::size_t i = 0; i < county_map.area(); ++i) {
    const Cell cell = county_map.cell(i);
    turned += old.biome(cell) != world.biome(cell);
    changed += old.biome(cell) != world.biome(cell) || old.height(cell) != world.height(cell);
  }
  EXPECT_FALSE(preview.refused);
  EXPECT_EQ(preview.compared_cells, county_map.area());
  EXPECT_EQ(preview.changed_biomes, turned);
  EXPECT_EQ(preview.changed_cells, changed);

  world.step();
  EXPECT_EQ(world.value("power", {6, 5}), 0.875F);
  EXPECT_EQ(reloaded(world).state_hash(), world.state_hash());
}

TEST(Patches, APreviewOfAnInfiniteWorldComparesItsChangedChunksOrARegion) {
  const World world = played_county(county({}, {"world.size=infinite"}));
  const Recipe patch = county({}, {"surface.height=2 * earth"});
  EXPECT_EQ(preview_patch(world, patch).compared_cells, 2U * 64 * 64);
  EXPECT_EQ(preview_patch(world, patch).changed_cells, 7U);
  EXPECT_EQ(preview_patch(world, patch, {}, {}, Region{63, 30, 9, 1}).changed_cells, 2U);
}

TEST(Overrides, OutlastASaveAndAPatchUnlessTheCallerNamesThem) {
  const Texts chosen{"params.level=0.1",      "world.size=[70, 30]",
                     "world.grid=\"square\"", "noise.hills.wavelength=20",
                     "biome.town=false",      "biome.marsh.when=\"hills < 0\""};
  const std::vector<std::pair<std::string, std::string>> rebalanced{
      {"level = 0.5", "level = 0.7"}, {"reach = 3", "reach = 4"}, {"radius = 3", "radius = 5"}};
  World world = reloaded(World(county({}, chosen)));
  EXPECT_EQ(world.recipe().overrides(), chosen);
  EXPECT_EQ(preview_patch(world, county(rebalanced)).kept_overrides, chosen);
  for (int patch = 0; patch < 2; ++patch) {
    world.apply_recipe(county(rebalanced));
    world = reloaded(world);
    EXPECT_EQ(world.state_hash(), World(county(rebalanced, chosen)).state_hash());
  }
  world.apply_recipe(county(rebalanced, {"params.level=0.3"}));
  world.apply_recipe(county());
  EXPECT_EQ(world.value("level + reach", {}), 3.3F);
  EXPECT_ERROR(world.apply_recipe(county(), {}, {.reset = {"params.levl"}}),
               "did you mean 'params.level'?");
  world.apply_recipe(county(), {}, {.reset = {"params.level", "noise", "biome"}});
  EXPECT_EQ(world.state_hash(), World(county({}, {chosen[1], chosen[2]})).state_hash());
}

TEST(Overrides, OneForEachKeyIsKeptAndARestoreTakesItBack) {
  World world(county({}, {"source.keep = { radius = 2, falloff = 'smooth' }"}));
  const Snapshot start = world.snapshot();
  for (const char* set : {"params.level=1", "source.keep.radius=4", "params.level=0.5"})
    world.apply_recipe(world.recipe().with({set}));
  EXPECT_THAT(
      world.recipe().overrides(),
      ElementsAre("source.keep.radius=4", "source.keep.falloff=\"smooth\"", "params.level=0.5"));
  world.restore(start);
  world.apply_recipe(world.recipe().with({"params.reach=3"}));
  world.apply_recipe(county({{"level = 0.5", "level = 2"}, {"reach = 3", "reach = 9"}}));
  EXPECT_EQ(world.value("level + reach", {}), 5) << "a choice of the default is a choice too";
}

TEST(Overrides, FollowRenamesAndNeverBringARemovedEntryBack) {
  World world(county({}, {"params.level=0.1", "source.keep.emits.power=2", "biome.town=false"}));
  const Recipe patch =
      county({{"level", "line"}, {"keep", "fort"}, {"power", "might"}, {"biome.town.*", ""}});
  EXPECT_THAT(
      texts_of(preview_patch(world, patch).losses),
      ElementsAre("the override of params.level", "the override of source.keep.emits.power"));
  World careless(world.snapshot());
  careless.apply_recipe(patch, {}, {.allow_loss = true});
  EXPECT_EQ(careless.state_hash(), World(patch).state_hash());
  world.apply_recipe(patch, {},
                     {.renames = {{"level", "line"}, {"keep", "fort"}, {"power", "might"}}});
  EXPECT_THAT(world.recipe().overrides(),
              ElementsAre("params.line=0.1", "source.fort.emits.might=2"));

  World formula(county({}, {"surface.height=soil"}));
  EXPECT_ERROR(formula.apply_recipe(renamed_county()),
               "set them anew or reset them: --set surface.height");
}

TEST(GivenInputs, OutlastAPatchAndFollowARename) {
  const auto recipe = [](const std::string& input) {
    return Recipe::parse(
        fmt::format("world.size = [2, 1]\nbiome.a = {{}}\ninput.{} = {{}}", input));
  };
  World world = reloaded(World(recipe("low"), {.inputs = {{"low", {7, 8}}}}));
  EXPECT_ERROR(world.apply_recipe(recipe("high"), {{"high", {0, 0}}}),
               "the values of the input 'low'");
  world.apply_recipe(recipe("high"), {}, {.renames = {{"low", "high"}}});
  EXPECT_THAT(world.read_values("high", {0, 0, 2, 1}), ElementsAre(7, 8));
  world.apply_recipe(recipe("high"), {{"high", {1, 2}}});
  EXPECT_THAT(world.read_values("high", {0, 0, 2, 1}), ElementsAre(1, 2));
}

Recipe mining_county(const Texts& set = {}, const std::string& ore = "ore") {
  return Recipe::parse(fmt::format(R"toml({}
    resource.{} = {{ weight = "is(hill)", count = 12, spacing = 4, source = "oasis" }}
    resource.deer = {{ weight = "is(wild)", count = 5 }})toml",
                                   county_text, ore),
                       "county", {.set = set});
}

std::vector<Cell> cells_with_a_source(const World& world) {
  std::vector<Cell> cells;
  for (const AddSource& source : world.sources()) cells.push_back(source.route.front());
  return cells;
}

std::vector<Cell> cells_with(const World& world, std::size_t kind) {
  std::vector<Cell> cells;
  for (const Resource& resource : resources(world)) {
    if (resource.kind == kind) cells.push_back(resource.cell);
  }
  return cells;
}

TEST(Resources, StayOncePlayHasBegun) {
  World world(mining_county());
  world.step();
  const std::vector<Resource> placed = resources(world);
  const std::uint64_t hash = world.state_hash();
  ASSERT_NE(resources(World(mining_county({"params.level=0.2"}))), placed);
  for (const char* set :
       {"params.level=0.2", "params.level=9", "resource.ore.count=3", "resource.ore.count=12"}) {
    world.apply_recipe(world.recipe().with({set}));
    EXPECT_EQ(resources(world), placed) << set;
    const World loaded = reloaded(world);
    EXPECT_EQ(resources(loaded), placed) << set;
    EXPECT_EQ(loaded.state_hash(), world.state_hash());
  }
  world.apply_recipe(mining_county({"params.level=0.5"}));
  EXPECT_EQ(world.state_hash(), hash);

  World without_ticks(mining_county());
  without_ticks.add_source("keep", {5, 5});
  without_ticks.step(0);
  without_ticks.apply_recipe(mining_county({"params.level=0.2"}));
  EXPECT_EQ(resources(without_ticks), placed);
}

TEST(Resources, WhereTheyLieIsInTheStateHash) {
  World moved(mining_county({"resource.ore.source=false"}));
  moved.step();
  moved.apply_recipe(moved.recipe().with({"params.level=0.2"}));
  World fresh(moved.recipe());
  fresh.step();
  EXPECT_NE(moved.state_hash(), fresh.state_hash());
  EXPECT_TRUE(changes_between(moved, fresh).everything);
}

TEST(Resources, FollowTheLandWithTheirSourcesBeforePlay) {
  World fresh(mining_county({"params.level=0.2"}));
  for (const bool applied : {false, true}) {
    World world(mining_county());
    if (applied) world.step(0);
    world.apply_recipe(fresh.recipe());
    EXPECT_EQ(world.state_hash(), fresh.state_hash());
    EXPECT_EQ(resources(world), resources(fresh));
  }
}

TEST(Resources, APatchAddsToThemAndRenamesThem) {
  World world(mining_county());
  world.step();
  const std::vector<Cell> ore = cells_with(world, 0);
  const std::vector<Cell> deer = cells_with(world, 1);
  EXPECT_ERROR(world.apply_recipe(mining_county({}, "iron")),
               "resources of the kind 'ore' (12 cells)");
  world.apply_recipe(mining_county({"resource.iron.count=20", "params.level=0.2"}, "iron"), {},
                     {.renames = {{"ore", "iron"}}});
  world.step();
  const std::vector<Cell> iron = cells_with(world, 0);
  EXPECT_EQ(iron.size(), 20U);
  EXPECT_THAT(iron, testing::IsSupersetOf(ore));
  EXPECT_EQ(cells_with(world, 1), deer);
  EXPECT_THAT(cells_with_a_source(world), testing::UnorderedElementsAreArray(iron));
  for (const Cell cell : iron)
    EXPECT_EQ(std::ranges::count_if(
                  iron, [&](Cell other) { return world.grid().distance(cell, other) < 4; }),
              1);
}

}  // namespace
}  // namespace ecotone::test
