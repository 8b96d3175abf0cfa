// Patches and explanations of edges, classes, claims and removed scatter.
#include <gmock/gmock.h>

#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/ecotone.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using ParishRewrites = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view parish_text = R"toml(
world = { size = [70, 12], grid = "square", settle = 4 }
fields.wet = 0
biome.grass = {}
influence.power = { rise = 1, owners = 4 }
source.keep = { radius = 1, falloff = "constant", emits = { power = 1 } }
edge.road.shape = "link"
edge.fence.when = "x == 30 and from(x) == 31"
class.feature.marsh.when = "wet > 0"
class.feature.forest.when = "x > 40"
class.feature.none = {}
class.use.mill.when = "is(feature, forest) and edge_count(road) > 1"
class.use.idle = {}
scatter.tree.density = 3
)toml";

std::string parish_rewrite(std::string text, const ParishRewrites& rewrites) {
  for (const auto& [pattern, replacement] : rewrites)
    text = std::regex_replace(text, std::regex(pattern), replacement);
  return text;
}

Recipe parish(const ParishRewrites& rewrites = {}, const std::vector<std::string>& set = {}) {
  return Recipe::parse(parish_rewrite(std::string(parish_text), rewrites), "parish", {.set = set});
}

World played_parish(const ParishRewrites& names = {}) {
  const auto name = [&](const char* old) { return parish_rewrite(old, names); };
  World world(parish(names));
  for (const std::uint64_t tick : {0, 50}) {
    const int y = tick == 0 ? 2 : 8;
    const auto queue = [&](Event event) { world.queue(TimedEvent{tick, std::move(event)}); };
    queue(LayEdges{.kind = name("road"), .along = {{62, y}, {65, y}, {66, y + 1}}});
    queue(ClearEdges{.kind = name("fence"), .between = {{{30, y}, {31, y}}}});
    queue(Pin{.biome = name("forest"), .at = {5, y}, .cell_class = name("feature")});
    queue(Claim{.layer = name("power"), .at = {9, y}, .owner = 3});
    queue(RemoveScatter{name("tree"), {5, y}, 1, 20});
    queue(RemoveScatter{name("tree"), {6, y}, 0});
  }
  world.step(6);
  return world;
}

ParishRewrites parish_names() {
  return {{"road", "trail"},    {"fence", "hedge"}, {"forest", "woods"},
          {"feature", "cover"}, {"power", "rule"},  {"tree", "oak"}};
}

std::vector<std::string> parish_losses(const World& world, const Recipe& patch,
                                       const PatchOptions& options = {}) {
  std::vector<std::string> texts;
  for (const Loss& loss : preview_patch(world, patch, {}, options, Region{}).losses)
    texts.push_back(loss.text);
  return texts;
}

TEST(BoardPatches, ListWhatTheyWouldDiscard) {
  World world = played_parish();
  const std::uint64_t hash = world.state_hash();
  EXPECT_THAT(
      parish_losses(world, parish(parish_names())),
      ElementsAre(
          "pins of the class 'feature' (1 cell)", "queued events for 'feature.forest' (1 event)",
          "queued events for 'fence' (1 event)", "queued events for 'power' (1 event)",
          "queued events for 'road' (1 event)", "queued events for 'tree' (2 events)",
          "edges of the kind 'fence' (2 cells)", "edges of the kind 'road' (5 cells)",
          "claims on the layer 'power' (1 cell)", "removals of the scatter 'tree' (2 cells)"));
  EXPECT_ERROR(world.apply_recipe(parish({{"forest", "woods"}})),
               "pins of the class member 'feature.forest' (1 cell)");
  EXPECT_ERROR(world.apply_recipe(parish({{"owners = 4", "owners = 3"}})),
               "claims on the layer 'power'");
  EXPECT_EQ(world.state_hash(), hash);

  world.apply_recipe(parish(parish_names()), {}, {.allow_loss = true});
  World untouched(parish(parish_names()));
  untouched.step(6);
  EXPECT_EQ(world.state_hash(), untouched.state_hash());
}

TEST(BoardPatches, ARenamedWorldEqualsOneThatAlwaysHadTheNames) {
  World expected = played_parish(parish_names());
  const std::uint64_t at_once = expected.state_hash();
  expected.step(60);
  for (const Rename& member : std::vector<Rename>{{"forest", "woods"},
                                                  {"class.feature.forest", "woods"},
                                                  {"class.feature.forest", "class.cover.woods"},
                                                  {"class.cover.forest", "woods"}}) {
    SCOPED_TRACE(member.from + "=" + member.to);
    const PatchOptions options{.renames = {member,
                                           {"edge.road", "trail"},
                                           {"fence", "hedge"},
                                           {"class.feature", "cover"},
                                           {"power", "rule"},
                                           {"tree", "oak"}}};
    World world = played_parish();
    EXPECT_EQ(preview_patch(world, parish(parish_names()), {}, options).changed_cells, 0U);
    for (int time = 0; time < 2; ++time) {
      world.apply_recipe(parish(parish_names()), {}, options);
      EXPECT_EQ(load_from_bytes(save_to_bytes(world)).state_hash(), at_once);
    }
    world.step(60);
    EXPECT_EQ(world.state_hash(), expected.state_hash());
  }
}

TEST(BoardPatches, RefuseRenamesThatLeadNowhere) {
  World world = played_parish();
  const Recipe patch = parish({{"forest", "woods"}});
  EXPECT_ERROR(world.apply_recipe(patch, {}, {.renames = {{"class.feature.forest", "wood"}}}),
               "did you mean 'woods'?");
  EXPECT_ERROR(world.apply_recipe(patch, {}, {.renames = {{"class.feature.forrest", "woods"}}}),
               "did you mean 'forest'?");
  EXPECT_ERROR(
      world.apply_recipe(patch, {}, {.renames = {{"class.feature.forest", "class.use.mill"}}}),
      "unknown member of class.feature");
}

TEST(BoardPatches, FollowNamesAndNotPlaces) {
  World world = played_parish();
  const Recipe patch = parish({{"biome.grass = \\{\\}",
                                "$&\nedge.wall = {}\nclass.age.old = {}\nclass.feature.ice.when = "
                                "false\nscatter.rock = {}"}});
  EXPECT_EQ(preview_patch(world, patch).changed_cells, 0U);
  world.apply_recipe(patch);
  EXPECT_EQ(world.class_of("feature", {5, 2}).name(), "forest");
  EXPECT_EQ(world.edges("road", world.grid().bounds()).size(), 4U);
  EXPECT_EQ(world.read_scatter({6, 2, 1, 1}).size(), 2U);

  EXPECT_EQ(preview_patch(world, patch.with({"class.feature.forest.when=x > 41"})).changed_cells,
            12U);
  EXPECT_EQ(preview_patch(world, patch.with({"edge.fence.when=0"})).changed_cells, 22U);
  world.add_source("keep", {20, 5});
  world.step(0);
  world.apply_recipe(patch.with({"source.keep.clears=0"}));
  EXPECT_THAT(world.read_scatter({20, 5, 1, 1}), IsEmpty());
  world.apply_recipe(patch, {}, {.reset = {"source"}});
  EXPECT_EQ(world.read_scatter({20, 5, 1, 1}).size(), 3U);
}

TEST(BoardPatches, ALinkThatBecomesABorderLosesItsDiagonals) {
  World world = played_parish();
  const Recipe patch = parish({{"\"link\"", "\"border\""}});
  EXPECT_ERROR(world.apply_recipe(patch), "diagonal edges of the kind 'road' (2 cells)");
  world.apply_recipe(patch, {}, {.allow_loss = true});
  EXPECT_THAT(load_from_bytes(save_to_bytes(world)).edges("road", world.grid().bounds()),
              ElementsAre(Edge{{62, 2}, {63, 2}}, Edge{{63, 2}, {64, 2}}, Edge{{64, 2}, {65, 2}}));
  world.step(50);
  EXPECT_NO_THROW((void)load_from_bytes(save_to_bytes(world)));
}

TEST(BoardPatches, CarryOverridesOfMembers) {
  World world(parish(
      {}, {"class.feature.marsh.priority=7", "class.feature.reef.when=y > 9", "class.age.old={}"}));
  EXPECT_THAT(parish_losses(world, parish({{"marsh", "bog"}})),
              ElementsAre("the override of class.feature.marsh.priority"));
  EXPECT_THAT(parish_losses(world, parish({{"feature", "cover"}})),
              ElementsAre("the override of class.feature.marsh.priority",
                          "the override of class.feature.reef.when"));
  world.apply_recipe(parish({{"marsh", "bog"}, {"feature", "cover"}}), {},
                     {.renames = {{"marsh", "bog"}, {"feature", "cover"}}});
  EXPECT_THAT(world.recipe().overrides(),
              ElementsAre("class.cover.bog.priority=7", "class.cover.reef.when=\"y > 9\"",
                          "class.age.old={}"));
}

TEST(BoardPatches, RenameTheEdgesInAnOverride) {
  World world(parish({}, {R"(sight.barriers=["fence"])"}));
  world.apply_recipe(parish({{"fence", "hedge"}}), {}, {.renames = {{"fence", "hedge"}}});
  EXPECT_THAT(world.recipe().overrides(), ElementsAre(R"(sight.barriers=["hedge"])"));
}

TEST(BoardPatches, FollowAMemberThatWasRenamedBetweenTwoRenamesOfItsClass) {
  const ParishRewrites names{{"feature", "plants"}, {"forest", "woods"}};
  World world = played_parish();
  world.apply_recipe(parish(names), {},
                     {.renames = {{"class.feature", "cover"},
                                  {"class.cover.forest", "woods"},
                                  {"class.cover", "plants"}}});
  EXPECT_EQ(world.state_hash(), played_parish(names).state_hash());
}

TEST(BoardPatches, ARouteThatCannotClearSoMuchIsALoss) {
  World world(parish());
  world.add_route("keep", {{0, 0}, {69, 0}}, {.id = "highway", .owner = 0});
  world.step(0);
  const Recipe patch = parish({}, {"source.keep.clears=256"});
  EXPECT_ERROR(world.apply_recipe(patch), "routes too long");
  world.apply_recipe(patch, {}, {.allow_loss = true});
  EXPECT_THAT(world.sources(), IsEmpty());
}

TEST(BoardExplanations, GiveTheCauseOfEachPart) {
  World world = played_parish();
  world.add_source("keep", {20, 5}, {.owner = 1});
  world.queue(Edit{"wet", {63, 2}, 0, EditMode::set, 1});
  world.step(2);
  const auto text = [&](Cell cell) { return to_string(explain(world, cell)); };
  EXPECT_THAT(text({5, 2}), HasSubstr("\nfeature is forest, pinned\n"));
  EXPECT_THAT(text({5, 2}), HasSubstr("edge_count(road) > 1  fails: 0 > 1\n"));
  EXPECT_THAT(text({5, 2}), HasSubstr("tree in slot 1 is removed until tick 20\n"));
  EXPECT_THAT(text({6, 2}), HasSubstr("is(feature, forest)  fails: feature is none\n"));
  EXPECT_THAT(text({6, 2}), HasSubstr("tree in slot 0 is removed for good\n"));
  EXPECT_THAT(text({63, 2}), HasSubstr("feature is forest, and settling: marsh has won 2 ticks"));
  EXPECT_THAT(text({65, 2}),
              HasSubstr("edges\n  road with 66,3: laid by an event\n  road with 64,2:"));
  EXPECT_THAT(text({30, 2}), HasSubstr("fence with 31,2: none, since an event cleared it\n"));
  EXPECT_THAT(text({31, 3}), HasSubstr("fence with 30,3: its 'when' is true\n"));
  EXPECT_THAT(text({9, 2}), HasSubstr("power: owner 3, by a claim\n"));
  EXPECT_THAT(text({20, 5}), HasSubstr("power: owner 1, by the strongest push\n"));

  EXPECT_FALSE(explain(world, {20, 5}).scatter_cleared);
  world.apply_recipe(parish({}, {"source.keep.clears=0", "surface.clear_scatter=x == 1"}));
  EXPECT_TRUE(explain(world, {20, 5}).scatter_cleared);
  EXPECT_TRUE(explain(world, {1, 5}).scatter_cleared);
}

}  // namespace
}  // namespace ecotone::test
