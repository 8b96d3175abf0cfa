#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "ecotone/world_view.hpp"

/// What covers the ground: a recipe's materials, or its biomes if it has none.
namespace ecotone::detail::exporting {

[[nodiscard]] inline std::vector<MaterialInfo> covers_of(const Recipe& recipe) {
  std::vector<MaterialInfo> covers(recipe.materials().begin(), recipe.materials().end());
  if (!covers.empty()) return covers;
  for (const BiomeInfo& biome : recipe.biomes()) {
    covers.push_back({.name = biome.name, .color = biome.color});
  }
  return covers;
}

/// What cliffs and mountains are made of.
[[nodiscard]] inline MaterialInfo bare_rock_of(const Recipe& recipe) {
  if (const auto index = recipe.surface().cliff_material) return recipe.materials()[*index];
  return {.color = {0x85, 0x7d, 0x73}, .pattern = Pattern::rock};
}

[[nodiscard]] inline std::vector<MaterialMix> read_cover_mixes(const WorldView& world,
                                                               Region region) {
  if (!world.recipe().materials().empty()) return world.read_materials(region);
  std::vector<MaterialMix> mixes;
  mixes.reserve(region.area());
  for (const std::uint8_t biome : world.read_biomes(region)) {
    mixes.push_back({{biome, biome, biome}, {1, 0, 0}});
  }
  return mixes;
}

/// Sums mixes by cover, for up to `most` covers.
template <std::size_t most>
class CoverTally {
 public:
  struct Entry {
    std::uint8_t cover = 0;
    double weight = 0;
  };

  void add(const MaterialMix& mix, double share) {
    for (std::size_t i = 0; i < mix.weights.size(); ++i) {
      const double weight = mix.weights[i] * share;
      if (weight <= 0) continue;
      std::size_t slot = 0;
      while (slot < count_ && entries_[slot].cover != mix.materials[i]) ++slot;
      count_ = std::max(count_, slot + 1);
      entries_[slot] = {mix.materials[i], entries_[slot].weight + weight};
    }
  }

  [[nodiscard]] std::span<Entry> entries() { return {entries_.data(), count_}; }

 private:
  std::array<Entry, most> entries_{};
  std::size_t count_ = 0;
};

}  // namespace ecotone::detail::exporting
