#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

/// Worlds and saves depend on these functions bit for bit, so they must never change.
namespace ecotone::detail::inline base {

static_assert(std::endian::native == std::endian::little,
              "arrays are hashed and saved in memory order");

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/// Hashes integers in order.
template <class... Integers>
constexpr std::uint64_t hash_of(Integers... integers) {
  std::uint64_t hash = 0;
  ((hash = scramble(hash + 0x9e3779b97f4a7c15U) ^ static_cast<std::uint64_t>(integers)), ...);
  return scramble(hash + 0x9e3779b97f4a7c15U);
}

/// XXH3.
[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

[[nodiscard]] inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
  return hash_bytes(std::as_bytes(std::span(text)), seed);
}

}  // namespace ecotone::detail::inline base
