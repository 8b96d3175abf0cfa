#include "formula/program.hpp"

#include <algorithm>
#include <memory>
#include <numbers>

#include "base/per_thread.hpp"
#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formula/program.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::formula::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using DoubleBits = hn::RebindToUnsigned<Doubles>;
using Floats = hn::ScalableTag<float>;
using V = hn::Vec<Floats>;

/// The rows evaluated at a time: few enough that their temporaries stay in the L1 cache.
constexpr std::size_t block_rows = 8;

struct Slot {
  float* row;
  /// 0 for a constant, whose single row is reused.
  std::size_t stride;
  /// From a row of an input to the same row of the next block; 0 if there is none.
  std::size_t ahead = 0;
};

HWY_INLINE V made_canonical(V v) {
  const Floats d;
  const V largest = hn::Set(d, std::numeric_limits<float>::max());
  return hn::IfThenZeroElse(hn::Abs(v) < hn::Set(d, std::numeric_limits<float>::min()),
                            hn::Min(hn::Max(v, hn::Neg(largest)), largest));
}

/// For x > 0: the exponent, plus the series of 2 atanh((m - 1) / (m + 1)) for m in [√½, √2).
HWY_INLINE hn::Vec<Doubles> log2_of(hn::Vec<Doubles> x) {
  const Doubles d;
  const DoubleBits u;
  constexpr std::uint64_t root_half = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t one = 0x3ff0000000000000;
  const auto biased = hn::ShiftRight<52>(hn::BitCast(u, x) + hn::Set(u, one - root_half));
  const auto m = hn::BitCast(d, hn::BitCast(u, x) - hn::ShiftLeft<52>(biased) + hn::Set(u, one));
  const auto exponent =
      hn::Or(hn::BitCast(d, biased), hn::Set(d, 0x1p52)) - hn::Set(d, 0x1p52 + 1023);
  const auto z = (m - hn::Set(d, 1)) / (m + hn::Set(d, 1));
  const auto square = z * z;
  auto series = hn::Set(d, 1.0 / 19);
  for (const double term :
       {1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1.0}) {
    series = series * square + hn::Set(d, term);
  }
  return exponent + z * series * hn::Set(d, 2.8853900817779268);
}

HWY_INLINE hn::Vec<Doubles> exp2_of(hn::Vec<Doubles> x) {
  const Doubles d;
  const DoubleBits u;
  const auto bounded = hn::Min(hn::Max(x, hn::Set(d, -200)), hn::Set(d, 200));
  const auto rounder = hn::Set(d, 0x1.8p52);
  const auto whole = bounded + rounder;
  const auto rest = (bounded - (whole - rounder)) * hn::Set(d, 0.69314718055994531);
  auto series = hn::Set(d, 1.0 / 479001600);
  for (const double term : {1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
                            1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1.0, 1.0}) {
    series = series * rest + hn::Set(d, term);
  }
  const auto bits = hn::BitCast(u, series) + hn::ShiftLeft<52>(hn::BitCast(u, whole));
  // Rounding away the series' error makes exact powers exact, so that they round to even.
  return hn::BitCast(d, hn::AndNot(hn::Set(u, 0xff), bits + hn::Set(u, 0x80)));
}

/// `pow` from additions, multiplications and one division, since C libraries disagree on its bits.
/// 0 where undefined, and within the range of floats.
HWY_INLINE hn::Vec<Doubles> power(hn::Vec<Doubles> base, hn::Vec<Doubles> exponent) {
  const Doubles d;
  const auto zero = hn::Zero(d);
  const auto largest = hn::Set(d, 0x1.fffffep127);
  const auto size = hn::Min(exp2_of(exponent * log2_of(hn::Abs(base))), largest);
  const auto half = exponent * hn::Set(d, 0.5);
  const auto of_negative =
      hn::IfThenElseZero(hn::Floor(exponent) == exponent,
                         hn::IfThenElse(hn::Floor(half) == half, size, hn::Neg(size)));
  const auto of_zero = hn::IfThenElseZero(exponent == zero, hn::Set(d, 1));
  // Square roots can lie too close to halfway between two floats for the series to round correctly.
  const auto of_positive =
      hn::IfThenElse(exponent == hn::Set(d, 0.5), hn::Sqrt(hn::Abs(base)), size);
  const auto general =
      hn::IfThenElse(base > zero, of_positive, hn::IfThenElse(base < zero, of_negative, of_zero));
  // A constant exponent of 2 compiles to a product, and any other 2 must give the same bits.
  return hn::IfThenElse(exponent == hn::Set(d, 2), hn::Min(base * base, largest), general);
}

/// The remainder with the sign of the divisor, or 0 if that is 0.
HWY_INLINE hn::Vec<Doubles> modulo(hn::Vec<Doubles> value, hn::Vec<Doubles> divisor) {
  const Doubles d;
  const auto zero = hn::Zero(d);
  const auto size = hn::IfThenElse(divisor == zero, hn::Set(d, 1), hn::Abs(divisor));
  const auto exponent_bits = hn::BitCast(d, hn::Set(DoubleBits(), 0x7ff0000000000000));
  // Long division. A quotient below 2^28 times a float is exact, so a lane that has finished is not
  // changed by the further rounds that other lanes need. The widest ratio of floats takes ten.
  auto rest = hn::Abs(value);
  for (int round = 0; round < 10 && !hn::AllTrue(d, rest < size); ++round) {
    const auto scaled =
        hn::Or(hn::AndNot(exponent_bits, size), hn::And(exponent_bits, rest * hn::Set(d, 0x1p-27)));
    const auto step = hn::Max(size, scaled);
    rest = rest - step * hn::Floor(rest / step);
  }
  // The float below the divisor, where the difference would round to the divisor itself.
  const auto wrapped = hn::Min(size - rest, size * hn::Set(d, 1 - 0x1p-24));
  const auto wraps = hn::And(hn::Xor(value < zero, divisor < zero), rest > zero);
  return hn::IfThenZeroElse(divisor == zero,
                            hn::CopySign(hn::IfThenElse(wraps, wrapped, rest), divisor));
}

/// The sine of an angle of 0 or more, plus a `phase` in turns.
HWY_INLINE hn::Vec<Doubles> sine(hn::Vec<Doubles> angle, double phase) {
  const Doubles d;
  // Payne and Hanek's reduction: 1 / 2π in pieces of 29 bits, whose products with a float are
  // exact. Dropping whole turns from each keeps even the largest angle accurate.
  auto turns = hn::Set(d, phase);
  for (const double piece : {0x1.45f306dp-3, 0x1.9391054p-32, 0x1.4fe13abp-61, 0x1.d1f534dp-90,
                             0x1.b81b6c5p-119, 0x1.5993c439041fep-150}) {
    const auto product = angle * hn::Set(d, piece);
    turns = turns + (product - hn::Floor(product));
  }
  const auto half_turns = turns + turns;
  const auto rounder = hn::Set(d, 0x1.8p52);
  const auto whole = half_turns + rounder;
  const auto rest = (half_turns - (whole - rounder)) * hn::Set(d, std::numbers::pi);
  const auto square = rest * rest;
  auto series = hn::Set(d, 1.0 / 355687428096000);
  for (const double term : {-1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880,
                            -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1.0}) {
    series = series * square + hn::Set(d, term);
  }
  // Each half turn flips the sign.
  return hn::Xor(rest * series,
                 hn::BitCast(d, hn::ShiftLeft<63>(hn::BitCast(DoubleBits(), whole))));
}

/// The result is within the range of floats, but may be tiny or -0.
template <Op op>
HWY_INLINE hn::Vec<Doubles> apply_wide(hn::Vec<Doubles> a, [[maybe_unused]] hn::Vec<Doubles> b) {
  [[maybe_unused]] const Doubles d;
  if constexpr (op == Op::pow) return power(a, b);
  if constexpr (op == Op::mod) return modulo(a, b);
  if constexpr (op == Op::exp) {
    return hn::Min(exp2_of(a * hn::Set(d, std::numbers::log2e)), hn::Set(d, 0x1.fffffep127));
  }
  if constexpr (op == Op::log) {
    return hn::IfThenElseZero(a > hn::Zero(d), log2_of(hn::Abs(a)) * hn::Set(d, std::numbers::ln2));
  }
  if constexpr (op == Op::sin) return hn::Xor(sine(hn::Abs(a), 0), hn::And(a, hn::SignBit(d)));
  if constexpr (op == Op::cos) return sine(hn::Abs(a), 0.25);
}

template <Op op>
HWY_INLINE V apply(V a, [[maybe_unused]] V b, [[maybe_unused]] V c, [[maybe_unused]] V e,
                   [[maybe_unused]] V then, [[maybe_unused]] V otherwise) {
  const Floats d;
  [[maybe_unused]] const V zero = hn::Zero(d);
  [[maybe_unused]] const V one = hn::Set(d, 1);
  if constexpr (op == Op::copy) return a;
  if constexpr (op == Op::abs) return hn::Abs(a);
  if constexpr (op == Op::sign) return hn::IfThenZeroElse(a == zero, hn::CopySign(one, a));
  if constexpr (op == Op::floor) return hn::Floor(a);
  // Subtracting from 0, unlike negating, never gives -0.
  if constexpr (op == Op::ceil) return zero - hn::Floor(zero - a);
  if constexpr (op == Op::round) {
    const V below = hn::Floor(hn::Abs(a));
    const V size = below + hn::IfThenElseZero(hn::Abs(a) - below >= hn::Set(d, 0.5F), one);
    return hn::IfThenElse(a < zero, zero - size, size);
  }
  if constexpr (op == Op::sqrt) return hn::Sqrt(hn::Max(a, zero));
  if constexpr (op == Op::add) return made_canonical(a + b);
  if constexpr (op == Op::subtract) return made_canonical(a - b);
  if constexpr (op == Op::multiply) return made_canonical(a * b);
  if constexpr (op == Op::divide) {
    return hn::IfThenZeroElse(b == zero, made_canonical(a / hn::IfThenElse(b == zero, one, b)));
  }
  if constexpr (op == Op::min) return hn::Min(a, b);
  if constexpr (op == Op::max) return hn::Max(a, b);
  if constexpr (op == Op::less) return hn::IfThenElseZero(a < b, one);
  if constexpr (op == Op::less_equal) return hn::IfThenElseZero(a <= b, one);
  if constexpr (op == Op::equal) return hn::IfThenElseZero(a == b, one);
  if constexpr (op == Op::not_equal) return hn::IfThenZeroElse(a == b, one);
  if constexpr (op == Op::both) return hn::IfThenZeroElse(hn::Or(a == zero, b == zero), one);
  if constexpr (op == Op::either) return hn::IfThenZeroElse(hn::Or(a, b) == zero, one);
  if constexpr (op == Op::select) return hn::IfThenElse(a == zero, c, b);
  if constexpr (op == Op::clamp) return hn::Min(hn::Max(a, b), c);
  if constexpr (op == Op::both_less) return hn::IfThenElseZero(hn::And(a < b, c < e), one);
  if constexpr (op == Op::select_less) return hn::IfThenElse(a < b, c, e);
  if constexpr (op == Op::rule_below_below) {
    return hn::IfThenElse(hn::And(c > a, e > b), then, otherwise);
  }
  if constexpr (op == Op::rule_above_below) {
    return hn::IfThenElse(hn::And(c<a, e> b), then, otherwise);
  }
  if constexpr (op == Op::rule_above_above) {
    return hn::IfThenElse(hn::And(c < a, e < b), then, otherwise);
  }
  if constexpr (op == Op::clamp_fixed_sum) {
    // This sum can neither overflow nor turn denormal: b is 0, or between 2^-24 and 2^7.
    // The product is exact, so it may be fused.
    const V fixed = hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<Floats>(), b));
    return hn::Min(hn::Max(hn::MulAdd(fixed, hn::Set(d, 0x1p-24F), a), c), e);
  }
}

/// An operand, row by row. One that is known to be a constant stays in a register.
template <Op op, std::size_t position>
class Operand {
 public:
  HWY_INLINE Operand(const Program::Instruction& instruction, const Slot* slots)
      : slot_(slots[instruction.operands[position]]), first_(hn::Load(Floats(), slot_.row)) {}

  HWY_INLINE V operator[](std::size_t i) const {
    constexpr bool constant = op >= Op::clamp_fixed_sum && position >= 2 && position <= 4;
    return constant ? first_ : hn::Load(Floats(), slot_.row + i);
  }
  [[nodiscard]] HWY_INLINE const float* row() const { return slot_.row; }
  HWY_INLINE void prefetch() const {
    for (std::size_t i = 0; i < row_length; i += 16) hwy::Prefetch(slot_.row + slot_.ahead + i);
  }
  HWY_INLINE void next_row() { slot_.row += slot_.stride; }

 private:
  Slot slot_;
  V first_;
};

template <Op op>
void sweep(const Program::Instruction& instruction, const Slot* slots, std::size_t rows) {
  const Floats d;
  float* out = slots[instruction.result].row;
  Operand<op, 0> a(instruction, slots);
  Operand<op, 1> b(instruction, slots);
  Operand<op, 2> c(instruction, slots);
  Operand<op, 3> e(instruction, slots);
  Operand<op, 4> then(instruction, slots);
  Operand<op, 5> otherwise(instruction, slots);
  for (; rows > 0; --rows) {
    if constexpr (op >= Op::pow && op <= Op::cos) {
      const hn::Rebind<float, Doubles> half;
      for (std::size_t i = 0; i < row_length; i += hn::Lanes(half)) {
        const auto result = hn::DemoteTo(
            half, apply_wide<op>(hn::PromoteTo(Doubles(), hn::Load(half, a.row() + i)),
                                 hn::PromoteTo(Doubles(), hn::Load(half, b.row() + i))));
        const auto tiny = hn::Abs(result) < hn::Set(half, std::numeric_limits<float>::min());
        hn::Store(hn::IfThenZeroElse(tiny, result), half, out + i);
      }
    } else {
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < row_length; i += hn::Lanes(d)) {
        hn::Store(apply<op>(a[i], b[i], c[i], e[i], then[i], otherwise[i]), d, out + i);
      }
    }
    // This is a layer's base. A tick reads too many of those to keep them in the cache.
    if constexpr (op == Op::clamp_fixed_sum) a.prefetch();
    out += row_length;
    a.next_row();
    b.next_row();
    c.next_row();
    e.next_row();
    then.next_row();
    otherwise.next_row();
  }
}

using Sweep = void (*)(const Program::Instruction&, const Slot*, std::size_t);
constexpr std::size_t first_op = static_cast<std::size_t>(Op::copy);
constexpr std::size_t op_count = static_cast<std::size_t>(Op::rule_above_above) + 1 - first_op;

template <std::size_t... offsets>
constexpr std::array<Sweep, op_count> all_sweeps(std::index_sequence<offsets...>) {
  return {&sweep<static_cast<Op>(first_op + offsets)>...};
}

}  // namespace

void run_blocks(const Program& program, std::span<const void* const> inputs,
                std::span<float* const> outputs, std::size_t rows) {
  static constexpr auto sweeps = all_sweeps(std::make_index_sequence<op_count>());
  auto& scratch = per_thread<std::vector<Row>>();
  if (scratch.size() < program.temporaries * block_rows) {
    scratch.resize(program.temporaries * block_rows);
  }

  // Inputs and constants are never results, so they are never written through these pointers.
  auto& slots = per_thread<std::vector<Slot>>();
  slots.clear();
  for (const void* input : inputs) {
    slots.push_back({static_cast<float*>(const_cast<void*>(input)), row_length});
  }
  for (float* output : outputs) slots.push_back({output, row_length});
  for (const Row& row : program.constants) {
    slots.push_back({const_cast<float*>(row.values.data()), 0});
  }
  for (std::size_t i = 0; i < program.temporaries; ++i) {
    slots.push_back({reinterpret_cast<float*>(&scratch[i * block_rows]), row_length});
  }

  while (rows > 0) {
    const std::size_t block = std::min(rows, block_rows);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      slots[i].ahead = rows >= 2 * block_rows ? block_rows * row_length : 0;
    for (const Program::Instruction& instruction : program.instructions) {
      sweeps[static_cast<std::size_t>(instruction.op) - first_op](instruction, slots.data(), block);
    }
    for (std::size_t i = 0; i < inputs.size() + outputs.size(); ++i) {
      slots[i].row += block * row_length;
    }
    rows -= block;
  }
}

void narrow(const float* __restrict values, std::size_t count, std::uint8_t* __restrict bytes) {
  for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<std::uint8_t>(values[i]);
}

}  // namespace ecotone::detail::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::formula {

void run(const Program& program, Simd simd, std::span<const void* const> inputs,
         std::span<float* const> outputs, std::size_t rows) {
  ECOTONE_KERNEL(simd, run_blocks)(program, inputs, outputs, rows);
}

void to_bytes(std::span<const float> values, Simd simd, std::uint8_t* bytes) {
  ECOTONE_KERNEL(simd, narrow)(values.data(), values.size(), bytes);
}

}  // namespace ecotone::detail::formula
#endif
