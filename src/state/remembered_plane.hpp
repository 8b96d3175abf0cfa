#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "state/cell_mask.hpp"

namespace ecotone::detail::state {

/// One remembered value for each cell of a chunk. Some are integers in the place of floats, so they
/// are copied and compared only as bytes.
using CellValues = std::array<float, chunk_cells>;

[[nodiscard]] inline std::uint32_t bits_at(const float* values, std::size_t cell) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, values + cell, sizeof(bits));
  return bits;
}

inline void set_bits_at(float* values, std::size_t cell, std::uint32_t bits) {
  std::memcpy(values + cell, &bits, sizeof(bits));
}

void copy_cells(const float* from, const CellMask& cells, float* to);
/// Those of `cells` at which the two differ.
[[nodiscard]] CellMask unequal_cells(const float* a, const float* b, const CellMask& cells);

/// The values of some of a chunk's cells, in the least room: as indices into a palette where few
/// are distinct, else one after another, or as a share of a plane that exists anyway.
class RememberedPlane {
 public:
  /// `existing`, unless null, is a whole plane that is kept in place of a copy if it has the same
  /// values at these cells.
  RememberedPlane(const CellMask& cells, const float* values,
                  const std::shared_ptr<const float>& existing = nullptr);

  [[nodiscard]] const CellMask& cells() const { return cells_; }
  /// Leaves the other cells of `values` as they are.
  void unpack(float* values) const { unpack_rows(CellMask::all(), values); }
  /// The same for the rows that have any of the `wanted` cells.
  void unpack_rows(const CellMask& wanted, float* values) const;

 private:
  [[nodiscard]] bool pack_with_palette(const float* values, std::size_t count);

  CellMask cells_;
  std::shared_ptr<const float> shared_;
  /// The palette, or else a value for each of the cells.
  std::vector<std::uint32_t> values_;
  bool has_palette_ = false;
  /// 0, 1, 2, 4 or 8, so that no index lies across two bytes.
  std::size_t index_bits_ = 0;
  std::vector<std::uint8_t> indices_;
};

}  // namespace ecotone::detail::state
