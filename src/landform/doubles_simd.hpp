// Highway includes this file again for each instruction set, so its guard toggles.
#if defined(ECOTONE_LANDFORM_DOUBLES_SIMD) == defined(HWY_TARGET_TOGGLE)
#ifdef ECOTONE_LANDFORM_DOUBLES_SIMD
#undef ECOTONE_LANDFORM_DOUBLES_SIMD
#else
#define ECOTONE_LANDFORM_DOUBLES_SIMD
#endif

#include <hwy/highway.h>

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::landform::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Halves = hn::Rebind<float, Doubles>;
inline constexpr auto double_lanes = static_cast<int>(hn::MaxLanes(Doubles()));

HWY_INLINE hn::Vec<Doubles> load_wide(const float* from) {
  return hn::PromoteTo(Doubles(), hn::LoadU(Halves(), from));
}

/// As `storable`, for values that do not round to less than the lowest float.
HWY_INLINE void store_narrow(hn::Vec<Doubles> value, float* to) {
  using Float = std::numeric_limits<float>;
  const Doubles d;
  value = hn::IfThenZeroElse(hn::Lt(hn::Abs(value), hn::Set(d, Float::min())), value);
  hn::StoreU(hn::DemoteTo(Halves(), hn::Min(value, hn::Set(d, Float::max()))), Halves(), to);
}

}  // namespace ecotone::detail::landform::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
