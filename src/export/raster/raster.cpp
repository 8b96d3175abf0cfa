#include "export/raster/raster.hpp"

#include <algorithm>
#include <cmath>

#include "export/picture/picture.hpp"
#include "export/region.hpp"
#include "grid/clip.hpp"

namespace ecotone::detail::exporting::raster {
namespace {

constexpr picture::PictureFormat raster_format{"raster", 0, limits::picture_side,
                                               limits::raster_pixels};
/// The most pixels, and the most cells, in one band.
constexpr double band_size = 1 << 19;

/// From the first centre to the last, in columns and rows.
Point span_of(GridShape shape, Region region) {
  return {region.width - (shape == GridShape::hex ? 0.5 : 1),
          region.height - (shape == GridShape::hex_flat ? 0.5 : 1)};
}

/// The quad whose corners are the centres of the cells from (x, y) to (x + 1, y + 1).
struct CellQuad {
  std::int64_t x = 0;
  std::int64_t y = 0;
  /// The weight of each corner at a point, row by row: barycentric on hexes, bilinear on squares.
  std::array<double, 4> shares{};
};

/// The quad under a point. Both are measured in columns and rows, from any cell whose column and
/// row are even.
CellQuad quad_under(GridShape shape, double x, double y) {
  if (shape == GridShape::hex_flat) {
    const auto [row, column, shares] = quad_under(GridShape::hex, y, x);
    return {column, row, {shares[0], shares[2], shares[1], shares[3]}};
  }
  const auto row = static_cast<std::int64_t>(std::floor(y));
  const double down = y - std::floor(y);
  const bool odd = (row & 1) != 0;
  if (shape == GridShape::hex) x -= 0.5 * (odd ? 1 - down : down);
  const double along = x - std::floor(x);
  const double on_hexes = odd ? std::min(along, down) : std::max(0.0, along + down - 1);
  const double last = shape == GridShape::hex ? on_hexes : along * down;
  return {static_cast<std::int64_t>(std::floor(x)),
          row,
          {std::max(0.0, 1 - along - down + last), along - last, down - last, last}};
}

}  // namespace

Raster::Raster(const Grid& grid, const ExportOptions& options)
    : grid_(grid), region_(region_to_write(grid, options.region)), progress_(options.progress) {
  const Point span = span_of(grid.shape(), region_);
  if (options.pixels) {
    size_ = *options.pixels;
    if (size_.width < 2 || size_.height < 2) {
      fail(ErrorKind::argument, "a raster needs at least 2x2 pixels, not {}x{}", size_.width,
           size_.height);
    }
    picture::require_fit(size_.width, size_.height, raster_format);
    step_ = {span.x / (size_.width - 1), span.y / (size_.height - 1)};
    return;
  }

  check_pixels_per_cell(options.pixels_per_cell);
  // With two pixels a cell, the hex centres of both shifted and unshifted rows fall on pixels.
  const bool doubles = grid.shape() != GridShape::square &&
                       std::int64_t{4} * region_.width * region_.height <= limits::raster_pixels &&
                       2 * std::max(region_.width, region_.height) <= limits::picture_side;
  const int usual = doubles ? 2 : 1;
  const double scale = options.pixels_per_cell > 0 ? options.pixels_per_cell : usual;
  const Point per_cell{scale * grid.spacing().x, scale * grid.spacing().y};
  const auto width = static_cast<std::int64_t>(std::ceil(span.x * per_cell.x)) + 1;
  const auto height = static_cast<std::int64_t>(std::ceil(span.y * per_cell.y)) + 1;
  picture::require_fit(width, height, raster_format);
  size_ = {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
  step_ = {1 / per_cell.x, 1 / per_cell.y};
}

Json Raster::description() const {
  const Point cell = grid_.spacing();
  return {{"width", width()},
          {"height", height()},
          {"origin", {region_.x * cell.x, region_.y * cell.y}},
          {"spacing", {step_.x * cell.x, step_.y * cell.y}},
          {"grid", to_string(grid_.shape())},
          {"region", {region_.x, region_.y, region_.width, region_.height}}};
}

void Raster::for_each_band(const std::function<void(const Band&)>& visit) const {
  const double per_row = std::max<double>(width(), region_.width * step_.y);
  const int rows = std::max(1, static_cast<int>(band_size / per_row));
  const auto row_of = [&](int y) { return region_.y + static_cast<std::int64_t>(y * step_.y); };
  for (int top = 0; top < height(); top += rows) {
    const int bottom = std::min(top + rows, height());
    // The last pixels may lie a little past the last cells.
    const std::int64_t first = std::min(row_of(top), std::int64_t{region_.y} + region_.height - 1);
    visit({top, bottom,
           cells_on_map(grid_, std::int64_t{region_.x} - 1, first - 1,
                        std::int64_t{region_.x} + region_.width + 2, row_of(bottom - 1) + 3)});
    if (progress_) progress_("sampling", static_cast<double>(bottom) / height());
  }
}

Raster::Sample Raster::sample(const Band& band, int x, int y) const {
  const CellQuad quad =
      quad_under(grid_.shape(), (region_.x & 1) + x * step_.x, (region_.y & 1) + y * step_.y);
  const std::int64_t column = quad.x + (region_.x & ~1) - band.cells.x;
  const std::int64_t row = quad.y + (region_.y & ~1) - band.cells.y;
  // Past an open border, the outermost cells repeat.
  const auto within = [](std::int64_t at, std::int32_t count) {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(at, 0, count - 1));
  };
  Sample found{.shares = quad.shares};
  for (int corner = 0; corner < 4; ++corner) {
    found.cells[corner] = within(row + corner / 2, band.cells.height) * band.cells.width +
                          within(column + corner % 2, band.cells.width);
  }
  return found;
}

}  // namespace ecotone::detail::exporting::raster
