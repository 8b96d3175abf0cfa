#include <hwy/cache_control.h>

#include <algorithm>

#include "grid/steps.hpp"
#include "influence/diffusion.hpp"

namespace ecotone::detail::influence {

void Halo::take(const ChunkSlice& slice, Region on_map, const std::int32_t* plane) {
  const std::int32_t* from = plane + index_in_chunk(slice.chunk_x, slice.chunk_y);
  if (slice.window_x == 0 || slice.window_x > on_map.width) {
    std::int32_t* to = (slice.window_x == 0 ? left : right).data() + slice.window_y;
    for (std::int32_t y = 0, rows = slice.height; y < rows; ++y) to[y] = from[y * chunk_side];
  } else if (slice.window_y == 0 || slice.window_y > on_map.height) {
    std::copy_n(from, slice.width, (slice.window_y == 0 ? top : bottom).data());
  }
}

void Halo::fetch(const ChunkSlice& slice, const std::int32_t* plane) {
  const std::int32_t* from = plane + index_in_chunk(slice.chunk_x, slice.chunk_y);
  for (std::int32_t x = 0; x < slice.width && slice.height == 1; x += 16) hwy::Prefetch(from + x);
}

bool Halo::empty() const {
  const auto zeros = [](const auto& side) { return side == std::decay_t<decltype(side)>{}; };
  return zeros(top) && zeros(bottom) && zeros(left) && zeros(right);
}

void Links::open(const ChunkSlice& slice, const float* resistances) {
  const std::int32_t width = slice.width;
  for (std::int32_t y = 0; y < slice.height; ++y) {
    std::uint8_t* to = &cells_[offset(slice.window_y + y - 1) + slice.window_x - 1];
    if (resistances == nullptr) {
      std::fill_n(to, width, 1);
      continue;
    }
    const float* from = resistances + index_in_chunk(slice.chunk_x, slice.chunk_y + y);
    for (std::int32_t x = 0; x < width; ++x) to[x] = from[x] != 0 ? 1 : 0;
  }
}

void Links::cut(GridShape shape, Region on_map, const float* barriers) {
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    for (std::int32_t x = 0; x < on_map.width; ++x) {
      const auto mask = static_cast<unsigned>(barriers[index_in_chunk(x, y)]);
      if (mask == 0 || row(y)[x] == 0) continue;
      const std::span<const Step> steps = directions_from(shape, {x, y});
      for (std::size_t i = 0; i < steps.size(); ++i) {
        const Cell other{x + steps[i].x, y + steps[i].y};
        if ((mask >> i & 1U) != 0 && row(other.y)[other.x] != 0) cuts_.push_back({{x, y}, other});
      }
    }
  }
}

std::span<const Links::Cut> Links::cuts(std::int32_t top, std::int32_t rows) const {
  const auto from_row = [&](std::int32_t y) {
    return std::ranges::lower_bound(cuts_, y, {}, [](const Cut& each) { return each.cell.y; });
  };
  return {from_row(top), from_row(top + rows)};
}

void Links::count_neighbours(GridShape shape, Region on_map) {
  const auto flags = cells_;
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    const std::uint8_t* above = &flags[offset(y - 1)];
    const std::uint8_t* here = &flags[offset(y)];
    const std::uint8_t* below = &flags[offset(y + 1)];
    // A hex has a square's four neighbours, and two of its diagonals.
    std::array<std::uint8_t, chunk_side> counts{};
    for (std::int32_t x = 0; x < chunk_side; ++x) {
      counts[x] = static_cast<std::uint8_t>(1 + here[x - 1] + here[x + 1] + above[x] + below[x]);
    }
    if (shape == GridShape::hex) {
      const std::int32_t side = (y & 1) != 0 ? 1 : -1;
      for (std::int32_t x = 0; x < chunk_side; ++x) counts[x] += above[x + side] + below[x + side];
    } else if (shape == GridShape::hex_flat) {
      for (std::int32_t x = 0; x < chunk_side; x += 2) {
        counts[x] += above[x - 1] + above[x + 1];
        counts[x + 1] += below[x] + below[x + 2];
      }
    }
    for (std::int32_t x = 0; x < chunk_side; ++x) counts[x] = here[x] != 0 ? counts[x] : 0;
    std::copy_n(counts.data(), on_map.width, &cells_[offset(y)]);
  }
}

bool Links::complete() const {
  return cuts_.empty() && std::find(cells_.begin(), cells_.end(), 0) == cells_.end();
}

}  // namespace ecotone::detail::influence
