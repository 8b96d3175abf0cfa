#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

class Report : public Shell {
 protected:
  nlohmann::json json_of(const std::string& line) {
    return nlohmann::json::parse(ok(line + " --json"));
  }
};

TEST_F(Report, AgreesWithTheOtherCommandsOnEachSeed) {
  const std::string world = " empire --size 60x38 --set starts.teams=2";
  const auto report = json_of("ecotone report" + world + " --seeds 5..7 --players 4");
  ASSERT_EQ(report["seeds"].size(), 3);
  std::map<double, std::string> by_balance;
  for (const auto& seed : report["seeds"]) {
    const std::string same = world + " --seed " + seed["seed"].get<std::string>();
    const auto starts = json_of("ecotone starts" + same + " --players 4");
    std::vector<double> land;
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_EQ(seed["players"][i]["start"], starts["starts"][i]["cell"]);
      EXPECT_EQ(seed["players"][i]["team"], starts["teams"][i]);
      EXPECT_GE(seed["players"][i]["rival_distance"], 3);
      land.push_back(seed["players"][i]["land"]);
    }
    by_balance[std::ranges::min(land) / std::ranges::max(land)] = seed["seed"];
    EXPECT_EQ(seed["biomes"]["plains"], json_of("ecotone generate" + same)["biomes"]["plains"]);
  }
  EXPECT_EQ(report["worst"][0], by_balance.begin()->second);
  EXPECT_EQ(report["summary"]["map"]["land_balance"]["lowest"], by_balance.begin()->first);
  EXPECT_EQ(report["summary"]["map"]["large_landmasses"]["mean"], 3);
}

TEST_F(Report, ListsTheSeedsThatGiveNoMapAndDrawsTheRest) {
  const std::string line =
      "ecotone report small.toml --seeds 1..12 --players 2 --set world.tries=1 "
      "--set 'require.lucky=mean(random(1)) > 0.5'";
  const auto report = json_of(line);
  EXPECT_GT(report["failed"], 0);
  EXPECT_GT(report["first_try"], 0);
  EXPECT_THAT(ok(line + " -o sheet.png"), testing::HasSubstr("'lucky' failed most often"));
  ok("ecotone generate small.toml --seeds 1..2 -o plain.png");
  ok("ecotone report small.toml --seeds 1..2 -o same.png");
  ok("ecotone report small.toml --seeds 1..2 --players 2 -o starts.png");
  EXPECT_EQ(read("same.png"), read("plain.png"));
  EXPECT_NE(read("starts.png"), read("plain.png"));
}

TEST_F(Report, RefusesWhatItCannotReportOn) {
  refused("ecotone report endless", 1, "infinite");
  refused("ecotone report small.toml --seeds 1..2 --seed 3", 2, "either");
  refused("ecotone report small.toml -o maps.csv", 2, ".png");
  refused("ecotone report small.toml --land lnad", 1, "did you mean 'land'");
  refused("ecotone generate small.toml --set 'require.all=count(1) < 0' -o map.png", 1,
          "'all' failed most often");
}

}  // namespace
}  // namespace ecotone::test
