#include <nlohmann/json.hpp>
#include <string>

#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

using TurnPathCommand = Shell;

TEST_F(TurnPathCommand, PrintsEachTurnAndStopsShortOfAWall) {
  const std::string path =
      "ecotone path small.toml --set movement.ant.cost=2 --movement ant --from 0,0 "
      "--set 'movement.ant.blocked=y > 0 or (x == 5 and from(y) < 9)'";
  EXPECT_EQ(ok(path + " --to 3,0 --moves 5"),
            "cost 6 in 3 steps\nturn 1: 0,0 1,0 2,0\nturn 2: 3,0\n");
  EXPECT_EQ(nlohmann::json::parse(
                ok(path + " --to 3,0 --moves 5 --moves-left 1 --overspend --zone 2,0 --json")),
            nlohmann::json::parse(R"({"cost": 6, "cells": [[0, 0], [1, 0], [2, 0], [3, 0]],
              "turns": [1, 1, 2, 3], "moves_left": [1, 0, 0, 3], "exact": true})"));
  EXPECT_THAT(ok(path + " --to 5,0"), testing::HasSubstr("that cell is blocked"));
  EXPECT_EQ(ok(path + " --to 9,0 --nearest --occupied 2,0"), "cost 2 in 1 step\n0,0 1,0\n");
  EXPECT_THAT(ok(path + " --to 2,0 --clearance 1"), testing::HasSubstr("no way"));
  refused(path + " --to 3,0 --overspend", 2, "need --moves");
  refused(path + " --to 3,0 --moves two", 2, "expected a number");
  refused(path + " --to 3,0 --moves 0", 1, "the moves of a turn");
}

}  // namespace
}  // namespace ecotone::test
