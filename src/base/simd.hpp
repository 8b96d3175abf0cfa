#pragma once

#include <optional>

#include "ecotone/runtime.hpp"

namespace ecotone::detail::inline base {

/// The widest instruction set that the processor, the build, `cap` and `ECOTONE_SIMD` allow.
[[nodiscard]] Simd choose_simd(std::optional<Simd> cap = {});

template <class Function>
Function* pick_kernel(Simd simd, Function* scalar, std::type_identity_t<Function*> wasm,
                      std::type_identity_t<Function*> neon, std::type_identity_t<Function*> sse4,
                      std::type_identity_t<Function*> avx2,
                      std::type_identity_t<Function*> avx512) {
  switch (simd) {
    case Simd::wasm: return wasm;
    case Simd::neon: return neon;
    case Simd::sse4: return sse4;
    case Simd::avx2: return avx2;
    case Simd::avx512: return avx512;
    case Simd::scalar: break;
  }
  return scalar;
}

}  // namespace ecotone::detail::inline base

/// The version of a Highway function for an instruction set from `choose_simd`. Highway's own
/// dispatch makes one choice for the whole process; this lets each world make its own.
#define ECOTONE_KERNEL(simd, function)                                                           \
  ::ecotone::detail::pick_kernel(simd, HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_WASM(function), \
                                 HWY_CHOOSE_NEON(function), HWY_CHOOSE_SSE4(function),           \
                                 HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))
