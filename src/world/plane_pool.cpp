#include "world/plane_pool.hpp"

#include <utility>

namespace ecotone::detail {

struct PlanePool::Spares {
  std::mutex mutex;
  /// Never longer than its capacity, so that giving back cannot throw.
  std::vector<void*> blocks;
  std::size_t most = 0;
  std::size_t taken = 0;
};

/// All of its blocks are of one size: a plane with its counts.
template <class T>
struct PlanePool::Allocator {
  using value_type = T;

  explicit Allocator(std::shared_ptr<Spares> from) : spares(std::move(from)) {}
  template <class Other>
  explicit Allocator(const Allocator<Other>& other) : spares(other.spares) {}

  T* allocate(std::size_t /*one*/) {
    {
      const std::lock_guard lock(spares->mutex);
      ++spares->taken;
      if (!spares->blocks.empty()) {
        void* block = spares->blocks.back();
        spares->blocks.pop_back();
        return static_cast<T*>(block);
      }
    }
    return static_cast<T*>(::operator new(sizeof(T)));
  }

  void deallocate(T* block, std::size_t /*one*/) {
    const std::lock_guard lock(spares->mutex);
    if (spares->blocks.size() < spares->most) {
      spares->blocks.push_back(block);
    } else {
      ::operator delete(block);
    }
  }

  friend bool operator==(const Allocator&, const Allocator&) = default;

  std::shared_ptr<Spares> spares;
};

PlanePool::PlanePool() : spares_(std::make_shared<Spares>()) {}
PlanePool::~PlanePool() { keep_spare(0); }

std::shared_ptr<Plane<std::int32_t>> PlanePool::take() {
  return std::allocate_shared<Plane<std::int32_t>>(Allocator<Plane<std::int32_t>>(spares_));
}

void PlanePool::keep_spare(std::size_t planes) {
  const std::lock_guard lock(spares_->mutex);
  spares_->blocks.reserve(planes);
  spares_->most = planes;
  for (; spares_->blocks.size() > planes; spares_->blocks.pop_back())
    ::operator delete(spares_->blocks.back());
}

std::size_t PlanePool::count_taken() {
  const std::lock_guard lock(spares_->mutex);
  return std::exchange(spares_->taken, 0);
}

}  // namespace ecotone::detail
