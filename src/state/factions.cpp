#include "state/factions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "influence/fixed_point.hpp"

namespace ecotone::detail::state {
namespace {

template <std::size_t count>
void find_owners_from(std::size_t first, const ChunkState& chunk, std::size_t layer,
                      double threshold, int* owners) {
  // Land that nobody has pushed is nobody's, even at a claim of 0.
  const double needed = std::clamp(std::nearbyint(threshold * influence::push_unit), 1.0,
                                   influence::largest_push + 1.0);
  std::array<std::int32_t, count> to_beat;
  to_beat.fill(static_cast<std::int32_t>(needed) - 1);
  std::fill_n(owners, count, nobody);
  for (const Push& entry : chunk.pushes_on(layer)) {
    const int owner = entry.owner;
    if (owner == nobody) continue;
    const std::int32_t* push = entry.plane->data() + first;
    for (std::size_t i = 0; i < count; ++i) {
      // Masks, because g++ compiles `?:` here to a branch, which it cannot vectorise.
      const std::int32_t amount = push[i];
      const int wins = -static_cast<int>(amount > to_beat[i]);
      owners[i] = (owner & wins) | (owners[i] & ~wins);
      to_beat[i] = (amount & wins) | (to_beat[i] & ~wins);
    }
  }
  const SharedPlane<std::uint16_t>& claims = chunk.claims_on(layer);
  for (std::size_t i = 0; i < count && claims; ++i) {
    if (const int claim = claims->data()[first + i]) owners[i] = claim - claim_offset;
  }
}

}  // namespace

void total_push(std::span<const Push> pushes, double scale, float* plane) {
  const double step = scale / influence::push_unit;
  if (pushes.size() == 1) {
    const std::int32_t* push = pushes.front().plane->data();
    for (std::size_t i = 0; i < chunk_cells; ++i)
      plane[i] = static_cast<float>(push[i]) * static_cast<float>(step);
    return;
  }
  std::array<double, chunk_cells> sums{};
  for (const Push& entry : pushes) {
    const std::int32_t* push = entry.plane->data();
    for (std::size_t i = 0; i < chunk_cells; ++i) sums[i] += push[i];
  }
  for (std::size_t i = 0; i < chunk_cells; ++i) plane[i] = static_cast<float>(sums[i] * step);
}

void find_owners(const ChunkState& chunk, std::size_t layer, double threshold, int* plane) {
  find_owners_from<chunk_cells>(0, chunk, layer, threshold, plane);
}

int find_owner(const ChunkState& chunk, std::size_t layer, double threshold, std::size_t cell) {
  int owner = nobody;
  find_owners_from<1>(cell, chunk, layer, threshold, &owner);
  return owner;
}

void find_share(const ChunkState& chunk, std::size_t layer, int owner, float* plane) {
  std::array<double, chunk_cells> sums{};
  const std::int32_t* own = data_or_zeros<std::int32_t>(nullptr);
  for (const Push& entry : chunk.pushes_on(layer)) {
    if (entry.owner == nobody) continue;
    const std::int32_t* push = entry.plane->data();
    if (entry.owner == owner) own = push;
    for (std::size_t i = 0; i < chunk_cells; ++i) sums[i] += std::max(push[i], 0);
  }
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    plane[i] = static_cast<float>(std::max(own[i], 0) / std::max(sums[i], 1.0));
  }
  const SharedPlane<std::uint16_t>& claims = chunk.claims_on(layer);
  for (std::size_t i = 0; i < chunk_cells && claims; ++i) {
    if (const int claim = claims->data()[i]) plane[i] = claim - claim_offset == owner ? 1 : 0;
  }
}

}  // namespace ecotone::detail::state
