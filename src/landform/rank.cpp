#include <array>
#include <bit>
#include <numeric>

#include "landform/algorithms.hpp"

namespace ecotone::detail::landform {
namespace {

struct Entry {
  std::uint32_t key;
  std::uint32_t index;
};

/// An integer that sorts as the float does.
std::uint32_t key_of(float value) {
  constexpr std::uint32_t sign = 0x8000'0000U;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits & sign) != 0 ? 0U - bits : bits | sign;
}

std::vector<Entry> radix_sorted(std::span<const float> values) {
  constexpr unsigned digit_bits = 11;
  constexpr std::uint32_t digits = 1U << digit_bits;
  std::vector<Entry> entries(values.size());
  std::vector<Entry> sorted(values.size());
  for (std::uint32_t i = 0; i < values.size(); ++i) entries[i] = {key_of(values[i]), i};
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    std::array<std::uint32_t, digits> starts{};
    for (const Entry& entry : entries) ++starts[(entry.key >> shift) % digits];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Entry& entry : entries) sorted[starts[(entry.key >> shift) % digits]++] = entry;
    entries.swap(sorted);
  }
  return entries;
}

}  // namespace

std::vector<std::uint32_t> ascending_order(std::span<const float> values) {
  std::vector<std::uint32_t> order;
  order.reserve(values.size());
  for (const Entry& entry : radix_sorted(values)) order.push_back(entry.index);
  return order;
}

std::vector<float> ranks_of(std::span<const float> values) {
  const std::vector<Entry> sorted = radix_sorted(values);
  std::vector<float> ranks(values.size());
  for (std::size_t i = 0, lower = 0; i < sorted.size(); ++i) {
    if (sorted[i].key != sorted[lower].key) lower = i;
    ranks[sorted[i].index] =
        static_cast<float>(static_cast<double>(lower) / static_cast<double>(sorted.size()));
  }
  return ranks;
}

}  // namespace ecotone::detail::landform
