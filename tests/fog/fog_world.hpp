#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ecotone/world.hpp"

namespace ecotone::test {

/// Has every kind of value that fog remembers, but for those that need a finite map.
inline constexpr std::string_view fog_recipe = R"toml(
world = { size = [72, 10], seed = 5 }
noise.n.wavelength = 9
variables.tide = 0

[fields]
ground = "0.5 + 0.5 * n + tide"
steep = "slope(blur(ground, 1))"
near_farm = "distance_to(is(farm), 3)"
loyal = "share(realm, 1)"
paved = "blur(edge_count(road), 1)"

[influence]
water = { base = "ground", rise = 0.5, fade = 0.3, spread = 0.2 }
realm = { owners = 3, rise = 0.5, fade = 0.3, barriers = ["wall"] }

[source]
spring = { radius = 4, emits = { water = 0.6 } }
town = { radius = 5, clears = 1, emits = { realm = 1 } }

[biome]
lake = { priority = 2, when = "water > 0.8" }
farm = { priority = 1, when = "realm > 0.4" }
plain = {}

[class.cover]
wood = { when = "water > 0.5 and not is(lake)" }
bare = {}

[edge]
road = { shape = "link" }
wall = {}
ledge = { when = "abs(ground - from(ground)) > 0.15" }

[material]
grass = { weight = "water" }
soil = { weight = "is(farm) + loyal + 0.1 * near_farm" }

[scatter]
tree = { density = "2 * is(cover, wood)" }
weed = { density = "if(mod(x, 8) == 7 and mod(y, 4) == 0, 40, 0)" }

[surface]
height = "ground + steep"
water_level = "0.3 + tide"
)toml";

inline World fog_world(const std::vector<std::string>& set = {}) {
  return World(Recipe::parse(fog_recipe, "recipe", {.set = set}));
}

}  // namespace ecotone::test
