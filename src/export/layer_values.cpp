#include "export/layer_values.hpp"

#include <algorithm>
#include <limits>

#include "export/region.hpp"

namespace ecotone::detail::exporting {

LayerValues::LayerValues(Recipe recipe, std::string layer)
    : recipe_(std::move(recipe)), formula_(std::move(layer)) {
  if (formula_ == "height" && std::ranges::count(recipe_.values(), formula_) == 0) formula_.clear();
}

std::span<const BiomeInfo> LayerValues::choices() const {
  if (is_biomes()) return recipe_.biomes();
  const auto named = std::ranges::find(recipe_.classes(), formula_, &ClassInfo::name);
  return named == recipe_.classes().end() ? std::span<const BiomeInfo>() : named->members;
}

std::vector<float> LayerValues::read(const WorldView& world, Region cells) const {
  if (formula_.empty()) return world.read_heights(cells);
  if (!is_choice()) return world.read_values(formula_, cells);
  const std::vector<std::uint8_t> indices =
      is_biomes() ? world.read_biomes(cells) : world.read_class(formula_, cells);
  return {indices.begin(), indices.end()};
}

std::pair<float, float> LayerValues::minmax(const WorldView& world, Region region,
                                            const Progress& progress,
                                            std::optional<int> explored_by) const {
  // Whole rows of chunks, so that a map's chunks are computed once.
  const std::int32_t band = region.width * chunk_side * std::max(1, (1 << 14) / region.width);
  float least = std::numeric_limits<float>::max();
  float most = std::numeric_limits<float>::lowest();
  for_each_piece(region, band, [&](Region piece) {
    const std::vector<float> values = read(world, piece);
    const auto fog = explored_by ? world.read_fog(*explored_by, piece) : std::vector<Visibility>();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (explored_by && fog[i] == Visibility::unseen) continue;
      least = std::min(least, values[i]);
      most = std::max(most, values[i]);
    }
    const int rows_done = piece.y - region.y + piece.height;
    if (progress) progress("finding the range", 1.0 * rows_done / region.height);
  });
  return least <= most ? std::pair(least, most) : std::pair(0.0F, 0.0F);
}

}  // namespace ecotone::detail::exporting
