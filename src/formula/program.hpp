#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ecotone/runtime.hpp"

namespace ecotone::detail::formula {

/// Every operation takes and gives canonical floats: finite, not denormal, and never -0.
enum class Op : std::uint8_t {
  constant,
  input,
  copy,
  abs,
  sign,
  floor,
  ceil,
  round,
  sqrt,
  add,
  subtract,
  multiply,
  divide,
  min,
  max,
  /// From `pow` to `cos`, computed in doubles.
  pow,
  mod,
  exp,
  log,
  sin,
  cos,
  less,
  less_equal,
  equal,
  not_equal,
  both,
  either,
  select,
  clamp,
  /// `a < b and c < d`, and `if(a < b, c, d)`: fused, because rules use them so often.
  both_less,
  select_less,
  /// `clamp(a + b / 2^24, c, d)`, where b holds 32-bit integers, and c and d are constants.
  clamp_fixed_sum,
  /// A whole rule: `if(a < c and b < d, e, f)`, where c, d and e are constants; and the same with
  /// the first comparison, or both, reversed.
  rule_below_below,
  rule_above_below,
  rule_above_above,
};

[[nodiscard]] inline float canonical(double value) {
  using Float = std::numeric_limits<float>;
  if (std::abs(value) > Float::max()) return value > 0 ? Float::max() : Float::lowest();
  const auto rounded = static_cast<float>(value);
  return std::abs(rounded) >= Float::min() ? rounded : 0.0F;
}

/// Programs work on rows of this many values, in arrays aligned to 64 bytes.
inline constexpr std::size_t row_length = 64;

struct alignas(64) Row {
  std::array<float, row_length> values;
};

/// Straight-line code over arrays. A slot is an input, an output, a constant or a temporary, and
/// slots are numbered in that order.
struct Program {
  static constexpr std::size_t most_operands = 6;

  struct Instruction {
    Op op = Op::copy;
    std::uint32_t result = 0;
    std::array<std::uint32_t, most_operands> operands{};
  };

  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::vector<Row> constants{};
  std::size_t temporaries = 0;
  std::vector<Instruction> instructions{};
};

/// The caller holds `StandardFloats`.
void run(const Program& program, Simd simd, std::span<const void* const> inputs,
         std::span<float* const> outputs, std::size_t rows);

/// Narrows whole numbers from 0 to 255.
void to_bytes(std::span<const float> values, Simd simd, std::uint8_t* bytes);

}  // namespace ecotone::detail::formula
