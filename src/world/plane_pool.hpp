#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "grid/plane.hpp"

namespace ecotone::detail {

/// Hands the memory of one tick's pushes to the tick after next. Left to the heap, it would go back
/// to the system and be faulted in again every time. Planes may outlive the pool.
class PlanePool {
 public:
  PlanePool();
  PlanePool(const PlanePool&) = delete;
  PlanePool& operator=(const PlanePool&) = delete;
  ~PlanePool();

  /// Safe from any thread. Its cells are not yet set.
  [[nodiscard]] std::shared_ptr<Plane<std::int32_t>> take();
  /// Keeps the memory of at most this many planes from now on.
  void keep_spare(std::size_t planes);
  /// The planes taken since the last call.
  [[nodiscard]] std::size_t count_taken();

 private:
  struct Spares;
  template <class T>
  struct Allocator;

  std::shared_ptr<Spares> spares_;
};

}  // namespace ecotone::detail
