#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/limits.hpp"
#include "recipe/refusal.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail {
namespace {

using testing::refusal_of;
using testing::says;
using Names = std::vector<std::string>;

constexpr std::string_view least = "[world]\nsize = [8, 6]\n[biome.grass]\n";

/// Every key, each away from its default.
constexpr std::string_view everything = R"toml(format = 1
[world]
grid = "hex-flat"
size = [64, 32]
wrap = "xy"
seed = "18446744073709551615"
settle = 5
max_live_chunks = 9
[params]
sea = 0.25
alpha = -3
[noise.zeta]
kind = "cellular"
fractal = "ridged"
wavelength = 96
octaves = 5
gain = 0.4
lacunarity = 2.5
warp = 3
[noise.beta]
[input.painted]
[fields]
land = "zeta > sea"
"höhe" = 1.5
[influence.water]
[influence.power]
base = "land"
range = [-1, 2]
rise = 0.02
fade = 0.005
spread = 0.3
resistance = 2
blocked = true
feed = "is(ocean)"
owners = 8
claim = 0.2
every = 3
[source.fort]
radius = 8.5
falloff = "smooth"
emits = { power = 1, water = -0.5 }
[biome.ocean]
priority = 100
when = "not land"
color = "#24507a"
cliff = true
tiles = { wave = 3, calm = 1 }
data = { food = 3, wet = false, tags = ["a\"\\\n\u0001", 1e20], more = { since = 2020-01-02 } }
[biome."dry.land 森"]
[material.soil]
[material.rock]
weight = "0.3"
color = "#fa0"
pattern = "field"
[scatter.hut]
density = 0.5
shape = "house"
color = "102030"
scale = [0.5, 2]
[surface]
height = "2 * land"
water_level = 0.5
shallow_color = "#010203"
deep_color = "#040506ff"
cliff_height = 0.75
cliff_material = "rock"
terrace = 0.25
river = "beta"
downstream_x = "x + 1"
downstream_y = "y - 1"
[movement.foot]
cost = 2
blocked = "not land"
)toml";

Spec read(std::string_view text, const Names& set = {}) {
  return read_spec(text, "r.toml", {.set = set});
}

Spec read_among(const std::map<std::string, std::string>& files, const std::string& file) {
  return read_spec(files.at(file), file,
                   {.read_file = [&](const std::string& path) { return files.at(path); }});
}

Spec read_over_everything(const std::string& text) {
  return read_among(
      {{"base.toml", std::string(everything)}, {"r.toml", "extends = \"base.toml\"\n" + text}},
      "r.toml");
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
    result.replace(at, from.size(), to);
  }
  return result;
}

void expect_every_value(const Spec& spec) {
  EXPECT_EQ(spec.grid, Grid(GridShape::hex_flat, {64, 32}, Wrap::xy));
  EXPECT_EQ(std::tie(spec.seed, spec.settle, spec.max_live_chunks),
            std::tuple(UINT64_MAX, 5, std::size_t{9}));
  EXPECT_EQ(names_of(spec.params), (Names{"sea", "alpha"}));
  EXPECT_EQ(spec.params.at(1).value, -3);
  const NoiseSettings& noise = spec.noises.at(0);
  EXPECT_EQ(std::tie(noise.name, noise.kind, noise.fractal, noise.wavelength, noise.octaves,
                     noise.gain, noise.lacunarity, noise.warp),
            std::tuple("zeta", NoiseKind::cellular, Fractal::ridged, 96, 5, 0.4, 2.5, 3));
  EXPECT_EQ(spec.inputs, Names{"painted"});
  EXPECT_EQ(std::tie(spec.fields.at(1).name, spec.fields.at(1).formula), std::tuple("höhe", "1.5"));
  const LayerInfo& layer = spec.layers.at(1);
  EXPECT_EQ(
      std::tie(layer.base, layer.min, layer.max, layer.rise, layer.fade, layer.spread,
               layer.resistance, layer.blocked, layer.feed, layer.owners, layer.claim, layer.every),
      std::tuple("land", -1, 2, 0.02, 0.005, 0.3, "2", "true", "is(ocean)", 8, 0.2, 3));
  const SourceInfo& source = spec.sources.at(0);
  EXPECT_EQ(
      std::tie(source.radius, source.falloff, source.emits.at(1).layer, source.emits.at(1).amount),
      std::tuple(8.5, Falloff::smooth, 0U, -0.5));

  EXPECT_EQ(names_of(spec.biomes), (Names{"ocean", "dry.land 森"}));
  const BiomeInfo& biome = spec.biomes.at(0);
  EXPECT_EQ(std::tie(biome.priority, biome.when, biome.color, biome.cliff),
            std::tuple(100, "not land", Color{0x24, 0x50, 0x7a}, true));
  EXPECT_EQ(names_of(biome.tiles), (Names{"wave", "calm"}));
  EXPECT_EQ(biome.tiles.at(0).weight, 3);
  EXPECT_EQ(std::get<std::int64_t>(biome.data.find("food")->value), 3);
  EXPECT_FALSE(std::get<bool>(biome.data.find("wet")->value));
  const auto& tags = std::get<Data::Array>(biome.data.find("tags")->value);
  EXPECT_EQ(std::get<std::string>(tags.at(0).value), "a\"\\\n\x01");
  EXPECT_EQ(std::get<double>(tags.at(1).value), 1e20);
  EXPECT_EQ(std::get<std::string>(biome.data.find("more")->find("since")->value), "2020-01-02");
  EXPECT_EQ(biome.data.find("gold"), nullptr);

  const MaterialInfo& material = spec.materials.at(1);
  EXPECT_EQ(std::tie(material.weight, material.color, material.pattern),
            std::tuple("0.3", Color{0xff, 0xaa, 0}, Pattern::field));
  const ScatterInfo& scatter = spec.scatters.at(0);
  EXPECT_EQ(
      std::tie(scatter.density, scatter.shape, scatter.color, scatter.min_scale, scatter.max_scale),
      std::tuple("0.5", ScatterShape::house, Color{16, 32, 48}, 0.5F, 2.F));
  const SurfaceInfo& top = spec.surface;
  EXPECT_EQ(
      std::tie(top.height, top.water_level, top.shallow_color, top.deep_color, top.cliff_height,
               top.cliff_material, top.terrace, top.river, top.downstream_x, top.downstream_y),
      std::tuple("2 * land", "0.5", Color{1, 2, 3}, Color{4, 5, 6}, 0.75F, 1U, 0.25F, "beta",
                 "x + 1", "y - 1"));
  EXPECT_EQ(std::tie(spec.movements.at(0).cost, spec.movements.at(0).blocked),
            std::tuple("2", "not land"));
}

TEST(Reader, ReadsEveryKeyInWrittenOrder) { expect_every_value(read(everything)); }

TEST(Reader, ItsTextReadsBackTheSame) {
  const Spec spec = read(everything);
  const Spec again = read(spec.text);
  expect_every_value(again);
  EXPECT_EQ(again.text, spec.text);
  EXPECT_EQ(again.fingerprint, spec.fingerprint);
}

TEST(Reader, TakesByteOrderMarksAndWindowsLineEnds) {
  expect_every_value(read("\xef\xbb\xbf" + replaced(everything, "\n", "\r\n")));
}

TEST(Reader, ReadsEveryPreset) {
  for (const PresetInfo& preset : presets()) {
    SCOPED_TRACE(preset.name);
    const Spec spec = read(preset.text);
    EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint);
    EXPECT_EQ(read(fmt::format("extends = '{}'", preset.name)).text, spec.text);
    EXPECT_TRUE(preset.text.starts_with(fmt::format("# {}\n", preset.summary)));
  }
}

TEST(Reader, GivesDistinctColoursFromNames) {
  std::string text(least);
  for (int i = 0; i < 24; ++i) text += fmt::format("[material.m{}]\n", i);
  const Spec spec = read(text);
  EXPECT_EQ(spec.biomes[0].color, read(least).biomes[0].color);
  for (std::size_t i = 0; i < spec.materials.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Color a = spec.materials[i].color;
      const Color b = spec.materials[j].color;
      EXPECT_GT(std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b), 30);
    }
  }
}

TEST(Reader, GivesTheFirstEntryAColourOfLand) {
  for (int i = 0; i < 50; ++i) {
    const Color color = read(fmt::format("{}[scatter.s{}]", least, i)).scatters.at(0).color;
    EXPECT_GT(color.g, color.b) << i;
    EXPECT_GE(color.r, color.b) << i;
  }
}

TEST(Fingerprint, IsBlindToSpellingAndTheSeed) {
  const std::uint64_t fingerprint = read(everything).fingerprint;
  for (const auto& [from, to] : std::vector<std::pair<const char*, const char*>>{
           {"octaves = 5", "octaves = 5.0  # five"},
           {"wavelength = 96", "wavelength = 9.6e1"},
           {"resistance = 2", "resistance = 2.0"},
           {"food = 3", "food = 3.0"},
           {"zeta > sea", " zeta>sea"},
           {"rise = 0.02\nfade = 0.005", "fade = 0.005\nrise = 0.02"},
           {"[noise.beta]", "[noise.beta]\noctaves = 1"},
           {"\"18446744073709551615\"", "3.0"},
       }) {
    EXPECT_EQ(read(replaced(everything, from, to)).fingerprint, fingerprint) << to;
  }
}

TEST(Fingerprint, CoversEveryKeyAndTheOrder) {
  std::set<std::uint64_t> seen{read(everything).fingerprint};
  for (std::size_t at = 0; at < everything.size();) {
    const std::string_view line = everything.substr(at, everything.find('\n', at) + 1 - at);
    const std::string without =
        fmt::format("{}{}", everything.substr(0, at), everything.substr(at + line.size()));
    at += line.size();
    const std::string_view key = line.substr(0, line.find(' '));
    if (key[0] == '[' || key == "format" || key == "seed" || key == "size" || key == "when")
      continue;
    EXPECT_TRUE(seen.insert(read(without).fingerprint).second) << line;
  }
  for (const auto& [from, to] : std::vector<std::pair<const char*, const char*>>{
           {"[64, 32]", "[32, 64]"},
           {"when = \"not land\"", "when = \"notland\""},
           {"sea = 0.25\nalpha = -3", "alpha = -3\nsea = 0.25"},
           {"wave = 3, calm = 1", "calm = 1, wave = 3"},
           {"painted", "drawn"},
       }) {
    EXPECT_TRUE(seen.insert(read(replaced(everything, from, to)).fingerprint).second) << to;
  }
}

TEST(Extends, MergesKeyByKeyAndKeepsPlaces) {
  const Spec spec = read_over_everything(R"(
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
  const Spec spec = read_over_everything(R"(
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
  const Spec spec = read_over_everything("biome.ocean.when = false\nbiome.'dry.land 森'.when = 1");
  EXPECT_EQ(spec.biomes[0].when, "");
  EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint);
}

TEST(Extends, LooksBesideTheNamingFile) {
  const testing::ScratchFolder folder;
  folder.write("base.toml", least);
  folder.write(u8"süd/middle.toml", "extends = '..\\base.toml'\nworld.settle = 2");
  const std::string top = path_to_utf8(folder.path() / "top.toml");
  EXPECT_EQ(read_spec("extends = 'süd/middle.toml'", top, {}).settle, 2);
  EXPECT_TRUE(says(refusal_of([&] { (void)read_spec("\nextends = 'gone.toml'", top, {}); }),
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

TEST(Overrides, TakeTomlOrBareText) {
  const Spec spec = read(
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
  const Spec spec = read(std::string(least) + "[noise.hills]\n[influence.a]\n",
                         {"noise.hills2.octaves=2", "influence.b.rise=1", "biome.grass.when=x > 3",
                          "biome.brass.color=#123456"});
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
           {"\xff\xfe[\0w\0"sv, "UTF-16"},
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
    Spec spec;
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
      const Spec spec = read(saved);
      const Location where = spec.locate({"fields", "a"}, spec.fields[0].formula.find('@'));
      EXPECT_EQ(std::tie(where.file, where.line, where.column), std::tuple("r.toml", line, column))
          << written;
    }
  }
}

TEST(Locate, NamesTheFileThatWroteTheFormula) {
  const Spec spec = read_over_everything("surface.height = 'land'");
  EXPECT_EQ(spec.locate({"surface", "height"}, 0).file, "r.toml");
  EXPECT_EQ(spec.locate({"surface", "river"}, 0).file, "base.toml");
  EXPECT_EQ(spec.locate({"influence", "water", "base"}, 0).line, 25);
  EXPECT_EQ(read(least, {"fields.a=1+"}).locate({"fields", "a"}, 2).file, "--set fields.a=1+");
}

}  // namespace
}  // namespace ecotone::detail
