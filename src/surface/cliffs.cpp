#include "surface/cliffs.hpp"

namespace ecotone::detail::surface {
namespace {

float bounded(float height) { return std::clamp(height, -greatest_height, greatest_height); }

/// The nearest terrace that leaves the cell wet if it was wet, and dry if it was dry.
float terraced(float height, float water_level, double terrace) {
  const double nearest = std::floor(height / terrace + 0.5);
  const double water = water_level / terrace;
  const double steps = water_level > height ? std::min(nearest, -std::floor(-water) - 1)
                                            : std::max(nearest, std::floor(water) + 1);
  return static_cast<float>(steps * terrace);
}

}  // namespace

std::vector<GroundLevel> read_ground_levels(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  const SurfaceInfo& surface = recipe.surface();
  const std::vector<float> heights = world.read_heights(region);
  const std::vector<float> water = world.read_values(surface.water_level, region);
  std::vector<GroundLevel> levels(heights.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    GroundLevel& level = levels[i] = {bounded(heights[i]), bounded(water[i])};
    if (surface.terrace > 0) {
      level.height = bounded(terraced(level.height, level.water_level, surface.terrace));
    }
  }
  if (std::ranges::any_of(recipe.biomes(), &BiomeInfo::cliff)) {
    const std::vector<std::uint8_t> biomes = world.read_biomes(region);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      levels[i].plateau = recipe.biomes()[biomes[i]].cliff ? biomes[i] + 1 : 0;
    }
  }
  return levels;
}

std::vector<GroundLevel> read_drawn_levels(const WorldView& world, Region region) {
  std::vector<GroundLevel> levels = read_ground_levels(world, region);
  const Recipe recipe = world.recipe();
  const SurfaceInfo& surface = recipe.surface();
  if (surface.drawn_height.empty()) return levels;
  const std::vector<float> heights = world.read_values(surface.drawn_height, region);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    GroundLevel& level = levels[i];
    if (level.water_level > level.height) continue;
    level.height = std::max(bounded(heights[i]), level.water_level);
    if (surface.terrace > 0)
      level.height = bounded(terraced(level.height, level.water_level, surface.terrace));
  }
  return levels;
}

}  // namespace ecotone::detail::surface
