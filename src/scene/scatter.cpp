#include "scene/scatter.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "ecotone/edges.hpp"
#include "ecotone/look.hpp"
#include "grid/clip.hpp"
#include "grid/steps.hpp"
#include "scene/look_math.hpp"
#include "scene/window.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

/// The least y of the ground's normal on which anything stands: a slope of 52°.
constexpr float least_normal_y = 0.62F;
/// The bare strip on each side of a river, a road or a wall, in cells.
constexpr double verge_width = 0.14;
constexpr float explored_brightness = 0.55F;

/// For a straight strip whose width changes from one end to the other.
bool on_strip_or_verge(Point from, Point to, float from_width, float to_width, Point point) {
  const Point way{to.x - from.x, to.y - from.y};
  const Point offset{point.x - from.x, point.y - from.y};
  const double squared_length = std::max(way.x * way.x + way.y * way.y, 1e-12);
  const double t = std::clamp((offset.x * way.x + offset.y * way.y) / squared_length, 0.0, 1.0);
  const Point gap{offset.x - way.x * t, offset.y - way.y * t};
  const double radius = (from_width + (to_width - from_width) * t) / 2 + verge_width;
  return gap.x * gap.x + gap.y * gap.y < radius * radius;
}

/// The rivers around some cells, sorted so that those near a point are quick to find.
class RiverStrips {
 public:
  explicit RiverStrips(std::span<const surface::RiverSegment> rivers)
      : rivers_(rivers.begin(), rivers.end()) {
    std::ranges::sort(rivers_, {}, key);
  }

  [[nodiscard]] bool cover(Point point) const {
    // More than a segment's length, half its width and a verge together.
    constexpr double reach = 1.5;
    for (auto row = std::llround(point.y - reach); row <= std::llround(point.y + reach); ++row) {
      for (auto river = std::ranges::lower_bound(rivers_, Key(row, point.x - reach), {}, key);
           river != rivers_.end() && key(*river) <= Key(row, point.x + reach); ++river) {
        const auto& [from, to] = *river;
        if (on_strip_or_verge(from.at, to.at, from.width, to.width, point)) return true;
      }
    }
    return false;
  }

 private:
  using Key = std::pair<std::int64_t, double>;

  static Key key(const surface::RiverSegment& river) {
    return {std::llround(river.from.at.y), river.from.at.x};
  }

  std::vector<surface::RiverSegment> rivers_;
};

/// The edges around some cells that take up room on the ground.
class EdgeStrips {
 public:
  EdgeStrips(const WorldView& world, Region cells)
      : plane_(world.grid().shape()), window_(with_margin(world.grid(), cells, 1)) {
    const Recipe recipe = world.recipe();
    for (const EdgeInfo& info : recipe.edges()) {
      if (info.look == EdgeLook::line || info.look == EdgeLook::river ||
          info.look == EdgeLook::none)
        continue;
      std::vector<std::uint8_t> masks = world.read_edge_masks(info.name, window_);
      if (std::ranges::any_of(masks, [](std::uint8_t mask) { return mask != 0; }))
        kinds_.push_back({info.shape, edge_style(info.look).widest, std::move(masks)});
    }
    for (const Step step : directions_from(plane_.shape(), {0, 0}))
      ways_.push_back(plane_.position({step.x, step.y}));
  }

  /// An edge of a neighbour can touch a corner of the item's cell, so those count too.
  [[nodiscard]] bool cover(const ScatterItem& item) const {
    const Point offset{item.offset_x, item.offset_y};
    const std::span<const Step> steps = directions_from(plane_.shape(), item.cell);
    for (const Kind& kind : kinds_) {
      if (cover(kind, item.cell, offset)) return true;
      for (std::size_t i = 0; i < steps.size(); ++i) {
        const std::optional<Cell> next = take_step(plane_, item.cell, steps[i]);
        if (next && cover(kind, *next, {offset.x - ways_[i].x, offset.y - ways_[i].y})) return true;
      }
    }
    return false;
  }

 private:
  struct Kind {
    EdgeShape shape;
    float width;
    std::vector<std::uint8_t> masks;
  };

  /// `offset` is from the centre of `cell`.
  [[nodiscard]] bool cover(const Kind& kind, Cell cell, Point offset) const {
    const unsigned mask = window_.contains(cell) ? kind.masks[window_.index(cell)] : 0;
    const double half_side =
        plane_.shape() == GridShape::square ? 0.5 : std::numbers::inv_sqrt3 / 2;
    for (std::size_t i = 0; mask >> i != 0; ++i) {
      if ((mask >> i & 1U) == 0) continue;
      const Point middle{ways_[i].x / 2, ways_[i].y / 2};
      const Point side{-ways_[i].y * half_side, ways_[i].x * half_side};
      const bool link = kind.shape == EdgeShape::link;
      const Point from = link ? Point{} : Point{middle.x - side.x, middle.y - side.y};
      const Point to = link ? middle : Point{middle.x + side.x, middle.y + side.y};
      if (on_strip_or_verge(from, to, kind.width, kind.width, offset)) return true;
    }
    return false;
  }

  /// The map's grid without borders or wraps, since items are in the coordinates of their region.
  Grid plane_;
  Region window_;
  std::vector<Kind> kinds_;
  /// From a centre to its neighbour's, by direction.
  std::vector<Point> ways_;
};

/// In steps, so that a slow thaw seldom changes an item. Empty if the recipe has no snow or ice.
std::vector<float> read_snow_cover(const WorldView& world, Region cells) {
  const Recipe recipe = world.recipe();
  const auto frozen = [](const MaterialInfo& material) {
    return material.pattern == Pattern::snow || material.pattern == Pattern::ice;
  };
  const auto materials = recipe.materials();
  if (std::ranges::none_of(materials, frozen)) return {};
  std::vector<float> snow;
  snow.reserve(cells.area());
  for (const MaterialMix& mix : world.read_materials(cells)) {
    float cover = 0;
    for (std::size_t k = 0; k < mix.weights.size(); ++k) {
      if (frozen(materials[mix.materials[k]])) cover += mix.weights[k];
    }
    snow.push_back(std::floor(cover * 8 + 0.5F) / 8);
  }
  return snow;
}

/// A number in [-1, 1] that is fixed for an item. Different salts give unrelated numbers.
float variation_of(const ScatterItem& item, float salt) {
  const float turns = item.rotation * salt;
  return 2 * (turns - std::floor(turns)) - 1;
}

std::array<float, 3> tint_of(const ScatterItem& item, ScatterShape shape) {
  const bool plant = shape <= ScatterShape::cactus;
  const float light = 1 + 0.13F * variation_of(item, 97);
  const float warmth = (plant ? 0.12F : 0.04F) * variation_of(item, 31);
  return {light * (1 + warmth), light, light * (1 - warmth)};
}

struct Placement {
  PlacedItem placed{};
  /// By the rule of `place_scatter`: it is on the map, and not in water, on an edge or on steep
  /// ground.
  bool drawn = false;
};

/// Stands each item on the ground. The items' cells must be in `cells`, and `rivers` must be traced
/// over those and at least one cell more.
std::vector<Placement> place_items(const WorldView& world, Region cells,
                                   std::span<const ScatterItem> items,
                                   std::span<const surface::RiverSegment> rivers) {
  if (items.empty()) return {};
  const StandardFloats floats;
  const Recipe recipe = world.recipe();
  const Grid grid = world.grid();
  std::vector<Point> points;
  points.reserve(items.size());
  for (const ScatterItem& item : items) {
    const Point centre = grid.position(item.cell);
    points.push_back({centre.x + item.offset_x, centre.y + item.offset_y});
  }
  const auto grounds = surface_at(world, points);
  const std::vector<float> snow = read_snow_cover(world, cells);
  const EdgeStrips edges(world, cells);
  const RiverStrips banks(rivers);

  std::vector<Placement> placements(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) {
    const ScatterItem& item = items[k];
    const std::optional<SurfacePoint>& ground = grounds[k];
    if (!ground) continue;
    const ScatterShape shape = recipe.scatters()[item.scatter].shape;
    const bool steep = ground->cliff || ground->normal.y < least_normal_y;
    // A mountain is part of the ground.
    placements[k].drawn = shape != ScatterShape::mountain && !steep && !ground->water &&
                          !banks.cover(points[k]) && !edges.cover(item);
    placements[k].placed = {.item = item,
                            .at = points[k],
                            .height = ground->height,
                            .vertical_scale = item.scale * (1 + 0.12F * variation_of(item, 53)),
                            .tint = tint_of(item, shape),
                            .snow = snow.empty() ? 0 : snow[cells.index(item.cell)]};
  }
  return placements;
}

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

void Instances::track(const std::vector<ScatterItem>& items, FadeClock clock) {
  const bool grow = tracked_ && clock.duration > 0;
  const std::vector<Tracked> known = std::move(tracked_).value_or(std::vector<Tracked>{});
  tracked_.emplace().reserve(items.size());
  any_shrinking_ = false;
  // A fade that is reversed halfway goes on from the item's current size.
  const auto heading = [&](Tracked entry, int growth) {
    if (entry.growth == growth || (entry.growth == 0 && growth > 0)) return entry;
    const double left = entry.growth == 0 ? 0 : entry.fade_start + clock.duration - clock.now;
    return Tracked{entry.item, growth, clock.now - std::max(left, 0.0)};
  };
  const auto shrink = [&](const Tracked& entry) {
    const Tracked shrinking = heading(entry, -1);
    if (!clock.still_fading(shrinking.fade_start)) return;
    tracked_->push_back(shrinking);
    any_shrinking_ = true;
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
                                            std::span<const surface::RiverSegment> rivers,
                                            int fog_player, FadeClock clock) {
  const std::vector<Visibility> fog = read_visibility(world, fog_player, chunk);
  std::vector<ScatterItem> items = world.read_scatter(chunk);
  std::erase_if(items, [&](const ScatterItem& item) {
    return fog[chunk.index(item.cell)] == Visibility::unseen;
  });
  std::vector<Placement> standing = place_items(world, chunk, items, rivers);
  std::erase_if(standing, [](const Placement& placement) { return !placement.drawn; });
  items.clear();
  for (const Placement& placement : standing) items.push_back(placement.placed.item);
  track(items, clock);
  // Shrinking items are placed too, so that they follow ground that moves, also under water.
  items.clear();
  for (const Tracked& entry : *tracked_) {
    if (entry.growth < 0) items.push_back(entry.item);
  }
  const std::vector<Placement> shrinking = place_items(world, chunk, items, rivers);

  const Point origin = world.grid().position({chunk.x, chunk.y});
  std::vector<SceneScatter> scatters(world.recipe().scatters().size());
  auto next_standing = standing.cbegin();
  auto next_shrinking = shrinking.cbegin();
  for (const auto& [item, growth, fade_start] : *tracked_) {
    const PlacedItem& placed = (growth < 0 ? next_shrinking++ : next_standing++)->placed;
    const float light =
        fog[chunk.index(item.cell)] == Visibility::visible ? 1 : explored_brightness;
    const auto [red, green, blue] = placed.tint;
    SceneInstance& instance = add_instance(scatters[item.scatter], placed, origin);
    instance.tint = {red * light, green * light, blue * light, 1};
    instance.growth = static_cast<float>(growth);
    instance.fade_start = fade_start;
  }
  return scatters;
}

}  // namespace detail::scene

std::vector<PlacedItem> place_scatter(const WorldView& world, Region region) {
  using namespace detail::scene;
  const Snapshot moment = world.snapshot();
  const std::vector<ScatterItem> items = moment.read_scatter(region);

  // Each square of the region that has items is one task.
  struct Square {
    Region cells;
    std::vector<std::size_t> indices{};
  };
  std::vector<Square> squares;
  std::map<std::pair<std::int32_t, std::int32_t>, std::size_t> square_at;
  for (std::size_t k = 0; k < items.size(); ++k) {
    const std::int32_t x = (items[k].cell.x - region.x) / chunk_side * chunk_side;
    const std::int32_t y = (items[k].cell.y - region.y) / chunk_side * chunk_side;
    const auto [entry, added] = square_at.try_emplace({y, x}, squares.size());
    if (added) {
      squares.push_back({{region.x + x, region.y + y, std::min(chunk_side, region.width - x),
                          std::min(chunk_side, region.height - y)}});
    }
    squares[entry->second].indices.push_back(k);
  }

  std::vector<PlacedItem> placed(items.size(), {.vertical_scale = 0});
  detail::parallel_for(*moment.executor(), squares.size(), [&](std::size_t task) {
    const Square& square = squares[task];
    std::vector<ScatterItem> own;
    own.reserve(square.indices.size());
    for (const std::size_t k : square.indices) own.push_back(items[k]);
    const auto rivers = detail::surface::river_segments(
        moment, detail::with_margin(moment.grid(), square.cells, 1));
    const auto found = place_items(moment, square.cells, own, rivers);
    for (std::size_t k = 0; k < found.size(); ++k) {
      if (found[k].drawn) placed[square.indices[k]] = found[k].placed;
    }
  });
  // An item that is drawn always has a size.
  std::erase_if(placed, [](const PlacedItem& item) { return item.vertical_scale == 0; });
  return placed;
}

}  // namespace ecotone
