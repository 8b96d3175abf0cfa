#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "ecotone/ecotone.hpp"

namespace ecotone::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

class Program : public Shell {
 protected:
  json json_of(const std::string& line) { return json::parse(ok(line + " --json")); }
  std::string hash_of(const std::string& line) { return json_of(line)["hash"]; }
};

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

/// Walks the blocks of a GIF89a file.
int frames_in(const std::string& gif) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(gif.at(at)); };
  const auto palette = [](unsigned flags) { return (flags & 0x80) != 0 ? 6U << (flags & 7) : 0U; };
  int frames = 0;
  for (std::size_t at = 13 + palette(byte(10)); gif.at(at) != ';'; ++at) {
    const bool is_frame = gif[at] == ',';
    frames += is_frame ? 1 : 0;
    at += is_frame ? 11 + palette(byte(at + 9)) : 2;
    while (byte(at) != 0) at += byte(at) + 1;
  }
  return frames;
}

TEST_F(Program, ListsPresetsAndPrintsOneToStartFrom) {
  const std::vector<std::string> lines = split(ok("ecotone presets"), '\n');
  const json list = json_of("ecotone presets")["presets"];
  ASSERT_EQ(lines.size(), presets().size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    EXPECT_THAT(lines[i], StartsWith(list[i]["name"]));
    EXPECT_THAT(lines[i], HasSubstr(std::string(presets()[i].summary)));
  }
  ok("ecotone presets classic > mine.toml");
  EXPECT_EQ(json_of("ecotone presets classic")["text"], read("mine.toml"));
  EXPECT_EQ(json_of("ecotone generate mine.toml --size 32x32"),
            json_of("ecotone generate classic --size 32x32"));
}

TEST_F(Program, ChecksRecipesAndSaves) {
  EXPECT_EQ(ok("ecotone check small.toml"), "small.toml: ok; 24x16 hex, seed 3, tick 0\n");
  ok("ecotone simulate open.toml --seed 9 --ticks 4 -o a.ecotone");
  EXPECT_EQ(ok("ecotone check a.ecotone"), "a.ecotone: ok; infinite hex, seed 9, tick 4\n");
  EXPECT_EQ(json_of("ecotone check small.toml --size 8x6 --set world.wrap=x"), json::parse(R"({
    "grid": "hex", "size": [8, 6], "wrap": "x", "seed": "3", "tick": 0,
    "params": {"sea_level": -0.1}, "variables": [], "values": ["hills", "land", "order"],
    "layers": ["order"], "biomes": ["sea", "farm", "grass"], "materials": [], "scatters": [],
    "sources": ["fort"], "movements": [], "classes": {}, "edges": []})"));
}

TEST_F(Program, CheckNeedsNoneOfAGamesInputs) {
  write("painted.toml", "extends = 'small.toml'\n[input.roads]\n");
  ok("ecotone check painted.toml");
  refused("ecotone generate painted.toml", 1, "roads");
}

TEST_F(Program, JsonAgreesWithTheLibraryAndTheCsv) {
  const json summary = json_of("ecotone generate small.toml --seed 11 --region 2,3,20x9 -o a.csv");
  const World world(Recipe::parse(small_recipe), {.seed = 11});
  const std::vector<std::string> rows = split(read("a.csv"), '\n');
  ASSERT_EQ(rows.size(), 1U + 20 * 9);
  EXPECT_THAT(rows[1], StartsWith("2,3,"));
  std::map<std::string, int> counts{{"sea", 0}, {"farm", 0}, {"grass", 0}};
  for (std::size_t i = 1; i < rows.size(); ++i) ++counts.at(split(rows[i], ',')[2]);
  EXPECT_EQ(summary, (json{{"hash", hex(world.hash({2, 3, 20, 9}))},
                           {"state_hash", hex(world.state_hash())},
                           {"tick", 0},
                           {"simd", to_string(world.simd())},
                           {"variables", json::object()},
                           {"classes", json::object()},
                           {"edges", json::object()},
                           {"biomes", counts}}));
}

TEST_F(Program, CountsEveryCellOfALargeRegion) {
  write("stripes.toml", "world.size = [1100, 1000]\nbiome.a = {}\nbiome.b.when = 'y >= 990'\n");
  EXPECT_EQ(ok("ecotone generate stripes.toml --seed 1"),
            "1100x1000 hex, seed 1, tick 0\n  1089000  99.0%  a\n    11000   1.0%  b\n");
}

TEST_F(Program, SeedsAreDecimalAndAll64Bits) {
  const Recipe recipe = Recipe::parse(small_recipe);
  for (const auto& [text, seed] : std::map<std::string, std::uint64_t>{
           {"0", 0}, {"010", 10}, {"18446744073709551615", ~std::uint64_t{0}}}) {
    EXPECT_EQ(hash_of("ecotone generate small.toml --seed " + text),
              hex(World(recipe, {.seed = seed}).hash(recipe.grid().bounds())));
  }
}

TEST_F(Program, RepeatableOptionsTakeOneValueEachInOrder) {
  const json summary = json_of(
      "ecotone generate --set params.sea_level=-2 --set params.sea_level=2 -o a.csv small.toml");
  EXPECT_EQ(summary["biomes"]["sea"], 24 * 16);
}

TEST_F(Program, TakesNegativeCells) {
  const World world(Recipe::load(path("open.toml")));
  const std::string expected = hex(world.hash({-5, -5, 8, 8}));
  EXPECT_EQ(hash_of("ecotone generate open.toml --region=-5,-5,8x8"), expected);
  EXPECT_EQ(hash_of("ecotone generate --region -5,-5,8x8 open.toml"), expected);
  EXPECT_EQ(hash_of("ecotone generate open.toml --region '-5, -5, 8X8'"), expected);
  EXPECT_EQ(ok("ecotone explain open.toml --cell -3,4"), to_string(explain(world, {-3, 4})));
}

TEST_F(Program, ReadsTheLastCellsOfAnInfiniteWorld) {
  ok("ecotone generate open.toml --region 2147483646,-2147483648,2x1 -o a.csv --json");
  EXPECT_THAT(read("a.csv"), HasSubstr("\n2147483647,-2147483648,"));
}

TEST_F(Program, SizeMakesAnInfiniteWorldFinite) {
  EXPECT_EQ(hash_of("ecotone generate open.toml --size 24x16"),
            hash_of("ecotone generate small.toml"));
}

TEST_F(Program, ThreadsAndInstructionSetsChangeNothing) {
  const std::string line =
      "ecotone simulate small.toml --size 150x70 --scenario war.toml --ticks 9";
  json scalar = json_of("ECOTONE_SIMD=scalar " + line + " --threads 1");
  EXPECT_EQ(scalar["simd"], "scalar");
  const json widest = json_of(line + " --threads 7");
  scalar["simd"] = widest["simd"];
  EXPECT_EQ(scalar, widest);
}

TEST_F(Program, WritesEachFormatUnderAnyName) {
  EXPECT_EQ(ok("ecotone generate small.toml -o A.PNG -o 'été 1.Csv' -o a.GIF -o a.ECOTONE"),
            "wrote A.PNG\nwrote été 1.Csv\nwrote a.GIF\nwrote a.ECOTONE\n");
  EXPECT_THAT(read("A.PNG"), StartsWith("\x89PNG"));
  EXPECT_THAT(read("été 1.Csv"), StartsWith("x,y,biome,hills,land,order,height\n"));
  EXPECT_EQ(frames_in(read("a.GIF")), 1);
  EXPECT_EQ(json_of("ecotone generate a.ECOTONE"), json_of("ecotone generate small.toml"));
  ok("ecotone generate small.toml --layer hills -o hills.png");
  EXPECT_NE(read("hills.png"), read("A.PNG"));
}

TEST_F(Program, SimulateEqualsTheSameEventsThroughTheLibrary) {
  World world(Recipe::parse(small_recipe));
  world.add_source("fort", {6, 6}, {.id = "keep"});
  world.step(10);
  world.add_source("fort", {16, 8});
  world.step(10);
  world.move_source("keep", {9, 9});
  world.step(13);
  const json summary = json_of("ecotone simulate small.toml --scenario war.toml --ticks 33");
  EXPECT_EQ(summary["hash"], hex(world.hash(world.grid().bounds())));
  EXPECT_EQ(summary["tick"], 33);
  EXPECT_GT(summary["biomes"]["farm"].get<int>(), 0);
}

TEST_F(Program, AResumedSaveEqualsAnUnbrokenRun) {
  const std::string play = "ecotone simulate --scenario war.toml";
  const json unbroken = json_of(play + " small.toml --ticks 30");
  for (const int stop : {0, 1, 10, 11, 20, 30}) {
    ok(fmt::format("{} small.toml --ticks {} -o a.ecotone", play, stop));
    EXPECT_EQ(json_of(fmt::format("{} a.ecotone --ticks {} -o a.ecotone", play, 30 - stop)),
              unbroken)
        << stop;
    EXPECT_EQ(json_of("ecotone generate a.ecotone"), unbroken) << stop;
  }
}

TEST_F(Program, AtTheLiveChunkLimitOnlySavesAreWrittenAndTheyResume) {
  const std::string play = "ecotone simulate --scenario war.toml --region 0,0,24x16 ";
  const std::string start = "open.toml --set 'influence.order.feed=blur(order, 16) > 0' ";
  const Result result =
      run(play + start + "--set world.max_live_chunks=4 --ticks 16 -o a.csv -o a.gif -o a.ecotone");
  EXPECT_EQ(result.status, 1);
  const std::uint64_t reached = load(path("a.ecotone")).tick();
  ASSERT_GT(reached, 0U);
  ASSERT_LT(reached, 16U);
  EXPECT_THAT(result.err, HasSubstr(fmt::format("stopped at tick {}: ", reached)));
  EXPECT_THAT(result.err, HasSubstr("max_live_chunks"));
  EXPECT_EQ(result.out, "wrote a.ecotone\n");
  EXPECT_EQ(ok("ls -A"), "a.ecotone\nopen.toml\nsmall.toml\nwar.toml\n");
  const std::string raised = "--set world.max_live_chunks=500 --ticks ";
  EXPECT_EQ(json_of(play + "a.ecotone " + raised + std::to_string(16 - reached)),
            json_of(play + start + raised + "16"));
}

TEST_F(Program, AnAnimationHasItsFirstAndLastTickAndChangesNoResult) {
  const std::string line = "ecotone simulate small.toml --scenario war.toml --ticks 10";
  EXPECT_EQ(json_of(line + " --layer order --frame-ticks 4 -o a.gif"), json_of(line));
  EXPECT_EQ(frames_in(read("a.gif")), 4);
  ok(line + " --layer order --cell-pixels 4 -o a.gif");
  EXPECT_EQ(frames_in(read("a.gif")), 11);
}

TEST_F(Program, ExplainsAsJson) {
  ok("ecotone simulate small.toml --set params.sea_level=-2 --scenario war.toml --ticks 9 "
     "-o a.ecotone");
  const json why = json_of("ecotone explain a.ecotone --cell 6,6");
  EXPECT_EQ(why["cell"], json({6, 6}));
  EXPECT_EQ(why["biome"], "farm");
  EXPECT_EQ(why["lost"][0]["biome"], "sea");
  EXPECT_EQ(why["lost"][0]["failed"].size(), 1U);
  EXPECT_EQ(why["values"]["order"].get<float>(), load(path("a.ecotone")).value("order", {6, 6}));
  EXPECT_EQ(why["sources"], json::parse(R"([
    {"id": "keep", "kind": "fort", "layer": "order", "owner": -1, "amount": 1.0}])"));
}

TEST_F(Program, PlaysAndShowsVariables) {
  write("tides.toml", R"(extends = "small.toml"
    variables = { flood = 0, year = { value = "tick / 4", every = 4 } }
    fields.land = "hills > sea_level + flood")");
  write("storm.toml", "[[event]]\ntick = 3\nset = 'flood'\namount = 2.5\n");
  EXPECT_EQ(json_of("ecotone check tides.toml")["variables"], json({"flood", "year"}));
  EXPECT_EQ(ok("ecotone simulate tides.toml --scenario storm.toml --ticks 9"),
            "24x16 hex, seed 3, tick 9\nflood = 2.5\nyear = 2\n      384 100.0%  sea\n");

  const json values{{"flood", 2.5}, {"year", 2}};
  const json whole = json_of("ecotone simulate tides.toml --scenario storm.toml --ticks 9");
  EXPECT_EQ(whole["variables"], values);
  ok("ecotone simulate tides.toml --scenario storm.toml --ticks 5 -o a.ecotone");
  EXPECT_EQ(json_of("ecotone simulate a.ecotone --scenario storm.toml --ticks 4 -o a.ecotone"),
            whole);
  EXPECT_EQ(json_of("ecotone explain a.ecotone --cell 6,6")["variables"], values);
  EXPECT_THAT(ok("ecotone explain a.ecotone --cell 6,6"),
              HasSubstr("variables\n  flood  2.5\n  year   2\n"));
  ok("ecotone generate a.ecotone --layer flood -o flood.png");

  refused("ecotone simulate small.toml --scenario storm.toml --ticks 1", 1,
          "storm.toml:3:7: error: unknown variable 'flood'");
  refused("ecotone generate a.ecotone --recipe small.toml", 1, "the variable flood");
}

TEST_F(Program, OnlyLongWorkShowsProgress) {
  EXPECT_EQ(run("ecotone simulate small.toml --ticks 3").err, "");
  const Result slow = run("{ sleep 4; cat small.toml; } | ecotone simulate /dev/stdin --ticks 3");
  EXPECT_THAT(slow.err, testing::MatchesRegex("([a-z ]+: [0-9]+%\n)+"));
  EXPECT_EQ(slow.out, ok("ecotone simulate small.toml --ticks 3"));
}

}  // namespace
}  // namespace ecotone::test
