// The sections and keys of edges and classes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <set>

#include "base/fail.hpp"
#include "ecotone/edges.hpp"
#include "ecotone/limits.hpp"
#include "recipe/samples.hpp"

namespace ecotone::detail::samples {
namespace {

using ::testing::ElementsAre;

constexpr std::string_view board_text = R"toml([world]
size = [8, 6]
[noise.ground]
[biome.grass]
[influence.power]
barriers = ["wall", "river"]
[edge.road]
shape = "link"
look = "road"
[edge.wall]
height = 0.5
color = "#123456"
[edge.river]
drainage = { height = "ground", flow = 3 }
[edge.ledge]
when = "ground > from(ground)"
[class.relief.hills]
when = "ground > 0"
[class.relief.flat]
[class.feature]
none = {}
forest = { when = "is(relief, hills)", data = { wood = 2, burns = false }, tiles = { oak = 1 } }
"old growth" = { when = false, priority = 3 }
[sight]
barriers = ["wall"]
[source.town]
clears = 1.5
[movement.foot]
ends_turn = "has_edge(river)"
clearance = 0.75
unseen_cost = 2
[surface]
clear_scatter = "edge_count(road)"
)toml";

recipe::Spec read_over_board(const std::string& text) {
  return read_among(
      {{"base.toml", std::string(board_text)}, {"r.toml", "extends = 'base.toml'\n" + text}},
      "r.toml");
}

TEST(BoardKeys, AreReadWithTheirDefaults) {
  const Recipe board = Recipe::parse(board_text);
  ASSERT_THAT(names_of(board.edges()), ElementsAre("road", "wall", "river", "ledge"));
  const EdgeInfo& road = board.edges()[0];
  const EdgeInfo& wall = board.edges()[1];
  const EdgeInfo& river = board.edges()[2];
  EXPECT_EQ(
      std::tie(road.shape, road.look, road.color, road.height),
      std::tuple(EdgeShape::link, EdgeLook::road, edge_style(EdgeLook::road).color, std::nullopt));
  EXPECT_EQ(std::tie(wall.shape, wall.look, wall.color, wall.height),
            std::tuple(EdgeShape::border, EdgeLook::line, Color{0x12, 0x34, 0x56}, 0.5F));
  EXPECT_EQ(river.look, EdgeLook::river);
  const DrainageInfo drainage = river.drainage.value_or(DrainageInfo());
  EXPECT_EQ(std::tie(drainage.height, drainage.sea, drainage.rain, drainage.flow),
            std::tuple("ground", "0", "1", 3.0));

  ASSERT_THAT(names_of(board.classes()), ElementsAre("relief", "feature"));
  const std::vector<BiomeInfo>& features = board.classes()[1].members;
  ASSERT_THAT(names_of(features), ElementsAre("none", "forest", "old growth"));
  EXPECT_NE(features[0].color, features[1].color);
  EXPECT_NE(features[1].data.find("burns"), nullptr);
  EXPECT_EQ(features[2].when, "false");

  EXPECT_THAT(board.layers()[0].barriers, ElementsAre(1, 2));
  EXPECT_THAT(board.sight().barriers, ElementsAre(1));
  EXPECT_EQ(board.source_kinds()[0].clears, 1.5);
  const MovementInfo foot = movement_with(board.entries("movement").at(0));
  EXPECT_EQ(std::tie(foot.ends_turn, foot.clearance, foot.unseen_cost),
            std::tuple("has_edge(river)", 0.75, 2.0));
  EXPECT_EQ(board.entries("class").size(), 5U);
  EXPECT_EQ(std::get<std::string>(board.entries("class.feature").at(1).at(0).second), "forest");
  EXPECT_TRUE(
      says(refusal_of([&] { (void)board.entries("class.featur"); }), "did you mean 'feature'?"));
}

TEST(BoardKeys, EachChangesTheFingerprintAndSurvivesTheText) {
  std::set<std::uint64_t> seen;
  for (const char* set : {"world.seed=1",
                          "edge.road.shape=border",
                          "edge.road.look=none",
                          "edge.road.color=#000",
                          "edge.wall.height=false",
                          "edge.ledge.when=1",
                          "edge.river.look=line",
                          "edge.river.drainage=false",
                          "edge.river.drainage.height=x",
                          "edge.river.drainage.sea=x",
                          "edge.river.drainage.rain=x",
                          "edge.river.drainage.flow=4",
                          "class.relief=false",
                          "class.relief.hills=false",
                          "class.relief.flat.priority=1",
                          "class.feature.none.priority=1",
                          "class.feature.forest.data.burns=true",
                          "class.feature.forest.when=false",
                          "class.use.none={}",
                          "sight.barriers=[]",
                          "sight.barriers=['river']",
                          "source.town.clears=0",
                          "surface.clear_scatter=false"}) {
    const recipe::Spec spec = read(board_text, {set});
    EXPECT_TRUE(seen.insert(spec.fingerprint).second) << set;
    EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint) << set;
    EXPECT_EQ(read(spec.text).text, spec.text) << set;
  }
  EXPECT_THAT(read(board_text).text, ::testing::HasSubstr("\n[class.feature.\"old growth\"]\n"));
  EXPECT_EQ(read(board_text, {"edge.river.look=river", "edge.river.drainage.rain=1"}).fingerprint,
            read(board_text).fingerprint);
}

TEST(BoardKeys, MergeAtEveryDepth) {
  const recipe::Spec spec = read_over_board(R"toml(
    class.relief.hills.when = false
    class.relief.flat = false
    class.feature.forest.data.burns = false
    class.feature."old growth" = false
    class.feature.reef.when = "x"
    edge.river = { drainage = false, when = "x" }
    edge.ledge = { when = false, drainage.height = "y" })toml");
  EXPECT_EQ(spec.classes[0].members.at(0).when, "") << "it has become the fallback";
  EXPECT_THAT(names_of(spec.classes[1].members), ElementsAre("none", "forest", "reef"));
  EXPECT_NE(spec.classes[1].members[1].data.find("burns"), nullptr);
  EXPECT_EQ(spec.edges[2].look, EdgeLook::line);
  EXPECT_EQ(spec.edges[3].look, EdgeLook::river);
}

TEST(BoardKeys, ErrorsGiveThePlaceAndTheCause) {
  for (const auto& [text, place, cause] : std::vector<std::array<const char*, 3>>{
           {"[class.a.b]\nwhen = 1", "4:10", "every member of the class 'a' has a 'when'"},
           {"[class.a.wood]\n[class.a.woods]", "5:10", "did you mean 'wood'?"},
           {"[class.a]", "4:8", "the class 'a' has no members"},
           {"[class.a]\nwhen = 'x'", "5:1", "write it below [class.a.MEMBER]"},
           {"[class.a]\ndata = { b = 1 }", "5:1", "write it below [class.a.MEMBER]"},
           {"[class]\nwhen = 'x'", "5:1", "[class.CLASS.MEMBER]"},
           {"[class.a]\nb = 1", "5:1", "write [class.a.b]"},
           {"[class.a]\nb = false", "5:1", "nothing to remove"},
           {"[class.a.b]\ncliff = true", "5:1", "unknown [class.a.b] key 'cliff'"},
           {"[class.height.b]", "4:8", "column"},
           {"[class.biome.b]", "4:8", "column"},
           {"[class.x.b]", "4:8", "built in"},
           {"[class.'a.b'.c]", "4:8", "letters, digits"},
           {"[noise.a]\n[class.a.b]", "5:8", "name of the noise"},
           {"[class.a.b]\n[class.a.c]\nwhen = '1 + q'", "6:13", "unknown name 'q'"},
           {"[edge.wall]\n[sight]\nbarriers = ['wal']", "6:13", "did you mean 'wall'?"},
           {"[edge.wall]\n[sight]\nbarriers = 'wall'", "6:12", "a list of edges"},
           {"[edge.a]\n[sight]\nbarriers = ['a', 'a']", "6:18", "twice"},
           {"[edge.a]\nshape = 'link'\n[influence.b]\nbarriers = ['a']", "7:13", "'a' is a link"},
           {"[edge.a]\nwhen = 1\ndrainage.height = 1", "5:1", "not both"},
           {"[edge.a]\nshape = 'link'\ndrainage.height = 1", "6:1", "needs shape = \"border\""},
           {"[edge.a]\ndrainage = true", "5:12", "a table like"},
           {"[edge.a]\ndrainage.sea = 1", "5:1", "needs a 'height'"},
           {"[edge.a]\ndrainage.hieght = 1", "5:10", "did you mean 'height'?"},
           {"[edge.a]\ndrainage = { height = 1, flow = 0 }", "5:33", "must be from"},
           {"[edge.a]\ndrainage.height = '1 + q'", "5:24", "unknown name 'q'"},
           {"[edge.a]\nlook = 'rode'", "5:8", "'road'"},
       }) {
    const std::string whole = std::string(least) + text + "\n";
    const Error error = refusal_of([&] { (void)Recipe::parse(whole, "r.toml"); });
    EXPECT_TRUE(says(error, fmt::format("r.toml:{}: ", place))) << text;
    EXPECT_TRUE(says(error, cause)) << text;
  }
}

TEST(BoardKeys, MisspeltOverridesAreRefused) {
  for (const auto& [set, cause] : std::vector<std::array<std::string, 2>>{
           {"class.featur.none.color=#fff", "unknown class 'featur'; did you mean 'feature'?"},
           {"class.feature.forrest.color=#fff",
            "unknown feature 'forrest'; did you mean 'forest'?"},
           {"edge.raod.color=#fff", "did you mean 'road'? To add a new one, set its 'shape' too"},
           {"edge.wall=false", "unknown edge 'wall'"},
           {"world.size=infinite", "r.toml:14:1: 'drainage' reads the whole map"},
       }) {
    const Names sets{set};
    EXPECT_TRUE(says(refusal_of([&] { read(board_text, sets); }), cause));
  }
  EXPECT_NO_THROW(read(board_text, {"class.feature.forests.when=1", "edge.roads.shape=link"}));
}

TEST(BoardKeys, HaveLimits) {
  for (const auto& [header, most, cause] :
       std::vector<std::tuple<std::string, std::size_t, std::string>>{
           {"[edge.a#]\n", limits::edge_kinds, "more edges than"},
           {"[class.a#.b]\n", limits::classes, "more classes than"},
           {"[class.a.b#]\nwhen = false\n", limits::biomes, "more members of a class than"},
       }) {
    std::string text(least);
    for (std::size_t i = 0; i < most; ++i) text += replaced(header, "#", std::to_string(i));
    EXPECT_NO_THROW(read(text.substr(0, text.rfind(']') + 1)));
    const Error error = refusal_of([&, last = header] { read(text + replaced(last, "#", "")); });
    EXPECT_EQ(error.kind(), ErrorKind::limit);
    EXPECT_TRUE(says(error, cause));
  }
}

}  // namespace
}  // namespace ecotone::detail::samples
