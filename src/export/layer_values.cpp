#include "export/layer_values.hpp"

#include <algorithm>
#include <limits>

#include "export/region.hpp"

namespace ecotone::detail::exporting {

LayerValues::LayerValues(const Recipe& recipe, std::string layer) : formula_(std::move(layer)) {
  if (formula_ == "height" && std::ranges::count(recipe.values(), formula_) == 0) formula_.clear();
}

std::vector<float> LayerValues::read(const WorldView& world, Region cells) const {
  if (formula_.empty()) return world.read_heights(cells);
  if (!is_biomes()) return world.read_values(formula_, cells);
  const std::vector<std::uint8_t> biomes = world.read_biomes(cells);
  return {biomes.begin(), biomes.end()};
}

std::pair<float, float> LayerValues::minmax(const WorldView& world, Region region,
                                            const Progress& progress) const {
  // Whole rows of chunks, so that a map's chunks are computed once.
  const std::int32_t band = region.width * chunk_side * std::max(1, (1 << 14) / region.width);
  float least = std::numeric_limits<float>::max();
  float most = std::numeric_limits<float>::lowest();
  for_each_piece(region, band, [&](Region piece) {
    const auto [low, high] = std::ranges::minmax(read(world, piece));
    least = std::min(least, low);
    most = std::max(most, high);
    const int rows_done = piece.y - region.y + piece.height;
    if (progress) progress("finding the range", 1.0 * rows_done / region.height);
  });
  return {least, most};
}

}  // namespace ecotone::detail::exporting
