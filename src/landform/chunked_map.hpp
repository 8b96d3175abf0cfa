#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "grid/corners.hpp"
#include "grid/plane.hpp"
#include "landform/cell_array.hpp"

namespace ecotone::detail::landform {

/// A cell of a finite map, counted row by row.
using CellIndex = std::int32_t;

/// A cell counted chunk by chunk, and row by row within its chunk. Its plane and its place there
/// take only a shift and a mask to find.
using Slot = std::int32_t;

inline std::size_t chunk_of_slot(Slot slot) { return static_cast<std::size_t>(slot) / chunk_cells; }
inline std::size_t place_of_slot(Slot slot) { return static_cast<std::size_t>(slot) % chunk_cells; }

/// What a map holds a value for: the grid's cells, or the corners where they meet. Algorithms treat
/// corners as the cells of a map of another size.
enum class Lattice : bool { cells, corners };

inline Size size_of(const Grid& grid, Lattice lattice) {
  return lattice == Lattice::cells ? grid.size() : corner_count(grid);
}

/// Numbers the chunks of a finite map row by row, and converts between the ways to name a cell.
class ChunkLayout {
 public:
  ChunkLayout() = default;
  explicit ChunkLayout(Size size)
      : size_(size), columns_((size.width + chunk_side - 1) / chunk_side) {}

  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(columns_) * ((size_.height + chunk_side - 1) / chunk_side);
  }
  [[nodiscard]] std::size_t cells() const {
    return static_cast<std::size_t>(size_.width) * size_.height;
  }
  [[nodiscard]] std::size_t number(Chunk chunk) const {
    return static_cast<std::size_t>(chunk.y) * columns_ + chunk.x;
  }
  [[nodiscard]] Chunk chunk(std::size_t number) const {
    const auto counted = static_cast<std::int32_t>(number);
    return {.y = counted / columns_, .x = counted % columns_};
  }
  /// The chunk's cells that are on the map.
  [[nodiscard]] Region region(std::size_t number) const {
    const Cell origin = chunk(number).origin();
    return {origin.x, origin.y, std::min(chunk_side, size_.width - origin.x),
            std::min(chunk_side, size_.height - origin.y)};
  }

  [[nodiscard]] bool contains(Cell cell) const {
    return Region{0, 0, size_.width, size_.height}.contains(cell);
  }
  [[nodiscard]] CellIndex index(Cell cell) const { return cell.y * size_.width + cell.x; }
  [[nodiscard]] Cell cell(CellIndex index) const {
    return {index % size_.width, index / size_.width};
  }
  [[nodiscard]] Slot slot(Cell cell) const {
    return static_cast<Slot>(number(chunk_of(cell)) * chunk_cells + index_in_chunk(cell));
  }
  [[nodiscard]] Cell cell_in(Slot slot) const {
    return chunk(chunk_of_slot(slot)).cell(place_of_slot(slot));
  }

  /// Calls `visit(first cell, its index in the chunk, length)` for each row of a chunk.
  template <class Visit>
  void for_each_row(std::size_t number, Visit visit) const {
    const Region on_map = region(number);
    for (std::int32_t y = 0; y < on_map.height; ++y)
      visit(index({on_map.x, on_map.y + y}), index_in_chunk(0, y), on_map.width);
  }

 private:
  Size size_{};
  std::int32_t columns_ = 0;
};

/// A value for every cell of a finite map, held as one plane for each chunk. A copy shares the
/// planes, so each version of a map costs only the chunks that differ. Cells off the map are 0.
template <class T>
class ChunkedMap {
 public:
  ChunkedMap() = default;

  /// `plane_of(number)` is called on all threads.
  template <class PlaneOf>
  ChunkedMap(const ChunkLayout& layout, Executor& executor, PlaneOf plane_of)
      : layout_(layout), planes_(std::make_shared<Planes>(layout.count())) {
    Planes& planes = *planes_;
    parallel_for(executor, planes.size(), [&](std::size_t i) { planes[i] = plane_of(i); });
    // Open sea makes long runs of equal chunks.
    for (std::size_t i = 1; i < planes.size(); ++i) {
      if (same_cells(planes[i - 1], planes[i])) planes[i] = planes[i - 1];
    }
  }

  /// `value_at(cell)` is called on all threads.
  template <class ValueAt>
  static ChunkedMap computed(const ChunkLayout& layout, Executor& executor, ValueAt value_at) {
    return ChunkedMap(layout, executor, [&](std::size_t number) {
      auto plane = new_plane<T>();
      layout.for_each_row(number, [&](CellIndex first, std::size_t in_chunk, std::int32_t length) {
        T* row = plane->data() + in_chunk;
        for (std::int32_t x = 0; x < length; ++x) row[x] = value_at(first + x);
      });
      clear_off_map(layout.region(number), plane->data());
      return plane;
    });
  }

  static ChunkedMap filled(const ChunkLayout& layout, Executor& executor, T value = {}) {
    const auto plane_for = [&](std::size_t number) {
      auto plane = new_plane<T>();
      std::fill_n(plane->data(), chunk_cells, value);
      clear_off_map(layout.region(number), plane->data());
      return plane;
    };
    const SharedPlane<T> first = plane_for(0);
    return ChunkedMap(layout, executor, [&](std::size_t number) -> SharedPlane<T> {
      const bool same = value == T{} || layout.region(number).area() == chunk_cells;
      return same ? first : plane_for(number);
    });
  }

  /// The values row by row.
  [[nodiscard]] std::vector<T> flattened() const {
    std::vector<T> values(layout_.cells());
    for (std::size_t number = 0; number < planes_->size(); ++number)
      copy_rows(number, values.data());
    return values;
  }
  /// The same on all threads.
  [[nodiscard]] CellArray<T> flattened(Executor& executor) const {
    CellArray<T> values(layout_.cells());
    parallel_for(executor, planes_->size(),
                 [&](std::size_t number) { copy_rows(number, values.data()); });
    return values;
  }

  [[nodiscard]] const ChunkLayout& layout() const { return layout_; }
  [[nodiscard]] const SharedPlane<T>& plane(std::size_t number) const { return (*planes_)[number]; }
  [[nodiscard]] T operator[](Slot slot) const {
    return plane(chunk_of_slot(slot))->data()[place_of_slot(slot)];
  }

  void replace(std::size_t number, SharedPlane<T> cells) {
    if (cells != plane(number)) unshared(planes_)[number] = std::move(cells);
  }

  /// The chunks whose planes are not shared with the other map.
  [[nodiscard]] std::vector<std::size_t> chunks_unlike(const ChunkedMap& other) const {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; planes_ != other.planes_ && i < planes_->size(); ++i) {
      if (plane(i) != other.plane(i)) numbers.push_back(i);
    }
    return numbers;
  }

  /// Appends the cells whose values differ from the other map's.
  void list_cells_unlike(const ChunkedMap& other, std::vector<Slot>& cells) const {
    for (const std::size_t number : chunks_unlike(other))
      for_each_cell_unlike(other, number, [&](Slot cell) { cells.push_back(cell); });
  }

  /// The smallest region that holds those cells of one chunk.
  [[nodiscard]] Region bounds_of_cells_unlike(const ChunkedMap& other, std::size_t number) const {
    std::int32_t left = chunk_side;
    std::int32_t right = 0;
    std::int32_t top = chunk_side;
    std::int32_t bottom = 0;
    for_each_cell_unlike(other, number, [&](Slot slot) {
      const Cell cell = Chunk().cell(place_of_slot(slot));
      left = std::min(left, cell.x);
      right = std::max(right, cell.x + 1);
      top = std::min(top, cell.y);
      bottom = cell.y + 1;
    });
    const Cell origin = layout_.chunk(number).origin();
    return bottom == 0 ? Region()
                       : Region{origin.x + left, origin.y + top, right - left, bottom - top};
  }

 private:
  void copy_rows(std::size_t number, T* values) const {
    layout_.for_each_row(number, [&](CellIndex first, std::size_t in_chunk, std::int32_t length) {
      std::copy_n(plane(number)->data() + in_chunk, length, values + first);
    });
  }

  template <class Visit>
  void for_each_cell_unlike(const ChunkedMap& other, std::size_t number, Visit visit) const {
    const T* ours = plane(number)->data();
    const T* theirs = other.plane(number)->data();
    for (std::size_t row = 0; row < chunk_cells; row += chunk_side) {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): canonical floats are equal as bits
      if (std::memcmp(ours + row, theirs + row, chunk_side * sizeof(T)) == 0) continue;
      for (std::size_t i = row; i < row + chunk_side; ++i) {
        if (ours[i] != theirs[i]) visit(static_cast<Slot>(number * chunk_cells + i));
      }
    }
  }

  using Planes = std::vector<SharedPlane<T>>;

  ChunkLayout layout_;
  std::shared_ptr<Planes> planes_;
};

/// Changes single cells of a map. It copies a chunk's plane when it first changes a cell there.
template <class T>
class MapEditor {
 public:
  explicit MapEditor(ChunkedMap<T>& map) : map_(map) {}

  [[nodiscard]] T operator[](Slot cell) const { return map_[cell]; }

  void set(Slot cell, T value) {
    if (map_[cell] == value) return;
    const std::size_t chunk = chunk_of_slot(cell);
    copies_.resize(map_.layout().count());
    if (copies_[chunk] == nullptr) {
      auto copy = copy_of(map_.plane(chunk));
      copies_[chunk] = copy->data();
      map_.replace(chunk, std::move(copy));
    }
    copies_[chunk][place_of_slot(cell)] = value;
  }

 private:
  ChunkedMap<T>& map_;
  std::vector<T*> copies_;
};

/// A byte of scratch space for every cell, 0 at first. Only the chunks that are written take
/// memory.
class CellBytes {
 public:
  explicit CellBytes(const ChunkLayout& layout) : chunks_(layout.count()) {}

  [[nodiscard]] std::uint8_t operator[](Slot cell) const {
    const std::size_t chunk = chunk_of_slot(cell);
    return chunks_[chunk] ? (*chunks_[chunk])[place_of_slot(cell)] : 0;
  }
  void set(Slot cell, std::uint8_t value) { byte(cell) = value; }
  /// Sets a bit, and returns whether it was clear.
  bool mark(Slot cell, std::uint8_t bit) {
    std::uint8_t& bits = byte(cell);
    return (std::exchange(bits, static_cast<std::uint8_t>(bits | bit)) & bit) == 0;
  }

 private:
  using Bytes = std::array<std::uint8_t, chunk_cells>;

  std::uint8_t& byte(Slot cell) {
    const std::size_t chunk = chunk_of_slot(cell);
    if (!chunks_[chunk]) chunks_[chunk] = std::make_unique<Bytes>();
    return (*chunks_[chunk])[place_of_slot(cell)];
  }

  std::vector<std::unique_ptr<Bytes>> chunks_;
};

}  // namespace ecotone::detail::landform
