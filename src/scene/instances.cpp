#include "scene/instances.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "grid/cell_random.hpp"
#include "grid/checks.hpp"
#include "scene/cell_cover.hpp"
#include "scene/look_math.hpp"
#include "scene/scatter.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

/// The order of `read_scatter`.
auto order_of(const ScatterItem& item) {
  return std::tie(item.scatter, item.cell.y, item.cell.x, item.slot);
}

SceneInstance& append_instance(SceneScatter& scatter, const PlacedItem& placed, Point origin) {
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

/// Collects the instances of one scatter or cell model, and sorts them by variant.
class VariantSorter {
 public:
  /// The draws follow from the seed and the name, and from nothing else of the recipe.
  VariantSorter(const WorldView& world, Region chunk, std::string_view name,
                std::span<const double> weights)
      : grid_(world.grid()),
        origin_(grid_.position({chunk.x, chunk.y})),
        stream_(hash_text(name, hash_of(world.seed(), Draw::tile))),
        limits_(weights.size()) {
    std::partial_sum(weights.begin(), weights.end(), limits_.begin());
  }

  SceneInstance& add(const PlacedItem& placed, Visibility fog) {
    if (!limits_.empty()) {
      const std::uint64_t bits = cell_bits(stream_, checked_cell(grid_, placed.item.cell));
      const double drawn = unit_float(hash_of(bits, placed.item.slot)) * limits_.back();
      const auto variant = std::upper_bound(limits_.begin(), limits_.end() - 1, drawn);
      variants_.push_back(static_cast<std::size_t>(variant - limits_.begin()));
    }
    SceneInstance& instance = append_instance(scatter_, placed, origin_);
    const auto [red, green, blue] = placed.tint;
    const float light = brightness_of(fog);
    instance.tint = {red * light, green * light, blue * light, 1};
    return instance;
  }

  [[nodiscard]] SceneScatter finish() && {
    if (variants_.empty()) return std::move(scatter_);
    std::vector<std::uint32_t>& counts = scatter_.variant_counts;
    counts.resize(limits_.size());
    for (const std::size_t variant : variants_) ++counts[variant];
    std::vector<std::uint32_t> next(counts.size());
    std::partial_sum(counts.begin(), counts.end() - 1, next.begin() + 1);
    const std::vector<SceneInstance> unsorted = scatter_.instances;
    for (std::size_t k = 0; k < unsorted.size(); ++k)
      scatter_.instances[next[variants_[k]]++] = unsorted[k];
    return std::move(scatter_);
  }

 private:
  Grid grid_;
  Point origin_;
  std::uint64_t stream_;
  /// The sum of the weights up to each variant.
  std::vector<double> limits_;
  std::vector<std::size_t> variants_;
  SceneScatter scatter_;
};

std::vector<SceneScatter> finish_all(std::vector<VariantSorter> sorters) {
  std::vector<SceneScatter> scatters;
  scatters.reserve(sorters.size());
  for (VariantSorter& sorter : sorters) scatters.push_back(std::move(sorter).finish());
  return scatters;
}

/// The index of a model's biome or member. Nothing if the recipe lacks it, as it may after a patch.
std::optional<std::size_t> member_of(const Recipe& recipe, const SceneCellModel& model) {
  std::span<const BiomeInfo> members = recipe.biomes();
  if (!model.cell_class.empty()) {
    const auto classes = recipe.classes();
    const auto found = std::ranges::find(classes, model.cell_class, &ClassInfo::name);
    if (found == classes.end()) return std::nullopt;
    members = found->members;
  }
  const auto found = std::ranges::find(members, model.member, &BiomeInfo::name);
  if (found == members.end()) return std::nullopt;
  return static_cast<std::size_t>(found - members.begin());
}

void check_variant_weights(std::span<const double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!weights.empty() && (!std::isfinite(sum) || sum <= 0 || std::ranges::min(weights) < 0)) {
    fail(ErrorKind::argument, "the weights of variants must be finite, 0 or more, and not all 0");
  }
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
                                            std::span<const std::vector<double>> variants,
                                            const SceneOverlays& overlays, FadeClock clock) {
  const std::vector<Visibility> fog = read_item_fog(world, overlays, chunk);
  std::vector<ScatterItem> known = world.read_scatter(chunk);
  std::erase_if(known, [&](const ScatterItem& item) {
    return fog[chunk.index(item.cell)] == Visibility::unseen;
  });
  std::vector<Placement> standing = place_items(world, chunk, known, rivers);
  std::vector<ScatterItem> items;
  for (std::size_t k = 0; k < known.size(); ++k) {
    if (standing[k].drawn) items.push_back(known[k]);
  }
  std::erase_if(standing, [](const Placement& placement) { return !placement.drawn; });
  track(items, clock);
  // Shrinking items are placed too, so that they follow ground that moves, also under water.
  items.clear();
  for (const Tracked& entry : *tracked_) {
    if (entry.growth < 0) items.push_back(entry.item);
  }
  const std::vector<Placement> shrinking = place_items(world, chunk, items, rivers);

  const Recipe recipe = world.recipe();
  std::vector<VariantSorter> sorters;
  for (std::size_t k = 0; k < recipe.scatters().size(); ++k) {
    sorters.emplace_back(world, chunk, recipe.scatters()[k].name,
                         k < variants.size() ? std::span(variants[k]) : std::span<const double>());
  }
  auto next_standing = standing.cbegin();
  auto next_shrinking = shrinking.cbegin();
  for (const auto& [item, growth, fade_start] : *tracked_) {
    const PlacedItem& placed = (growth < 0 ? next_shrinking++ : next_standing++)->placed;
    SceneInstance& instance = sorters[item.scatter].add(placed, fog[chunk.index(item.cell)]);
    instance.growth = static_cast<float>(growth);
    instance.fade_start = fade_start;
  }
  return finish_all(std::move(sorters));
}

std::vector<SceneScatter> cell_instances(const WorldView& world, Region chunk,
                                         std::span<const SceneCellModel> models,
                                         const SceneOverlays& overlays) {
  if (models.empty()) return {};
  const Recipe recipe = world.recipe();
  const Grid grid = world.grid();
  const std::vector<Visibility> fog = read_item_fog(world, overlays, chunk);
  const std::vector<float> snow = read_snow_cover(world, chunk);
  std::vector<Point> centres(chunk.area());
  for (std::size_t k = 0; k < centres.size(); ++k) centres[k] = grid.position(chunk.cell(k));
  const auto grounds = surface_at(world, centres);

  std::map<std::string, std::vector<std::uint8_t>> choices;
  std::vector<VariantSorter> sorters;
  for (const SceneCellModel& model : models) {
    VariantSorter& sorter =
        sorters.emplace_back(world, chunk, model.cell_class + "/" + model.member, model.variants);
    const std::optional<std::size_t> member = member_of(recipe, model);
    if (!member) continue;
    std::vector<std::uint8_t>& chosen = choices[model.cell_class];
    if (chosen.empty()) {
      chosen = model.cell_class.empty() ? world.read_biomes(chunk)
                                        : world.read_class(model.cell_class, chunk);
    }
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      const std::optional<SurfacePoint>& ground = grounds[k];
      if (chosen[k] != *member || fog[k] == Visibility::unseen || !ground) continue;
      sorter.add({.item = {.cell = chunk.cell(k)},
                  .at = centres[k],
                  .height = ground->water.value_or(ground->height),
                  .snow = snow[k]},
                 fog[k]);
    }
  }
  return finish_all(std::move(sorters));
}

void check_models(const Recipe& recipe, const SceneModels& models) {
  if (models.scatter_variants.size() > recipe.scatters().size()) {
    fail(ErrorKind::argument, "there are variants for {} scatters, but the recipe has {}",
         models.scatter_variants.size(), recipe.scatters().size());
  }
  for (const std::vector<double>& weights : models.scatter_variants) check_variant_weights(weights);
  for (const SceneCellModel& model : models.cells) {
    check_variant_weights(model.variants);
    if (model.cell_class.empty()) {
      static_cast<void>(index_of(recipe.biomes(), "biome", model.member));
      continue;
    }
    const ClassInfo& info = recipe.classes()[index_of(recipe.classes(), "class", model.cell_class)];
    static_cast<void>(index_of(std::span(info.members), "member", model.member));
  }
}

}  // namespace ecotone::detail::scene
