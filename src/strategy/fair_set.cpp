#include "strategy/fair_set.hpp"

#include <algorithm>
#include <span>

#include "grid/geometry.hpp"

namespace ecotone::detail::strategy {
namespace {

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

}  // namespace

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

}  // namespace ecotone::detail::strategy
