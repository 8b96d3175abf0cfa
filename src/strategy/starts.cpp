#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/placement.hpp"
#include "strategy/fair_set.hpp"
#include "strategy/islands.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::strategy;

namespace {

/// If there are more candidates than this, a random sample is used.
constexpr std::size_t most_candidates = 16'384;

void check_rules(const Recipe& recipe, int players, const StartsInfo& rules) {
  if (!recipe.grid().finite()) {
    fail(ErrorKind::argument,
         "fair starts are chosen from the whole map, so it cannot be infinite");
  }
  if (players < 1 || players > limits::starts) {
    fail(players < 1 ? ErrorKind::argument : ErrorKind::limit,
         "there must be from 1 to {} players, not {}", limits::starts, players);
  }
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) fail(ErrorKind::argument, "the starts' {}", rule);
  };
  require(rules.radius >= 0 && rules.radius <= limits::radius,
          fmt::format("radius must be from 0 to {}", limits::radius));
  require(rules.fairness >= 0 && rules.fairness <= 1, "fairness must be from 0 to 1");
  require(rules.spacing.value_or(0) >= 0, "spacing must be a number from 0 up");
  require(rules.margin.value_or(0) >= 0, "margin must be a number from 0 up");
  require(!rules.connected_by || *rules.connected_by < recipe.movements().size(),
          "connected_by must be one of the recipe's movements");
}

/// The line break is needed because a formula may end in a comment.
std::string enclosed(std::string_view formula) { return fmt::format("({}\n)", formula); }

std::string where_formula(const Recipe& recipe, const StartsInfo& rules) {
  if (!rules.where.empty()) return enclosed(rules.where) + " != 0";
  std::string formula = fmt::format("{} >= {}", enclosed(recipe.surface().height),
                                    enclosed(recipe.surface().water_level));
  if (recipe.movements().empty()) return formula;
  formula += " and not (1";
  for (const MovementInfo& movement : recipe.movements()) {
    formula += " and " + enclosed(movement.blocked);
  }
  return formula + ")";
}

/// Each cell's island, from 1; 0 where starts are not allowed. Without `connected_by`, all are 1.
std::vector<std::int32_t> read_islands(const Snapshot& world, const StartsInfo& rules,
                                       const std::string& where) {
  const Region map = world.grid().bounds();
  const std::vector<float> allowed = world.read_values(where, map);
  std::vector<std::int32_t> islands(allowed.begin(), allowed.end());
  if (!rules.connected_by) return islands;
  const StepGraph graph(world, world.recipe().movements()[*rules.connected_by],
                        MapRect(world.grid(), map));
  const Islands found(graph);
  for (std::size_t i = 0; i < islands.size(); ++i) islands[i] *= found.of[*graph.node(map.cell(i))];
  return islands;
}

/// Scores the map's cells, and lists the candidates for a start.
class StartScores {
 public:
  StartScores(const Snapshot& world, const StartsInfo& rules)
      : grid_(world.grid()), map_(grid_.bounds()), seed_(world.seed()) {
    const std::string where = where_formula(world.recipe(), rules);
    islands_ = read_islands(world, rules, where);
    const std::string worth = rules.score.empty() ? where : rules.score;
    // Evaluate it alone first, so that an error points into the user's formula, not our wrapper.
    static_cast<void>(world.value(worth, {}));
    scores_ = world.read_values(fmt::format("blur({}, {})", enclosed(worth), rules.radius), map_);
    margin_ = rules.margin.value_or(std::min(map_.width, map_.height) / 10);

    std::vector<float> allowed;
    for (std::size_t i = 0; i < scores_.size(); ++i) {
      if (islands_[i] != 0) allowed.push_back(scores_[i]);
    }
    allowed_cells_ = allowed.size();
    if (allowed.empty()) return;
    const auto middle = allowed.begin() + std::ssize(allowed) / 2;
    std::ranges::nth_element(allowed, middle);
    median_ = *middle;
  }

  /// How many cells allow a start, whatever their score.
  [[nodiscard]] std::size_t allowed_cells() const { return allowed_cells_; }
  [[nodiscard]] int margin() const { return margin_; }

  /// Each island's cells that score above the median or, with `with_median`, equal it.
  [[nodiscard]] std::vector<Candidates> candidates(bool with_median) const {
    const auto is_candidate = [&](std::size_t i) {
      const float score = scores_[i];
      return islands_[i] != 0 && score > 0 && (with_median ? score >= median_ : score > median_) &&
             inside_margin(map_.cell(i));
    };
    // Sample by the number of candidates, not the map's size: if they are rare, all are needed.
    std::size_t count = 0;
    for (std::size_t i = 0; i < scores_.size(); ++i) count += is_candidate(i) ? 1 : 0;
    const std::size_t thinning = count / most_candidates + 1;

    std::map<std::int32_t, Candidates> by_island;
    for (std::size_t i = 0; i < scores_.size(); ++i) {
      if (is_candidate(i) && random(map_.cell(i)) % thinning == 0) {
        by_island[islands_[i]].push_back({map_.cell(i), scores_[i]});
      }
    }
    std::vector<Candidates> groups;
    for (auto& [island, candidates] : by_island) {
      // Break ties at random, so that starts are not biased towards one side of the map.
      std::ranges::stable_sort(candidates, [&](const ScoredCell& a, const ScoredCell& b) {
        return a.score != b.score ? a.score > b.score : random(a.cell) < random(b.cell);
      });
      groups.push_back(std::move(candidates));
    }
    return groups;
  }

 private:
  [[nodiscard]] std::uint64_t random(Cell cell) const { return hash_of(seed_, cell.x, cell.y); }

  [[nodiscard]] bool inside_margin(Cell cell) const {
    return (grid_.wraps_x() || std::min(cell.x, map_.width - 1 - cell.x) >= margin_) &&
           (grid_.wraps_y() || std::min(cell.y, map_.height - 1 - cell.y) >= margin_);
  }

  Grid grid_;
  Region map_;
  std::uint64_t seed_;
  std::vector<std::int32_t> islands_;
  std::vector<float> scores_;
  std::size_t allowed_cells_ = 0;
  float median_ = 0;
  int margin_ = 0;
};

std::string why_none(const Recipe& recipe, const StartsInfo& rules, const StartScores& scores,
                     const FairSetRules& set) {
  const std::string head =
      fmt::format("found no fair starts for {} player{}", set.count, set.count == 1 ? "" : "s");
  if (scores.allowed_cells() == 0)
    return head + ": no cell of the map can hold one; see starts.where";
  if (scores.candidates(true).empty()) {
    return fmt::format(
        "{}: no cell at least {} from the edge scores both above 0 and as much as the median; "
        "change starts.score, or lower starts.margin",
        head, scores.margin());
  }
  const std::string connected =
      rules.connected_by
          ? fmt::format(", connected by '{}'", recipe.movements()[*rules.connected_by].name)
          : "";
  return fmt::format(
      "{} that are {:g} apart and {} from the edge{}, with the worst at least {:g} of the best; "
      "try another seed, a larger map, or lower starts.spacing, starts.margin or starts.fairness",
      head, set.least_spacing, scores.margin(), connected, set.fairness);
}

}  // namespace

Starts fair_starts(const WorldView& world, int players) {
  const Snapshot snapshot = world.snapshot();
  return fair_starts(snapshot, players, snapshot.recipe().starts());
}

Starts fair_starts(const WorldView& world, int players, const StartsInfo& rules) {
  const StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const Recipe recipe = snapshot.recipe();
  check_rules(recipe, players, rules);
  const StartScores scores(snapshot, rules);
  // The spacing at which each player has an equal share of the allowed cells.
  const double even = std::sqrt(static_cast<double>(scores.allowed_cells()) / players);
  const FairSetRules set{
      .count = static_cast<std::size_t>(players),
      .fairness = rules.fairness,
      .least_spacing = std::max(rules.spacing.value_or(std::floor(even / 3)), 1.0),
      .wanted_spacing = even};
  for (const bool with_median : {false, true}) {
    Candidates cells = find_fair_set(recipe.grid(), scores.candidates(with_median), set);
    if (cells.empty()) continue;
    std::ranges::sort(cells, {}, [](const ScoredCell& a) { return std::pair(a.cell.y, a.cell.x); });
    return {.cells = std::move(cells)};
  }
  return {.failure = why_none(recipe, rules, scores, set)};
}

}  // namespace ecotone
