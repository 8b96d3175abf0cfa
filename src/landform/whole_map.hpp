#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"

namespace ecotone::detail::landform {

/// A value for every cell of a finite map, row by row.
using MapValues = std::vector<float>;

struct WholeMapCall {
  Grid grid;
  std::uint64_t seed = 0;
  Executor* executor = nullptr;
  std::vector<MapValues> inputs{};
  std::vector<float> settings{};
};

/// Returns one or more maps of finite values, never -0 or denormal.
using WholeMapAlgorithm = std::vector<MapValues> (*)(const WholeMapCall&);

/// A constant argument, which a formula may leave out.
struct WholeMapSetting {
  std::string_view name;
  float default_value = 0;
  float min = 0;
  float max = 0;
};

/// A formula function that needs the whole map: its arguments are `inputs`, then `settings`.
/// Functions of one `family` are outputs of one algorithm, which runs once for equal arguments.
struct WholeMapFunction {
  std::string_view name;
  std::string_view family;
  WholeMapAlgorithm algorithm = nullptr;
  std::size_t output = 0;
  std::vector<std::string_view> inputs{};
  std::vector<WholeMapSetting> settings{};
};

[[nodiscard]] std::span<const WholeMapFunction> whole_map_functions();

}  // namespace ecotone::detail::landform
