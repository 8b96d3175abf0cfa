#include "strategy/fair_set.hpp"

#include <algorithm>
#include <span>

#include "grid/geometry.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Sites whose scores are all fair to each other.
using Band = std::span<const ScoredCell>;

/// Up to about `most` bands of each group, those with the best scores first.
std::vector<Band> bands_of(const std::vector<Sites>& groups, const FairSetRules& rules,
                           std::size_t most) {
  std::vector<Band> bands;
  for (const Sites& sites : groups) {
    auto end = sites.begin();
    // The best scores are few and far apart, so bands start more closely there.
    const std::size_t widest_stride = sites.size() / most;
    for (std::size_t first = 0; first < sites.size() && end != sites.end();
         first += 1 + std::min(first / 2, widest_stride)) {
      const double lowest = rules.fairness * sites[first].score;
      const auto unfair = [&](const ScoredCell& site) { return site.score < lowest; };
      const auto begin = sites.begin() + static_cast<std::ptrdiff_t>(first);
      const auto last_end =
          std::exchange(end, std::find_if(std::max(begin, end), sites.end(), unfair));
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

/// Takes each site that keeps its distance from those taken before.
Sites best_first(const Grid& grid, Band band, std::size_t count, double spacing) {
  Sites set;
  for (const ScoredCell& site : band) {
    const auto clear = [&](const ScoredCell& other) {
      return apart(grid, site.cell, other.cell, spacing);
    };
    if (std::ranges::all_of(set, clear)) set.push_back(site);
    if (set.size() == count) return set;
  }
  return {};
}

/// Tries every set in turn until `patience` pairs have been measured. Row by row packs tightly.
class Packing {
 public:
  Packing(const Grid& grid, const FairSetRules& rules, std::int64_t patience)
      : grid_(grid), rules_(rules), patience_(patience) {}

  Sites run(Band band) && {
    Sites sites(band.begin(), band.end());
    std::ranges::sort(sites, {}, [](const ScoredCell& a) { return std::pair(a.cell.y, a.cell.x); });
    return complete(sites) ? std::move(set_) : Sites{};
  }

 private:
  bool complete(Band open) {
    if (set_.size() == rules_.count) return true;
    while (set_.size() + open.size() >= rules_.count) {
      const Cell cell = set_.emplace_back(open.front()).cell;
      open = open.subspan(1);
      Sites left;
      std::ranges::copy_if(open, std::back_inserter(left), [&](const ScoredCell& site) {
        return apart(grid_, cell, site.cell, rules_.least_spacing);
      });
      patience_ -= std::ssize(open) + 1;
      if (complete(left)) return true;
      set_.pop_back();
      if (patience_ < 0) break;
    }
    return false;
  }

  const Grid& grid_;
  const FairSetRules& rules_;
  std::int64_t patience_;
  Sites set_;
};

}  // namespace

Sites find_fair_set(const Grid& grid, const std::vector<Sites>& groups, const FairSetRules& rules) {
  const std::vector<Band> bands = bands_of(groups, rules, 12);
  for (double spacing = rules.wanted_spacing;; spacing *= 0.9) {
    spacing = std::max(spacing, rules.least_spacing);
    for (const Band band : bands) {
      if (Sites set = best_first(grid, band, rules.count, spacing); !set.empty()) return set;
    }
    if (spacing == rules.least_spacing) break;
  }
  const std::vector<Band> finer = bands_of(groups, rules, 128);
  for (const Band band : finer) {
    constexpr std::int64_t patience = 10'000'000;
    Sites set = Packing(grid, rules, patience / std::ssize(finer)).run(band);
    if (!set.empty()) return set;
  }
  return {};
}

}  // namespace ecotone::detail::strategy
