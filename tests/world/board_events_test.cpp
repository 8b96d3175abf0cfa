#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "ecotone/patch.hpp"
#include "ecotone/save.hpp"
#include "ecotone/scenario.hpp"
#include "world/helpers.hpp"
#include "world/plain_selection.hpp"

namespace ecotone::test {
namespace {

using Cells = std::vector<Cell>;

constexpr std::string_view province_recipe = R"toml(
  world = { size = [80, 40], grid = "square" }
  fields.soil = 0
  influence.power = { rise = 1, fade = 0, owners = 4, barriers = ["wall"] }
  influence.rain = {}
  source.keep = { radius = 4, emits = { power = 1 }, clears = 100 }
  biome.town.when = "owner(power) >= 0 or edge_count(road) > 0"
  biome.wild = {}
  class.feature = { none = {}, market = { when = "is(town)" } }
  edge = { road = { shape = "link" }, wall = {} }
  scatter.tree.density = 2)toml";

Recipe province(const std::vector<std::string>& set = {}) {
  return Recipe::parse(province_recipe, "province", {.set = set});
}

TEST(BoardEvents, BadOnesAreRefusedAndChangeNothing) {
  World world(province());
  world.add_source("keep", {5, 5}, {.id = "home", .owner = 0});
  const std::uint64_t hash = world.state_hash();
  const Cells row{{0, 0}, {79, 0}};
  const Cells laps{{0, 0}, {79, 0}, {0, 0}, {79, 0}, {0, 0}, {79, 0}, {0, 0}};
  const Cells crowd(limits::route_cells + 1);
  for (const auto& refusal : std::vector<std::pair<Event, const char*>>{
           {Edit{.name = "soil", .at = {1, 1}, .along = row}, "give 'at' or 'along', not both"},
           {Edit{.name = "soil", .along = row, .cells = row}, "give 'cells' or 'along', not both"},
           {Edit{.name = "soil", .cells = Cells{}}, "the list needs at least one cell"},
           {Edit{.name = "soil", .along = Cells{}}, "the route needs at least one cell"},
           {Edit{.name = "soil", .cells = row, .end_amount = 1}, "it needs 'along'"},
           {Edit{.name = "soil", .along = row, .end_amount = NAN}, "finite"},
           {Edit{.name = "soil", .cells = Cells{{80, 0}}}, "off the 80 x 40 map"},
           {Edit{.name = "soil", .cells = crowd}, "limit of 65536 cells"},
           {Edit{.name = "soil", .radius = 256, .along = row}, "limit of 63 for a radius of 256"},
           {Edit{.name = "soil", .brush = static_cast<Brush>(2)}, "there is no brush 2"},
           {Pin{.biome = "market"}, "add class = \"feature\""},
           {Pin{.biome = "markt", .cell_class = "feature"}, "did you mean 'market'?"},
           {Unpin{.cell_class = "featur"}, "did you mean 'feature'?"},
           {Claim{.layer = "rain"}, "'rain' has no owners"},
           {Unclaim{.layer = "rain"}, "'rain' has no owners"},
           {Claim{.layer = "power", .owner = 4}, "the owners of 'power' are 0 to 3"},
           {LayEdges{.kind = "raod", .along = row}, "did you mean 'road'?"},
           {LayEdges{.kind = "road"}, "needs cells in along, between or around"},
           {LayEdges{.kind = "road", .along = {{3, 3}, {3, 3}}}, "two different cells"},
           {LayEdges{.kind = "road", .around = row}, "'road' is a link"},
           {LayEdges{.kind = "wall", .along = row, .around = row}, "not both"},
           {LayEdges{.kind = "road", .between = {{{1, 1}, {2, 1}}, {{1, 1}, {3, 1}}}},
            "1,1 and 3,1 are not neighbours"},
           {LayEdges{.kind = "road", .between = {{{1, 1}, {1, 1}}}}, "are not neighbours"},
           {ClearEdges{.kind = "wall", .between = {{{1, 1}, {2, 2}}}}, "share only a corner"},
           {ClearEdges{.kind = "wall", .between = {{{0, 1}, {-1, 1}}}}, "off the 80 x 40 map"},
           {ClearEdges{.kind = "wall", .between = std::vector<Edge>(crowd.size())},
            "limit of 65536 edges"},
           {RemoveScatter{.scatter = "tre"}, "did you mean 'tree'?"},
           {RemoveScatter{.scatter = "tree", .regrow = 0}, "the regrow must be from 1"},
           {RestoreScatter{.scatter = "tree", .slot = 64}, "the slot must be from 0"},
           {AddSource{.kind = "keep", .route = laps}, "clears a radius of 100"},
           {ChangeSource{.id = "home", .route = laps}, "clears a radius of 100"},
       }) {
    EXPECT_ERROR(world.queue(refusal.first), refusal.second);
  }
  EXPECT_EQ(world.state_hash(), hash);
}

TEST(BoardEvents, OneEventCannotTouchEndlessChunks) {
  World world(province({"world.size=infinite"}));
  Cells spread;
  for (int i = 0; std::cmp_less(i, limits::event_chunks); ++i) spread.push_back({128 * i, 9});
  world.queue(Edit{.name = "soil", .cells = spread});
  EXPECT_ERROR(world.queue(Edit{.name = "soil", .radius = 1, .cells = spread}), "4096 chunks");
  EXPECT_ERROR(world.queue(LayEdges{.kind = "wall", .around = spread}), "4096 chunks");
}

TEST(BoardEvents, BrushesCoverThePlainCellsOnTinyMapsAndAtTheEndOfTheWorld) {
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const std::string size : {"[2, 2]", "[6, 4]", "infinite"}) {
      const bool infinite = size == "infinite";
      const Region area = infinite ? Region{INT_MAX - 23, INT_MIN, 24, 24}
                                   : Region{0, 0, size[1] - '0', size[4] - '0'};
      const Cells corner{{area.x + (area.width - 1), area.y},
                         {area.x + area.width / 2 - 1, area.y + area.height / 2}};
      for (const Brush brush : {Brush::grid, Brush::round}) {
        World world(province({"world.grid=" + grid, "world.size=" + size,
                              infinite ? "world.wrap=none" : "world.wrap=xy"}));
        const Edit edit{.name = "soil",
                        .radius = 7,
                        .mode = EditMode::add,
                        .amount = 1,
                        .falloff = Falloff::linear,
                        .along = corner,
                        .brush = brush,
                        .end_amount = 3};
        world.queue(edit);
        world.step(0);
        std::vector<float> expected(area.area());
        for (const auto [cell, distance, share] : plain_brush(world.grid(), edit))
          expected.at(area.index(cell)) = static_cast<float>((1 + 2 * share) * (1 - distance / 8));
        const std::vector<float> soil = world.read_values("soil", area);
        for (std::size_t i = 0; i < soil.size(); ++i)
          ASSERT_NEAR(soil[i], expected[i], 1e-6) << grid << size << " cell " << i;
      }
    }
  }
}

TEST(BoardEvents, AnEditSlopesByTheDistanceTravelled) {
  World world(province());
  world.queue(Edit{.name = "soil",
                   .radius = 1,
                   .amount = 2,
                   .along = Cells{{10, 10}, {16, 10}, {16, 12}},
                   .end_amount = 10});
  world.step(0);
  EXPECT_EQ(world.read_values("soil", {8, 9, 11, 1}),
            (std::vector<float>{0, 0, 2, 3, 4, 5, 6, 7, 8, 0, 0}));
  EXPECT_EQ(world.read_values("soil", {16, 10, 1, 5}), (std::vector<float>{8, 9, 10, 10, 0}));
}

TEST(BoardEvents, EdgesOnTinyMapsAreSetInEveryDirectionAndClearedWithoutTrace) {
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const std::string kind : {"road", "wall"}) {
      World world(province({"world.grid=" + grid, "world.size=[2, 2]", "world.wrap=xy"}));
      const std::uint64_t untouched = world.state_hash();
      world.queue(LayEdges{.kind = kind, .along = {{0, 0}, {1, 0}}});
      world.step(0);
      const std::uint8_t mask = world.read_edge_masks(kind, {0, 0, 1, 1})[0];
      for (int direction = 0; direction < world.grid().directions(); ++direction)
        EXPECT_EQ((mask >> direction & 1) != 0,
                  world.grid().neighbour({0, 0}, direction) == (Cell{1, 0}));
      World loaded = load_from_bytes(save_to_bytes(world));
      loaded.queue(ClearEdges{.kind = kind, .between = {{{-1, 0}, {0, 0}}}});
      loaded.step(0);
      EXPECT_EQ(loaded.state_hash(), untouched) << grid << kind;
    }
  }
}

TEST(BoardEvents, APulseStaysInsideAWallLaidEarlierInTheSameStep) {
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    World world(province({"world.grid=" + grid}));
    world.step();
    const Cells yard = world.grid().range({63, 20}, 1);
    world.queue(LayEdges{.kind = "wall", .around = yard});
    world.queue(Pulse{"keep", {{63, 20}}, {.owner = 1}});
    world.step(0);
    EXPECT_TRUE(std::ranges::is_permutation(world.territory("power", 1), yard)) << grid;
  }
}

TEST(BoardEvents, OnlyThoseAtTickZeroDoNotWaitToSettle) {
  const Cell cell{4, 4};
  for (const Event& event : {Event(Claim{.layer = "power", .at = cell, .owner = 2}),
                             Event(LayEdges{.kind = "road", .along = {cell, {5, 5}}}),
                             Event(Pin{.biome = "town", .at = cell})}) {
    for (const std::uint64_t tick : {0, 1}) {
      World world(province({"world.settle=3"}));
      world.step(tick);
      world.queue(event);
      world.step(0);
      EXPECT_EQ(world.class_of("feature", cell).name(), tick == 0 ? "market" : "none")
          << verb_of(event);
    }
  }
}

TEST(BoardEvents, ScenariosRefuseKeysThatConflict) {
  for (const auto& refusal : std::vector<std::pair<std::string, const char*>>{
           {"pin = 'a', at = [0, 0], along = [[1, 1]]", "give 'at' or 'along', not both"},
           {"unclaim = 'a', cells = [[1, 1]], at = [0, 0]", "give 'at' or 'cells', not both"},
           {"unpin = true", "needs at = [x, y], or along or cells"},
           {"claim = 'a', at = [1, 1]", "needs an owner"},
           {"lay = 'a'", "or between or around"},
           {"lay = 'a', between = [[1, 1], [2, 1]]", "a list of pairs of cells"},
           {"remove_scatter = 'a', at = [1, 1]", "needs a slot"},
       }) {
    EXPECT_ERROR(Scenario::parse("event = [{ tick = 0, " + refusal.first + " }]"), refusal.second);
  }
}

TEST(BoardEvents, OnlyNewEventsTakeTheNewerByteFormat) {
  const auto format_of = [](const Event& event) {
    return std::to_integer<int>(encode_events(std::vector{TimedEvent{0, event}})[1]);
  };
  EXPECT_EQ(format_of(Unpin{}), 1);
  EXPECT_EQ(format_of(Unpin{.brush = Brush::round}), 2);
  EXPECT_EQ(format_of(SetVariable{}), 2);
  EXPECT_EQ(format_of(LayEdges{}), 2);
}

TEST(BoardEvents, QueuedOnesFollowAPatchsRenames) {
  const auto queue = [](World& world, const std::string& suffix) {
    world.queue(TimedEvent{5, Pin{.biome = "market" + suffix, .cell_class = "feature" + suffix}});
    world.queue(TimedEvent{5, Unpin{.cell_class = "feature" + suffix}});
    world.queue(TimedEvent{5, LayEdges{.kind = "road" + suffix, .along = {{1, 1}, {2, 2}}}});
    world.queue(TimedEvent{5, RemoveScatter{.scatter = "tree" + suffix}});
  };
  std::string text(province_recipe);
  for (const std::string name : {"market", "feature", "road", "tree"}) {
    for (auto at = text.find(name); at != std::string::npos; at = text.find(name, at + 1))
      text.insert(at + name.size(), "s");
  }
  World world(province());
  World expected(Recipe::parse(text));
  queue(world, "");
  queue(expected, "s");
  world.apply_recipe(expected.recipe(), {},
                     {.renames = {{"class.feature", "features"},
                                  {"class.feature.market", "markets"},
                                  {"road", "roads"},
                                  {"tree", "trees"}}});
  EXPECT_EQ(world.queued_events(), expected.queued_events());
}

}  // namespace
}  // namespace ecotone::test
