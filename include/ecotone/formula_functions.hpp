#pragma once

#include <string>
#include <vector>

namespace ecotone {

struct FormulaFunction {
  std::string name{};
  /// Such as `value, low, high`. One that may be left out has its default: `steps = 4`.
  std::string parameters{};
};

/// Every function that a formula may call, for an editor's completion.
[[nodiscard]] std::vector<FormulaFunction> formula_functions();

}  // namespace ecotone
