#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::detail::exporting {

/// What `ExportOptions::layer` names: the world's height, its biomes' indices, or a formula.
class LayerValues {
 public:
  LayerValues(const Recipe& recipe, std::string layer);

  [[nodiscard]] std::string name() const { return formula_.empty() ? "height" : formula_; }
  /// Empty for the height.
  [[nodiscard]] const std::string& formula() const { return formula_; }
  [[nodiscard]] bool is_biomes() const { return formula_ == "biome"; }

  [[nodiscard]] std::vector<float> read(const WorldView& world, Region cells) const;
  /// Throws if the world has no such value. It reads one cell of the region.
  void check(const WorldView& world, Region region) const {
    static_cast<void>(read(world, {region.x, region.y, 1, 1}));
  }
  /// The lowest and the highest value. It reads the region in bands.
  [[nodiscard]] std::pair<float, float> minmax(const WorldView& world, Region region,
                                               const Progress& progress = {}) const;

 private:
  std::string formula_;
};

}  // namespace ecotone::detail::exporting
