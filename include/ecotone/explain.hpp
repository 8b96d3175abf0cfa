#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/names.hpp"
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

/// How a cell got its member of one class. `Explanation` describes the same for the biome.
struct ClassExplanation {
  std::string name{};
  Biome member;
  Biome winner;
  bool pinned = false;
  int wins = 0;
  std::vector<LostRule> lost{};
};

enum class EdgeCause {
  rule,        ///< The kind's `when` is true.
  drainage,    ///< The kind's `drainage` runs there.
  laid,        ///< An event laid it.
  cleared,     ///< An event cleared it, so there is no edge, whatever the rule says.
  remembered,  ///< A known view does not know the cause of an edge out of sight.
};
template <>
inline constexpr auto enum_names<EdgeCause> =
    name_list("rule", "drainage", "laid", "cleared", "remembered");

struct EdgeExplanation {
  std::string kind{};
  /// The cell on the other side.
  Cell neighbour{};
  EdgeCause cause = EdgeCause::rule;
};

struct OwnerExplanation {
  std::string layer{};
  int owner = nobody;
  /// A `Claim` decides the owner, and not the pushes.
  bool claimed = false;
};

/// An item that a `RemoveScatter` took from the cell.
struct RemovedScatter {
  std::string scatter{};
  int slot = 0;
  /// The tick at which it comes back; nothing for never.
  std::optional<std::uint64_t> regrows_at{};
};

/// The rules and values that decide what a cell is.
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
  /// The values of `[surface]` that change only what is drawn: `drawn_height` where it differs from
  /// `height`, and `hills`, `mountains` and `ford` where they are not 0.
  std::vector<NamedValue> drawn{};
  /// Materials that have any weight, strongest first.
  std::vector<NamedValue> materials{};
  std::vector<SourceShare> sources{};
  std::vector<NamedValue> variables{};
  /// In written order.
  std::vector<ClassExplanation> classes{};
  /// By kind, then by direction.
  std::vector<EdgeExplanation> edges{};
  /// The layers in which the cell has an owner or a claim.
  std::vector<OwnerExplanation> owners{};
  std::vector<RemovedScatter> removed_scatter{};
  /// `clear_scatter`, or a source that `clears`, keeps all scatter off the cell.
  bool scatter_cleared = false;
  /// The world is a known view whose player does not see the cell. Pins and settling are unknown.
  bool out_of_sight = false;
};

[[nodiscard]] Explanation explain(const WorldView& world, Cell cell);

/// The explanation as human-readable lines of text.
[[nodiscard]] std::string to_string(const Explanation& explanation);

}  // namespace ecotone
