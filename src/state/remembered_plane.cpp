#include "state/remembered_plane.hpp"

#include <bit>
#include <utility>

namespace ecotone::detail::state {
namespace {

/// Numbers distinct values in the order in which they come.
class Palette {
 public:
  static constexpr std::size_t most = 256;

  /// `most` if the value is new and there is no room.
  std::size_t index_of(std::uint32_t bits) {
    if (last_ < size_ && values_[last_] == bits) return last_;
    std::size_t slot = (bits * 0x9e3779b1U) >> (32 - table_bits);
    while (table_[slot] != 0 && values_[table_[slot] - 1U] != bits)
      slot = (slot + 1) % table_.size();
    if (table_[slot] == 0) {
      if (size_ == most) return most;
      values_[size_++] = bits;
      table_[slot] = static_cast<std::uint16_t>(size_);
    }
    last_ = table_[slot] - 1U;
    return last_;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::uint32_t* data() const { return values_.data(); }

 private:
  static constexpr int table_bits = 10;

  std::array<std::uint32_t, most> values_{};
  /// An index plus 1, or 0.
  std::array<std::uint16_t, std::size_t{1} << table_bits> table_{};
  std::size_t size_ = 0;
  std::size_t last_ = 0;
};

}  // namespace

void copy_cells(const float* from, const CellMask& cells, float* to) {
  cells.for_each_run([&](std::size_t first, std::size_t count) {
    std::memcpy(to + first, from + first, count * sizeof(float));
  });
}

CellMask unequal_cells(const float* a, const float* b, const CellMask& cells) {
  CellMask unequal;
  cells.for_each_run([&](std::size_t first, std::size_t count) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared
    if (std::memcmp(a + first, b + first, count * sizeof(float)) == 0) return;
    for (std::size_t i = first; i < first + count; ++i) {
      if (bits_at(a, i) != bits_at(b, i)) unequal.set(i);
    }
  });
  return unequal;
}

RememberedPlane::RememberedPlane(const CellMask& cells, const float* values,
                                 const std::shared_ptr<const float>& existing)
    : cells_(cells) {
  const std::size_t count = cells.count();
  has_palette_ = pack_with_palette(values, count);
  if (has_palette_) return;
  // A shared plane outlives its other uses, and then wastes the room of the cells that are not
  // here.
  if (existing && count >= chunk_cells / 2 && !unequal_cells(values, existing.get(), cells).any()) {
    shared_ = existing;
    return;
  }
  values_.resize(count);
  std::size_t next = 0;
  cells.for_each_run([&](std::size_t first, std::size_t run) {
    std::memcpy(&values_[next], values + first, run * sizeof(float));
    next += run;
  });
}

bool RememberedPlane::pack_with_palette(const float* values, std::size_t count) {
  Palette palette;
  std::array<std::uint8_t, chunk_cells> indices;
  std::size_t next = 0;
  bool fits = true;
  cells_.for_each_run([&](std::size_t first, std::size_t run) {
    for (std::size_t i = first; fits && i < first + run; ++i) {
      const std::size_t index = palette.index_of(bits_at(values, i));
      fits = index < Palette::most;
      indices[next++] = static_cast<std::uint8_t>(index);
    }
  });
  if (!fits) return false;
  std::size_t bits = 0;
  while (std::size_t{1} << bits < palette.size()) bits = std::bit_ceil(bits + 1);
  const std::size_t index_bytes = (count * bits + 7) / 8;
  if (index_bytes + palette.size() * sizeof(float) >= count * sizeof(float)) return false;

  values_.assign(palette.data(), palette.data() + palette.size());
  index_bits_ = bits;
  indices_.resize(index_bytes);
  for (std::size_t i = 0; i < count && bits > 0; ++i)
    indices_[i * bits / 8] |= static_cast<std::uint8_t>(indices[i] << i * bits % 8);
  return true;
}

void RememberedPlane::unpack_rows(const CellMask& wanted, float* values) const {
  // Local copies, which the compiler need not read again after each write to `values`.
  const std::uint32_t* const stored = values_.data();
  const std::uint8_t* const indices = indices_.data();
  const std::size_t bits = index_bits_;
  std::size_t passed = 0;
  cells_.for_each_run([&](std::size_t first, std::size_t run) {
    const std::size_t start = std::exchange(passed, passed + run);
    if (!wanted.any_in_row_of(first)) return;
    if (shared_) {
      std::memcpy(values + first, shared_.get() + first, run * sizeof(float));
    } else if (!has_palette_) {
      std::memcpy(values + first, stored + start, run * sizeof(float));
    } else if (bits == 0) {
      for (std::size_t i = 0; i < run; ++i) set_bits_at(values, first + i, stored[0]);
    } else {
      for (std::size_t i = 0, at = start * bits; i < run; ++i, at += bits) {
        const unsigned index = unsigned{indices[at / 8]} >> at % 8 & ((1U << bits) - 1);
        set_bits_at(values, first + i, stored[index]);
      }
    }
  });
}

}  // namespace ecotone::detail::state
