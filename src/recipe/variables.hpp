#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formula/expressions.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

/// The formulas of `[variables]`, checked and compiled.
class Variables {
 public:
  explicit Variables(const Spec& spec);

  /// Each variable's value in the generated world.
  [[nodiscard]] const std::vector<float>& starts() const { return starts_; }
  [[nodiscard]] float start(std::size_t index) const { return starts_[index]; }
  /// Whether it reads the tick or another variable, so that no event can set it.
  [[nodiscard]] bool driven(std::size_t index) const;
  [[nodiscard]] bool any_driven() const { return !drivers_.empty(); }

  /// Computes the driven variables from the tick and the other `values`.
  void drive(std::uint64_t tick, Simd simd, std::span<float> values) const;
  /// The first tick after this one at which `drive` may give other values.
  [[nodiscard]] std::optional<std::uint64_t> next_change(std::uint64_t tick) const;

 private:
  struct Driver {
    std::size_t variable = 0;
    std::uint64_t every = 1;
    formula::Program program{};
    /// For each input of the program: a variable, or nothing for the tick.
    std::vector<std::optional<std::size_t>> inputs{};
  };

  /// Each comes after those that it reads.
  std::vector<Driver> drivers_;
  std::vector<float> starts_;
};

}  // namespace ecotone::detail::recipe
