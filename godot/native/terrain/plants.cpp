#include "terrain/plants.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "ecotone/mesh.hpp"
#include "terrain/fog.hpp"

namespace ecotone::godot {
namespace {

/// The shader's clock starts again after this many seconds.
constexpr double clock_period = 32768;
/// Compatibility keeps custom data in half floats, so a time goes as two numbers: laps and rest.
constexpr double clock_lap = 16;
constexpr float steepest_ground = 0.62F;
constexpr float river_clearance = 0.14F;

auto order_of(const ScatterItem& item) {
  return std::tie(item.scatter, item.cell.y, item.cell.x, item.slot);
}

/// A number in [-1, 1] that stays with an item.
float whim(const ScatterItem& item, float salt) {
  const float turns = item.rotation * salt;
  return 2 * (turns - std::floor(turns)) - 1;
}

/// How much of each cell is under snow, in steps so that a slow thaw sends few buffers.
std::vector<float> read_snow(const WorldView& world, const Recipe& recipe, Region piece) {
  std::vector<float> snow(piece.area());
  const auto materials = recipe.materials();
  if (std::ranges::count(materials, Pattern::snow, &MaterialInfo::pattern) == 0) return snow;
  std::ranges::transform(world.read_materials(piece), snow.begin(), [&](const MaterialMix& mix) {
    float cover = 0;
    for (std::size_t k = 0; k < mix.weights.size(); ++k) {
      if (materials[mix.materials[k]].pattern == Pattern::snow) cover += mix.weights[k];
    }
    return std::round(cover * 8) / 8;
  });
  return snow;
}

void include(PlantBatch& batch, Vector3 foot) {
  const auto stretch = [](float& low, float& size, float at) {
    size = std::max(low + size, at) - std::min(low, at);
    low = std::min(low, at);
  };
  Aabb& box = batch.bounds;
  if (batch.instances.empty()) box.position = foot;
  stretch(box.position.x, box.size.x, foot.x);
  stretch(box.position.y, box.size.y, foot.y);
  stretch(box.position.z, box.size.z, foot.z);
}

}  // namespace

bool Plants::any_dying() const {
  return plants_ && std::ranges::any_of(*plants_, [](const Plant& p) { return p.growth < 0; });
}

void Plants::follow(const std::vector<ScatterItem>& items, const Conditions& conditions) {
  const int growth = plants_ && conditions.fade_seconds > 0 ? 1 : 0;
  const std::vector<Plant> known = std::move(plants_).value_or(std::vector<Plant>{});
  plants_.emplace().reserve(items.size());
  // One that turns round in mid-growth goes on from the size that it has.
  const auto turned = [&](Plant plant, int direction) {
    if (plant.growth == 0 && direction > 0) return plant;
    if (plant.growth == direction) return plant;
    const double left = plant.since + conditions.fade_seconds - conditions.now;
    plant.since = conditions.now - (plant.growth == 0 ? 0 : std::max(left, 0.0));
    plant.growth = direction;
    return plant;
  };
  const auto retire = [&](const Plant& plant) {
    const Plant dying = turned(plant, -1);
    if (conditions.now < dying.since + conditions.fade_seconds) plants_->push_back(dying);
  };
  auto old = known.begin();
  for (const ScatterItem& item : items) {
    while (old != known.end() && order_of(old->item) < order_of(item)) retire(*old++);
    const bool stood = old != known.end() && order_of(old->item) == order_of(item);
    plants_->push_back(stood ? turned(*old++, 1) : Plant{item, conditions.now * growth, growth});
    plants_->back().item = item;
  }
  std::for_each(old, known.end(), retire);
}

std::vector<PlantBatch> Plants::update(const WorldView& world, Region piece,
                                       const Conditions& conditions) {
  const std::vector<std::uint8_t> darkness = read_darkness(world, conditions.viewer, piece);
  std::vector<ScatterItem> items = world.read_scatter(piece);
  std::erase_if(items, [&](const ScatterItem& item) {
    return darkness[piece.index(item.cell)] == unseen_darkness;
  });
  follow(items, conditions);

  const Grid grid = world.grid();
  std::vector<Point> points;
  points.reserve(plants_->size());
  for (const Plant& plant : *plants_) {
    const Point centre = grid.position(plant.item.cell);
    points.push_back({centre.x + plant.item.offset_x, centre.y + plant.item.offset_y});
  }
  const auto grounds = surface_at(world, points);
  const Point origin = grid.position({piece.x, piece.y});
  const Recipe recipe = world.recipe();

  const std::vector<float> snow = read_snow(world, recipe, piece);

  std::vector<PlantBatch> batches(recipe.scatters().size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto& [item, since, growth] = (*plants_)[k];
    const auto& ground = grounds[k];
    if (!ground || ground->water) continue;
    Vector3 foot{static_cast<float>(points[k].x - origin.x), ground->height,
                 static_cast<float>(points[k].y - origin.y)};
    if (conditions.rivers.distance_to_bank(foot.x, foot.z) < river_clearance) continue;
    const ScatterShape shape = recipe.scatters()[item.scatter].shape;
    const bool crag = shape == ScatterShape::mountain;
    if ((ground->cliff || ground->normal.y < steepest_ground) && !crag) continue;

    // On a slope a peak would stand out like a tower.
    if (crag) foot.y -= 0.4F * item.scale * (1 - ground->normal.y);

    PlantBatch& batch = batches[item.scatter];
    include(batch, foot);
    const float cosine = std::cos(item.rotation) * item.scale;
    const float sine = std::sin(item.rotation) * item.scale;
    const float tall = item.scale * (1 + 0.12F * whim(item, 53));
    const float light =
        (darkness[piece.index(item.cell)] == 0 ? 1 : 0.55F) * (1 + 0.13F * whim(item, 97));
    const float warmth = (shape <= ScatterShape::cactus ? 0.12F : 0.04F) * whim(item, 31);
    const double time = std::fmod(since + clock_period, clock_period);
    batch.instances.insert(batch.instances.end(), {cosine,
                                                   0,
                                                   sine,
                                                   foot.x,
                                                   0,
                                                   tall,
                                                   0,
                                                   foot.y,
                                                   -sine,
                                                   0,
                                                   cosine,
                                                   foot.z,  //
                                                   light * (1 + warmth),
                                                   light,
                                                   light * (1 - warmth),
                                                   1,  //
                                                   static_cast<float>(std::floor(time / clock_lap)),
                                                   static_cast<float>(std::fmod(time, clock_lap)),
                                                   static_cast<float>(growth),
                                                   snow[piece.index(item.cell)]});
    batch.largest = std::max({batch.largest, item.scale, tall});
    batch.moving |= growth != 0 && conditions.now < since + conditions.fade_seconds;
  }
  return batches;
}

}  // namespace ecotone::godot
