// Classes, edges and fog on the command line.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cli/shell.hpp"
#include "ecotone/ecotone.hpp"

namespace ecotone::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* board_recipe = R"toml(
world = { size = [12, 6], grid = "square", wrap = "x" }
fields.lift = 0
biome.grass = {}
class.feature."=wood".when = "x < 2"
class.feature.none = {}
edge.road = { shape = "link", look = "road" }
edge."a,b".when = "x == 5 and from(x) == 6 and y == 0"
influence.power = { owners = 2, rise = 1 }
source.fort = { emits = { power = 1 } }
scatter.tree.density = "is(feature, '=wood')"
surface.height = "lift"
movement.foot.cost = "if(has_edge(road), 0.5, 1 + lift)"
)toml";

class BoardCommands : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    write("board.toml", board_recipe);
    write("roads.toml",
          "[[event]]\ntick = 0\nlay = 'road'\nalong = [[10, 2], [11, 2], [0, 3], [1, 3]]\n");
    ok("ecotone simulate board.toml --scenario roads.toml --ticks 1 -o game.ecotone");
  }

  nlohmann::json printed(const std::string& line) {
    return nlohmann::json::parse(ok(line + " --json"));
  }
};

TEST_F(BoardCommands, WriteClassesAndEdgesAsTables) {
  ok("ecotone generate game.ecotone -o cells.csv --edges edges.csv");
  EXPECT_THAT(read("cells.csv"),
              StartsWith("x,y,biome,feature,lift,power,height\n0,0,grass,'=wood,0,0,0\n"));
  EXPECT_EQ(read("edges.csv"),
            "kind,x1,y1,x2,y2\nroad,10,2,11,2\nroad,11,2,0,3\nroad,0,3,1,3\n\"a,b\",5,0,6,0\n");
  ok("ecotone generate game.ecotone --region -12,0,36x6 --edges thrice.csv");
  EXPECT_EQ(read("thrice.csv"), read("edges.csv"));
  ok("ecotone generate game.ecotone --region 12,3,1x1 --edges part.csv");
  EXPECT_EQ(read("part.csv"), "kind,x1,y1,x2,y2\nroad,11,2,0,3\nroad,0,3,1,3\n");

  refused("ecotone generate board.toml -o a.csv --edges ./a.csv", 2, "two outputs");
  refused("ecotone generate board.toml --edges a.txt", 2, "must end in .csv");
  refused("ecotone generate open.toml --edges a.csv", 2, "--region");
  write("recipe.csv", board_recipe);
  refused("ecotone generate recipe.csv --edges recipe.csv", 1, "this command reads that file");
}

TEST_F(BoardCommands, ListCountAndExplainThem) {
  EXPECT_EQ(printed("ecotone check board.toml")["classes"].dump(),
            R"({"feature":["=wood","none"]})");
  const nlohmann::json counts = printed("ecotone generate game.ecotone");
  EXPECT_EQ(counts["classes"].dump(), R"({"feature":{"=wood":12,"none":60}})");
  EXPECT_EQ(counts["edges"].dump(), R"({"a,b":1,"road":3})");
  EXPECT_THAT(ok("ecotone generate game.ecotone"), HasSubstr("feature\n       60  83.3%  none\n"));
  const nlohmann::json cell = printed("ecotone explain game.ecotone --cell 10,2");
  EXPECT_EQ(cell["edges"].dump(), R"([{"cause":"laid","kind":"road","neighbour":[11,2]}])");
  EXPECT_EQ(cell["classes"]["feature"]["lost"][0]["member"], "=wood");
}

TEST_F(BoardCommands, FogHidesWhatChangedOutOfSightFromEveryOutput) {
  World world = load(path("game.ecotone"));
  std::vector<Cell> explored;
  explored.reserve(48);
  for (std::size_t i = 0; i < 48; ++i) explored.push_back(Region{0, 0, 8, 6}.cell(i));
  world.set_visible_cells(0, explored);
  world.set_visible_cells(0, std::vector<Cell>{{0, 0}});
  save(world, path("quiet.ecotone"));
  for (const int x : {4, 9}) {
    world.queue(LayEdges{.kind = "road", .along = {{x, 4}, {x + 1, 4}}});
    world.queue(Pin{.biome = "=wood", .at = {x, 1}, .cell_class = "feature"});
    world.queue(Edit{"lift", {x, 3}, 0, EditMode::set, 3});
    world.add_source("fort", {x, 5}, {.owner = 1});
  }
  world.step(0);
  save(world, path("busy.ecotone"));

  const auto outputs = [&](const std::string& name, const std::string& fog) {
    const std::string game = fmt::format(" {}.ecotone {} ", name, fog);
    ok("ecotone generate" + game +
       "--cell-pixels 4 -o a.csv --edges b.csv -o a.tmj -o a.png -o a.gif -o a.r16");
    std::vector<std::string> all{ok("ecotone generate" + game),
                                 printed("ecotone generate" + game)["hash"].dump(),
                                 ok("ecotone path" + game + "--movement foot --from 3,3 --to 5,3")};
    for (const char* file : {"b.csv", "a.tmj", "a.png", "a.gif", "a.r16", "a.csv"})
      all.push_back(read(file));
    return all;
  };
  const std::vector<std::string> quiet = outputs("quiet", "--fog 0");
  const std::vector<std::string> busy = outputs("busy", "--fog 0");
  const std::vector<std::string> live = outputs("busy", "--fog 0 --fog-live");
  for (std::size_t i = 0; i < quiet.size(); ++i) {
    EXPECT_TRUE(busy[i] == quiet[i]) << i;
    EXPECT_TRUE(live[i] != quiet[i]) << i;
  }
  EXPECT_EQ(split(live.back(), '\n').size(), 1 + explored.size());
  EXPECT_THAT(read("b.csv"), testing::Not(HasSubstr("10,2")));
  refused("ecotone generate busy.ecotone --fog-live", 2, "goes with --fog");
}

TEST_F(BoardCommands, TheExampleBoardPlays) {
  const nlohmann::json result =
      printed("ecotone simulate '" ECOTONE_SOURCE_DIR
              "/examples/board.toml' --ticks 40 --scenario '" ECOTONE_SOURCE_DIR
              "/examples/board_scenario.toml'");
  for (const auto& count : result["edges"]) EXPECT_GT(count, 0);
  for (const auto& members : result["classes"]) {
    for (const auto& [member, count] : members.items()) EXPECT_GT(count, 0) << member;
  }
}

}  // namespace
}  // namespace ecotone::test
