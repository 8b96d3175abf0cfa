#include <fmt/format.h>

#include <map>

#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

using testing::HasSubstr;

/// Adds `drawn.toml`, which extends `small.toml` and imports `land.png` with its sidecar, and a
/// save of it, `game.ecotone`.
class Overwriting : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    write("drawn.toml", "extends = 'small.toml'\ninput.drawn.file = 'land.png'\n");
    ok("ecotone generate small.toml --layer hills --png16 land.png && "
       "ecotone simulate drawn.toml --scenario war.toml --ticks 3 -o game.ecotone");
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> all;
    for (const std::filesystem::path& file : files()) all[file] = read(file);
    return all;
  }

  void changes_nothing(const std::string& line, int status, const std::string& cause) {
    const auto before = contents();
    refused(line, status, cause);
    EXPECT_TRUE(contents() == before) << line;
  }

  void spares(const std::string& line) { changes_nothing(line, 1, "this command reads that file"); }
};

TEST_F(Overwriting, AnImageIsRefusedUnderAnySpelling) {
  ok("mkdir sub && ln -s land.png soft.png && ln land.png hard.png && ln -s .. sub/up");
  for (const std::string name : {"land.png", "./land.png", "sub/../land.png", "\"$PWD\"/land.png",
                                 "soft.png", "hard.png", "sub/up/land.png"}) {
    spares("ecotone generate drawn.toml -o " + name);
    spares("ecotone generate drawn.toml --set input.drawn.file=" + name + " -o land.png");
  }
  changes_nothing("ecotone generate drawn.toml -o soft.png", 1,
                  "cannot write 'soft.png': this command reads that file as 'land.png'");
}

TEST_F(Overwriting, EveryCommandAndOptionIsRefused) {
  for (const std::string line :
       {"generate drawn.toml --png16", "generate drawn.toml --splat",
        "generate drawn.toml --seeds 1..2 -o", "generate drawn.toml --watch -o",
        "simulate drawn.toml --ticks 1 -o", "starts drawn.toml --players 2 -o",
        "path drawn.toml --set movement.foot.cost=1 --movement foot --from 1,1 --to 2,2 -o",
        "generate game.ecotone --recipe drawn.toml -o",
        "generate game.ecotone --set input.drawn.file=land.png -o"}) {
    spares("timeout 60 ecotone " + line + " land.png");
  }
}

TEST_F(Overwriting, EveryKindOfInputIsSpared) {
  for (const std::string input : {"drawn.toml", "small.toml", "land.png.json", "war.toml"}) {
    for (const std::string output : {"link.csv", "link.gif", "link.ecotone"}) {
      ok(fmt::format("ln -sf {} {}", input, output));
      spares("ecotone simulate drawn.toml --scenario war.toml --ticks 1 -o " + output);
      spares("ecotone simulate game.ecotone --recipe drawn.toml --scenario war.toml --ticks 1 -o " +
             output);
    }
  }
}

TEST_F(Overwriting, OnlyASaveReplacesTheSave) {
  ok("ln -s game.ecotone link.csv && ln -s game.ecotone link.ecotone");
  spares("ecotone generate game.ecotone -o link.csv");
  ok("ecotone simulate game.ecotone --ticks 2 -o link.ecotone");
  EXPECT_THAT(ok("ecotone generate game.ecotone"), HasSubstr("tick 5"));
}

TEST_F(Overwriting, FilesBesideAnOutputCount) {
  ok("cp land.png map.tmx.png && cp land.png splat_2.png && ln -s land.png.json h.r16.json");
  const std::string start = "ecotone generate drawn.toml ";
  changes_nothing(start + "--set input.drawn.file=map.tmx.png -o map.tmx", 1,
                  "cannot write 'map.tmx.png' beside 'map.tmx': this command reads");
  spares(start + "-o h.r16");
  spares(start + "--set input.drawn.file=splat_2.png --splat splat.png " +
         "--set biome.a.when=0 --set biome.b.when=0");
  // A sidecar that appeared would change the next import.
  ok("rm land.png.json");
  spares(start + "-o h.r16");
}

TEST_F(Overwriting, TwoOutputsMayNotBeOneFile) {
  ok("ln -s new.csv soft.csv && touch old.csv && ln old.csv hard.csv && ln -s . here");
  for (const std::string pair : {"new.csv -o soft.csv", "old.csv -o hard.csv",
                                 "new.csv -o here/new.csv", "game.ecotone -o ./game.ecotone"}) {
    changes_nothing("ecotone generate game.ecotone -o " + pair, 2, "two outputs would both write");
  }
}

TEST_F(Overwriting, CaseCountsAsTheFileSystemHasIt) {
  const std::string twins = "ecotone generate small.toml -o é.csv -o É.csv -o a.csv -o A.csv";
  const std::string image = "ecotone generate drawn.toml -o LAND.png";
  if (exists(path("LAND.png"))) {
    changes_nothing(twins, 2, "two outputs would both write");
    spares(image);
  } else {
    const std::size_t before = files().size();
    ok(twins + " && " + image);
    EXPECT_EQ(files().size(), before + 5);
  }
}

TEST_F(Overwriting, WatchRefusesAnEditThatImportsItsOutput) {
  write("watch.sh", R"sh(
    timeout 120 ecotone generate drawn.toml --watch -o map.png >/dev/null 2>log &
    round() { until [ "$(grep -c waiting log)" -ge "$1" ]; do kill -0 $! || exit 1; sleep 0.05; done; }
    round 1; cp map.png first.png
    sed -i 's/land.png/map.png/; $a params.sea_level = 0.3' drawn.toml
    round 2; cp map.png second.png
    sed -i 's/map.png/land.png/' drawn.toml
    round 3; kill $!)sh");
  ok("touch log; sh watch.sh");
  EXPECT_THAT(read("log"), HasSubstr("this command reads that file"));
  EXPECT_TRUE(read("second.png") == read("first.png"));
  EXPECT_TRUE(read("map.png") != read("first.png"));
}

TEST_F(Overwriting, AFailedCommandLeavesItsSave) {
  ok("ln -s /dev/full full.csv && ln -s /dev/full full.ecotone && mkfifo ../pipe");
  const std::string line = "ecotone simulate game.ecotone --ticks 5 -o game.ecotone ";
  const std::string old = read("game.ecotone");
  for (const std::string& failing :
       {line + "-o full.csv", line + "-o full.ecotone", line + ">/dev/full", line + "--json >&-",
        "exec 3<>../pipe 4>../pipe 3<&-; " + line + ">&4"}) {
    refused(failing, 1, "cannot write");
    EXPECT_TRUE(read("game.ecotone") == old) << failing;
  }
}

TEST_F(Overwriting, ARunawayLeavesTheSaveThatItRead) {
  ok("ecotone simulate open.toml --set world.max_live_chunks=6 --scenario war.toml --ticks 1 "
     "--set 'influence.order.feed=blur(order, 16) > 0' -o game.ecotone");
  const std::string line = "ecotone simulate game.ecotone --ticks 500 -o game.ecotone";
  changes_nothing(line, 1, "'game.ecotone' is unchanged");
  const std::string old = read("game.ecotone");
  const Result result = run(line + " -o stopped.ecotone");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "wrote stopped.ecotone\n");
  EXPECT_TRUE(read("game.ecotone") == old);
  const std::string stopped = split(result.err.substr(result.err.find("at tick")), ':')[0];
  EXPECT_THAT(ok("ecotone generate stopped.ecotone --region 0,0,1x1"),
              HasSubstr(stopped.substr(3) + "\n"));
}

TEST_F(Overwriting, LimitsAreCheckedBeforeTheWork) {
  // None of these would end, or fit in memory, if the work came first.
  changes_nothing(
      "timeout 60 ecotone simulate small.toml --size 96x96 --set scatter.grass.density=64 "
      "--scenario war.toml --ticks 1000000000000 --frame-ticks 1 -o a.gif -o game.ecotone -o a.glb",
      1, "500000 scattered items");
  for (const std::string output : {"-o a.glb", "-o a.tmx", "-o a.gif", "-o a.png --cell-pixels 9",
                                   "-o a.r16 --cell-pixels 9", "--splat a.png --cell-pixels 9"}) {
    changes_nothing("timeout 20 ecotone generate continents --size 8000x8000 " + output, 1,
                    "is past the limit");
  }
}

}  // namespace
}  // namespace ecotone::test
