#pragma once

#include <cstdint>

#include "base/hash.hpp"
#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// Identifies a random stream, so that the different uses are uncorrelated.
enum class Draw : std::uint8_t {
  formula = 1,
  tile = 2,
  scatter = 3,
  resource = 4,
  region = 5,
  border = 6,
  retry = 7
};

/// Random bits that belong to one cell of one stream.
inline std::uint64_t cell_bits(std::uint64_t stream, Cell cell) {
  const std::uint64_t place =
      std::uint64_t{static_cast<std::uint32_t>(cell.y)} << 32 | static_cast<std::uint32_t>(cell.x);
  return scramble(stream + place * 0x9e3779b97f4a7c15U);
}

/// The top 24 bits as a number in [0, 1).
inline float unit_float(std::uint64_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-24F;
}

}  // namespace ecotone::detail::inline grid
