#include <algorithm>
#include <cmath>

#include "ecotone/limits.hpp"
#include "ecotone/save.hpp"
#include "ecotone/scenario.hpp"
#include "image/painter.hpp"

namespace ecotone::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

TEST(R16, SizeComesFromTheRecipeTheSidecarTheMapOrASquare) {
  const Samples six = random_samples(6);
  const Files bare{{"a.r16", r16_of(six)}};
  EXPECT_EQ(imported(bare, {3, 2}), shares_of(six));
  EXPECT_EQ(imported(bare, {1, 1}, "size = [2, 3]\nfilter = 'nearest'")[0], shares_of(six)[3]);
  const Files described{{"a.r16", r16_of({0, 65535})},
                        {"a.r16.json",
                         "\xef\xbb\xbf"
                         R"({"width": 1, "height": 2.0, "min": -5, "max": 20, "by": []})"}};
  EXPECT_THAT(imported(described, {2, 2}), ElementsAre(-5, -5, 20, 20));
  EXPECT_THAT(imported(described, {1, 2}, "range = [3, -1]"), ElementsAre(3, -1));
  EXPECT_THAT(imported({{"a.RAW", r16_of({0, 0, 65535, 65535})}}, {1, 2}), ElementsAre(0, 1));

  EXPECT_TRUE(says(import_refusal(bare, "", {4, 4}), "give the input size = [width, height]"));
  EXPECT_TRUE(
      says(import_refusal({{"a.r16", r16_of(Samples(16))}}, "", {8, 2}), "do not tell its size"));
  EXPECT_TRUE(says(import_refusal(bare, "size = [4, 2]"),
                   "12 bytes, but 4 x 2 heights of 16 bits take 16"));
}

TEST(Resampling, NearestIsWhatImageMagickSamples) {
  const Samples grey = random_samples(std::size_t{31} * 17);
  for (const Size map : {Size{8, 4}, Size{64, 40}}) {
    const std::string sampled =
        png_of(grey, {31, 17}, "gray", fmt::format("-sample {}x{}!", map.width, map.height));
    EXPECT_EQ(imported({{"a.png", png_of(grey, {31, 17})}}, map, "filter = 'nearest'"),
              imported({{"a.png", sampled}}, map));
  }
}

TEST(Resampling, SmoothIsWhatImageMagickInterpolates) {
  const Samples grey = random_samples(std::size_t{31} * 17);
  for (const Size map : {Size{8, 4}, Size{64, 40}}) {
    const std::string resized = png_of(
        grey, {31, 17}, "gray",
        fmt::format("-interpolate bilinear -interpolative-resize {}x{}!", map.width, map.height));
    EXPECT_THAT(imported({{"a.png", png_of(grey, {31, 17})}}, map),
                Pointwise(FloatNear(1e-4F), imported({{"a.png", resized}}, map)));
  }
}

TEST(Resampling, AverageIsWhatImageMagickScalesDown) {
  const Samples grey = random_samples(std::size_t{31} * 17);
  const Files files{{"a.png", png_of(grey, {31, 17})}};
  for (const Size map : {Size{8, 4}, Size{30, 2}, Size{1, 1}}) {
    const std::string scaled =
        png_of(grey, {31, 17}, "gray", fmt::format("-scale {}x{}!", map.width, map.height));
    EXPECT_THAT(imported(files, map, "filter = 'average'"),
                Pointwise(FloatNear(1e-4F), imported({{"a.png", scaled}}, map)));
  }
  for (const std::string setting : {"world.grid=hex", "world.grid=hex-flat", "world.wrap=xy"}) {
    EXPECT_THAT(imported(files, {64, 40}, "filter = 'average'", {setting}),
                Pointwise(FloatNear(1e-6F), imported(files, {64, 40}, "", {setting})));
  }
}

TEST(Resampling, ElevationIsAveragedUnaskedButAPngIsNot) {
  const Samples spike{0, 0, 0, 0, 0, 0, 0, 0, 900};
  EXPECT_THAT(imported({{"a.raw", r16_of(spike)}}, {1, 1}, "sample_type = 'int16'"),
              ElementsAre(100));
  EXPECT_THAT(imported({{"a.r16", r16_of(spike)}}, {1, 1}), ElementsAre(0));
  EXPECT_THAT(imported({{"a.png", png_of(spike, {3, 3})}}, {1, 1}), ElementsAre(0));
}

/// Each pixel holds its column plus 100 times its row.
Files ramp_of(Size size, const std::string& more_keys = "") {
  Samples ramp;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) ramp.push_back(static_cast<std::uint16_t>(x + 100 * y));
  }
  return {{"a.r16", r16_of(ramp)},
          {"a.r16.json", fmt::format(R"({{"width": {}, "height": {}, "min": 0, "max": 65535{}}})",
                                     size.width, size.height, more_keys)}};
}

TEST(Resampling, HexesAreSampledAtTheirOwnCentres) {
  // Two hexes and the half by which a row is shifted span ten pixels.
  EXPECT_THAT(imported(ramp_of({10, 2}), {2, 2}, "", {"world.grid=hex"}),
              Pointwise(FloatNear(1e-3F), {1.5F, 5.5F, 103.5F, 107.5F}));
  EXPECT_THAT(imported(ramp_of({2, 10}), {2, 2}, "", {"world.grid=hex-flat"}),
              Pointwise(FloatNear(1e-3F), {150.F, 351.F, 550.F, 751.F}));
}

TEST(Resampling, ExportedBiomesDoNotBlend) {
  const Files biomes{{"a.r16", r16_of({0, 2})},
                     {"a.r16.json", R"({"width": 2, "height": 1, "min": 0, "max": 65535,
                        "value": "biome", "region": [0, 0, 2, 1], "biomes": ["a", "b", "c"]})"}};
  EXPECT_THAT(imported(biomes, {4, 1}), ElementsAre(0, 0, 2, 2));
}

TEST(Resampling, BlendsAcrossAWrap) {
  const Files files{{"a.png", png_of({0, 65535}, {2, 1})}};
  EXPECT_THAT(imported(files, {4, 1}), ElementsAre(0, 0.25F, 0.75F, 1));
  EXPECT_THAT(imported(files, {4, 1}, "", {"world.wrap=x"}),
              ElementsAre(0.25F, 0.25F, 0.75F, 0.75F));
}

TEST(Resampling, ASidecarPlacesTheImageOnlyOnTheMapThatItCovers) {
  const Files placed = ramp_of({22, 16}, R"(, "origin": [-0.25, -0.25], "spacing": [0.5, 0.5])");
  const Recipe recipe = recipe_over(placed, {10, 9}, "", {"world.grid=hex"});
  const std::vector<float> cells = input_of(recipe);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Point at = recipe.grid().position(recipe.grid().bounds().cell(i));
    EXPECT_NEAR(cells[i], (2 * at.x + 0.5) + 100 * (2 * at.y + 0.5), 1e-3) << i;
  }
  EXPECT_EQ(imported(placed, {20, 18}), imported(ramp_of({22, 16}), {20, 18}));
}

Files noise_image(std::uint32_t levels = 65'536) {
  return {{"a.r16", r16_of(random_samples(81, levels))}};
}

TEST(ImageInputs, TheStateHashCoversTheCellsAndNotTheFilesName) {
  const auto hash = [](const Files& files) {
    return World(recipe_over(files, {9, 9})).state_hash();
  };
  EXPECT_EQ(hash(noise_image()), hash({{"other.png", png_of(random_samples(81), {9, 9})}}));
  EXPECT_NE(hash(noise_image()), hash(noise_image(256)));
}

TEST(ImageInputs, ASaveNeedsNoFile) {
  const World world(recipe_over(noise_image(), {12, 7}, "range = [-2, 5]"));
  World loaded = load_from_bytes(save_to_bytes(world));
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
  EXPECT_EQ(input_of(loaded), input_of(world));
  EXPECT_EQ(input_of(loaded.recipe()), input_of(world));
  loaded.apply_recipe(loaded.recipe().with({"world.settle=3"}));
  EXPECT_EQ(input_of(load_from_bytes(save_to_bytes(loaded))), input_of(world));
  EXPECT_TRUE(says(refusal_of([&] { return loaded.recipe().with({"input.a.range=[0,1]"}); }),
                   "set input.a.file too"));
}

TEST(ImageInputs, OverridesResampleTheImageThatWasRead) {
  const Recipe recipe = recipe_over(noise_image(), {12, 7});
  EXPECT_EQ(input_of(recipe.with({"world.size=[5,4]", "input.a.range=[1,2]"})),
            imported(noise_image(), {5, 4}, "range = [1, 2]"));
}

TEST(ImageInputs, GivenValuesOutlastAnyImageUntilTheyAreReset) {
  const Recipe recipe = recipe_over(noise_image(), {2, 1});
  World world = load_from_bytes(save_to_bytes(World(recipe, {.inputs = {{"a", {7, 8}}}})));
  for (const Recipe& patch :
       {recipe.with({"world.settle=3"}), recipe_over(noise_image(256), {2, 1})}) {
    world.apply_recipe(patch);
    EXPECT_THAT(input_of(world), ElementsAre(7, 8));
  }
  world.apply_recipe(recipe, {}, {.reset = {"input.a"}});
  EXPECT_EQ(input_of(world), imported(noise_image(), {2, 1}));
}

TEST(ImageInputs, TheRecipesOwnImageFollowsAPatch) {
  World world = load_from_bytes(save_to_bytes(World(recipe_over(noise_image(), {2, 1}))));
  world.apply_recipe(recipe_over(noise_image(256), {2, 1}));
  EXPECT_EQ(input_of(world), imported(noise_image(256), {2, 1}));
}

TEST(ImageInputs, OneThatAnOverrideChoseOutlastsAPatchWithoutItsFile) {
  const Recipe recipe = recipe_over(noise_image(), {2, 1});
  World world = load_from_bytes(save_to_bytes(World(recipe.with({"input.a.range=[5,9]"}))));
  for (int patch = 0; patch < 2; ++patch) {
    world.apply_recipe(recipe);
    EXPECT_EQ(input_of(world), imported(noise_image(), {2, 1}, "range = [5, 9]"));
  }
  world.apply_recipe(recipe.with({"input.a.range=[1,2]"}));
  EXPECT_EQ(input_of(world), imported(noise_image(), {2, 1}, "range = [1, 2]"));
}

TEST(ImageInputs, EachChosenKeyOutlastsAPatchByItself) {
  const ScratchFolder folder;
  const std::string own = "input.a.file=" + folder.write("own.r16", r16_of({0, 65535})).string();
  const Recipe recipe = recipe_over(noise_image(), {2, 1});

  World ranged = load_from_bytes(save_to_bytes(World(recipe.with({"input.a.range=[5,9]"}))));
  ranged.apply_recipe(recipe_over(noise_image(256), {2, 1}));
  EXPECT_EQ(input_of(ranged), imported(noise_image(256), {2, 1}, "range = [5, 9]"));
  ranged.apply_recipe(recipe.with({own}));
  EXPECT_THAT(input_of(ranged), ElementsAre(5, 9));

  folder.write("own.r16", "changed since");
  World world = load_from_bytes(save_to_bytes(ranged));
  for (int patch = 0; patch < 2; ++patch) {
    world.apply_recipe(recipe);
    world = load_from_bytes(save_to_bytes(world));
    EXPECT_THAT(input_of(world), ElementsAre(5, 9));
  }
  const Recipe other_range = recipe.with({"input.a.range=[1,2]"});
  EXPECT_TRUE(
      says(refusal_of([&] { return world.apply_recipe(other_range); }), "set input.a.file too"));
  ranged.apply_recipe(other_range);
  EXPECT_THAT(input_of(ranged), ElementsAre(1, 2));
}

TEST(ImageInputs, AFileIsSoughtBesideTheRecipeThatNamesIt) {
  const ScratchFolder folder;
  folder.write("base/art/a.r16", r16_of({0, 65535}));
  folder.write("base/base.toml",
               "world.size = [2, 1]\n[biome.all]\n[input.a]\nfile = 'art\\a.r16'");
  std::vector<std::string> heard;
  const auto hear = [&](const std::string& path) {
    heard.push_back(path.substr(path.rfind('/') + 1));
  };
  const Recipe recipe =
      Recipe::load(folder.write("my.toml", "extends = 'base/base.toml'"), {.on_file = hear});
  EXPECT_THAT(input_of(recipe), ElementsAre(0, 1));
  EXPECT_THAT(heard, ElementsAre("my.toml", "base.toml", "a.r16", "a.r16.json"));

  const std::filesystem::path other = folder.write("other.r16", r16_of({65535, 0}));
  const std::vector<std::string> set{"input.a.file=" + detail::path_to_utf8(other)};
  EXPECT_THAT(input_of(recipe.with(set)), ElementsAre(1, 0));
  std::filesystem::resize_file(other, limits::image_bytes + 1);
  EXPECT_EQ(refusal_of([&] { return recipe.with(set); }).kind(), ErrorKind::limit);
}

TEST(ImageInputs, EveryTextFileMayBeUtf16) {
  for (const bool big_endian : {false, true}) {
    const ScratchFolder folder;
    const auto write = [&](const std::string& name, std::u16string_view text) {
      return folder.write(name, utf16_of(text, big_endian));
    };
    write("\u00e9\U0001f30b.asc", u"ncols 2\r\nnrows 1\r\n3 4\r\n");
    folder.write("b.r16", r16_of({0, 65535}));
    write("b.r16.json", uR"({"min": 5, "max": 6})");
    write("base.toml",
          u"world.size = [2, 1]\r\n[biome.all]\r\n[input.a]\r\nfile = '\u00e9\U0001f30b.asc'\r\n");
    const Recipe recipe =
        Recipe::load(write("my.toml", u"extends = 'base.toml'\r\ninput.b.file = 'b.r16'"));
    const World world = load_from_bytes(save_to_bytes(World(recipe)));
    EXPECT_THAT(input_of(world), ElementsAre(3, 4));
    EXPECT_THAT(world.read_values("b", world.grid().bounds()), ElementsAre(5, 6));
    EXPECT_TRUE(
        says(refusal_of([&] { return Recipe::load(write("bad.toml", u"# \u4e16\r\n[wrold]")); }),
             "bad.toml:2:2"));
    EXPECT_TRUE(
        says(refusal_of([&] { return Scenario::load(write("play.toml", u"\r\n[[evnt]]")); }),
             "did you mean 'event'?"));
  }
}

TEST(ImageInputs, MistakesAreNamed) {
  const Files png{{"a.png", png_of({0}, {1, 1})}};
  const auto with_sidecar = [&](const std::string& json) {
    return Files{*png.begin(), {"a.png.json", json}};
  };
  const std::vector<std::tuple<Files, std::string, std::string>> cases{
      {{{"a.png", ""}}, "", "it is empty"},
      {{{"a.png", "\xff\xd8\xff\xe0"}}, "", "it is a damaged JPEG: it ends too soon"},
      {{{"a.gif", "GIF89a"}}, "", "not a PNG, JPEG, WebP"},
      {{{"a.hgt.zip", "PK\3\4"}}, "", "unpack it first"},
      {{{"a.hgt", "ab"}}, "channel = 'red'", "it has only grey"},
      {{{"a.hgt", "ab"}}, "colors = { '#fff' = 1 }", "'colors' is for a picture"},
      {png, "sample_type = 'int16'", "'sample_type' is for raw files"},
      {png, "fill = 0", "has no gaps"},
      {png, "fill = 'smoth'", R"(a number, "smooth" or "refuse")"},
      {{{"a.r16", "version https://git-lfs.github.com/spec/v1"}}, "", "git lfs pull"},
      {png, "chanel = 'red'", "did you mean 'channel'?"},
      {png, "channel = 'alpha'", "it has no alpha channel"},
      {png, "channel = 'gren'", "did you mean"},
      {png, "byte_order = 'big'", "'byte_order' is for raw files"},
      {png, "byte_order = 'bog'", "did you mean 'big'?"},
      {png, "range = 5", "[value of black, value of white]"},
      {png, "size = [1, 1]", "'size' is for raw files"},
      {png, "colors = { sea = 1 }", "'sea' is not a colour"},
      {png, "colors = { '#fff' = 1, '#FFFFFF' = 2 }", "listed twice"},
      {png, "colors = { '#fff' = 1 }\nrange = [0, 1]", "'range' has no use"},
      {png, "[input.b]\nrange = [0, 1]", "has no 'file'"},
      {png, "[input.b]\nfile = 'lost.png'", "my.toml:8:8: cannot read 'lost.png'"},
      {png, "[input.b]\nfile = \"art\\terrain.png\"", "write / between folders"},
      {with_sidecar("{min: 1}"), "", "sidecar is not JSON"},
      {with_sidecar(R"({"min": 1})"), "", "a number for 'max'"},
      {with_sidecar(R"({"min": 1e999})"), "", "too large"},
  };
  for (const auto& [files, keys, cause] : cases)
    EXPECT_TRUE(says(import_refusal(files, keys), cause));
}

}  // namespace
}  // namespace ecotone::testing
