#include "base/simd.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/fail.hpp"

namespace ecotone {
namespace {

struct Target {
  std::string_view name;
  Simd simd;
  std::int64_t highway_bit;
};

constexpr std::array<Target, 6> targets{{{"scalar", Simd::scalar, 0},
                                         {"wasm", Simd::wasm, HWY_WASM},
                                         {"neon", Simd::neon, HWY_NEON},
                                         {"sse4", Simd::sse4, HWY_SSE4},
                                         {"avx2", Simd::avx2, HWY_AVX2},
                                         {"avx512", Simd::avx512, HWY_AVX3}}};

Simd environment_cap() {
  const char* name = std::getenv("ECOTONE_SIMD");
  if (name == nullptr || *name == '\0') return Simd::avx512;
  return targets[detail::index_of(targets, "ECOTONE_SIMD", name)].simd;
}

}  // namespace

std::string_view to_string(Simd simd) { return targets.at(static_cast<std::size_t>(simd)).name; }

Simd detail::choose_simd(std::optional<Simd> cap) {
  // Cached, because CPUID is slow in a virtual machine.
  static const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  const Simd widest = std::min(cap.value_or(Simd::avx512), environment_cap());
  Simd chosen = Simd::scalar;
  for (const Target& target : targets) {
    if (target.simd <= widest && (usable & target.highway_bit) != 0) chosen = target.simd;
  }
  return chosen;
}

}  // namespace ecotone
