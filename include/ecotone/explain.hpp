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

/// The rules and values that decide a cell's biome.
struct Explanation {
  Cell cell;
  Biome biome;
  /// The biome whose rule wins now. It can differ from `biome` under a pin or `settle`.
  Biome winner;
  bool pinned = false;
  /// For `settle`: how many consecutive ticks `winner` has won without yet replacing `biome`.
  int wins = 0;
  /// The rules ranked above the winner, highest first.
  std::vector<LostRule> lost{};
  std::vector<NamedValue> values{};
  float height = 0;
  /// Materials that have any weight, strongest first.
  std::vector<NamedValue> materials{};
  std::vector<SourceShare> sources{};
  std::vector<NamedValue> variables{};
};

[[nodiscard]] Explanation explain(const WorldView& world, Cell cell);

/// The explanation as human-readable lines of text.
[[nodiscard]] std::string to_string(const Explanation& explanation);

}  // namespace ecotone
