#include <array>
#include <bit>
#include <utility>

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

CellArray<Entry> radix_sorted(std::span<const float> values, Executor& executor) {
  constexpr unsigned digit_bits = 11;
  constexpr std::uint32_t digits = 1U << digit_bits;
  // Each band has its own counts, and their sums run on one thread, so bands are few and long.
  const std::size_t band = std::max<std::size_t>(16 * digits, values.size() / 64);
  CellArray<Entry> entries(values.size());
  CellArray<Entry> sorted(values.size());
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto count = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end && shift == 0; ++i)
        entries[i] = {key_of(values[i]), static_cast<std::uint32_t>(i)};
      std::array<std::uint32_t, digits> counts{};
      for (std::size_t i = first; i < end; ++i) ++counts[(entries[i].key >> shift) % digits];
      return counts;
    };
    auto starts = for_each_band(executor, values.size(), count, band);
    for (std::uint32_t digit = 0, total = 0; digit < digits; ++digit) {
      for (auto& of_band : starts) total += std::exchange(of_band[digit], total);
    }
    const auto scatter = [&](std::size_t first, std::size_t end) {
      std::array<std::uint32_t, digits> next = starts[first / band];
      for (const Entry entry : std::span(entries).subspan(first, end - first))
        sorted[next[(entry.key >> shift) % digits]++] = entry;
    };
    for_each_band(executor, values.size(), scatter, band);
    entries.swap(sorted);
  }
  return entries;
}

}  // namespace

CellArray<std::uint32_t> ascending_order(std::span<const float> values, Executor& executor) {
  const CellArray<Entry> sorted = radix_sorted(values, executor);
  CellArray<std::uint32_t> order(values.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = sorted[i].index;
  return order;
}

CellArray<float> ranks_of(std::span<const float> values, Executor& executor) {
  const CellArray<Entry> sorted = radix_sorted(values, executor);
  CellArray<float> ranks(values.size());
  for_each_band(executor, sorted.size(), [&](std::size_t first, std::size_t end) {
    auto lower = static_cast<std::size_t>(
        std::ranges::lower_bound(sorted, sorted[first].key, {}, &Entry::key) - sorted.begin());
    for (std::size_t i = first; i < end; ++i) {
      if (sorted[i].key != sorted[lower].key) lower = i;
      ranks[sorted[i].index] =
          static_cast<float>(static_cast<double>(lower) / static_cast<double>(sorted.size()));
    }
  });
  return ranks;
}

}  // namespace ecotone::detail::landform
