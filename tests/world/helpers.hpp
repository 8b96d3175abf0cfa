#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "base/simd.hpp"
#include "ecotone/error.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {

/// The instruction sets that this machine has.
inline std::vector<Simd> simd_targets() {
  std::vector<Simd> targets;
  for (const Simd simd : {Simd::scalar, Simd::neon, Simd::sse4, Simd::avx2, Simd::avx512}) {
    if (detail::choose_simd(simd) == simd) targets.push_back(simd);
  }
  return targets;
}

inline std::vector<std::uint32_t> bits_of(const std::vector<float>& values) {
  std::vector<std::uint32_t> bits;
  bits.reserve(values.size());
  for (const float value : values) bits.push_back(std::bit_cast<std::uint32_t>(value));
  return bits;
}

/// The message of the error that an action throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_ERROR(action, text)                  \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, text, \
                      ::ecotone::test::error_of([&] { static_cast<void>(action); }))

}  // namespace ecotone::test
