#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/file.hpp"
#include "recipe/samples.hpp"

namespace ecotone::detail::samples {
namespace {

TEST(Extends, MergesKeyByKeyAndKeepsPlaces) {
  const recipe::Spec spec = read_over_everything(R"(
    params = { added = 1, alpha = 4, sea = 0 }
    noise.zeta.octaves = 2
    biome.ocean.tiles.reef = 2
    biome.ocean.data.food = false)");
  EXPECT_EQ(names_of(spec.params), (Names{"sea", "alpha", "added"}));
  EXPECT_EQ(spec.params[1].value, 4);
  EXPECT_EQ(std::tie(spec.noises[0].octaves, spec.noises[0].wavelength), std::tuple(2, 96));
  EXPECT_EQ(names_of(spec.biomes[0].tiles), (Names{"wave", "calm", "reef"}));
  EXPECT_FALSE(std::get<bool>(spec.biomes[0].data.find("food")->value));
  EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint);
}

TEST(Extends, FalseRemoves) {
  const recipe::Spec spec = read_over_everything(R"(
    movement = false
    fields.land = false
    noise = { beta = false, zeta.warp = false }
    influence = { power.resistance = false, water.blocked = false }
    biome.ocean = { cliff = false, tiles.wave = false })");
  EXPECT_TRUE(spec.movements.empty());
  EXPECT_EQ(names_of(spec.fields), Names{"höhe"});
  EXPECT_EQ(names_of(spec.noises), Names{"zeta"});
  EXPECT_EQ(spec.noises[0].warp, 0);
  EXPECT_EQ(spec.layers[0].blocked, "false");
  EXPECT_EQ(spec.layers[1].resistance, "1");
  EXPECT_FALSE(spec.biomes[0].cliff);
  EXPECT_EQ(names_of(spec.biomes[0].tiles), Names{"calm"});

  for (const char* misspelt : {"biome.ocaen", "fields.lnad", "params.alhpa", "noise.zetta",
                               "biome.ocean.tiles.wav", "source.fort.emits.powr"}) {
    const Error error = refusal_of([&] { read_over_everything(misspelt + std::string("=false")); });
    EXPECT_TRUE(says(error, "r.toml:2:"));
    EXPECT_TRUE(says(error, "nothing to remove"));
    EXPECT_TRUE(says(error, "did you mean"));
  }
}

TEST(Extends, WhenFalseSwitchesARuleOffOrMakesTheFallback) {
  EXPECT_EQ(read_over_everything("biome.ocean.when = false").biomes[0].when, "false");
  const recipe::Spec spec =
      read_over_everything("biome.ocean.when = false\nbiome.'dry.land 森'.when = 1");
  EXPECT_EQ(spec.biomes[0].when, "");
  EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint);
}

TEST(Extends, LooksBesideTheNamingFile) {
  const testing::ScratchFolder folder;
  folder.write("base.toml", least);
  folder.write(u8"süd/middle.toml", "extends = '..\\base.toml'\nworld.settle = 2");
  const std::string top = path_to_utf8(folder.path() / "top.toml");
  EXPECT_EQ(recipe::read_spec("extends = 'süd/middle.toml'", top, {}).settle, 2);
  EXPECT_TRUE(says(refusal_of([&] { (void)recipe::read_spec("\nextends = 'gone.toml'", top, {}); }),
                   "top.toml:2:11: cannot read"));

  const std::map<std::string, std::string> files{
      {"res://maps/a.toml", "extends = 'b.toml'"},
      {"res://maps/b.toml", "extends = 'user://c.toml'"},
      {"user://c.toml", std::string(least) + "colour = 1"}};
  EXPECT_TRUE(
      says(refusal_of([&] { read_among(files, "res://maps/a.toml"); }), "user://c.toml:4:1"));
}

TEST(Extends, RefusesCyclesAndEndlessChains) {
  const std::map<std::string, std::string> cycle{{"a.toml", "extends = 'b.toml'"},
                                                 {"b.toml", "extends = 'a.toml'"}};
  EXPECT_TRUE(says(refusal_of([&] { read_among(cycle, "a.toml"); }), "a.toml -> b.toml -> a.toml"));

  std::map<std::string, std::string> chain{{"0.toml", std::string(least)}};
  for (int i = 1; i <= limits::extends_depth + 1; ++i) {
    chain[fmt::format("{}.toml", i)] = fmt::format("extends = '{}.toml'", i - 1);
  }
  EXPECT_NO_THROW(read_among(chain, fmt::format("{}.toml", limits::extends_depth)));
  const std::string too_deep = fmt::format("{}.toml", limits::extends_depth + 1);
  EXPECT_EQ(refusal_of([&] { read_among(chain, too_deep); }).kind(), ErrorKind::limit);
}

/// `r.toml` is `text`, beside `base.toml`, which is `everything`, and the given files.
recipe::Spec read_with_parts(const std::string& text,
                             std::map<std::string, std::string> files = {}) {
  files.insert({{"base.toml", std::string(everything)}, {"r.toml", text}});
  return read_among(files, "r.toml");
}

TEST(Extends, MergesAListInOrder) {
  // Neither part is a recipe alone.
  const recipe::Spec spec = read_with_parts(
      "extends = ['base.toml', 'a.toml', 'b.toml']\nparams.last = 3",
      {{"a.toml", "params = { sea = 1, alpha = 1, a = 1, last = 1 }\nmovement.foot = false"},
       {"b.toml", "params = { b = 2, alpha = 2 }\nfields.mixed = 'a + b + land'"}});
  EXPECT_EQ(spec.text,
            read_over_everything("params = { sea = 1, alpha = 2, a = 1, last = 3, b = 2 }\n"
                                 "movement.foot = false\nfields.mixed = 'a + b + land'")
                .text);
  EXPECT_EQ(read("extends = ['living']").text, read("extends = 'living'").text);
  EXPECT_EQ(read("extends = []\n" + std::string(least)).text, read(least).text);
  EXPECT_EQ(read("extends = ['archipelago', 'continents']").text,
            read("extends = 'archipelago'").text);
}

TEST(Extends, ASharedBaseUndoesNothing) {
  const std::string removals = "fields.land = false\nnoise.zeta.warp = false\n";
  const recipe::Spec spec = read_with_parts(
      "extends = ['a.toml', 'parts/b.toml']",
      {{"a.toml", "extends = 'base.toml'\nparams.sea = 7\nmovement = false\n" + removals},
       {"parts/b.toml", "extends = '../base.toml'\nparams.alpha = 8\n" + removals}});
  EXPECT_EQ(
      spec.text,
      read_over_everything("params = { sea = 7, alpha = 8 }\nmovement = false\n" + removals).text);

  // A recipe can see what its own base has removed.
  EXPECT_TRUE(says(refusal_of([&] {
                     read_with_parts("extends = 'a.toml'\n" + removals,
                                     {{"a.toml", "extends = 'base.toml'\n" + removals}});
                   }),
                   "nothing to remove"));
}

TEST(Extends, ReadsEachFileOfALadderOfDiamondsOnce) {
  std::map<std::string, std::string> files{{"a0", std::string(least)}, {"b0", ""}};
  for (int i = 1; i < limits::extends_depth; ++i) {
    files[fmt::format("a{}", i)] = files[fmt::format("b{}", i)] =
        fmt::format("extends = ['a{0}', 'b{0}']", i - 1);
  }
  std::size_t reads = 0;
  const auto read_file = [&](const std::string& path) {
    ++reads;
    return files.at(path);
  };
  (void)recipe::read_spec(fmt::format("extends = ['a{0}', 'b{0}']", limits::extends_depth - 1),
                          "r.toml", {.read_file = read_file});
  EXPECT_EQ(reads, files.size());
}

TEST(Extends, ErrorsInAListNameTheEntry) {
  std::map<std::string, std::string> files{
      {"loop.toml", "extends = ['living', 'r.toml']"},
      {"big.toml", std::string(limits::recipe_bytes / 2, '#')},
      {"large.toml", std::string(limits::recipe_bytes / 2, '#')}};
  std::string many;
  for (int i = 0; i < 257; ++i) {
    files[fmt::format("{}.toml", i)] = "";
    many += fmt::format("'{}.toml', ", i);
  }
  for (const auto& [list, cause] : std::vector<std::pair<std::string, const char*>>{
           {"'living', 'contnents'", "r.toml:1:22: unknown preset 'contnents'; did you mean"},
           {"'living', 'gone.toml'", "r.toml:1:22: cannot read 'gone.toml'"},
           {"'living', 3",
            "r.toml:1:22: 'extends' must be a list whose entries name a preset or a file, not 3"},
           {"['living']", "must be a list whose entries"},
           {"'living', 'living'", "r.toml:1:22: 'extends' lists 'living' twice"},
           {"'living', 'loop.toml'", "r.toml -> loop.toml -> r.toml"},
           {"'big.toml', 'large.toml'", "larger than the limit"},
           {many, "more recipes in 'extends' than the limit of 256"},
       }) {
    const std::string text = "extends = [" + list + "]";
    EXPECT_TRUE(says(refusal_of([&] { read_with_parts(text, files); }), cause));
  }
}

TEST(Overrides, TakeTomlOrBareText) {
  const recipe::Spec spec = read(
      everything, {"world.size=[16,8]", "world.grid=square", "params.sea=9", "params.sea = -.5",
                   "world.seed=18446744073709551614", "fields.land=zeta >= 0.5 + lift",
                   "params.lift=1", "biome.ocean.color=#aabbcc", "material.soil=false",
                   "biome.\"dry.land 森\".priority=3", "biome.deep sea.when=\"x == 1\""});
  EXPECT_EQ(spec.grid, Grid(GridShape::square, {16, 8}, Wrap::xy));
  EXPECT_EQ(spec.seed, UINT64_MAX - 1);
  EXPECT_EQ(names_of(spec.params), (Names{"sea", "alpha", "lift"}));
  EXPECT_EQ(spec.params[0].value, -0.5);
  EXPECT_EQ(spec.fields[0].formula, "zeta >= 0.5 + lift");
  EXPECT_EQ(spec.biomes[0].color, (Color{0xaa, 0xbb, 0xcc}));
  EXPECT_EQ(spec.biomes[1].priority, 3);
  EXPECT_EQ(std::tie(spec.biomes[2].name, spec.biomes[2].when), std::tuple("deep sea", "x == 1"));
  EXPECT_EQ(spec.surface.cliff_material, 0U);
  EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint);
}

TEST(Overrides, AddEntriesWhoseNamesAreCloseOnPurpose) {
  const recipe::Spec spec = read(std::string(least) + "[noise.hills]\n[influence.a]\n",
                                 {"noise.hills2.octaves=2", "influence.b.rise=1",
                                  "biome.grass.when=x > 3", "biome.brass.color=#123456"});
  EXPECT_EQ(names_of(spec.noises), (Names{"hills", "hills2"}));
  EXPECT_EQ(names_of(spec.layers), (Names{"a", "b"}));
  EXPECT_EQ(names_of(spec.biomes), (Names{"grass", "brass"}));
}

TEST(Overrides, ErrorsNameTheOverride) {
  for (const auto& [set, cause] : std::vector<std::pair<std::string, const char*>>{
           {"params.alhpa=1", "did you mean 'alpha'?"},
           {"params.quite_new=1", "To add a new one, use it in a formula"},
           {"noise.zetta.octaves=1", "did you mean 'zeta'?"},
           {"biome.ocaen.priority=1", "did you mean 'ocean'?"},
           {"world.sede=1", "did you mean 'seed'?"},
           {"seed=1", "world.seed"},
           {"params.sea", "path=value"},
           {"params..sea=1", "path=value"},
           {"params.sea=nan", "must be a number"},
           {"params.sea=1\nworld.settle=2", "must be a number"},
           {"fields.land=", "is empty"},
           {"fields.land=\xff", "utf-8"},
           {"extends=other", "only be written in a recipe"},
       }) {
    const Names sets{set};
    const Error error = refusal_of([&] { read(everything, sets); });
    EXPECT_EQ(error.where().file, "--set " + set);
    EXPECT_TRUE(says(error, cause));
  }
}

}  // namespace
}  // namespace ecotone::detail::samples
