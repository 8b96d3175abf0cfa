#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone {

struct NamedValue {
  std::string name{};
  float value = 0;
};

/// A part of a rule that is false at the cell.
struct FailedTest {
  /// As written: `water > 0.8`.
  std::string formula{};
  /// With the cell's numbers: `0.42 > 0.8`.
  std::string values{};
};

struct LostRule {
  Biome biome;
  std::vector<FailedTest> failed{};
};

/// Why a cell is what it is.
struct Explanation {
  Cell cell;
  Biome biome;
  /// The biome whose rule wins now. It differs from `biome` under a pin, and while it settles.
  Biome winner;
  bool pinned = false;
  /// The ticks in a row that `winner` has won without yet taking the cell.
  int wins = 0;
  /// The rules ranked above the winner, highest first.
  std::vector<LostRule> lost{};
  std::vector<NamedValue> values{};
  float height = 0;
  /// Materials that have any weight, strongest first.
  std::vector<NamedValue> materials{};
  std::vector<SourceShare> sources{};
};

[[nodiscard]] Explanation explain(const WorldView& world, Cell cell);

/// Lines for a person to read.
[[nodiscard]] std::string to_string(const Explanation& explanation);

}  // namespace ecotone
