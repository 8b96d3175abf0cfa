#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using Usage = Shell;
using BadInput = Shell;

TEST_F(Usage, PrintsTheVersion) {
  EXPECT_EQ(ok("ecotone --version"), "ecotone " ECOTONE_VERSION "\n");
}

TEST_F(Usage, EveryCommandHasHelpWithExamples) {
  const std::string overview = ok("ecotone --help");
  for (const std::string name : {"presets", "check", "generate", "simulate", "explain"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + name + " "));
    const std::string help = ok("ecotone " + name + " --help");
    EXPECT_THAT(help, HasSubstr("Usage: ecotone " + name));
    EXPECT_THAT(help, HasSubstr("Examples:\n  ecotone " + name));
  }
}

TEST_F(Usage, NamesWhatIsMissingOrUnknown) {
  refused("ecotone", 2, "a command is needed");
  refused("ecotone genrate small.toml", 2, "unknown command 'genrate'; choose from check,");
  refused("ecotone generate", 2, "WORLD is required");
  refused("ecotone generate small.toml --sead 3", 2, "--sead");
  refused("ecotone generate small.toml open.toml", 2, "open.toml");
  refused("ecotone generate small.toml --seed", 2, "--seed");
  refused("ecotone generate small.toml --seed 1 --seed 2", 2, "--seed is given more than once");
  refused("ecotone simulate small.toml", 2, "--ticks is required");
  refused("ecotone explain small.toml", 2, "--cell is required");
  refused("ecotone generate small.toml --recipe open.toml", 2, "--recipe changes a save");
}

TEST_F(Usage, RefusesNumbersThatDoNotFit) {
  for (const std::string option :
       {"--seed 18446744073709551616", "--seed -1", "--seed 1.5", "--seed 0x10", "--seed 7up",
        "--seed ''", "--size 12", "--size 0x8", "--size 8x-8", "--size 4294967304x8",
        "--size 8x8x8", "--region 0,0", "--region 0,8x8", "--region 0,0,0,8x8", "--region 0,0,8x0",
        "--region 2147483647,0,2x2", "--threads -1", "--threads 4294967297", "--cell-pixels 0"}) {
    refused("ecotone generate small.toml " + option, 2, option.substr(0, option.find(' ')));
  }
  refused("ecotone explain small.toml --cell 3", 2, "expected X,Y");
  refused("ecotone explain small.toml --cell 2147483648,0", 2, "X must be a whole number");
  refused("ecotone simulate small.toml --ticks -5", 2, "--ticks -5: expected a whole number");
}

TEST_F(Usage, AnInfiniteWorldNeedsARegionUnlessOnlySaved) {
  for (const std::string rest : {"", "--json", "-o a.png", "-o a.csv", "-o a.gif",
                                 "-o a.ecotone -o a.csv", "-o a.ecotone --json"}) {
    refused("ecotone generate open.toml " + rest, 2, "--region");
  }
  EXPECT_EQ(ok("ecotone simulate open.toml --ticks 2 -o a.ecotone"), "wrote a.ecotone\n");
  refused("ecotone simulate a.ecotone --ticks 1 -o a.png", 2, "--region");
}

TEST_F(Usage, ASaveKeepsItsSeedAndSize) {
  ok("ecotone generate small.toml --size 8x8 -o a.ecotone");
  refused("ecotone generate a.ecotone --seed 4", 2, "a save keeps its seed");
  refused("ecotone generate a.ecotone --set world.seed=4", 2, "a save keeps its seed");
  refused("ecotone generate a.ecotone --size 8x8", 2, "a save keeps its size");
  EXPECT_THAT(ok("ecotone generate a.ecotone --recipe small.toml 2>&1"), HasSubstr("8x8 hex"));
  refused("ecotone generate a.ecotone --recipe small.toml --set 'world.size=[9,8]'", 1, "size");
}

TEST_F(BadInput, OffersTheNearestName) {
  refused("ecotone generate contnents", 1, "did you mean 'continents'?");
  refused("ecotone presets livign", 1, "did you mean 'living'?");
  refused("ecotone check small.toml --set world.sede=4", 1, "did you mean 'seed'?");
  refused("ecotone check small.toml --layer hils", 1, "did you mean 'hills'?");
}

TEST_F(BadInput, NamesAFileThatIsMissingOrDamaged) {
  refused("ecotone check none.toml", 1, "none.toml");
  refused("ecotone check none.ecotone", 1, "none.ecotone");
  refused("ecotone simulate small.toml --ticks 1 --scenario none.toml", 1, "none.toml");
  ok("ecotone generate small.toml -o whole.ecotone");
  write("cut.ecotone", read("whole.ecotone").substr(0, 60));
  refused("ecotone check cut.ecotone", 1, "cut.ecotone");
}

TEST_F(BadInput, WritesNothingAndRunsNoTick) {
  ok("mkdir folder.png && touch locked.csv && chmod a-w locked.csv");
  write("late.toml", "[[event]]\ntick = 900\nadd = 'frot'\nat = [1, 1]\n");
  const std::string start = "ecotone simulate small.toml --ticks 5 -o a.ecotone -o a.gif -o a.csv ";
  refused(start + "-o a.bmp", 2, "unknown extension '.bmp'; choose from .png");
  refused(start + "-o map", 2, "no extension");
  refused(start + "-o none/a.png", 1, "its folder does not exist");
  refused(start + "-o folder.png", 1, "it is a folder");
  refused(start + "-o locked.csv", 1, "it is read-only");
  refused(start + "--layer hils", 1, "--layer hils");
  refused(start + "--layer hils --size 8000x8000", 1, "--layer hils");
  refused(start + "--region 20,0,5x5", 1, "outside the 24x16 map");
  refused(start + "--size 100000x100000", 1, "--size 100000x100000: ");
  refused(start + "--size 900x900 --cell-pixels 200", 1, "pixels");
  refused(start + "--scenario late.toml", 1, "did you mean 'fort'?");
  refused("ECOTONE_SIMD=avx3 " + start, 1, "ECOTONE_SIMD");
  refused("ecotone generate open.toml --region 0,0,100000x100000 -o a.csv", 1, "limit");
  refused("ecotone explain small.toml --cell 24,0", 1, "24");
}

TEST_F(BadInput, ShowsTheFaultyLineWithACaret) {
  write("bad.toml", "extends = 'small.toml'\n[fields]\nwet = \"1 + hils\"\n");
  const Result result = run("ecotone check bad.toml");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, StartsWith("bad.toml:3:12: error: "));
  EXPECT_THAT(result.err, EndsWith("did you mean 'hills'?\n"
                                   "      3 | wet = \"1 + hils\"\n"
                                   "        |            ^\n"));
}

TEST_F(BadInput, TheCaretHeedsByteOrderMarksTabsAndAccents) {
  write("bad.toml",
        "\xef\xbb\xbf\tbiome.a = { tiles = { \"blé\" = 1 }, colr = 1 }\r\n"
        "extends = 'small.toml'\r\n");
  EXPECT_THAT(run("ecotone check bad.toml").err,
              EndsWith("      1 | \tbiome.a = { tiles = { \"blé\" = 1 }, colr = 1 }\n"
                       "        | \t                                   ^\n"));
}

TEST_F(BadInput, ALongLineIsCutAroundItsFault) {
  std::string sum;
  for (int i = 0; i < 200; ++i) sum += "1 + ";
  write("bad.toml", "extends = 'small.toml'\nfields.wet = '" + sum + "hils + " + sum + "1'\n");
  const std::vector<std::string> lines = split(run("ecotone check bad.toml").err, '\n');
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_LT(lines[1].size(), 150U);
  EXPECT_EQ(lines[1].find("hils"), lines[2].find('^'));
}

TEST_F(BadInput, AFailedWriteIsAFailure) {
  refused("ecotone presets classic >/dev/full", 1, "cannot write to standard output");
  refused("ecotone generate small.toml --json >&-", 1, "cannot write to standard output");
  write("old.csv", "old");
  refused("(ulimit -f 1; ecotone generate small.toml -o old.csv)", 1, "cannot write 'old.csv'");
  EXPECT_EQ(read("old.csv"), "old");
}

}  // namespace
}  // namespace ecotone::test
