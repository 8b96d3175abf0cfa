// Highway includes this file once for each instruction set.
#if defined(ECOTONE_FORMULA_POWER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ECOTONE_FORMULA_POWER_INL
#undef ECOTONE_FORMULA_POWER_INL
#else
#define ECOTONE_FORMULA_POWER_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
/// `pow` from additions, multiplications and one division, since C libraries disagree on its bits.
namespace ecotone::detail::formula::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using DoubleBits = hn::RebindToUnsigned<Doubles>;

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

}  // namespace ecotone::detail::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
