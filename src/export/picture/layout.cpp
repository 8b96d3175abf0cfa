#include "export/picture/layout.hpp"

#include "export/region.hpp"
#include "grid/clip.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr int largest_default_scale = 48;

std::int64_t even_corner(std::int32_t first) {
  return (std::int64_t{first} - Layout::margin - 2) & ~std::int64_t{1};
}

/// The values in [low, high] that equal `value` modulo `period`. A period of 0 means no wrap.
std::vector<std::int64_t> repeats(std::int64_t value, std::int64_t period, std::int64_t low,
                                  std::int64_t high) {
  if (period == 0)
    return value >= low && value <= high ? std::vector{value} : std::vector<std::int64_t>{};
  std::vector<std::int64_t> all;
  for (value = low + floor_mod(value - low, period); value <= high; value += period) {
    all.push_back(value);
  }
  return all;
}

}  // namespace

Layout::Layout(const Grid& grid, const ExportOptions& options, int usual_side)
    : grid_(grid),
      region_(region_to_write(grid, options.region)),
      corner_x_(even_corner(region_.x)),
      corner_y_(even_corner(region_.y)) {
  check_pixels_per_cell(options.pixels_per_cell);
  const int fitting = usual_side / std::max(region_.width, region_.height);
  scale_ = static_cast<float>(options.pixels_per_cell > 0
                                  ? options.pixels_per_cell
                                  : std::clamp(fitting, 1, largest_default_scale));

  // The box is that of the region's cells, both shifted and unshifted.
  const Point spacing = grid.spacing();
  const bool pointy = grid.shape() == GridShape::hex;
  const bool flat = grid.shape() == GridShape::hex_flat;
  const double tip = 1 / std::sqrt(3.0);
  const Point reach{flat ? tip : 0.5, pointy ? tip : 0.5};
  const LocalCell first = to_local({region_.x, region_.y});
  first_pixel_ = {static_cast<float>(first.column * spacing.x - reach.x),
                  static_cast<float>(first.row * spacing.y - reach.y)};
  const auto pixels = [&](double cells) {
    return static_cast<std::int64_t>(std::ceil(cells * scale_));
  };
  width_ = pixels((region_.width - 1) * spacing.x + 2 * reach.x + (pointy ? 0.5 : 0));
  height_ = pixels((region_.height - 1) * spacing.y + 2 * reach.y + (flat ? 0.5 : 0));
  find_steps();
}

void Layout::find_steps() {
  for (const int parity : {0, 1}) {
    const LocalCell from{2 + parity, 2 + parity};
    std::vector<Step>& steps = steps_[parity];
    for (int row = -1; row <= 1; ++row) {
      for (int column = -1; column <= 1; ++column) {
        const Vec way = centre({from.column + column, from.row + row}) - centre(from);
        if (length(way) > 0 && length(way) < 1.5F) steps.push_back({{column, row}, way});
      }
    }
    std::ranges::stable_partition(steps, [](const Step& step) { return length(step.way) < 1.1F; });
  }
}

Point Layout::origin() const {
  const Point spacing = grid_.spacing();
  return {static_cast<double>(corner_x_) * spacing.x, static_cast<double>(corner_y_) * spacing.y};
}

std::vector<LocalCell> Layout::copies_of(Cell cell) const {
  const LocalCell first = to_local({region_.x, region_.y});
  const auto columns = repeats(cell.x - corner_x_, grid_.wraps_x() ? grid_.size().width : 0,
                               first.column - margin, first.column + region_.width + margin);
  const auto rows = repeats(cell.y - corner_y_, grid_.wraps_y() ? grid_.size().height : 0,
                            first.row - margin, first.row + region_.height + margin);
  std::vector<LocalCell> copies;
  for (const std::int64_t row : rows) {
    for (const std::int64_t column : columns) {
      copies.push_back({static_cast<int>(column), static_cast<int>(row)});
    }
  }
  return copies;
}

std::vector<LocalCell> Layout::copies_in_region(Cell cell) const {
  std::vector<LocalCell> copies = copies_of(cell);
  std::erase_if(copies, [&](LocalCell local) { return !in_region(local); });
  return copies;
}

bool Layout::in_region(LocalCell local) const {
  const LocalCell first = to_local({region_.x, region_.y});
  return local.column >= first.column && local.column < first.column + region_.width &&
         local.row >= first.row && local.row < first.row + region_.height;
}

Window::Window(const Layout& layout, int top, int bottom)
    : top_(top),
      bottom_(bottom),
      columns_(layout.nearest(layout.position(static_cast<int>(layout.width()), top)).column +
               Layout::margin + 1),
      first_row_(layout.nearest(layout.position(0, top)).row - Layout::margin),
      end_row_(layout.nearest(layout.position(0, bottom)).row + Layout::margin + 1) {
  cells_ = cells_on_map(layout.grid(), layout.x_of(0), layout.y_of(first_row_),
                        layout.x_of(columns_), layout.y_of(end_row_));
  first_cell_ = layout.to_local({cells_.x, cells_.y});
}

}  // namespace ecotone::detail::exporting::picture
