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

/// The values of some of a chunk's cells, in little room: as indices into a palette where few are
/// distinct, else one after another, or as a share of a plane that exists anyway.
class RememberedPlane {
 public:
  /// `existing`, unless null, is a whole plane that is kept in place of a copy if it has the same
  /// values at these cells.
  RememberedPlane(const CellMask& cells, const float* values,
                  const std::shared_ptr<const float>& existing = nullptr);

  [[nodiscard]] const CellMask& cells() const { return cells_; }
  /// Leaves the other cells of `values` as they are.
  void unpack(float* values) const;
  /// The same for only those of its cells that are `wanted`.
  void unpack(const CellMask& wanted, float* values) const;

  /// A copy without the `dropped` cells, and with `values` at the `written` ones, which are others.
  /// It seldom packs the rest again, so that a few cells are quick to change.
  [[nodiscard]] RememberedPlane with(const CellMask& written, const float* values,
                                     const CellMask& dropped,
                                     const std::shared_ptr<const float>& existing = nullptr) const;

 private:
  explicit RememberedPlane(const CellMask& cells) : cells_(cells) {}

  [[nodiscard]] bool pack_with_palette(const float* values, std::size_t count);
  [[nodiscard]] bool write_with_palette(const CellMask& written, const float* values);
  [[nodiscard]] std::size_t index_at(std::size_t cell) const;
  void set_index(std::size_t cell, std::size_t index);
  /// Fills `values_` from those of `old`, which has no palette.
  void splice(const RememberedPlane& old, const CellMask& written, const float* values);

  CellMask cells_;
  std::shared_ptr<const float> shared_;
  /// The palette, or else a value for each of the cells.
  std::vector<std::uint32_t> values_;
  bool has_palette_ = false;
  /// 0, 1, 2, 4 or 8, so that no index lies across two bytes.
  std::size_t index_bits_ = 0;
  /// For every cell of the chunk, so that adding a cell moves no other.
  std::vector<std::uint8_t> indices_;
};

}  // namespace ecotone::detail::state
