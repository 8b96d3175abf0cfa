#pragma once

#include <cstdint>
#include <memory>

#include "grid/plane.hpp"

namespace ecotone::detail::tick {

/// Memory for the planes that ticks go through. From the heap, it would go back to the system and
/// be faulted in again every tick, in small pages. Planes may outlive the pool.
class PlanePool {
 public:
  PlanePool();
  PlanePool(const PlanePool&) = delete;
  PlanePool& operator=(const PlanePool&) = delete;
  ~PlanePool();

  /// Safe from any thread. Its cells are not yet set.
  [[nodiscard]] std::shared_ptr<Plane<std::int32_t>> take();
  /// Gives back the memory that has lain unused through more than this many calls.
  void trim(int patience);

 private:
  class Slabs;
  template <class T>
  struct Allocator;

  std::shared_ptr<Slabs> slabs_;
};

}  // namespace ecotone::detail::tick
