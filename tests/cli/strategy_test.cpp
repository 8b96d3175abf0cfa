#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Strategy : public Shell {
 protected:
  json json_of(const std::string& line) { return json::parse(ok(line + " --json")); }
};

std::string cell_text(const json& cell) {
  return fmt::format("{},{}", cell[0].get<int>(), cell[1].get<int>());
}

TEST_F(Strategy, APathBetweenTwoStartsCostsWhatTheTableSays) {
  const std::string world = "continents --seed 7 --size 96x64";
  const json starts = json_of("ecotone starts " + world +
                              " --players 3 --set starts.connected_by=infantry")["starts"];
  ASSERT_EQ(starts.size(), 3);
  const json path =
      json_of(fmt::format("ecotone path {} --movement infantry --from {} --to {} -o a.csv", world,
                          cell_text(starts[0]["cell"]), cell_text(starts[2]["cell"])));
  EXPECT_EQ(path["cells"].front(), starts[0]["cell"]);
  EXPECT_EQ(path["cells"].back(), starts[2]["cell"]);

  const std::vector<std::string> rows = split(read("a.csv"), '\n');
  const std::vector<std::string> header = split(rows[0], ',');
  const auto value = [&](const json& cell, const char* name) {
    const std::string& row = rows.at(1 + cell[1].get<int>() * 96 + cell[0].get<int>());
    return std::stod(split(row, ',').at(std::ranges::find(header, name) - header.begin()));
  };
  double sum = 0;
  for (std::size_t i = 1; i < path["cells"].size(); ++i) {
    sum += value(path["cells"][i], "infantry_cost");
    EXPECT_EQ(value(path["cells"][i], "infantry_blocked"), 0);
  }
  EXPECT_GT(sum, 5);
  EXPECT_NEAR(path["cost"].get<double>(), sum, 1e-6 * sum);
}

TEST_F(Strategy, NoWayIsAnAnswerAndNotAnError) {
  const std::string path =
      "ecotone path small.toml --set movement.ant.cost=2 --set 'movement.ant.blocked=x == 5' "
      "--movement ant --from 0,0";
  EXPECT_EQ(json_of(path + " --to 9,0"),
            json::parse(R"({"cost": null, "cells": null, "exact": true})"));
  EXPECT_THAT(ok(path + " --to 5,0"), HasSubstr("no way from 0,0 to 5,0: that cell is blocked"));
  EXPECT_EQ(ok(path + " --to 2,0"), "cost 4 in 2 steps\n0,0 1,0 2,0\n");
  refused(path + " --to 24,0 -o a.png", 1, "off the 24 x 16 map");
  refused(path, 2, "--to");
  refused("ecotone path small.toml --movement ant --from 0,0 --to 1,1", 1, "no [movement.NAME]");
}

TEST_F(Strategy, AnInfiniteWorldHasPathsButNoStarts) {
  EXPECT_EQ(json_of("ecotone path open.toml --set movement.ant.cost=1 --movement ant "
                    "--from -300,4 --to -100,4")["cost"],
            200);
  refused("ecotone starts open.toml --players 2", 1, "infinite");
}

TEST_F(Strategy, TheSearchOfAnInfiniteWorldWidensByItselfAndNoRegionNarrowsIt) {
  const std::string path =
      "ecotone path open.toml --set 'movement.ant.blocked=x == 5 and abs(y) < 140' --movement ant "
      "--from 0,0";
  const nlohmann::json around = json_of(path + " --to 10,0");
  EXPECT_EQ(around["exact"], true);
  EXPECT_GE(around["cost"], 280);
  EXPECT_EQ(around["cost"], json_of(path + " --to 10,0 --region=-200,-200,400x400")["cost"]);
  EXPECT_EQ(json_of(path + " --to 3,0 --region=0,0,2x2")["cost"], 3);
}

TEST_F(Strategy, ASearchThatEndsAtItsLimitDoesNotSayNoWay) {
  // Two corridors, joined where they have come 2,500 cells.
  const std::string path =
      "ecotone path open.toml --movement ant --from 0,0 --to 0,4 "
      "--set 'movement.ant.blocked=x < 0 or y < 0 or y > 4 or (y == 2 and x < 2500)'";
  refused(path, 1, "limit of 2048 cells");
  EXPECT_GE(json_of(path + " --region=0,0,3000x5")["cost"], 5000);
  EXPECT_EQ(ok(path + " --set 'movement.ant.blocked=abs(x) == 200 or abs(y - 302) == 300'"),
            "no way from 0,0 to 0,4\n");
}

TEST_F(Strategy, StartsWorkOnEveryFinitePresetOrSayWhyNot) {
  for (const char* world : {"classic", "living", "archipelago", "pangaea", "small.toml"}) {
    EXPECT_EQ(json_of(fmt::format("ecotone starts {} --players 6", world))["starts"].size(), 6);
  }
  refused("ecotone starts small.toml --players 6 --set starts.spacing=20 -o a.png", 1,
          "found no fair starts for 6 players");
  refused("ecotone starts small.toml --players 0", 2, "--players");
}

TEST_F(Strategy, APatchWarnsOfTheSourcesThatItDrops) {
  ok("ecotone simulate small.toml --scenario war.toml --ticks 5 -o game.ecotone");
  const Result result = run("ecotone generate game.ecotone --set source.fort=false");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("warning"), HasSubstr("fort")));
}

TEST_F(Strategy, ResourcesAndFogAreDrawnIfAsked) {
  const std::string draw =
      "ecotone generate small.toml --set resource.ore.count=9 --set resource.ore.weight=land";
  ok(draw + " -o plain.png");
  ok(draw + " --resources -o ore.png");
  EXPECT_NE(read("ore.png"), read("plain.png"));
  ok(draw + " --fog 0 -o dark.png");
  ok(draw + " --fog 0 --seed 9 --resources -o other.png");
  EXPECT_EQ(read("dark.png"), read("other.png")) << "what is unseen gives nothing away";
}

TEST_F(Strategy, BothAreDrawnOnTheMap) {
  ok("ecotone generate small.toml -o plain.png");
  ok("ecotone starts small.toml --players 2 -o starts.png");
  ok("ecotone path small.toml --set movement.a.cost=1 --movement a --from 1,1 --to 9,9 -o "
     "path.png");
  EXPECT_NE(read("starts.png"), read("plain.png"));
  EXPECT_NE(read("path.png"), read("plain.png"));
}

}  // namespace
}  // namespace ecotone::test
