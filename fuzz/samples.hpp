#pragma once

#include <string_view>

#include "ecotone/world.hpp"

namespace ecotone::fuzz {

/// Small, but with every section, and so with every kind of state.
inline constexpr std::string_view sample_recipe = R"toml(
world = { size = [20, 12], seed = 3, settle = 2, max_live_chunks = 12 }
params.sea = -0.3
noise.hills = { wavelength = 7, octaves = 2 }
fields.ground = "hills + earth"
variables = { flood = 0, season = { value = "sin(tick)", every = 2 } }
fields.land = "ground > sea + flood"
fields.flow = "water_flow(ground, not land, 1 + rot)"
fields.pool = "area_sum(lake_depth(ground, not land), lake_depth(ground, not land) > 0) > 0.1"
fields.course = "drain_x(ground, not land) + area_id(land)"
edge.road = { shape = "link", look = "road" }
edge.wall = { look = "wall", height = 0.4 }
edge.ledge = { when = "abs(ground - from(ground)) > 0.5" }
edge.brook = { look = "river", drainage = { height = "ground", sea = "not land", rain = "1 + rot", flow = 3 } }
influence.realm = { owners = 3, rise = 0.5, fade = 0.6, spread = 0.2, blocked = "not land", resistance = "1 + rot", barriers = ["wall", "ledge"] }
influence.rot = { base = 0.1, rise = 0.7, fade = 0.8, every = 2, feed = "0.2 * is(bog) + 0.1 * (flow > 9)" }
influence.earth = { range = [-1, 1], rise = 1, fade = 0 }
source.fort = { radius = 4, clears = 1, emits = { realm = 1 } }
source.crypt = { radius = 2.5, falloff = "smooth", emits = { rot = 1.5, earth = -0.4 } }
biome.sea = { priority = 3, when = "not land or pool", color = "#24507a" }
biome.bog = { priority = 2, when = "rot > 0.4 and original(plain)", data = { food = [1, 0.5] } }
biome.farm = { priority = 1, when = "realm > 0.4 and owner(realm) != 1", tiles = { rye = 3, oats = 1 } }
biome.plain = {}
class.relief = { hill = { when = "ground > 0.2" }, flat = {} }
class.feature.thicket = { when = "rot > 0.15 or edge_count(wall) > 2", tiles = { thorn = 1, elder = 2 }, data = { food = [2] } }
class.feature.none = {}
material.rock = { weight = "ground", pattern = "rock" }
material.soil = { weight = "0.3 + is(farm) + 0.2 * season" }
scatter.bush = { density = "is(plain) + is(feature, thicket)", shape = "bush" }
surface = { height = "3 * ground", cliff_height = 1.5, river = "0.3 * (hills > 0.4 or flow > 9)", downstream_x = "x + 1", clear_scatter = "edge_count(road) > 1" }
movement.foot = { cost = "if(has_edge(road), 0.5, 1 + rot + max(0, ground - from(ground)))", blocked = "not land or has_edge(wall)", ends_turn = "has_edge(ledge)", blocked_by_cliffs = true, road = "realm > 0.5" }
sight = { obstacle = "is(bog)", barriers = ["wall"] }
)toml";

/// Every kind of event, for `sample_recipe`.
inline constexpr std::string_view sample_scenario = R"toml(event = [
  { tick = 0, add = "fort", id = "keep", at = [6, 5], owner = 1 },
  { tick = 0, add = "crypt", id = 7, along = [[1, 1], [5, 3]], strength = 1.5, radius = 2 },
  { tick = 0, edit = "ground", at = [9, 6], radius = 2, amount = 1, falloff = "linear" },
  { tick = 0, lay = "road", along = [[2, 2], [9, 4]] },
  { tick = 0, lay = "wall", around = [[6, 5], [7, 5]] },
  { tick = 0, claim = "realm", owner = 2, cells = [[2, 2], [3, 3]], radius = 1, brush = "round" },
  { tick = 0, remove_scatter = "bush", at = [2, 3], slot = 0, regrow = 3 },
  { tick = 1, edit = "ground", along = [[1, 2], [6, 3]], amount = 0.5, end_amount = 0 },
  { tick = 1, clear = "ledge", between = [[[2, 2], [3, 2]]] },
  { tick = 1, pin = "thicket", class = "feature", at = [2, 1] },
  { tick = 1, pin = "farm", at = [10, 2], radius = 1 },
  { tick = 1, pulse = "crypt", at = [15, 8] },
  { tick = 1, set = "flood", amount = 0.2 },
  { tick = 2, move = "keep", at = [8, 8] },
  { tick = 3, change = "keep", owner = 2, strength = 0.5 },
  { tick = 3, remove = 7 },
  { tick = 3, unclaim = "realm", at = [2, 2] },
  { tick = 3, clear = "wall", along = [[5, 5], [8, 5]], mode = "reset" },
  { tick = 3, restore_scatter = "bush", at = [2, 3], slot = 0 },
  { tick = 4, unpin = true, class = "feature", along = [[1, 1], [3, 1]] },
  { tick = 4, unpin = true, at = [10, 2] },
  { tick = 4, edit = "rot", at = [9, 6], mode = "erase" },
])toml";

/// Fuzzing repeats itself only without threads.
inline Runtime one_thread() { return {.threads = 1, .cache_bytes = std::size_t{16} << 20}; }

}  // namespace ecotone::fuzz
