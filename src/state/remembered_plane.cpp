#include "state/remembered_plane.hpp"

#include <algorithm>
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

/// Calls `visit(cell, rank)` for each of the `wanted` cells, with the number of `cells` before it.
template <class Visit>
void for_each_ranked(const CellMask& cells, const CellMask& wanted, Visit visit) {
  std::size_t above = 0;
  for (std::size_t y = 0; y < chunk_side; ++y) {
    const std::uint64_t row = cells.row(y);
    for (std::uint64_t left = wanted.row(y); left != 0; left &= left - 1) {
      const std::uint64_t before = (left - 1) & ~left;
      visit(y * chunk_side + static_cast<std::size_t>(std::countr_zero(left)),
            above + static_cast<std::size_t>(std::popcount(row & before)));
    }
    above += static_cast<std::size_t>(std::popcount(row));
  }
}

}  // namespace

void copy_cells(const float* from, const CellMask& cells, float* to) {
  cells.for_each_run([&](std::size_t first, std::size_t count) {
    std::memcpy(to + first, from + first, count * sizeof(float));
  });
}

CellMask unequal_cells(const float* a, const float* b, const CellMask& cells) {
  CellMask unequal;
  for (std::size_t y = 0; y < chunk_side; ++y) {
    const std::size_t first = y * chunk_side;
    std::uint64_t left = cells.row(y);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared
    if (~left == 0 && std::memcmp(a + first, b + first, chunk_side * sizeof(float)) == 0) continue;
    std::uint64_t columns = 0;
    for (; left != 0; left &= left - 1) {
      const auto x = static_cast<std::size_t>(std::countr_zero(left));
      columns |= std::uint64_t{bits_at(a, first + x) != bits_at(b, first + x)} << x;
    }
    unequal.add_to_row(y, columns);
  }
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

std::size_t RememberedPlane::index_at(std::size_t cell) const {
  if (index_bits_ == 0) return 0;
  const std::size_t at = cell * index_bits_;
  return unsigned{indices_[at / 8]} >> at % 8 & ((1U << index_bits_) - 1);
}

void RememberedPlane::set_index(std::size_t cell, std::size_t index) {
  if (index_bits_ == 0) return;
  const std::size_t at = cell * index_bits_;
  indices_[at / 8] ^= static_cast<std::uint8_t>((index_at(cell) ^ index) << at % 8);
}

bool RememberedPlane::pack_with_palette(const float* values, std::size_t count) {
  Palette palette;
  std::array<std::uint8_t, chunk_cells> indices;
  bool fits = true;
  cells_.for_each_run([&](std::size_t first, std::size_t run) {
    for (std::size_t i = first; fits && i < first + run; ++i) {
      const std::size_t index = palette.index_of(bits_at(values, i));
      fits = index < Palette::most;
      indices[i] = static_cast<std::uint8_t>(index);
    }
  });
  if (!fits) return false;
  std::size_t bits = 0;
  while (std::size_t{1} << bits < palette.size()) bits = std::bit_ceil(bits + 1);
  const std::size_t index_bytes = chunk_cells * bits / 8;
  if (index_bytes + palette.size() * sizeof(float) >= count * sizeof(float)) return false;

  values_.assign(palette.data(), palette.data() + palette.size());
  index_bits_ = bits;
  indices_.resize(index_bytes);
  if (bits > 0) cells_.for_each([&](std::size_t cell) { set_index(cell, indices[cell]); });
  return true;
}

void RememberedPlane::unpack(float* values) const {
  if (shared_) return copy_cells(shared_.get(), cells_, values);
  if (has_palette_) return unpack(cells_, values);
  const std::uint32_t* stored = values_.data();
  cells_.for_each_run([&](std::size_t first, std::size_t run) {
    std::memcpy(values + first, std::exchange(stored, stored + run), run * sizeof(float));
  });
}

void RememberedPlane::unpack(const CellMask& wanted, float* values) const {
  const CellMask cells = wanted.within(cells_);
  // Local copies, which the compiler need not read again after each write to `values`.
  const std::uint32_t* const stored = values_.data();
  const std::uint8_t* const indices = indices_.data();
  const std::size_t bits = index_bits_;
  if (shared_) {
    copy_cells(shared_.get(), cells, values);
  } else if (!has_palette_) {
    for_each_ranked(cells_, cells, [&](std::size_t cell, std::size_t rank) {
      set_bits_at(values, cell, stored[rank]);
    });
  } else if (bits == 0) {
    cells.for_each([&](std::size_t cell) { set_bits_at(values, cell, stored[0]); });
  } else {
    cells.for_each([&](std::size_t cell) {
      const std::size_t at = cell * bits;
      set_bits_at(values, cell, stored[unsigned{indices[at / 8]} >> at % 8 & ((1U << bits) - 1)]);
    });
  }
}

bool RememberedPlane::write_with_palette(const CellMask& written, const float* values) {
  Palette palette;
  for (const std::uint32_t bits : values_) palette.index_of(bits);
  bool fits = true;
  written.for_each([&](std::size_t cell) {
    const std::size_t index = fits ? palette.index_of(bits_at(values, cell)) : 0;
    fits = fits && index >> index_bits_ == 0;
    if (fits) set_index(cell, index);
  });
  values_.assign(palette.data(), palette.data() + palette.size());
  return fits;
}

void RememberedPlane::splice(const RememberedPlane& old, const CellMask& written,
                             const float* values) {
  CellMask added_or_dropped = cells_.without(old.cells_);
  added_or_dropped |= old.cells_.without(cells_);
  const std::uint32_t* const stored = old.values_.data();
  std::size_t passed = 0;
  std::uint32_t* next = values_.data();
  for_each_ranked(old.cells_, added_or_dropped, [&](std::size_t cell, std::size_t rank) {
    next = std::copy(stored + passed, stored + rank, next) + (cells_[cell] ? 1 : 0);
    passed = rank + (cells_[cell] ? 0 : 1);
  });
  std::copy(stored + passed, stored + old.values_.size(), next);
  for_each_ranked(cells_, written, [&](std::size_t cell, std::size_t rank) {
    values_[rank] = bits_at(values, cell);
  });
}

RememberedPlane RememberedPlane::with(const CellMask& written, const float* values,
                                      const CellMask& dropped,
                                      const std::shared_ptr<const float>& existing) const {
  CellMask cells = cells_.without(dropped);
  cells |= written;
  const std::size_t count = cells.count();
  // The best way to pack is chosen again whenever the number of cells has doubled or halved.
  if (!shared_ && std::bit_width(count - 1) == std::bit_width(cells_.count() - 1)) {
    RememberedPlane next = has_palette_ ? *this : RememberedPlane(cells);
    next.cells_ = cells;
    if (!has_palette_) {
      next.values_.resize(count);
      next.splice(*this, written, values);
      return next;
    }
    if (next.write_with_palette(written, values)) return next;
  }
  CellValues all;
  unpack(all.data());
  copy_cells(values, written, all.data());
  return {cells, all.data(), existing};
}

}  // namespace ecotone::detail::state
