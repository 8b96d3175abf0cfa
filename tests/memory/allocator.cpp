#include "memory/allocator.hpp"

#include <malloc.h>

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace ecotone::test {
namespace {

std::atomic<std::int64_t> bytes_in_use = 0;
std::atomic<std::int64_t> allocation_count = 0;
std::atomic<std::int64_t> first_to_fail = INT64_MAX;

/// The size that was asked for is kept at the block's end, because malloc's padding varies.
std::int64_t& size_of(void* memory) {
  return static_cast<std::int64_t*>(memory)[malloc_usable_size(memory) / sizeof(std::int64_t) - 1];
}

[[gnu::noinline]] void* allocate(std::size_t size, std::size_t alignment) {
  const bool allowed = allocation_count++ < first_to_fail && size < PTRDIFF_MAX;
  void* memory = allowed ? memalign(alignment, size + sizeof(std::int64_t)) : nullptr;
  if (memory == nullptr) throw std::bad_alloc();
  bytes_in_use += size_of(memory) = static_cast<std::int64_t>(size);
  return memory;
}

[[gnu::noinline]] void release(void* memory) {
  if (memory != nullptr) bytes_in_use -= size_of(memory);
  std::free(memory);
}

}  // namespace

std::int64_t live_bytes() { return bytes_in_use; }
std::int64_t allocations() { return allocation_count; }

MemoryRunsOut::MemoryRunsOut(std::int64_t allowed) { first_to_fail = allocation_count + allowed; }
MemoryRunsOut::~MemoryRunsOut() { first_to_fail = INT64_MAX; }

}  // namespace ecotone::test

void* operator new(std::size_t size) {
  return ecotone::test::allocate(size, alignof(std::max_align_t));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return ecotone::test::allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { ecotone::test::release(memory); }
void operator delete(void* memory, std::size_t) noexcept { ecotone::test::release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { ecotone::test::release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  ecotone::test::release(memory);
}
