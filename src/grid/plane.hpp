#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

#include "base/hash.hpp"
#include "base/shared_map.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::inline grid {

/// A serial number that is unique within the process.
inline std::uint64_t next_plane_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

/// A value for each cell of a chunk, aligned for vectors. Filled once, then shared and never
/// changed, so its serial number identifies its contents.
template <class T>
class Plane {
 public:
  static constexpr std::size_t bytes = chunk_cells * sizeof(T);

  // NOLINTNEXTLINE(modernize-use-equals-default): "= default" would have the cells zeroed
  Plane() {}
  Plane(const Plane&) = delete;
  Plane& operator=(const Plane&) = delete;
  ~Plane() = default;

  [[nodiscard]] T* data() { return reinterpret_cast<T*>(storage_.data() + padding()); }
  [[nodiscard]] const T* data() const {
    return reinterpret_cast<const T*>(storage_.data() + padding());
  }
  [[nodiscard]] std::span<T, chunk_cells> cells() {
    return std::span<T, chunk_cells>(data(), chunk_cells);
  }
  [[nodiscard]] std::span<const T, chunk_cells> cells() const {
    return std::span<const T, chunk_cells>(data(), chunk_cells);
  }

  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  [[nodiscard]] std::uint64_t hash() const {
    return hash_.get([&] { return hash_bytes(std::as_bytes(cells())); });
  }

 private:
  static constexpr std::size_t alignment = 64;

  // Aligning by hand, because aligned allocation is several times slower.
  [[nodiscard]] std::size_t padding() const {
    return (0 - reinterpret_cast<std::uintptr_t>(storage_.data())) % alignment;
  }

  std::uint64_t serial_ = next_plane_serial();
  LazyHash hash_;
  std::array<std::byte, bytes + alignment> storage_;
};

/// In a world's state, null means a plane of zeros.
template <class T>
using SharedPlane = std::shared_ptr<const Plane<T>>;

/// The cells are uninitialised.
template <class T>
[[nodiscard]] std::shared_ptr<Plane<T>> new_plane() {
  return std::make_shared<Plane<T>>();
}

template <class T>
[[nodiscard]] const T* data_or_zeros(const SharedPlane<T>& plane) {
  alignas(64) static constexpr std::array<T, chunk_cells> zeros{};
  return plane ? plane->data() : zeros.data();
}

template <class T>
[[nodiscard]] std::shared_ptr<Plane<T>> copy_of(const SharedPlane<T>& plane) {
  auto copy = new_plane<T>();
  std::copy_n(data_or_zeros(plane), chunk_cells, copy->data());
  return copy;
}

template <class T>
[[nodiscard]] bool same_cells(const SharedPlane<T>& a, const SharedPlane<T>& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): canonical floats are equal as bits
  return a == b || std::memcmp(data_or_zeros(a), data_or_zeros(b), Plane<T>::bytes) == 0;
}

/// Stores new cells, or null if they equal `fallback`. If the contents are unchanged, the stored
/// pointer is kept. Returns whether anything changed.
template <class T>
bool update_plane(SharedPlane<T>& stored, std::type_identity_t<SharedPlane<T>> cells,
                  const std::type_identity_t<SharedPlane<T>>& fallback = nullptr) {
  if (same_cells(stored ? stored : fallback, cells)) return false;
  stored = stored && same_cells(cells, fallback) ? nullptr : std::move(cells);
  return true;
}

/// Zeroes the cells of a chunk that are past the map's border.
template <class T>
void clear_off_map(Region on_map, T* plane) {
  for (std::int32_t y = 0; y < on_map.height && on_map.width < chunk_side; ++y) {
    std::fill_n(plane + y * chunk_side + on_map.width, chunk_side - on_map.width, T{});
  }
  std::fill(plane + on_map.height * chunk_side, plane + chunk_cells, T{});
}

}  // namespace ecotone::detail::inline grid
