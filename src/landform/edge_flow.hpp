#pragma once

#include <cstdint>

namespace ecotone::detail::landform {

/// The river along one side of a cell. Four bits hold it, so one float holds all of a cell's.
struct EdgeFlow {
  static constexpr int largest = 7;

  /// 0 for no river, 1 for the least, and one more each time the flow doubles.
  int size = 0;
  /// Whether it runs clockwise round the cell, which is then its right bank.
  bool clockwise = false;

  [[nodiscard]] static EdgeFlow on_side(float sides, int side) {
    // A save's memory of the fog may hold any number.
    const auto all = sides > 0 && sides < 0x1p24F ? static_cast<std::uint32_t>(sides) : 0;
    const std::uint32_t bits = all >> (4 * side);
    return {static_cast<int>(bits & 7U), (bits & 8U) != 0};
  }

  /// `sides` with this in place of one of them.
  [[nodiscard]] float put_in(float sides, int side) const {
    const std::uint32_t bits = size == 0 ? 0 : static_cast<unsigned>(size) | (clockwise ? 8U : 0U);
    const std::uint32_t others = static_cast<std::uint32_t>(sides) & ~(15U << (4 * side));
    return static_cast<float>(others | bits << (4 * side));
  }
};

}  // namespace ecotone::detail::landform
