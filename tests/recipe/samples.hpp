#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "recipe/refusal.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::samples {

using testing::refusal_of;
using testing::says;
using Names = std::vector<std::string>;

inline constexpr std::string_view least = "[world]\nsize = [8, 6]\n[biome.grass]\n";

/// Every key, each away from its default.
inline constexpr std::string_view everything = R"toml(format = 1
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

inline recipe::Spec read(std::string_view text, const Names& set = {}) {
  return recipe::read_spec(text, "r.toml", {.set = set});
}

inline recipe::Spec read_among(const std::map<std::string, std::string>& files,
                               const std::string& file) {
  return recipe::read_spec(files.at(file), file,
                           {.read_file = [&](const std::string& path) { return files.at(path); }});
}

inline recipe::Spec read_over_everything(const std::string& text) {
  return read_among(
      {{"base.toml", std::string(everything)}, {"r.toml", "extends = \"base.toml\"\n" + text}},
      "r.toml");
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
    result.replace(at, from.size(), to);
  }
  return result;
}

}  // namespace ecotone::detail::samples
