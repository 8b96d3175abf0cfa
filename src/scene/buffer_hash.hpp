#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/hash.hpp"

namespace ecotone::detail::scene {

/// 0 only if all are empty.
template <class... Items>
[[nodiscard]] std::uint64_t hash_buffers(const std::vector<Items>&... buffers) {
  if ((buffers.empty() && ...)) return 0;
  std::uint64_t hash = 0;
  ((hash = hash_bytes(std::as_bytes(std::span(buffers)), hash)), ...);
  return hash | 1;
}

}  // namespace ecotone::detail::scene
