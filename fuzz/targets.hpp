#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ecotone::fuzz {

struct Target {
  std::string_view name;
  /// Takes any bytes. Whatever it throws is a fault.
  void (*run)(std::string_view input);
  /// Good inputs to start from.
  std::vector<std::string> (*seeds)();
};

extern const Target api_target;
extern const Target formula_target;
extern const Target image_target;
extern const Target recipe_target;
extern const Target save_target;
extern const Target scenario_target;

inline const std::vector<const Target*> targets{&api_target,    &formula_target, &image_target,
                                                &recipe_target, &save_target,    &scenario_target};

}  // namespace ecotone::fuzz
