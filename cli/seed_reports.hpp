#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ecotone/recipe.hpp"
#include "ecotone/report.hpp"
#include "json.hpp"

/// What `ecotone report` prints.
namespace ecotone::cli {

struct SeedReport {
  std::uint64_t seed = 0;
  /// 0 if no map met the requirements. `map.failure` then says why.
  int tries = 0;
  MapReport map{};
};

/// Seeds that failed, then those where the player with the least land has least beside the one with
/// the most. Without players, those that took the most tries.
[[nodiscard]] std::vector<const SeedReport*> worst_first(const std::vector<SeedReport>& seeds);

[[nodiscard]] std::string report_text(const Recipe& recipe, const std::vector<SeedReport>& seeds);
[[nodiscard]] Json report_json(const Recipe& recipe, const std::vector<SeedReport>& seeds);

}  // namespace ecotone::cli
