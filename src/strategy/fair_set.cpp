#include "strategy/fair_set.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "grid/geometry.hpp"
#include "grid/row_order.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Candidates whose scores are close enough that any subset meets the fairness rule.
using Band = std::span<const StartCandidate>;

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

/// The candidates that have been chosen so far.
class PartialSet {
 public:
  PartialSet(const FairSetRules& rules, double spacing)
      : rules_(rules), spacing_(spacing), quotas_(rules.quotas) {}

  [[nodiscard]] const Candidates& chosen() const { return chosen_; }
  [[nodiscard]] bool complete() const { return chosen_.size() == rules_.count; }
  [[nodiscard]] bool lacks_coast() const { return on_coast_ < rules_.on_coast; }

  /// Checks its distance only from the chosen candidates from `first` on.
  [[nodiscard]] bool has_room_for(const StartCandidate& candidate, std::size_t first = 0) const {
    if (quotas_[candidate.quota] == 0) return false;
    if (!candidate.on_coast && lacks_coast() &&
        rules_.on_coast - on_coast_ == rules_.count - chosen_.size())
      return false;
    for (const int part : rules_.parts) {
      const Cell image = rules_.symmetry.image(part, candidate.cell);
      if (part != 0 && !apart(image, candidate.cell)) return false;
      for (const StartCandidate& other : std::span(chosen_).subspan(first)) {
        if (!apart(image, other.cell)) return false;
      }
    }
    return true;
  }

  void add(const StartCandidate& candidate) {
    --quotas_[chosen_.emplace_back(candidate).quota];
    on_coast_ += candidate.on_coast ? 1 : 0;
  }
  void remove_last() {
    ++quotas_[chosen_.back().quota];
    on_coast_ -= chosen_.back().on_coast ? 1 : 0;
    chosen_.pop_back();
  }

 private:
  [[nodiscard]] bool apart(Cell a, Cell b) const {
    return length_of(rules_.grid.shape(), shortest_offset(rules_.grid, a, b)) >= spacing_;
  }

  const FairSetRules& rules_;
  double spacing_;
  std::vector<int> quotas_;
  Candidates chosen_;
  std::size_t on_coast_ = 0;
};

/// Greedy selection: takes each candidate that fits with those already taken, the coast's first.
Candidates best_first(Band band, const FairSetRules& rules, double spacing) {
  PartialSet set(rules, spacing);
  for (const StartCandidate& candidate : band) {
    if (!set.lacks_coast()) break;
    if (candidate.on_coast && set.has_room_for(candidate)) set.add(candidate);
  }
  for (const StartCandidate& candidate : band) {
    if (set.complete() || set.lacks_coast()) break;
    if (set.has_room_for(candidate)) set.add(candidate);
  }
  return set.complete() ? set.chosen() : Candidates{};
}

/// Backtracking search, which gives up after `work_limit` distance checks. It tries cells in row
/// order, because that packs them tightly.
class Packing {
 public:
  Packing(const FairSetRules& rules, std::int64_t work_limit)
      : count_(rules.count), work_left_(work_limit), set_(rules, rules.least_spacing) {}

  Candidates run(Band band) && {
    Candidates cells = fitting(band, 0);
    std::ranges::sort(cells, row_order, &ScoredCell::cell);
    return complete(cells) ? set_.chosen() : Candidates{};
  }

 private:
  [[nodiscard]] Candidates fitting(Band open, std::size_t first) const {
    Candidates left;
    std::ranges::copy_if(open, std::back_inserter(left), [&](const StartCandidate& candidate) {
      return set_.has_room_for(candidate, first);
    });
    return left;
  }

  bool complete(Band open) {
    if (set_.complete()) return true;
    const std::size_t chosen = set_.chosen().size();
    while (chosen + open.size() >= count_) {
      set_.add(open.front());
      open = open.subspan(1);
      work_left_ -= std::ssize(open) + 1;
      if (set_.complete() || complete(fitting(open, chosen))) return true;
      set_.remove_last();
      if (work_left_ < 0) break;
    }
    return false;
  }

  std::size_t count_;
  std::int64_t work_left_;
  PartialSet set_;
};

}  // namespace

Candidates find_central_set(const std::vector<Candidates>& groups, const FairSetRules& rules) {
  Candidates best;
  double least = 0;
  for (const Band band : bands_of(groups, rules, 16)) {
    Candidates inner_first(band.begin(), band.end());
    std::ranges::stable_sort(inner_first, {}, &StartCandidate::off_middle);
    Candidates set = best_first(inner_first, rules, rules.least_spacing);
    double off = 0;
    for (const StartCandidate& start : set) off += double{start.off_middle} * start.off_middle;
    if (set.empty() || (!best.empty() && off >= least)) continue;
    best = std::move(set);
    least = off;
  }
  return best;
}

Candidates find_fair_set(const std::vector<Candidates>& groups, const FairSetRules& rules) {
  const std::vector<Band> bands = bands_of(groups, rules, 12);
  for (double spacing = rules.wanted_spacing;; spacing *= 0.9) {
    spacing = std::max(spacing, rules.least_spacing);
    for (const Band band : bands) {
      if (Candidates set = best_first(band, rules, spacing); !set.empty()) return set;
    }
    if (spacing == rules.least_spacing) break;
  }
  const std::vector<Band> finer = bands_of(groups, rules, 128);
  for (const Band band : finer) {
    constexpr std::int64_t work_limit = 10'000'000;
    Candidates set = Packing(rules, work_limit / std::ssize(finer)).run(band);
    if (!set.empty()) return set;
  }
  return {};
}

}  // namespace ecotone::detail::strategy
