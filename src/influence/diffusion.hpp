#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/recipe_info.hpp"
#include "ecotone/runtime.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::influence {

/// The pushes in the ring of cells around a chunk's part of the map.
struct Halo {
  alignas(64) std::array<std::int32_t, chunk_side> top{};
  alignas(64) std::array<std::int32_t, chunk_side> bottom{};
  /// With the corners.
  std::array<std::int32_t, chunk_side + 2> left{};
  std::array<std::int32_t, chunk_side + 2> right{};

  /// Takes one of `slices_of(grid, on_map, 1)` from its chunk's plane.
  void take(const ChunkSlice& slice, Region on_map, const std::int32_t* plane);
  /// Prefetches the part of the top or bottom row that `take` will read.
  static void fetch(const ChunkSlice& slice, const std::int32_t* plane);
  [[nodiscard]] bool empty() const;
};

/// Which cells of a chunk and its ring exchange push.
class Links {
 public:
  static constexpr std::ptrdiff_t stride = chunk_side + 2;

  /// A barrier between an open cell of the chunk and its open neighbour.
  struct Cut {
    Cell cell{};
    Cell neighbour{};
  };

  /// Marks one of `slices_of(grid, on_map, 1)` open where its resistance is not 0; all, given null.
  void open(const ChunkSlice& slice, const float* resistances);
  /// Call these two after the last `open`, in this order. `barriers` are the chunk's edge masks.
  void cut(GridShape shape, Region on_map, const float* barriers);
  void count_neighbours(GridShape shape, Region on_map);
  /// Whether every cell of a whole chunk has all its neighbours.
  [[nodiscard]] bool complete() const;

  /// For rows and columns from -1: 0 if the cell is closed, else 1 plus its open neighbours.
  [[nodiscard]] const std::uint8_t* row(std::int32_t y) const { return &cells_[offset(y)]; }
  /// Those of the cells in these rows. `row` counts their neighbours as open.
  [[nodiscard]] std::span<const Cut> cuts(std::int32_t top, std::int32_t rows) const;

 private:
  static constexpr std::size_t offset(std::int32_t y) {
    return static_cast<std::size_t>((y + 1) * stride + 1);
  }

  std::array<std::uint8_t, stride * stride> cells_{};
  /// Row by row.
  std::vector<Cut> cuts_;
};

/// Planes that will soon be used, or null. A tick is limited by memory, so an update prefetches
/// them, a few lines in each turn of each of its loops.
struct Upcoming {
  /// Those of the next update.
  const std::int32_t* push = nullptr;
  const std::int32_t* target = nullptr;
  const std::int32_t* result = nullptr;
  /// Any other plane.
  const std::int32_t* other = nullptr;
};

/// One update of one push in one chunk. Planes are aligned to 64 bytes, and 0 off the map.
struct Diffusion {
  const LayerInfo* layer = nullptr;
  GridShape shape = GridShape::hex;
  Region on_map;
  const std::int32_t* push = nullptr;
  const std::int32_t* target = nullptr;
  /// With a null halo nothing spreads. With null links, no cell is blocked.
  const Halo* halo = nullptr;
  const Links* links = nullptr;
  Upcoming upcoming{};
};

/// The caller holds `StandardFloats`.
void diffuse(const Diffusion& diffusion, Simd simd, std::int32_t* next);

}  // namespace ecotone::detail::influence
