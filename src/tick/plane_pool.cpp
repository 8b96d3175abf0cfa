#include "tick/plane_pool.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <mutex>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ecotone::detail::tick {

/// Blocks of one size, cut from slabs the size of a huge page.
class PlanePool::Slabs {
 public:
  /// A plane, with room for its reference counts.
  static constexpr std::size_t block_bytes = (sizeof(Plane<std::int32_t>) + 127) / 64 * 64;

  ~Slabs() { trim(0); }

  void* take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) add_slab();
    std::byte* block = free_.back();
    free_.pop_back();
    if (!free_.empty()) hwy::Prefetch(free_.back());
    ++slab_of(block)->used;
    slab_of(block)->idle_trims = 0;
    return block;
  }

  void give_back(void* block) {
    const std::lock_guard lock(mutex_);
    --slab_of(block)->used;
    free_.push_back(static_cast<std::byte*>(block));
  }

  void trim(int idle_calls) {
    const std::lock_guard lock(mutex_);
    for (Slab* slab : slabs_) slab->idle_trims += slab->used == 0 ? 1 : 0;
    const auto unwanted = [&](const Slab* slab) { return slab->idle_trims > idle_calls; };
    if (std::none_of(slabs_.begin(), slabs_.end(), unwanted)) return;
    std::erase_if(free_, [&](std::byte* block) { return unwanted(slab_of(block)); });
    std::erase_if(slabs_, [&](Slab* slab) {
      if (!unwanted(slab)) return false;
      ::operator delete(slab, std::align_val_t{slab_bytes});
      return true;
    });
  }

 private:
  static constexpr std::size_t slab_bytes = std::size_t{2} << 20;

  /// Its blocks follow it.
  struct alignas(64) Slab {
    std::size_t used = 0;
    int idle_trims = 0;
  };
  static constexpr std::size_t slab_blocks = (slab_bytes - sizeof(Slab)) / block_bytes;

  static Slab* slab_of(void* block) {
    return reinterpret_cast<Slab*>(static_cast<std::byte*>(block) -
                                   reinterpret_cast<std::uintptr_t>(block) % slab_bytes);
  }

  void add_slab() {
    // With room for every block, giving one back cannot throw.
    const std::size_t room = std::bit_ceil(slabs_.size() + 1);
    slabs_.reserve(room);
    free_.reserve(room * slab_blocks);
    void* memory = ::operator new(slab_bytes, std::align_val_t{slab_bytes});
#ifdef __linux__
    madvise(memory, slab_bytes, MADV_HUGEPAGE);
#endif
    slabs_.push_back(new (memory) Slab);
    for (std::size_t i = slab_blocks; i-- > 0;) {
      free_.push_back(static_cast<std::byte*>(memory) + sizeof(Slab) + i * block_bytes);
    }
  }

  std::mutex mutex_;
  std::vector<Slab*> slabs_;
  std::vector<std::byte*> free_;
};

template <class T>
struct PlanePool::Allocator {
  using value_type = T;

  explicit Allocator(std::shared_ptr<Slabs> from) : slabs(std::move(from)) {}
  template <class Other>
  explicit Allocator(const Allocator<Other>& other) : slabs(other.slabs) {}

  T* allocate(std::size_t /*one*/) {
    static_assert(sizeof(T) <= Slabs::block_bytes);
    return static_cast<T*>(slabs->take());
  }
  void deallocate(T* block, std::size_t /*one*/) { slabs->give_back(block); }

  friend bool operator==(const Allocator&, const Allocator&) = default;

  std::shared_ptr<Slabs> slabs;
};

PlanePool::PlanePool() : slabs_(std::make_shared<Slabs>()) {}
PlanePool::~PlanePool() { trim(0); }

std::shared_ptr<Plane<std::int32_t>> PlanePool::take() {
  return std::allocate_shared<Plane<std::int32_t>>(Allocator<Plane<std::int32_t>>(slabs_));
}

void PlanePool::trim(int idle_calls) { slabs_->trim(idle_calls); }

}  // namespace ecotone::detail::tick
