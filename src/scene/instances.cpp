#include "scene/instances.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "scene/look_math.hpp"
#include "scene/placed_scatter.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr float explored_brightness = 0.55F;

/// The order of `read_scatter`.
auto order_of(const ScatterItem& item) {
  return std::tie(item.scatter, item.cell.y, item.cell.x, item.slot);
}

SceneInstance& add_instance(SceneScatter& scatter, const PlacedItem& placed, Point origin) {
  const Vec3 at{static_cast<float>(placed.at.x - origin.x), placed.height,
                static_cast<float>(placed.at.y - origin.y)};
  Vec3& low = scatter.bounds_min;
  Vec3& high = scatter.bounds_max;
  if (scatter.instances.empty()) low = high = at;
  low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
  high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
  scatter.max_scale = std::max({scatter.max_scale, placed.item.scale, placed.vertical_scale});

  const float c = cosine(placed.item.rotation) * placed.item.scale;
  const float s = sine(placed.item.rotation) * placed.item.scale;
  return scatter.instances.emplace_back(
      SceneInstance{.transform = {c, 0, s, at.x, 0, placed.vertical_scale, 0, at.y, -s, 0, c, at.z},
                    .snow = placed.snow});
}

}  // namespace

bool Instances::any_shrinking() const {
  return tracked_ && std::ranges::any_of(*tracked_, [](const Tracked& t) { return t.growth < 0; });
}

void Instances::track(const std::vector<ScatterItem>& items, FadeClock clock) {
  const bool grow = tracked_ && clock.duration > 0;
  const std::vector<Tracked> known = std::move(tracked_).value_or(std::vector<Tracked>{});
  tracked_.emplace().reserve(items.size());
  // A fade that is reversed halfway goes on from the item's current size.
  const auto heading = [&](Tracked entry, int growth) {
    if (entry.growth == growth || (entry.growth == 0 && growth > 0)) return entry;
    const double left = entry.growth == 0 ? 0 : entry.fade_start + clock.duration - clock.now;
    return Tracked{entry.item, growth, clock.now - std::max(left, 0.0)};
  };
  const auto shrink = [&](const Tracked& entry) {
    const Tracked shrinking = heading(entry, -1);
    if (clock.still_fading(shrinking.fade_start)) tracked_->push_back(shrinking);
  };
  const Tracked added = grow ? Tracked{.growth = 1, .fade_start = clock.now} : Tracked{};
  auto old = known.begin();
  for (const ScatterItem& item : items) {
    while (old != known.end() && order_of(old->item) < order_of(item)) shrink(*old++);
    const bool was_there = old != known.end() && order_of(old->item) == order_of(item);
    tracked_->emplace_back(was_there ? heading(*old++, 1) : added).item = item;
  }
  std::for_each(old, known.end(), shrink);
}

std::vector<SceneScatter> Instances::update(const WorldView& world, Region chunk,
                                            std::span<const RiverReach> rivers, int fog_player,
                                            FadeClock clock) {
  const std::vector<Visibility> fog = read_visibility(world, fog_player, chunk);
  std::vector<ScatterItem> items = world.read_scatter(chunk);
  std::erase_if(items, [&](const ScatterItem& item) {
    return fog[chunk.index(item.cell)] == Visibility::unseen;
  });
  track(items, clock);
  // Shrinking items are placed too, so that they follow ground that moves.
  items.clear();
  for (const Tracked& entry : *tracked_) items.push_back(entry.item);
  const auto placed = place_items(world, chunk, items, rivers);

  const Point origin = world.grid().position({chunk.x, chunk.y});
  std::vector<SceneScatter> scatters(world.recipe().scatters().size());
  for (std::size_t k = 0; k < placed.size(); ++k) {
    if (!placed[k]) continue;
    const auto& [item, growth, fade_start] = (*tracked_)[k];
    const float light =
        fog[chunk.index(item.cell)] == Visibility::visible ? 1 : explored_brightness;
    const auto [red, green, blue] = placed[k]->tint;
    SceneInstance& instance = add_instance(scatters[item.scatter], *placed[k], origin);
    instance.tint = {red * light, green * light, blue * light, 1};
    instance.growth = static_cast<float>(growth);
    instance.fade_start = fade_start;
  }
  return scatters;
}

}  // namespace ecotone::detail::scene
