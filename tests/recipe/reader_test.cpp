#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "recipe/samples.hpp"

namespace ecotone::detail::samples {
namespace {

void expect_every_value(const recipe::Spec& spec) {
  EXPECT_EQ(spec.grid, Grid(GridShape::hex_flat, {64, 32}, Wrap::xy));
  EXPECT_EQ(std::tie(spec.seed, spec.settle, spec.max_live_chunks),
            std::tuple(UINT64_MAX, 5, std::size_t{9}));
  EXPECT_EQ(names_of(spec.params), (Names{"sea", "alpha"}));
  EXPECT_EQ(spec.params.at(1).value, -3);
  const noise::NoiseSettings& noise = spec.noises.at(0);
  EXPECT_EQ(
      std::tie(noise.name, noise.kind, noise.fractal, noise.wavelength, noise.octaves, noise.gain,
               noise.lacunarity, noise.warp),
      std::tuple("zeta", noise::NoiseKind::cellular, noise::Fractal::ridged, 96, 5, 0.4, 2.5, 3));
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
  const recipe::Spec spec = read(everything);
  const recipe::Spec again = read(spec.text);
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
    const recipe::Spec spec = read(preset.text);
    EXPECT_EQ(read(spec.text).fingerprint, spec.fingerprint);
    EXPECT_EQ(read(fmt::format("extends = '{}'", preset.name)).text, spec.text);
    EXPECT_TRUE(preset.text.starts_with(fmt::format("# {}\n", preset.summary)));
  }
}

TEST(Reader, GivesDistinctColoursFromNames) {
  std::string text(least);
  for (int i = 0; i < 24; ++i) text += fmt::format("[material.m{}]\n", i);
  const recipe::Spec spec = read(text);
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
           {"zeta > sea", "zeta\u00a0> \u00a0sea"},
           {"not land", "not\u00a0land"},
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

}  // namespace
}  // namespace ecotone::detail::samples
