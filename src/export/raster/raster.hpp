#pragma once

#include <array>
#include <functional>

#include "base/parallel.hpp"
#include "ecotone/export.hpp"
#include "export/files.hpp"

namespace ecotone::detail::exporting::raster {

/// Where the pixels of a height map or a splat map lie. They span the box around the centres of the
/// region's cells.
class Raster {
 public:
  /// The cells that a pixel lies between, as indices into an array over its band's cells.
  struct Sample {
    std::array<std::size_t, 4> cells{};
    std::array<double, 4> shares{};
  };

  /// Some whole rows of pixels.
  struct Band {
    int top = 0;
    int bottom = 0;
    Region cells{};
  };

  /// Checks the options.
  Raster(const Grid& grid, const ExportOptions& options);

  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] Region region() const { return region_; }
  /// The keys that all sidecars have.
  [[nodiscard]] Json description() const;

  /// From the top down. A band is small enough to hold in memory.
  void for_each_band(const std::function<void(const Band&)>& visit) const;
  /// Calls `visit(pixel, sample)` on many threads. Pixels count from the band's first.
  template <class Visit>
  void for_each_sample(Executor& executor, const Band& band, const Visit& visit) const {
    parallel_for(executor, band.bottom - band.top, [&](std::size_t row) {
      const int y = band.top + static_cast<int>(row);
      for (int x = 0; x < width(); ++x) visit(row * width() + x, sample(band, x, y));
    });
  }

 private:
  [[nodiscard]] Sample sample(const Band& band, int x, int y) const;

  Grid grid_;
  Region region_;
  Progress progress_;
  Size size_;
  /// The distance between pixels, in columns and rows.
  Point step_;
};

}  // namespace ecotone::detail::exporting::raster
