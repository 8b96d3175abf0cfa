#include "surface/layout.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.hpp"

namespace ecotone::detail::surface {
namespace {

using CellLimits = std::numeric_limits<std::int32_t>;

Axis axis_of(std::int32_t size, bool wraps) {
  return size > 0 ? Axis{0, size - 1, wraps} : Axis{CellLimits::min(), CellLimits::max(), false};
}

struct Run {
  std::int64_t first = 0;
  int count = 0;
};

std::optional<Run> patches_of_cells(const Axis& axis, std::int64_t first, int count) {
  if (axis.wraps) return Run{first, count};
  if (first < axis.first || first + count - 1 > axis.last) return std::nullopt;
  return first == axis.first ? Run{first - 1, count + 1} : Run{first, count};
}

inline std::optional<Run> patches_within(const Axis& axis, double low, double high) {
  const auto first = static_cast<double>(axis.wraps ? CellLimits::min() : axis.first - 1);
  const auto last = static_cast<double>(axis.wraps ? CellLimits::max() : axis.last);
  const bool overlaps = high >= first && low <= last + 1;
  if (!overlaps) return std::nullopt;
  // Without SSE4, `std::floor` takes longer than all the rest.
  const auto patch = [&](double at) {
    at = std::clamp(at, first, last);
    const auto whole = static_cast<std::int64_t>(at);
    return static_cast<double>(whole) > at ? whole - 1 : whole;
  };
  return Run{patch(low), static_cast<int>(patch(high) - patch(low)) + 1};
}

std::optional<Block> block_of(std::optional<Run> along, std::optional<Run> across) {
  if (!along || !across) return std::nullopt;
  return Block{along->first, across->first, along->count, across->count};
}

double row_shift(bool hex, std::int64_t row) { return hex && (row & 1) != 0 ? 0.5 : 0; }

}  // namespace

Layout::Layout(const Grid& grid)
    : hex_(grid.shape() != GridShape::square),
      swapped_(grid.shape() == GridShape::hex_flat),
      row_spacing_(swapped_ ? grid.spacing().x : grid.spacing().y),
      along_(axis_of(grid.size().width, grid.wraps_x())),
      across_(axis_of(grid.size().height, grid.wraps_y())) {
  if (swapped_) std::swap(along_, across_);
}

Block Layout::patches_of(Region region) const {
  if (region.width < 1 || region.height < 1) {
    fail(ErrorKind::argument, "a mesh needs at least one cell, not {}x{}", region.width,
         region.height);
  }
  if (region.width > max_mesh_side || region.height > max_mesh_side) {
    fail(ErrorKind::limit, "a mesh of {}x{} cells is past the limit of {} a side", region.width,
         region.height, max_mesh_side);
  }
  const Region rows = swapped_ ? Region{region.y, region.x, region.height, region.width} : region;
  const auto block = block_of(patches_of_cells(along_, rows.x, rows.width),
                              patches_of_cells(across_, rows.y, rows.height));
  if (!block) {
    fail(ErrorKind::argument, "the region {},{},{}x{} is not all on the map", region.x, region.y,
         region.width, region.height);
  }
  return *block;
}

std::optional<Block> Layout::patches_between(GridPoint a, GridPoint b) const {
  return block_of(patches_within(along_, std::min(a.u, b.u) - (hex_ ? 0.5 : 0), std::max(a.u, b.u)),
                  patches_within(across_, std::min(a.v, b.v), std::max(a.v, b.v)));
}

Region Layout::region_of(const Block& cells) const {
  const auto clipped = [](const Axis& axis, std::int64_t first, int count) {
    const std::int64_t low = axis.wraps ? CellLimits::min() : axis.first;
    const std::int64_t high = axis.wraps ? CellLimits::max() : axis.last;
    const std::int64_t start = std::max(first, low);
    return std::pair{static_cast<std::int32_t>(start),
                     static_cast<std::int32_t>(std::min(first + count - 1, high) - start + 1)};
  };
  const auto [u, width] = clipped(along_, cells.u, cells.width);
  const auto [v, height] = clipped(across_, cells.v, cells.height);
  return swapped_ ? Region{v, u, height, width} : Region{u, v, width, height};
}

std::optional<Block> Layout::patch_at(GridPoint place) const {
  const auto row = patches_within(across_, place.v, place.v);
  if (!row) return std::nullopt;
  const double down = place.v - static_cast<double>(row->first);
  const double u =
      place.u - row_shift(hex_, row->first) * (1 - down) - row_shift(hex_, row->first + 1) * down;
  return block_of(patches_within(along_, u, u), row);
}

GridPoint Layout::offset(std::int64_t u, std::int64_t v) const {
  const auto rim_offset = [](const Axis& axis, std::int64_t cell, double otherwise) {
    if (axis.is_rim_before(cell)) return 0.5;
    return axis.is_rim_after(cell) ? -0.5 : otherwise;
  };
  if (!hex_) return {rim_offset(along_, u, 0), rim_offset(across_, v, 0)};
  return {std::max(0.0, rim_offset(along_, u, row_shift(hex_, v))), 0};
}

Cell Layout::cell_at(GridPoint place) const {
  const auto on_map = [](const Axis& axis, double cell) {
    const auto whole = static_cast<std::int64_t>(std::floor(cell));
    return axis.wraps ? whole : axis.nearest(whole);
  };
  Cell best;
  double least = std::numeric_limits<double>::max();
  for (const int below : {0, 1}) {
    const std::int64_t v = on_map(across_, place.v + below);
    const std::int64_t u = on_map(along_, place.u - row_shift(hex_, v) + 0.5);
    const double du = place.u - static_cast<double>(u) - row_shift(hex_, v);
    const double dv = (place.v - static_cast<double>(v)) * row_spacing_;
    if (du * du + dv * dv >= least) continue;
    least = du * du + dv * dv;
    best = {static_cast<std::int32_t>(along_.nearest(u)),
            static_cast<std::int32_t>(across_.nearest(v))};
  }
  return swapped_ ? Cell{best.y, best.x} : best;
}

GridPoint origin_of(const Layout& layout, Region region) {
  const Cell first = layout.swapped() ? Cell{region.y, region.x} : Cell{region.x, region.y};
  return {first.x + row_shift(layout.hex(), first.y), static_cast<double>(first.y)};
}

}  // namespace ecotone::detail::surface
