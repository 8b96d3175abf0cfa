#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ecotone/export.hpp"

namespace ecotone::detail::exporting::raster {

/// The largest value in a 16-bit height map.
inline constexpr double largest_step = 65'535;

/// What a height map holds: the world's height, its biomes' indices, or a formula.
class HeightSource {
 public:
  /// `layer` is as in `ExportOptions`.
  HeightSource(const WorldView& world, std::string layer);

  [[nodiscard]] std::string name() const { return layer_.empty() ? "height" : layer_; }
  [[nodiscard]] bool holds_biomes() const { return layer_ == "biome"; }
  [[nodiscard]] std::vector<float> read(Region cells) const;

  /// The range for values from `least` to `most`. It is never empty.
  [[nodiscard]] ValueRange range_over(float least, float most) const;
  /// As `ecotone::shared_range` describes it.
  [[nodiscard]] std::optional<ValueRange> shared_range(const Progress& progress) const;

 private:
  [[nodiscard]] ValueRange range_on_map(const Progress& progress) const;
  [[nodiscard]] std::optional<ValueRange> range_of_formula() const;

  Snapshot world_;
  /// Empty for the height.
  std::string layer_;
};

}  // namespace ecotone::detail::exporting::raster
