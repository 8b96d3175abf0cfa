#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/placement.hpp"
#include "grid/geometry.hpp"
#include "strategy/islands.hpp"
#include "strategy/movement.hpp"
#include "strategy/step_graph.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::strategy;

namespace {

/// If there are more candidates than this, a random sample is used.
constexpr std::size_t most_candidates = 16'384;

/// Cells that may be combined in one set, best first. All score above 0.
using Candidates = std::vector<ScoredCell>;

struct FairSetRules {
  std::size_t count = 0;
  /// The worst scores at least this share of the best.
  double fairness = 0;
  double least_spacing = 0;
  /// Wider spacing is not tried: it would only drive the set to the far corners.
  double wanted_spacing = 0;
};

/// Candidates whose scores are close enough that any subset meets the fairness rule.
using Band = std::span<const ScoredCell>;

/// Up to about `most` bands of each group, those with the best scores first.
std::vector<Band> bands_of(const std::vector<Candidates>& groups, const FairSetRules& rules,
                           std::size_t most) {
  std::vector<Band> bands;
  for (const Candidates& cells : groups) {
    auto end = cells.begin();
    // The best scores are few and far apart, so bands start more closely there.
    const std::size_t widest_stride = cells.size() / most;
    for (std::size_t first = 0; first < cells.size() && end != cells.end();
         first += 1 + std::min(first / 2, widest_stride)) {
      const double lowest = rules.fairness * cells[first].score;
      const auto unfair = [&](const ScoredCell& candidate) { return candidate.score < lowest; };
      const auto begin = cells.begin() + static_cast<std::ptrdiff_t>(first);
      const auto last_end =
          std::exchange(end, std::find_if(std::max(begin, end), cells.end(), unfair));
      const bool within_last = end == last_end;
      if (!within_last && Band(begin, end).size() >= rules.count) bands.emplace_back(begin, end);
    }
  }
  std::ranges::stable_sort(bands, std::greater{}, [](Band band) { return band.front().score; });
  return bands;
}

bool apart(const Grid& grid, Cell a, Cell b, double spacing) {
  return length_of(grid.shape(), shortest_offset(grid, a, b)) >= spacing;
}

/// Greedy selection: takes each candidate that is far enough from those already taken.
Candidates best_first(const Grid& grid, Band band, std::size_t count, double spacing) {
  Candidates set;
  for (const ScoredCell& candidate : band) {
    const auto clear = [&](const ScoredCell& other) {
      return apart(grid, candidate.cell, other.cell, spacing);
    };
    if (std::ranges::all_of(set, clear)) set.push_back(candidate);
    if (set.size() == count) return set;
  }
  return {};
}

/// Backtracking search, which gives up after `work_limit` distance checks. It tries cells in row
/// order, because that packs them tightly.
class Packing {
 public:
  Packing(const Grid& grid, const FairSetRules& rules, std::int64_t work_limit)
      : grid_(grid), rules_(rules), work_left_(work_limit) {}

  Candidates run(Band band) && {
    Candidates cells(band.begin(), band.end());
    std::ranges::sort(cells, {}, [](const ScoredCell& a) { return std::pair(a.cell.y, a.cell.x); });
    return complete(cells) ? std::move(set_) : Candidates{};
  }

 private:
  bool complete(Band open) {
    if (set_.size() == rules_.count) return true;
    while (set_.size() + open.size() >= rules_.count) {
      const Cell cell = set_.emplace_back(open.front()).cell;
      open = open.subspan(1);
      Candidates left;
      std::ranges::copy_if(open, std::back_inserter(left), [&](const ScoredCell& candidate) {
        return apart(grid_, cell, candidate.cell, rules_.least_spacing);
      });
      work_left_ -= std::ssize(open) + 1;
      if (complete(left)) return true;
      set_.pop_back();
      if (work_left_ < 0) break;
    }
    return false;
  }

  const Grid& grid_;
  const FairSetRules& rules_;
  std::int64_t work_left_;
  Candidates set_;
};

/// A set from one of the groups. It prefers spacing up to `wanted_spacing`, then high scores.
/// Empty if none is found; the search is exhaustive only for small groups.
Candidates find_fair_set(const Grid& grid, const std::vector<Candidates>& groups,
                         const FairSetRules& rules) {
  const std::vector<Band> bands = bands_of(groups, rules, 12);
  for (double spacing = rules.wanted_spacing;; spacing *= 0.9) {
    spacing = std::max(spacing, rules.least_spacing);
    for (const Band band : bands) {
      if (Candidates set = best_first(grid, band, rules.count, spacing); !set.empty()) return set;
    }
    if (spacing == rules.least_spacing) break;
  }
  const std::vector<Band> finer = bands_of(groups, rules, 128);
  for (const Band band : finer) {
    constexpr std::int64_t work_limit = 10'000'000;
    Candidates set = Packing(grid, rules, work_limit / std::ssize(finer)).run(band);
    if (!set.empty()) return set;
  }
  return {};
}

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
    formula += " and " + enclosed(without_steps(movement.blocked));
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
  for (std::size_t i = 0; i < islands.size(); ++i) islands[i] *= found.of(*graph.node(map.cell(i)));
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
