#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

#include "ecotone/world.hpp"

/// A small world in which everything can move the water, and the water moves everything.
namespace ecotone::test {

/// Every function that follows its inputs, over `height`, `sea`, `rain` and `ore`.
inline constexpr std::string_view water_fields = R"toml(
level = "water_surface(height, sea)"
depth = "lake_depth(height, sea)"
down_x = "drain_x(height, sea)"
down_y = "drain_y(height, sea)"
flow = "water_flow(height, sea, rain)"
upstream = "water_flow(height, sea, 1)"
hollow = "depth > 0"
lake = "hollow and area_size(hollow) >= 6"
volume = "area_sum(depth, hollow)"
landmass = "area_id(sea)"
landmass_size = "area_size(sea)"
landmass_ore = "area_sum(ore, sea)"
)toml";

inline constexpr std::array water_inputs{"height", "sea", "rain", "ore"};
inline constexpr std::array water_results{"level",    "depth",         "down_x",      "down_y",
                                          "flow",     "upstream",      "lake",        "volume",
                                          "landmass", "landmass_size", "landmass_ore"};

/// It ends in `[fields]`.
inline constexpr std::string_view watershed_text = R"toml(
world = { size = [134, 40], seed = 11 }
noise.hills = { wavelength = 19, octaves = 4 }
noise.clouds = { wavelength = 13 }

[variables]
flood = 0
drought = 0
season = { value = "sin(tick / 3)", every = 4 }

[influence]
earth = { range = [-1, 1], rise = 0.3, fade = 0 }
storm = { rise = 0.6, fade = 0.7 }
# The river cuts its own bed, so the water moves in ticks that have no event.
silt = { range = [-1, 1], rise = 0.5, fade = 0.5, feed = "-0.03 * (flow > 40) * (storm > 0.1)" }
moisture = { base = "0.3 + 0.2 * clouds", rise = 0.6, fade = 0.5, feed = "blur(river or lake, 2)" }
realm = { owners = 3, rise = 0.6, fade = 0.6, resistance = "1 + 2 * river", blocked = "sea or lake" }
rot = { rise = 0.7, fade = 0.7, every = 2, feed = "0.3 * (tainted > 2) + 0.2 * (woodland > 60)" }

[source]
digger = { radius = 4, falloff = "smooth", emits = { earth = -0.4 } }
mound = { radius = 3, emits = { earth = 0.5 } }
cloud = { radius = 5, emits = { storm = 1 } }
town = { radius = 7, emits = { realm = 1.5, rot = 0.5 } }

[biome]
ocean = { priority = 5, when = "sea" }
ice = { priority = 4, when = "lake and season < -0.3" }
lake = { priority = 3, when = "lake" }
farm = { priority = 2, when = "realm > 0.2 and moisture > 0.4" }
forest = { priority = 1, when = "moisture > 0.45 and landmass_size > 200" }
plain = {}

[material]
grass.weight = "moisture"
mud.weight = "min(volume, 2) * hollow + 0.5 * (distance_to(lake, 3) < 2)"
snow.weight = "-season * (level > 0.3)"
leaves.weight = "0.01 * woodland"

[scatter.reed]
density = "0.3 * (flow > 20) + 0.02 * is(forest)"

[surface]
height = "3 * if(lake or sea, ground, level)"
water_level = "3 * level"
river = "river * min(0.6, 0.1 + 0.02 * sqrt(flow))"
downstream_x = "down_x"
downstream_y = "down_y"

[movement.foot]
cost = "1 + river"
blocked = "sea or lake"

[fields]
ground = "hills + earth + silt"
shore = "flood - 0.25"
sea = "ground < shore"
height = "max(ground, shore)"
rain = "(0.6 + 0.5 * clouds) * (1 - drought) + 2 * storm"
ore = "clouds + realm"
river = "not lake and flow > 12"
tainted = "water_flow(height, sea, rot)"
woodland = "area_sum(is(forest), is(forest))"
)toml";

using Overrides = std::vector<std::string>;

inline Recipe watershed(const Overrides& set = {}) {
  return Recipe::parse(std::string(watershed_text).append(water_fields), "watershed", {.set = set});
}

/// Valid events for `watershed`. Most fall on rivers, near borders, or where the last one did.
class WaterEvents {
 public:
  explicit WaterEvents(unsigned seed) : random_(seed) {}

  int below(std::size_t end) { return static_cast<int>(random_() % end); }

  /// `flow` holds the map's cells.
  Event next(Region map, const std::vector<float>& flow) {
    const Cell at = place(map, flow);
    const double radius = between(0, 4);
    switch (below(20)) {
      case 0: return Edit{"ground", at, 2 * radius, EditMode::erase};
      case 1:
      case 2:
        return Edit{"ground", at, 1.5 * radius, EditMode::set, pick<float>({-0.125F, 0, 0.25F})};
      case 3: return Edit{"height", at, radius, EditMode::add, between(-0.5F, 0.5F)};
      case 4: return Edit{"sea", at, radius / 2, pick({EditMode::set, EditMode::erase}), flag()};
      // Sums of such unequal numbers round, so that their order matters.
      case 5: return Edit{"rain", at, radius, EditMode::set, pick<float>({-1, 0, 3e-12F, 7e9F, 2})};
      case 6: return Edit{"ore", at, radius, EditMode::set, pick<float>({-7e9F, 3e-12F, 7e9F, 2})};
      case 7:
        return Edit{pick<const char*>({"rain", "ore", "sea", "height"}), at, 30, EditMode::erase};
      case 8:
      case 9: return Pulse{kind(), {at}};
      case 10: return source(at);
      case 11:
        return SetVariable{pick<const char*>({"flood", "drought"}),
                           pick<float>({-0.1F, 0, 0, 0.05F, 0.25F})};
      case 12: return below(2) == 0 ? Event(Pin{"forest", at, radius}) : Event(Unpin{at, 9});
      default:
        return Edit{"ground",
                    at,
                    radius,
                    EditMode::add,
                    between(-0.4F, 0.6F),
                    pick({Falloff::constant, Falloff::smooth})};
    }
  }

  Event next(const WorldView& world) {
    const Region map = world.grid().bounds();
    return next(map, world.read_values("upstream", map));
  }

 private:
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }
  float flag() { return static_cast<float>(below(2)); }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1001)) / 1000;
  }
  std::string kind() { return pick<const char*>({"digger", "mound", "cloud", "town"}); }

  Cell place(Region map, const std::vector<float>& flow) {
    const auto near_border = [&](int size) {
      const int border = below(2) * chunk_side;
      return (border + below(5) - 2 + size) % size;
    };
    const int way = below(4);
    if (way == 0) return last_;
    last_ = map.cell(below(map.area()));
    if (way == 1) return last_ = {near_border(map.width), last_.y};
    if (way == 2 && below(2) == 0) return last_ = {last_.x, near_border(map.height)};
    for (int tries = 0; tries < 40; ++tries) {
      const Cell other = map.cell(below(map.area()));
      if (flow[map.index(other)] > flow[map.index(last_)]) last_ = other;
    }
    return last_;
  }

  Event source(Cell at) {
    if (ids_.size() < 3) {
      const std::string& id = ids_.emplace_back("source " + std::to_string(added_++));
      return AddSource{kind(), {at}, {.id = id, .owner = below(3)}};
    }
    if (below(2) == 0) return ChangeSource{.id = ids_.front(), .route = {{at}}};
    RemoveSource remove{ids_.front()};
    ids_.erase(ids_.begin());
    return remove;
  }

  std::mt19937 random_;
  Cell last_{};
  std::vector<std::string> ids_;
  int added_ = 0;
};

}  // namespace ecotone::test
