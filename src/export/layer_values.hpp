#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::detail::exporting {

/// What `ExportOptions::layer` names: the world's height, the indices of its biomes or of a class's
/// members, or a formula.
class LayerValues {
 public:
  LayerValues(Recipe recipe, std::string layer);

  [[nodiscard]] std::string name() const { return formula_.empty() ? "height" : formula_; }
  /// Empty for the height.
  [[nodiscard]] const std::string& formula() const { return formula_; }
  [[nodiscard]] bool is_biomes() const { return formula_ == "biome"; }
  /// The biomes or the class's members that the values are indices of; otherwise empty.
  [[nodiscard]] std::span<const BiomeInfo> choices() const;
  [[nodiscard]] bool is_choice() const { return !choices().empty(); }

  [[nodiscard]] std::vector<float> read(const WorldView& world, Region cells) const;
  /// Throws if the world has no such value. It reads one cell of the region.
  void check(const WorldView& world, Region region) const {
    static_cast<void>(read(world, {region.x, region.y, 1, 1}));
  }
  /// The lowest and the highest value. It reads the region in bands. With `explored_by`, only the
  /// cells that this player has seen count, and both are 0 if there are none.
  [[nodiscard]] std::pair<float, float> minmax(const WorldView& world, Region region,
                                               const Progress& progress = {},
                                               std::optional<int> explored_by = {}) const;

 private:
  Recipe recipe_;
  std::string formula_;
};

}  // namespace ecotone::detail::exporting
