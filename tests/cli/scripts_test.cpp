#include "cli/shell.hpp"

namespace ecotone::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The real scripts in a checkout whose "program" prints its folder and arguments, on a machine
/// whose package tools only take notes.
class Scripts : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    ok("mkdir 'check out' bin elsewhere && cp -R '" ECOTONE_SOURCE_DIR
       "/scripts' '" ECOTONE_SOURCE_DIR "/CMakePresets.json' 'check out'");
    write("check out/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
      project(stand_in NONE)
      add_custom_command(OUTPUT ecotone DEPENDS program COMMENT "Building"
        COMMAND sh -n ../../program COMMAND cp ../../program ecotone COMMAND echo once >> ../builds)
      add_custom_target(ecotone_cli DEPENDS ecotone))");
    program("check out/program", R"(printf '%s|' "${PWD##*/}" "$@"; exit "${STATUS:-0}")");
    program("bin/id", "echo 1000");
    program("bin/sudo", R"(echo sudo >> "$NOTES"; exec "$@")");
    program("bin/apt-get", R"(echo "$*" >> "$NOTES"; echo chatter)");
    program("bin/dpkg-query", R"(shift 3; for name; do
      [ "$name" = "$LACKS" ] && ! grep -qs "$name" "$NOTES" || printf ' %s=installed ' "$name"
      done)");
  }

  void program(const std::string& name, const std::string& body) {
    write(name, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }

  [[nodiscard]] Result from_elsewhere(const std::string& line) const {
    return run(R"(unset ECOTONE_SKIP_PACKAGES; export PATH="$PWD/bin:$PATH" NOTES="$PWD/notes";)"
               R"(run="$PWD/check out/scripts/run"; cd elsewhere; )" +
               line);
  }
};

TEST_F(Scripts, RunPassesFolderArgumentsAndStatusAndThenIsSilent) {
  EXPECT_EQ(from_elsewhere(R"("$run" 'a b' '')").out, "elsewhere|a b||");
  const Result again = from_elsewhere(R"(ln -s "$run" link; STATUS=2 ./link c)");
  EXPECT_EQ(again.status, 2);
  EXPECT_EQ(again.out, "elsewhere|c|");
  EXPECT_EQ(again.err, "");
  EXPECT_EQ(read("notes"), "");
}

TEST_F(Scripts, TwoAtOnceInstallAndBuildOnce) {
  const Result result = from_elsewhere(R"(export LACKS=libhwy-dev; "$run" a & "$run" a; wait)");
  EXPECT_EQ(result.out, "elsewhere|a|elsewhere|a|");
  EXPECT_THAT(result.err, Not(HasSubstr("chatter")));
  EXPECT_THAT(read("notes"),
              testing::MatchesRegex("sudo\n[^\n]* update\nsudo\n[^\n]*recommends libhwy-dev\n"));
  EXPECT_EQ(read("check out/build/builds"), "once\n");
}

TEST_F(Scripts, AFailedInstallSaysWhatToDo) {
  program("bin/apt-get", "echo no network; exit 100");
  const Result result = from_elsewhere(R"(LACKS=cmake "$run" a)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("no network"));
  EXPECT_THAT(result.err, HasSubstr("apt-get install cmake\n"));
}

TEST_F(Scripts, AFailedBuildNeverRunsTheOldProgram) {
  ASSERT_EQ(from_elsewhere(R"("$run" a)").status, 0);
  program("check out/program", "if");
  const Result result = from_elsewhere(R"("$run" a)");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("FAILED: ecotone"));
}

TEST_F(Scripts, ACopiedCheckoutBuildsItself) {
  ASSERT_EQ(from_elsewhere(R"("$run" a)").status, 0);
  ok("cp -Rp 'check out' copy");
  program("copy/program", "echo copy");
  EXPECT_EQ(from_elsewhere("../copy/scripts/run a").out, "copy\n");
}

}  // namespace
}  // namespace ecotone::test
