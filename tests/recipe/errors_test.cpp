#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "recipe/samples.hpp"

namespace ecotone::detail::samples {
namespace {

TEST(Errors, GiveThePlaceAndTheCause) {
  // Each text follows `least`, so it starts on line 4 inside [biome.grass].
  for (const auto& [text, place, cause] : std::vector<std::array<const char*, 3>>{
           {"colour = '#ffffff'", "4:1", "did you mean 'color'?"},
           {"color = '#12345g'", "4:9", "a colour like"},
           {"color = #123456", "4:9", "go in quotes"},
           {"when = x > 1", "4:8", "go in quotes"},
           {"when = “x”", "4:8", "straight quotes"},
           {"when = \"x +\n 1\"", "4:12", "several lines"},
           {"when = \"is(\"a\")\"", "4:13", "put ' around it"},
           {"cliff = True", "4:9", "lower case"},
           {"priority = 1 // first", "4:14", "comments start with #"},
           {"priority = \u22121", "4:12", "plain -"},
           {"priority\u00a0= 1", "4:9", "no-break space"},
           {"priority: 1", "4:9", "key = value"},
           {"[biome.forêt]", "4:11", "needs quotes"},
           {"```", "4:1", "remove the ```"},
           {"when = 'x'", "3:8", "fallback"},
           {"when = ' '", "4:8", "is empty"},
           {"priority = '3'", "4:12", "must be a number"},
           {"priority = inf", "4:12", "finite"},
           {"priority = 0,5", "4:13", "0.5"},
           {"cliff = 1", "4:9", "true or false"},
           {"tiles = { 'é' = 1, b = -1 }", "4:24", "must be from 0"},
           {"tiles = { a = 0 }", "4:9", "above 0"},
           {"extends = 'x'", "4:1", "top of the file"},
           {"[biome.grass]", "4:1", "only once"},
           {"[biome.gras]", "4:8", "did you mean 'grass'?"},
           {"[biome.'']", "4:8", "empty"},
           {"[biomes.a]", "4:2", "did you mean 'biome'?"},
           {"[noise]\noctaves = 2", "5:1", "[noise.NAME]"},
           {"[[noise]]", "4:1", "[noise.NAME]"},
           {"[noise.a]\noctaves = 17", "5:11", "from 1 to 16"},
           {"[noise.a]\noctaves = 2.5", "5:11", "whole number"},
           {"[noise.a]\nwavelength = 0", "5:14", "from 0.01"},
           {"[noise.a]\nkind = 'simplx'", "5:8", "did you mean 'simplex'?"},
           {"[noise.a]\n[fields]\na = 1", "6:1", "name of the noise"},
           {"[fields]\nsea-level = 1", "5:1", "letters, digits"},
           {"[fields]\nlatitude = 1", "5:1", "built in"},
           {"[fields]\nweight_1 = 1", "5:1", "column"},
           {"[params]\na = 1e39", "5:5", "within ±3.4e38"},
           {"[input.a]\nb = 1", "5:1", "unknown [input.a] key 'b'"},
           {"[influence.a]\nspread = 0.95", "5:10", "never come to rest"},
           {"[influence.a]\nfade = 0\nspread = 0.1", "5:8", "never come to rest"},
           {"[influence.a]\nrange = [1, 0]", "5:9", "[lowest, highest]"},
           {"[influence.a]\nrange = 1", "5:9", "[lowest, highest]"},
           {"[influence.heat]\n[source.a]\nemits.haet = 1", "6:7", "did you mean 'heat'?"},
           {"[source.a]\nradius = 257", "5:10", "from 0 to 256"},
           {"[material.rock]\n[surface]\ncliff_material = 'rok'", "6:18", "did you mean 'rock'?"},
       }) {
    const std::string whole = std::string(least) + text + "\n";
    const Error error = refusal_of([&] { read(whole); });
    EXPECT_TRUE(says(error, fmt::format("r.toml:{}: ", place))) << text;
    EXPECT_TRUE(says(error, cause)) << text;
  }
}

TEST(Errors, CoverTheWorldAndTheFile) {
  using namespace std::string_view_literals;
  for (const auto& [text, cause] : std::vector<std::pair<std::string_view, const char*>>{
           {"", "r.toml:1:1: a recipe needs [world]"},
           {"world.sise = [1, 1]", "did you mean 'size'?"},
           {"world.size = [1, 1]", "at least one biome"},
           {"world.size = '4x4'", "[width, height]"},
           {"world.size = [0, 1]", "r.toml:1:15:"},
           {"world.size = [65536, 65536]", "r.toml:1:14:"},
           {"world = { size = [5, 5], wrap = 'xy' }", "r.toml:1:18:"},
           {"world = { size = 'infinite', wrap = 'x' }", "cannot wrap"},
           {"world.size = 'infinite'\n[input.a]", "cannot have inputs"},
           {"world.seed = -1", "from 0 to 18446744073709551615"},
           {"world.seed = '18446744073709551616'", "from 0 to 18446744073709551615"},
           {"format = 2\nnovelty = 1", "newer release"},
           {"world.seed = 18446744073709551615", "in quotes"},
           {"format = 1\rextends = 'a'", "line ends"},
           {"extends = \"maps\\main.toml\"", "write / in paths"},
           {"extend = 'a'", "did you mean 'extends'?"},
           {"extends = 'nothing'", "unknown preset 'nothing'"},
           {"[\0w\0"sv, "UTF-16 with a byte-order mark"},
           {"\xff\xfe[\0w"sv, "save it as UTF-8"},
           {"\xff\xfe#\0\0\xd8\n\0"sv, "save it as UTF-8"},
           {"ECOTONE\x1a\x01\0\0\0"sv, "this is a save"},
           {"# caf\xe9 au lait\n", "save the file as UTF-8"},
       }) {
    const std::string_view recipe = text;
    EXPECT_TRUE(says(refusal_of([&] { read(recipe); }), cause)) << text;
  }
}

TEST(Errors, RefuseWhatPassesALimit) {
  const auto repeated = [](std::string_view pattern, std::size_t times) {
    std::string text;
    for (std::size_t i = 0; i < times; ++i) text += fmt::format(fmt::runtime(pattern), i);
    return text;
  };
  EXPECT_NO_THROW(read(std::string(least) + repeated("[biome.b{}]\nwhen=1\n", limits::biomes - 1)));
  for (const std::string& text : {
           repeated("[biome.b{}]\nwhen=1\n", limits::biomes),
           repeated("[influence.i{}]\n", limits::layers + 1),
           repeated("[noise.n{}]\n", limits::values) + "[fields]\na=1",
           repeated("a.", 200'000) + "a = 1",
           repeated("'#'.", 200'000) + "a = 1",
           "data = " + repeated("[", 200'000),
           "data = " + repeated("{{a.a.a.a = ", 20) + "1" + repeated("}}", 20),
           std::string(limits::recipe_bytes, '#'),
       }) {
    EXPECT_EQ(refusal_of([&] { read(std::string(least) + text); }).kind(), ErrorKind::limit)
        << text.substr(0, 40);
  }
}

TEST(Errors, AreAllThatDamagedTextCauses) {
  std::mt19937 random(1);
  const Names pieces{"[",  "]",  "{", "}", "\"", "'''", "=", ".",
                     "\\", "\n", "#", "é", "森", "-",   "0"};
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text(everything);
    const std::size_t at = random() % text.size();
    const std::size_t length = random() % 4;
    text.replace(at, length, pieces[random() % pieces.size()]);
    recipe::Spec spec;
    try {
      spec = read(text);
    } catch (const Error& error) {
      EXPECT_GT(error.where().line, 0) << error.what();
      continue;
    }
    ++accepted;
    EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint) << text;
  }
  EXPECT_GT(accepted, 20);
}

TEST(Locate, FindsTheCharacterAsWritten) {
  // Each formula holds one @.
  for (const auto& [written, line, column] : std::vector<std::tuple<const char*, int, int>>{
           {R"("@")", 5, 6},
           {R"('é\ + @')", 5, 11},
           {R"("\u00e9\t\"\U0001F332@")", 5, 26},
           {"\"\"\"\n1 +\n  2 @\"\"\"", 7, 5},
           {"\"\"\"1 + \\\n\n   @\"\"\"", 7, 4},
           {"'''\n\n 森@'''", 7, 3},
       }) {
    const std::string text = fmt::format("{}[fields]\na = {}\n", least, written);
    for (const std::string& saved : {text, "\xef\xbb\xbf" + replaced(text, "\n", "\r\n")}) {
      const recipe::Spec spec = read(saved);
      const Location where = spec.locate({"fields", "a"}, spec.fields[0].formula.find('@'));
      EXPECT_EQ(std::tie(where.file, where.line, where.column), std::tuple("r.toml", line, column))
          << written;
    }
  }
}

TEST(Locate, NamesTheFileThatWroteTheFormula) {
  const recipe::Spec spec = read_over_everything("surface.height = 'land'");
  EXPECT_EQ(spec.locate({"surface", "height"}, 0).file, "r.toml");
  EXPECT_EQ(spec.locate({"surface", "river"}, 0).file, "base.toml");
  EXPECT_EQ(spec.locate({"influence", "water", "base"}, 0).line, 25);
  EXPECT_EQ(read(least, {"fields.a=1+"}).locate({"fields", "a"}, 2).file, "--set fields.a=1+");
}

}  // namespace
}  // namespace ecotone::detail::samples
