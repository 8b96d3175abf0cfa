#include "surface/vertex_materials.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ecotone::detail::surface {
namespace {

/// Sums the weights of up to four cells and the rock by material.
class WeightSum {
 public:
  void add(const MaterialMix& mix, float share) {
    for (std::size_t k = 0; k < mix.weights.size(); ++k) {
      const float weight = mix.weights[k] * share;
      if (weight <= 0) continue;
      std::size_t slot = 0;
      while (slot < count_ && entries_[slot].material != mix.materials[k]) ++slot;
      count_ = std::max(count_, slot + 1);
      entries_[slot] = {mix.materials[k], entries_[slot].weight + weight};
    }
  }

  /// As for cells: the three strongest, minus the fourth's weight, so that each fades in from zero.
  [[nodiscard]] MaterialMix strongest() {
    MaterialMix mix;
    if (count_ == 0) return mix;
    std::partial_sort(entries_.begin(), entries_.begin() + 4, entries_.end(), [](Entry a, Entry b) {
      return a.weight != b.weight ? a.weight > b.weight : a.material < b.material;
    });
    const float cut = entries_[0].weight > entries_[3].weight ? entries_[3].weight : 0;
    float sum = 0;
    for (std::size_t k = 0; k < 3; ++k) sum += entries_[k].weight - cut;
    for (std::size_t k = 0; k < 3; ++k) {
      mix.weights[k] = (entries_[k].weight - cut) / sum;
      mix.materials[k] = entries_[mix.weights[k] > 0 ? k : 0].material;
    }
    return mix;
  }

 private:
  struct Entry {
    std::uint8_t material = 0;
    float weight = 0;
  };

  std::array<Entry, 13> entries_{};
  std::size_t count_ = 0;
};

}  // namespace

std::vector<MaterialMix> vertex_materials(const WorldView& world, const Cells& cells,
                                          std::span<const GroundVertex> vertices) {
  const BlockReader reader(cells.layout(), cells.patches().grown(0, 2));
  const std::vector<MaterialMix> mixes = world.read_materials(reader.region());
  const auto cliff_material = world.recipe().surface().cliff_material;
  const auto rock = static_cast<std::uint8_t>(cliff_material.value_or(0));
  const MaterialMix bare{{rock, rock, rock}, {1, 0, 0}};

  const auto blend = [&](const GroundVertex& vertex) {
    const float rock_share = cliff_material && vertex.rock > vertex.plain_rock
                                 ? ease(0.4F, 0.8F, {vertex.rock}).value
                                 : 0;
    if (cliff_material && vertex.plain_rock == 1) return bare;
    const auto [u, v, s, t] = cells.locate(vertex.u, vertex.v);
    std::array shares = cells.layout().corner_shares(s, t, cells.odd_row(v));
    const auto mix_at = [&, left = u, top = v](int corner) -> const MaterialMix& {
      return mixes[reader.index(left + corner % 2, top + corner / 2)];
    };
    // A level top is all of one cell, and every vertex on it is nearest to that cell.
    const auto nearest = static_cast<int>(std::ranges::max_element(shares) - shares.begin());
    if (cells.style() == SurfaceStyle::prism) {
      const std::uint8_t strongest = mix_at(nearest).materials[0];
      return MaterialMix{{strongest, strongest, strongest}, {1, 0, 0}};
    }
    if (rock_share == 0 && (shares[nearest] == 1 || cells.style() == SurfaceStyle::board))
      return mix_at(nearest);
    WeightSum weights;
    for (int corner = 0; corner < 4; ++corner)
      weights.add(mix_at(corner), shares[corner] * (1 - rock_share));
    weights.add(bare, rock_share);
    return weights.strongest();
  };
  std::vector<MaterialMix> materials(vertices.size());
  std::ranges::transform(vertices, materials.begin(), blend);
  return materials;
}

}  // namespace ecotone::detail::surface
