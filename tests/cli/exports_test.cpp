#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

using Exports = Shell;

TEST_F(Exports, RefuseBadNamesBeforeWritingAnything) {
  const std::string start = "ecotone generate small.toml -o good.png ";
  refused(start + "-o map.obj", 2, "unknown extension '.obj'; choose from .png");
  refused(start + "--png16 heights.exr", 2, "must end in .png");
  refused(start + "--splat good.png", 2, "two outputs would both write 'good.png'");
  refused(start + "-o map.tmx -o map.tmx.png", 2, "two outputs would both write");
  for (const char* extension : {"glb", "tmj", "tmx", "exr", "r16"}) {
    refused(start + "-o none/map." + extension, 1, "its folder does not exist");
  }
  ok("mkdir heights.exr.json");
  refused(start + "-o heights.exr", 1, "'heights.exr.json': it is a folder");
}

TEST_F(Exports, RefuseWhatIsPastTheirLimits) {
  const std::string start = "ecotone generate open.toml --region 0,0,5000x5000 -o a.ecotone ";
  refused(start + "-o map.glb", 1, "1048576");
  refused(start + "-o map.tmx", 1, "4194304");
  refused(start + "-o map.exr --pixels 9000x9000", 1, "67108864");
  refused("ecotone generate small.toml -o map.r16 --range 3,3", 2, "--range");
}

TEST_F(Exports, AFullDiskLeavesTheOldFilesWhole) {
  for (const std::string output : {"-o a.glb", "-o a.tmj", "-o a.tmx", "-o a.exr", "-o a.r16",
                                   "--png16 a.png", "--splat b.png", "-o a.ecotone"}) {
    const std::string line = "ecotone generate living --size 40x30 " + output;
    const std::string name = output.substr(output.find(' ') + 1);
    ok(line);
    const std::string old = read(name);
    refused("trap '' XFSZ; ulimit -f 1; " + line + " --seed 99", 1, "cannot write");
    EXPECT_TRUE(read(name) == old) << name;
  }
}

TEST_F(Exports, ADamagedImageIsNamed) {
  ok("ecotone generate small.toml --layer hills --png16 land.png && head -c 300 land.png >cut.png");
  write("painted.toml", "extends = 'small.toml'\ninput.painted.file = 'cut.png'\n");
  refused("ecotone generate painted.toml -o map.png", 1,
          "painted.toml:2:22: error: cannot import 'cut.png'");
}

TEST_F(Exports, AContactSheetNeedsARangeAndOnePicture) {
  refused("ecotone generate small.toml --seeds 1..4 --seed 3 -o c.png", 2, "neither --seed");
  refused("ecotone generate small.toml --seeds 5..1 -o c.png", 2, "--seeds");
  refused("ecotone generate small.toml --seeds 1..257 -o c.png", 2, "256");
  refused("ecotone generate small.toml --seeds 1..4 -o c.csv", 2, "one picture");
}

TEST_F(Exports, WatchRedrawsOnEachSaveAndOutlivesAMistake) {
  write("mine.toml", "extends = 'small.toml'\n");
  write("watch.sh", R"sh(
    timeout 120 ecotone generate mine.toml --watch -o map.csv >/dev/null 2>log &
    round() { until [ "$(grep -c waiting log)" -ge "$1" ]; do kill -0 $! || exit 1; sleep 0.05; done; }
    round 1; cp map.csv first.csv
    echo 'params.sea_level = "' >>mine.toml
    round 2; cmp map.csv first.csv || exit
    printf 'extends = "small.toml"\nparams.sea_level = 0.2\n' >new.toml; mv new.toml mine.toml
    round 3; cp map.csv second.csv
    sed -i 's/seed = 3/seed = 44/' small.toml
    round 4; kill $!)sh");
  ok("touch log; sh watch.sh && ecotone generate mine.toml -o expected.csv");
  EXPECT_THAT(read("log"), testing::HasSubstr("mine.toml:2:"));
  EXPECT_NE(read("first.csv"), read("second.csv"));
  EXPECT_NE(read("second.csv"), read("map.csv"));
  EXPECT_EQ(read("map.csv"), read("expected.csv"));
  refused("ecotone generate classic --size 8x8 --watch >/dev/null", 2, "WORLD is a preset");
}

}  // namespace
}  // namespace ecotone::test
