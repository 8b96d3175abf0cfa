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

/// `drawn_height` is a formula for dry ground, or empty to leave it at its height.
std::vector<GroundLevel> read_levels(const WorldView& world, Region region,
                                     const std::string& drawn_height) {
  const Recipe recipe = world.recipe();
  const SurfaceInfo& surface = recipe.surface();
  const std::vector<float> heights = world.read_heights(region);
  const std::vector<float> water = world.read_values(surface.water_level, region);
  const auto drawn =
      drawn_height.empty() ? std::vector<float>() : world.read_values(drawn_height, region);
  std::vector<GroundLevel> levels(heights.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    GroundLevel& level = levels[i] = {bounded(heights[i]), bounded(water[i])};
    if (!drawn.empty() && level.water_level <= level.height) {
      // On dry land `water_surface` equals the height. Such a water level moves with the ground.
      if (level.water_level == level.height) level.water_level = bounded(drawn[i]);
      level.height = std::max(bounded(drawn[i]), level.water_level);
    }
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

}  // namespace

std::vector<GroundLevel> read_ground_levels(const WorldView& world, Region region) {
  return read_levels(world, region, "");
}

std::vector<GroundLevel> read_drawn_levels(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  return read_levels(world, region, recipe.surface().drawn_height);
}

}  // namespace ecotone::detail::surface
