#include "surface/vertex_materials.hpp"

#include <algorithm>
#include <array>

#include "surface/lattice.hpp"

namespace ecotone::detail::surface {
namespace {

/// Sums the weights of up to four cells by material.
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

  std::array<Entry, 12> entries_{};
  std::size_t count_ = 0;
};

/// How much each corner of a patch counts at one of its nodes, row by row.
std::array<int, 4> corner_shares(int i, int j, bool hex, bool odd_row) {
  constexpr int n = Lattice::cuts;
  if (!hex) return {(n - i) * (n - j), i * (n - j), (n - i) * j, i * j};
  const int last = odd_row ? std::min(i, j) : std::max(0, i + j - n);
  return {n - i - j + last, i - last, j - last, last};
}

}  // namespace

VertexMaterials::VertexMaterials(const WorldView& world, const Cells& cells)
    : cells_(cells),
      reader_(cells.layout(), cells.patches().grown(0, 1)),
      mixes_(world.read_materials(reader_.region())),
      cliff_material_(world.recipe().surface().cliff_material) {}

MaterialMix VertexMaterials::at(int i, int j, bool cliff) const {
  if (cliff && cliff_material_) {
    const auto material = static_cast<std::uint8_t>(*cliff_material_);
    return {{material, material, material}, {1, 0, 0}};
  }
  constexpr int n = Lattice::cuts;
  const int u = i / n;
  const int v = j / n;
  if (i % n == 0 && j % n == 0) return mixes_[reader_.index(u, v)];
  const auto shares = corner_shares(i % n, j % n, cells_.layout().hex(), cells_.odd_row(v));
  WeightSum weights;
  for (int corner = 0; corner < 4; ++corner) {
    if (shares[corner] == 0) continue;
    weights.add(mixes_[reader_.index(u + corner % 2, v + corner / 2)],
                static_cast<float>(shares[corner]));
  }
  return weights.strongest();
}

}  // namespace ecotone::detail::surface
