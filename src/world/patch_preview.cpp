#include <algorithm>

#include "base/fail.hpp"
#include "ecotone/patch.hpp"
#include "evaluate/reading.hpp"
#include "state/access.hpp"
#include "world/migration.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::world;

namespace {

/// A large region comes in bands, so that little of it is in memory at once.
std::vector<Region> regions_to_compare(const state::State& state, std::optional<Region> region) {
  const Grid& grid = state.engine->spec.grid;
  std::vector<Region> regions;
  if (!region && !grid.finite()) {
    state.chunks.for_each(
        [&](const state::ChunkState& chunk) { regions.push_back(region_of(grid, chunk.chunk)); });
    return regions;
  }
  const Region whole = region ? *region : grid.bounds();
  if (checked_area(grid, whole) == 0) return regions;
  constexpr std::int32_t band = 4 * chunk_side;
  for (std::int32_t row = 0; row < whole.height; row += band)
    regions.push_back({whole.x, whole.y + row, whole.width, std::min(band, whole.height - row)});
  return regions;
}

struct ComparedCells {
  ComparedCells(const Snapshot& world, Region region)
      : biomes(world.read_biomes(region)),
        heights(world.read_heights(region)),
        water_levels(world.read_values(world.recipe().surface().water_level, region)) {}

  std::vector<std::uint8_t> biomes;
  std::vector<float> heights;
  std::vector<float> water_levels;
};

}  // namespace

PatchPreview preview_patch(const WorldView& world, const Recipe& recipe, Inputs inputs,
                           const PatchOptions& options, std::optional<Region> region) {
  const Snapshot before = world.snapshot();
  const std::vector<Region> regions = regions_to_compare(*Access::state(before), region);
  Migration migration(before, recipe, std::move(inputs), options);
  PatchPreview preview{migration.losses(), migration.refused(), migration.kept_overrides()};
  if (regions.empty()) return preview;

  const Snapshot after = Access::snapshot(
      std::make_shared<const state::State>(migration.new_state()), nullptr, nullptr);
  const state::Renumbering biomes =
      state::renumber(names_of(before.recipe().biomes()), names_of(after.recipe().biomes()),
                      recipe::Names::biome, migration.renamed());
  for (const Region part : regions) {
    const ComparedCells was(before, part);
    const ComparedCells now(after, part);
    preview.compared_cells += part.area();
    for (std::size_t i = 0; i < part.area(); ++i) {
      const bool turned = biomes[was.biomes[i]] != std::size_t{now.biomes[i]};
      const bool moved =
          was.heights[i] != now.heights[i] || was.water_levels[i] != now.water_levels[i];
      preview.changed_biomes += turned ? 1 : 0;
      preview.changed_cells += turned || moved ? 1 : 0;
    }
  }
  return preview;
}

}  // namespace ecotone
