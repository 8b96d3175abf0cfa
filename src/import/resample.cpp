#include <algorithm>
#include <cmath>
#include <utility>

#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

/// The two pixels on either side of a point, and how far it is from the first to the second.
struct PixelPair {
  std::size_t first = 0;
  std::size_t second = 0;
  double share = 0;
};

/// The share that a pixel has in a cell.
struct PixelWeight {
  std::size_t pixel = 0;
  double weight = 0;
};

/// For each column or each row of the map.
using AxisWeights = std::vector<std::vector<PixelWeight>>;

/// Maps one axis of the map onto the image. A place counts columns or rows from the centre of the
/// first. A shifted hex is half a place further on.
class ImageAxis {
 public:
  ImageAxis(std::int32_t cells, std::int32_t pixels, bool wraps, bool staggered)
      : pixels_(pixels),
        wraps_(wraps),
        last_(cells - (staggered ? 0.5 : 1)),
        span_(wraps ? cells : last_ + 1) {}

  /// Puts the first pixel's centre at `origin`. False if the image then does not fit this map.
  bool place(double origin, double spacing) {
    start_ = origin - spacing / 2;
    span_ = pixels_ * spacing;
    // A placed image need not be continuous across the map's wrap.
    wraps_ = false;
    const double final_centre = origin + (pixels_ - 1) * spacing;
    return spacing > 1e-6 && std::abs(origin) < 0.75 && std::abs(final_centre - last_) < 1.25;
  }

  [[nodiscard]] PixelPair at(double place, ImageFilter filter) const {
    const double from_edge = (place - start_) * pixels_ / span_;
    if (filter == ImageFilter::nearest) return {pixel(from_edge), pixel(from_edge), 0};
    const double before = std::floor(from_edge - 0.5);
    return {pixel(before), pixel(before + 1), from_edge - 0.5 - before};
  }

  /// The pixels under each of `cells` cells, by how much of them it covers. A cell counts as at
  /// least a pixel wide, so an image that is enlarged is interpolated.
  [[nodiscard]] AxisWeights covered(std::int32_t cells, double shift) const {
    const double reach = std::max(pixels_ / span_, 1.0) / 2;
    AxisWeights all(static_cast<std::size_t>(cells));
    for (std::size_t cell = 0; cell < all.size(); ++cell) {
      const double centre = (static_cast<double>(cell) + shift - start_) * pixels_ / span_;
      for (double edge = std::floor(centre - reach); edge < centre + reach; ++edge) {
        const double overlap = std::min(edge + 1, centre + reach) - std::max(edge, centre - reach);
        all[cell].push_back({pixel(edge), overlap / (2 * reach)});
      }
    }
    return all;
  }

 private:
  [[nodiscard]] std::size_t pixel(double from_edge) const {
    if (wraps_ && from_edge < 0) from_edge += pixels_;
    if (wraps_ && from_edge >= pixels_) from_edge -= pixels_;
    return static_cast<std::size_t>(std::clamp(from_edge, 0.0, pixels_ - 1));
  }

  double pixels_;
  bool wraps_;
  double last_;
  /// The places that the image covers.
  double span_;
  double start_ = -0.5;
};

double between(double first, double second, double share) {
  return first + (second - first) * share;
}

enum class Along { rows, columns };

ImagePlane averaged(const ImagePlane& image, Along axis, const AxisWeights& weights) {
  ImagePlane result{image.size};
  (axis == Along::rows ? result.size.width : result.size.height) =
      static_cast<std::int32_t>(weights.size());
  result.pixels.reserve(Region{0, 0, result.size.width, result.size.height}.area());
  const auto width = static_cast<std::size_t>(image.size.width);
  for (std::size_t y = 0; std::cmp_less(y, result.size.height); ++y) {
    for (std::size_t x = 0; std::cmp_less(x, result.size.width); ++x) {
      double sum = 0;
      for (const auto& [pixel, weight] : weights[axis == Along::rows ? x : y]) {
        sum += weight * image.pixels[axis == Along::rows ? y * width + pixel : pixel * width + x];
      }
      result.pixels.push_back(static_cast<float>(sum));
    }
  }
  return result;
}

/// Takes that axis first which leaves the smaller image in between.
std::vector<float> averaged(const ImagePlane& image, const AxisWeights& across,
                            const AxisWeights& down) {
  const auto [width, height] = image.size;
  if (std::ssize(across) * std::int64_t{height} <= std::ssize(down) * std::int64_t{width}) {
    return averaged(averaged(image, Along::rows, across), Along::columns, down).pixels;
  }
  return averaged(averaged(image, Along::columns, down), Along::rows, across).pixels;
}

}  // namespace

std::vector<float> resample(ImagePlane image, const Grid& grid, ImageFilter filter,
                            const std::optional<ImagePlacement>& placement) {
  const Size map = grid.size();
  if (image.size == map) return std::move(image.pixels);
  const bool shifts_rows = grid.shape() == GridShape::hex && map.height > 1;
  const bool shifts_columns = grid.shape() == GridShape::hex_flat && map.width > 1;
  ImageAxis across(map.width, image.size.width, grid.wraps_x(), shifts_rows);
  ImageAxis down(map.height, image.size.height, grid.wraps_y(), shifts_columns);
  if (placement) {
    const Point unit = grid.spacing();
    ImageAxis placed_across = across;
    ImageAxis placed_down = down;
    if (placed_across.place(placement->origin.x / unit.x, placement->spacing.x / unit.x) &&
        placed_down.place(placement->origin.y / unit.y, placement->spacing.y / unit.y)) {
      across = placed_across;
      down = placed_down;
    }
  }

  if (filter == ImageFilter::average) {
    const auto shifted_by = [&](double right, double below) {
      return averaged(image, across.covered(map.width, right), down.covered(map.height, below));
    };
    std::vector<float> cells = shifted_by(0, 0);
    if (!shifts_rows && !shifts_columns) return cells;
    const std::vector<float> shifted = shifts_rows ? shifted_by(0.5, 0) : shifted_by(0, 0.5);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Cell cell = grid.bounds().cell(i);
      if ((shifts_rows ? cell.y : cell.x) % 2 == 1) cells[i] = shifted[i];
    }
    return cells;
  }

  std::vector<float> cells;
  cells.reserve(grid.bounds().area());
  for (std::int32_t y = 0; y < map.height; ++y) {
    for (std::int32_t x = 0; x < map.width; ++x) {
      const PixelPair columns = across.at(x + (shifts_rows && y % 2 == 1 ? 0.5 : 0), filter);
      const PixelPair rows = down.at(y + (shifts_columns && x % 2 == 1 ? 0.5 : 0), filter);
      const auto in_row = [&](std::size_t row) {
        const float* pixels = &image.pixels[row * static_cast<std::size_t>(image.size.width)];
        return between(pixels[columns.first], pixels[columns.second], columns.share);
      };
      cells.push_back(
          static_cast<float>(between(in_row(rows.first), in_row(rows.second), rows.share)));
    }
  }
  return cells;
}

}  // namespace ecotone::detail::importing
