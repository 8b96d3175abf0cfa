#pragma once

#include <cstdint>
#include <memory>

#include "grid/plane.hpp"

namespace ecotone::detail::tick {

/// Memory for the planes that each tick allocates. The ordinary heap would return it to the system
/// and fault it in again, page by page, every tick. Planes may outlive the pool.
class PlanePool {
 public:
  PlanePool();
  PlanePool(const PlanePool&) = delete;
  PlanePool& operator=(const PlanePool&) = delete;
  ~PlanePool();

  /// Safe from any thread. Its cells are not yet set.
  [[nodiscard]] std::shared_ptr<Plane<std::int32_t>> take();
  /// Frees the memory that has been unused for more than this many calls of `trim`.
  void trim(int idle_calls);

 private:
  class Slabs;
  template <class T>
  struct Allocator;

  std::shared_ptr<Slabs> slabs_;
};

}  // namespace ecotone::detail::tick
