#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "ecotone/ecotone.hpp"

namespace ecotone::test {
namespace {

/// `game.ecotone` has pushes, an edit and a pin, and `renamed.toml` renames all three.
class Patch : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    write("play.toml", std::string(small_scenario) + R"(
      [[event]]
      tick = 0
      edit = "land"
      at = [2, 2]
      amount = 1
      [[event]]
      tick = 0
      pin = "farm"
      at = [20, 3]
      radius = 1)");
    ok("ecotone simulate small.toml --size 30x20 --set params.sea_level=0.1 --scenario play.toml "
       "--ticks 15 -o game.ecotone");
    ok("sed 's/order/law/; s/land/dry/; s/farm/field/' small.toml > renamed.toml");
  }

  nlohmann::json json_of(const std::string& line) {
    return nlohmann::json::parse(ok(line + " --json"));
  }
  std::string cells_of(const std::string& arguments) {
    return ok("ecotone generate " + arguments +
              " -o cells.csv >/dev/null && tail -n +2 cells.csv | sed s/field/farm/");
  }
};

TEST_F(Patch, ALossIsRefusedUnlessItIsRenamedOrAllowed) {
  const std::string save = read("game.ecotone");
  const std::string patch = "ecotone generate game.ecotone --recipe renamed.toml -o game.ecotone";
  for (const char* part :
       {"pushes on the layer 'order'", "edits of 'land' (1 cell)",
        "pins of the biome 'farm' (7 cells)", "--rename OLD=NEW", "--allow-loss"})
    refused(patch, 1, part);
  refused(patch + " --rename order=law --rename land=dry", 1, "discard:\n  pins of");
  refused(patch + " --rename ordre=law --allow-loss", 1, "did you mean 'order'?");
  refused(patch + " --rename order", 2, "OLD=NEW");
  refused("ecotone generate small.toml --allow-loss", 2, "WORLD is not one");
  refused("ecotone generate game.ecotone --rename a=b", 2, "go with a patch");
  EXPECT_EQ(read("game.ecotone"), save);

  const Result allowed = run("ecotone generate game.ecotone --recipe renamed.toml --allow-loss");
  EXPECT_EQ(allowed.status, 0);
  EXPECT_THAT(allowed.err, testing::HasSubstr("discarded pins of the biome 'farm'"));

  const std::string before = cells_of("game.ecotone");
  ok(patch + " --rename order=law --rename land=dry --rename farm=field");
  EXPECT_EQ(cells_of("game.ecotone"), before);
}

TEST_F(Patch, ThePreviewSaysWhatWouldGoAndChange) {
  const nlohmann::json preview = json_of(
      "ecotone preview game.ecotone --recipe renamed.toml --rename order=law --rename farm=field");
  EXPECT_EQ(preview["losses"],
            nlohmann::json::parse(R"([{"kind": "edits", "name": "land", "count": 1}])"));
  EXPECT_EQ(preview["refused"], true);
  EXPECT_EQ(preview["kept_overrides"],
            nlohmann::json({"params.sea_level=0.1", "world.size=[30, 20]"}));
  EXPECT_EQ(preview["compared_cells"], 600);

  const int sea = json_of("ecotone generate game.ecotone")["biomes"]["sea"];
  EXPECT_EQ(json_of("ecotone preview game.ecotone --set params.sea_level=-2")["changed_cells"],
            sea);
  EXPECT_EQ(ok("ecotone preview game.ecotone --set source.fort.radius=9"),
            "nothing would be lost\n0 of 600 cells would change, 0 of them to another biome\n");
  refused("ecotone preview game.ecotone", 2, "needs a save, and a patch");
}

TEST_F(Patch, ThePreviewOfAnInfiniteWorldSaysWhenItComparedNothing) {
  ok("ecotone generate open.toml -o open.ecotone");
  const std::string preview = "ecotone preview open.ecotone --set params.sea_level=2";
  EXPECT_THAT(ok(preview), HasSubstr("no cells were compared"));
  EXPECT_GT(json_of(preview + " --region 0,0,24x16")["changed_cells"], 0);
}

TEST_F(Patch, TheSavesOwnChoicesStayUnlessTheyAreNamed) {
  write("wider.toml", "extends = 'small.toml'\nsource.fort.radius = 9\nparams.sea_level = -2\n");
  const std::string patched = "game.ecotone --recipe wider.toml";
  EXPECT_EQ(cells_of(patched), cells_of("game.ecotone"));
  EXPECT_THAT(run("ecotone check " + patched).err,
              testing::HasSubstr("keeps params.sea_level=0.1"));
  EXPECT_EQ(
      json_of("ecotone check " + patched + " --set params.sea_level=0.3")["params"]["sea_level"],
      0.3);
  EXPECT_EQ(
      json_of("ecotone check " + patched + " --reset params.sea_level")["params"]["sea_level"], -2);
}

TEST_F(Patch, GivesWhatTheLibraryGives) {
  ok("ecotone simulate small.toml --seed 5 --scenario war.toml --ticks 15 -o a.ecotone");
  write("patch.toml", "extends = 'small.toml'\nparams.sea_level = -2\n");
  World world = load(path("a.ecotone"));
  world.apply_recipe(Recipe::load(path("patch.toml")));
  world.step(3);
  const auto hash_after = [&](const std::string& patch) {
    return std::stoull(
        json_of("ecotone simulate a.ecotone --ticks 3 " + patch)["hash"].get<std::string>(),
        nullptr, 16);
  };
  const std::uint64_t expected = world.hash(world.grid().bounds());
  EXPECT_EQ(hash_after("--recipe patch.toml"), expected);
  EXPECT_EQ(hash_after("--set params.sea_level=-2"), expected);
  EXPECT_NE(hash_after(""), expected);
}

TEST_F(Patch, AScenarioSaysWhichEventsLieBeforeTheSave) {
  write("new.toml", "[[event]]\ntick = 0\nadd = 'fort'\nat = [1, 1]\n");
  EXPECT_THAT(
      run("ecotone simulate game.ecotone --scenario new.toml --ticks 5").err,
      testing::HasSubstr("skipped all of the scenario's events (1 of 1): they lie before tick 15"));
  EXPECT_THAT(run("ecotone simulate game.ecotone --scenario war.toml --ticks 5").err,
              testing::HasSubstr("(2 of 3)"));
  EXPECT_EQ(run("ecotone simulate small.toml --scenario war.toml --ticks 5").err, "");
}

}  // namespace
}  // namespace ecotone::test
