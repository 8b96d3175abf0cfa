#pragma once

#include <hwy/cache_control.h>

#include <atomic>

namespace ecotone::detail::inline base {

/// Starts to load an address into the processor's cache.
template <class T>
void prefetch_address(const T* address) {
  hwy::Prefetch(address);
  // Without this, g++ removes every call of a function that only prefetches.
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace ecotone::detail::inline base
