#include "scene/water_motion.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <set>

#include "base/float_mode.hpp"
#include "grid/geometry.hpp"
#include "surface/water.hpp"

namespace ecotone::detail::scene {
namespace {

using Tile = WaterMotion::Tile;
using TileKey = WaterMotion::TileKey;
constexpr int tile_side = WaterMotion::tile_side;

std::int64_t tile_of(std::int64_t node) { return (node - floor_mod(node, tile_side)) / tile_side; }

std::size_t index_in_tile(std::int64_t u, std::int64_t v) {
  return static_cast<std::size_t>(floor_mod(v, tile_side) * tile_side + floor_mod(u, tile_side));
}

/// The tiles that hold the vertices of a chunk's mesh.
std::vector<TileKey> tiles_under(const surface::Layout& layout, Region chunk) {
  const surface::Block patches = layout.patches_of(chunk);
  std::vector<TileKey> keys;
  for (std::int64_t v = tile_of(patches.v); v <= tile_of(patches.v + patches.height); ++v) {
    for (std::int64_t u = tile_of(patches.u); u <= tile_of(patches.u + patches.width); ++u) {
      keys.emplace_back(u, v);
    }
  }
  return keys;
}

/// The share of a move that is done by then.
float progress_of(const SceneWaterMove& move, double time) {
  if (move.seconds <= 0) return 1;
  return static_cast<float>(std::clamp((time - move.start) / move.seconds, 0.0, 1.0));
}

/// What a node does until the next change starts, as a move that is over by then.
SceneWaterMove move_until(const WaterNode& node, const WaterTiming& timing) {
  const bool second = node.moves[1].rise != 0 && node.moves[1].start < timing.start;
  const SceneWaterMove& move = node.moves[second ? 1 : 0];
  const float done = progress_of(move, timing.start);
  if (move.rise == 0 || done <= progress_of(move, timing.now)) return {};
  return {move.start, move.seconds * done, move.rise * done};
}

/// A node that has a new target, or is on its way to an old one.
struct Journey {
  /// At the change's start; nothing if the mesh has no vertex here yet.
  std::optional<float> from{};
  /// Nothing if the mesh at rest will have no vertex here.
  std::optional<float> to{};
  float ground = 0;
  SceneWaterMove lead_in{};
  bool planned = false;

  /// 1 for up, -1 for down.
  [[nodiscard]] int direction() const {
    if (from && to) return int{*to > *from} - int{*to < *from};
    return int{to.has_value()} - int{from.has_value()};
  }
};

Journey journey_of(const WaterNode& node, const WaterTiming& timing) {
  Journey journey{.from = node.height_at(timing.start),
                  .ground = node.ground,
                  .lead_in = move_until(node, timing)};
  if (node.stays) journey.to = node.level;
  return journey;
}

/// The heights between which a body of water shows. `low` is not below `high` if it never does.
struct Sweep {
  float low = std::numeric_limits<float>::max();
  float high = std::numeric_limits<float>::lowest();

  void include(const Journey& journey) {
    const bool rises = journey.direction() > 0;
    const float upper = (rises ? journey.to : journey.from).value_or(journey.ground);
    if (upper <= journey.ground) return;
    low = std::min(low, (rises ? journey.from : journey.to).value_or(journey.ground));
    high = std::max(high, upper);
  }
};

/// One level sweeps through a whole body at a steady speed, and each node follows it for as long as
/// it is between the node's two ends. So the surface stays flat, and the shoreline moves.
WaterNode follow_sweep(const Journey& journey, Sweep sweep, const WaterTiming& timing) {
  WaterNode node{.ground = journey.ground, .stays = journey.to.has_value()};
  if (sweep.low >= sweep.high) {
    node.level = journey.to.value_or(journey.from.value_or(journey.ground));
    if (journey.lead_in.rise != 0 && journey.from == node.level) {
      node.moves[0] = journey.lead_in;
      node.end = timing.start;
    }
    return node;
  }
  const float from = journey.from.value_or(std::min(sweep.low, journey.to.value_or(sweep.low)));
  node.level = journey.to.value_or(std::min(sweep.low, from));
  const auto reached_at = [&](float height) {
    const double share = std::clamp((height - sweep.low) / (sweep.high - sweep.low), 0.0F, 1.0F);
    return (journey.direction() > 0 ? share : 1 - share) * timing.duration;
  };
  double first = reached_at(from);
  double last = reached_at(node.level);
  if (last <= first) {  // A shore's node that the sweep never passes.
    first = 0;
    last = timing.duration;
  }
  node.moves = {journey.lead_in,
                {timing.start + first, static_cast<float>(last - first), node.level - from}};
  node.end = timing.start + timing.duration;
  return node;
}

/// Finds the nodes whose target has changed, and plans anew each body of water that has one.
class WaterPlanner {
 public:
  WaterPlanner(const WaterMotion& old, const WaterTiming& timing) : old_(old), timing_(timing) {}

  void compare(TileKey key, const surface::Cells& before, const surface::Cells& after) {
    const Tile* known = old_.tile(key);
    if (known == nullptr && before.same_levels(after)) return;
    for (int v = 0; v < tile_side; ++v) {
      for (int u = 0; u < tile_side; ++u) {
        const WaterNode* node = known != nullptr ? &known->nodes[index_in_tile(u, v)] : nullptr;
        if (node != nullptr && node->end <= timing_.now) node = nullptr;
        compare_node({key.first * tile_side + u, key.second * tile_side + v}, node, before, after);
      }
    }
  }

  /// Returns the tiles that have changed.
  [[nodiscard]] std::map<TileKey, std::shared_ptr<Tile>> plan() {
    for (const Place& seed : seeds_) plan_body(seed);
    for (const auto& [key, tile] : changed_) {
      tile->end = std::ranges::max_element(tile->nodes, {}, &WaterNode::end)->end;
    }
    return std::move(changed_);
  }

 private:
  /// A node's u and v.
  using Place = std::pair<std::int64_t, std::int64_t>;

  void compare_node(Place place, const WaterNode* moving, const surface::Cells& before,
                    const surface::Cells& after) {
    const auto u = static_cast<int>(floor_mod(place.first, tile_side));
    const auto v = static_cast<int>(floor_mod(place.second, tile_side));
    const surface::GroundCell& was = before.at(u, v);
    const surface::GroundCell& cell = after.at(u, v);
    Journey journey{.ground = was.height};
    if (moving != nullptr) {
      journey = journey_of(*moving, timing_);
    } else {
      journey.from = journey.to = surface::water_height(before, u, v);
    }
    const std::optional<float> to = surface::water_height(after, u, v);
    // Ground that uncovers water whose level has stayed, as ice does in a thaw, finds it there.
    if (!journey.from && cell.wet() && cell.water_level == was.water_level) return;

    bool changed = to != journey.to;
    const float ceiling = std::max(cell.height, to.value_or(cell.height));
    if (journey.from && *journey.from <= journey.ground && *journey.from > ceiling) {
      // The ground that hid the water's edge has gone, so the edge must not hang in the air.
      journey.from = ceiling;
      journey.lead_in = {};
      changed = true;
    }
    if (!changed && (moving == nullptr || journey.ground == cell.height)) return;
    journey.to = to;
    journey.ground = cell.height;
    journeys_in(place, true)[index_in_tile(u, v)] = journey;
    seeds_.push_back(place);
  }

  /// Those of a place's tile. Null if nothing moves there, unless `create` is set.
  Journey* journeys_in(Place place, bool create) {
    const TileKey key{tile_of(place.first), tile_of(place.second)};
    if (const auto found = journeys_.find(key); found != journeys_.end()) {
      return found->second.data();
    }
    const Tile* known = old_.tile(key);
    if (known == nullptr && !create) return nullptr;
    std::vector<Journey>& journeys = journeys_[key];
    journeys.resize(std::size_t{tile_side} * tile_side);
    for (std::size_t k = 0; known != nullptr && k < journeys.size(); ++k) {
      if (known->nodes[k].end > timing_.now) journeys[k] = journey_of(known->nodes[k], timing_);
    }
    return journeys.data();
  }

  /// A body is the connected nodes that move the same way.
  void plan_body(Place seed) {
    const auto journey_at = [this](Place place) {
      Journey* journeys = journeys_in(place, false);
      return journeys != nullptr ? journeys + index_in_tile(place.first, place.second) : nullptr;
    };
    Journey& first = journeys_in(seed, true)[index_in_tile(seed.first, seed.second)];
    if (std::exchange(first.planned, true)) return;
    const int direction = first.direction();
    std::vector<std::pair<Place, const Journey*>> body{{seed, &first}};
    Sweep sweep;
    for (std::size_t next = 0; direction != 0 && next < body.size(); ++next) {
      const Place middle = body[next].first;
      sweep.include(*body[next].second);
      for (int k = 0; k < 9; ++k) {
        const Place place{middle.first + k % 3 - 1, middle.second + k / 3 - 1};
        Journey* other = journey_at(place);
        if (other == nullptr || other->planned || other->direction() != direction) continue;
        other->planned = true;
        body.emplace_back(place, other);
      }
    }
    for (const auto& [place, journey] : body) store(place, follow_sweep(*journey, sweep, timing_));
  }

  void store(Place place, const WaterNode& node) {
    const TileKey key{tile_of(place.first), tile_of(place.second)};
    auto found = changed_.find(key);
    if (found == changed_.end()) {
      const Tile* known = old_.tile(key);
      if (known == nullptr && node.end <= timing_.now) return;
      auto copy = known != nullptr ? std::make_shared<Tile>(*known) : std::make_shared<Tile>();
      found = changed_.emplace(key, std::move(copy)).first;
    }
    found->second->nodes[index_in_tile(place.first, place.second)] = node;
  }

  const WaterMotion& old_;
  WaterTiming timing_;
  std::map<TileKey, std::vector<Journey>> journeys_;
  std::vector<Place> seeds_;
  std::map<TileKey, std::shared_ptr<Tile>> changed_;
};

}  // namespace

float WaterNode::height_at(double time) const {
  return level - moves[0].rise * (1 - progress_of(moves[0], time)) -
         moves[1].rise * (1 - progress_of(moves[1], time));
}

void WaterMotion::retarget(const WorldView& before, const WorldView& after,
                           std::span<const Region> chunks, const WaterTiming& timing) {
  const StandardFloats floats;
  const surface::Layout layout(after.grid());
  std::set<TileKey> keys;
  for (const Region chunk : chunks) {
    for (const TileKey& key : tiles_under(layout, chunk)) keys.insert(key);
  }
  WaterPlanner planner(*this, timing);
  for (const TileKey& key : keys) {
    const surface::Block nodes{key.first * tile_side, key.second * tile_side, tile_side - 1,
                               tile_side - 1};
    planner.compare(key, {before, layout, nodes}, {after, layout, nodes});
  }
  for (auto& [key, changed] : planner.plan()) tiles_[key] = std::move(changed);
}

void WaterMotion::settle(double now) {
  std::erase_if(tiles_, [now](const auto& entry) { return entry.second->end <= now; });
}

bool WaterMotion::any_at_rest(double now) const {
  return std::ranges::any_of(tiles_, [now](const auto& entry) { return entry.second->end <= now; });
}

const WaterMotion::Tile* WaterMotion::tile(TileKey key) const {
  const auto found = tiles_.find(key);
  return found != tiles_.end() ? found->second.get() : nullptr;
}

bool WaterMotion::same_in(const Grid& grid, Region chunk, const WaterMotion& other) const {
  return std::ranges::all_of(tiles_under(surface::Layout(grid), chunk),
                             [&](const TileKey& key) { return tile(key) == other.tile(key); });
}

const WaterNode* WaterMotion::find(std::int64_t u, std::int64_t v, double now) const {
  const Tile* known = tile({tile_of(u), tile_of(v)});
  if (known == nullptr) return nullptr;
  const WaterNode& node = known->nodes[index_in_tile(u, v)];
  return node.end > now ? &node : nullptr;
}

MovingWater moving_water(const WorldView& world, Region chunk, bool clockwise,
                         const WaterMotion& motion, double now) {
  const Grid grid = world.grid();
  if (motion.same_in(grid, chunk, {})) return {water_mesh(world, chunk, {.clockwise = clockwise})};
  const surface::Layout layout(grid);
  const surface::Block patches = layout.patches_of(chunk);
  const surface::Cells cells(world, layout, patches);

  struct Corner {
    const WaterNode* node;
    bool wet;
  };
  std::vector<Corner> corners;
  for (int v = 0; v <= patches.height; ++v) {
    for (int u = 0; u <= patches.width; ++u) {
      const WaterNode* node = motion.find(patches.u + u, patches.v + v, now);
      bool wet = cells.at(u, v).wet();
      if (node != nullptr) {
        const float at_turn = node->level - node->moves[1].rise;
        wet = wet || std::max(node->height_at(now), at_turn) > cells.at(u, v).height;
      }
      corners.push_back({node, wet});
    }
  }
  const auto corner = [&](int u, int v) { return corners[v * (patches.width + 1) + u]; };

  MovingWater water;
  water.mesh = surface::triangulate_water(
      cells, chunk, clockwise, [&](int u, int v) { return corner(u, v).wet; },
      [&](int u, int v) {
        const WaterNode* node = corner(u, v).node;
        water.moves.push_back(node != nullptr ? node->moves : SceneWaterMoves{});
        return node != nullptr ? node->level : surface::water_node(cells, u, v).height;
      });
  const auto still = [](const SceneWaterMoves& moves) { return moves == SceneWaterMoves{}; };
  if (std::ranges::all_of(water.moves, still)) water.moves.clear();
  return water;
}

}  // namespace ecotone::detail::scene
