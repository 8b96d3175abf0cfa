#include "export/raster/height_source.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "export/region.hpp"
#include "world/value_bounds.hpp"

namespace ecotone::detail::exporting::raster {

HeightSource::HeightSource(const WorldView& world, std::string layer)
    : world_(world.snapshot()), layer_(std::move(layer)) {
  if (layer_ == "height" && std::ranges::count(world_.recipe().values(), layer_) == 0) {
    layer_.clear();
  }
}

std::vector<float> HeightSource::read(Region cells) const {
  if (layer_.empty()) return world_.read_heights(cells);
  if (!holds_biomes()) return world_.read_values(layer_, cells);
  const std::vector<std::uint8_t> biomes = world_.read_biomes(cells);
  return {biomes.begin(), biomes.end()};
}

ValueRange HeightSource::range_over(float least, float most) const {
  if (holds_biomes()) return {0, largest_step};
  return {least, most > least ? most : least + std::max<double>(1, std::abs(least))};
}

std::optional<ValueRange> HeightSource::shared_range(const Progress& progress) const {
  if (holds_biomes()) return ValueRange{0, largest_step};
  return world_.grid().finite() ? range_on_map(progress) : range_of_formula();
}

ValueRange HeightSource::range_on_map(const Progress& progress) const {
  // Large enough for a whole row of chunks on the widest map.
  const Region map = world_.grid().bounds();
  const std::int32_t band = map.width * chunk_side * std::max(1, (1 << 14) / map.width);
  float least = std::numeric_limits<float>::max();
  float most = std::numeric_limits<float>::lowest();
  for_each_piece(map, band, [&](Region piece) {
    const auto [low, high] = std::ranges::minmax(read(piece));
    least = std::min(least, low);
    most = std::max(most, high);
    if (progress) progress("finding the range", 1.0 * (piece.y + piece.height) / map.height);
  });
  return range_over(least, most);
}

std::optional<ValueRange> HeightSource::range_of_formula() const {
  // If the bounds are far wider than the actual values, those would be left with few distinct
  // steps.
  constexpr double most_slack = 256;
  const std::optional<formula::Interval> bounds = world::value_bounds(world_, layer_);
  if (!bounds) return std::nullopt;
  const double spread = world::sampled_spread(world_, layer_);
  if (spread > 0 && bounds->high - bounds->low > most_slack * spread) return std::nullopt;
  return range_over(bounds->low, bounds->high);
}

}  // namespace ecotone::detail::exporting::raster
