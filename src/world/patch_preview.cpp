#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "grid/checks.hpp"
#include "state/access.hpp"
#include "world/known_view.hpp"
#include "world/migration.hpp"

namespace ecotone::detail::world {
namespace {

/// A large region comes in bands, so that little of it is in memory at once.
std::vector<Region> regions_to_compare(const state::State& state, std::optional<Region> region) {
  const Grid& grid = state.spec().grid;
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

const recipe::Spec& spec_of(const Snapshot& world) { return Access::state(world)->spec(); }

/// Marks the cells whose members or edges differ. One that is renamed counts as the same. A class
/// that only one recipe has counts where it is not at its fallback.
class BoardComparison {
 public:
  BoardComparison(const Snapshot& before, const Snapshot& after, const recipe::Renaming& renamed,
                  Region region)
      : region_(region), differs_(region.area()) {
    compare_classes(before, after, renamed);
    compare_edges(before, after, renamed);
  }

  [[nodiscard]] bool differs(std::size_t cell) const { return differs_[cell]; }

 private:
  void mark_unless_fallback(const Snapshot& world, const ClassInfo& info) {
    const std::vector<std::uint8_t> members = world.read_class(info.name, region_);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (!info.members[members[i]].when.empty()) differs_[i] = true;
    }
  }

  void compare_classes(const Snapshot& before, const Snapshot& after,
                       const recipe::Renaming& renamed) {
    const std::span<const ClassInfo> classes = spec_of(after).classes;
    std::set<std::string> compared;
    for (const ClassInfo& old : spec_of(before).classes) {
      const auto found = std::ranges::find(classes, renamed(recipe::Names::cell_class, old.name),
                                           &ClassInfo::name);
      if (found == classes.end()) {
        mark_unless_fallback(before, old);
        continue;
      }
      compared.insert(found->name);
      std::vector<std::string> names;
      names.reserve(old.members.size());
      for (const BiomeInfo& member : old.members)
        names.push_back(renamed.member(old.name, member.name));
      const std::vector<std::uint8_t> was = before.read_class(old.name, region_);
      const std::vector<std::uint8_t> now = after.read_class(found->name, region_);
      for (std::size_t i = 0; i < was.size(); ++i) {
        if (names[was[i]] != found->members[now[i]].name) differs_[i] = true;
      }
    }
    for (const ClassInfo& info : classes) {
      if (!compared.contains(info.name)) mark_unless_fallback(after, info);
    }
  }

  void compare_edges(const Snapshot& before, const Snapshot& after,
                     const recipe::Renaming& renamed) {
    // By the kind's name in the patch.
    std::map<std::string, std::vector<std::uint8_t>> masks;
    const auto join = [&](const std::string& name, const std::vector<std::uint8_t>& more,
                          auto how) {
      std::vector<std::uint8_t>& joined = masks.try_emplace(name, region_.area()).first->second;
      std::ranges::transform(joined, more, joined.begin(), how);
    };
    for (const EdgeInfo& kind : spec_of(before).edges)
      join(renamed(recipe::Names::edge, kind.name), before.read_edge_masks(kind.name, region_),
           std::bit_or<std::uint8_t>());
    for (const EdgeInfo& kind : spec_of(after).edges)
      join(kind.name, after.read_edge_masks(kind.name, region_), std::bit_xor<std::uint8_t>());
    for (const auto& entry : masks) {
      for (std::size_t i = 0; i < differs_.size(); ++i) {
        if (entry.second[i] != 0) differs_[i] = true;
      }
    }
  }

  Region region_;
  std::vector<bool> differs_;
};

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
}  // namespace ecotone::detail::world

namespace ecotone {

using namespace detail;
using namespace detail::world;

PatchPreview preview_patch(const WorldView& world, const Recipe& recipe, Inputs inputs,
                           const PatchOptions& options, std::optional<Region> region) {
  const Snapshot before = world.snapshot();
  require_true_world(*Access::state(before), "be patched");
  const std::vector<Region> regions = regions_to_compare(*Access::state(before), region);
  Migration migration(before, recipe, std::move(inputs), options);
  PatchPreview preview{migration.losses(), migration.refused(), migration.kept_overrides()};
  if (regions.empty()) return preview;

  const Snapshot after = Access::snapshot(std::make_shared<state::State>(migration.new_state()));
  const state::Renumbering biomes =
      state::renumber(names_of(before.recipe().biomes()), names_of(after.recipe().biomes()),
                      recipe::Names::biome, migration.renamed());
  for (const Region part : regions) {
    const ComparedCells was(before, part);
    const ComparedCells now(after, part);
    const BoardComparison board(before, after, migration.renamed(), part);
    preview.compared_cells += part.area();
    for (std::size_t i = 0; i < part.area(); ++i) {
      const bool other_biome = biomes[was.biomes[i]] != std::size_t{now.biomes[i]};
      const bool other_height =
          was.heights[i] != now.heights[i] || was.water_levels[i] != now.water_levels[i];
      preview.changed_biomes += other_biome ? 1 : 0;
      preview.changed_cells += other_biome || other_height || board.differs(i) ? 1 : 0;
    }
  }
  return preview;
}

}  // namespace ecotone
