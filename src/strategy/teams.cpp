#include "strategy/teams.hpp"

#include <algorithm>
#include <cstdint>

namespace ecotone::detail::strategy {
namespace {

/// Finds teams in which the costs between teammates add up to little.
class TeamMaker {
 public:
  TeamMaker(const Candidates& starts, const FairSetRules& rules, Teammates teammates)
      : starts_(starts), rules_(rules), costs_(starts.size() * starts.size()) {
    const double across_map = rules.grid.size().width + rules.grid.size().height;
    for (std::size_t a = 0; a < starts.size(); ++a) {
      for (std::size_t b = 0; b < starts.size(); ++b) {
        if (a == b) continue;
        const double distance = rules.grid.distance(starts[a].cell, starts[b].cell) +
                                (starts[a].landmass == starts[b].landmass ? 0 : across_map);
        // Whole numbers, so that no swap can seem a gain in both directions.
        costs_[a * starts.size() + b] = static_cast<std::int64_t>(
            teammates == Teammates::together ? 16 * distance * distance : 0x1p40 / distance);
      }
    }
  }

  /// Each team is the image of the first by one of the parts.
  [[nodiscard]] std::vector<int> as_images(const std::vector<int>& parts) const {
    std::vector<int> teams(starts_.size(), no_team);
    for (std::size_t next = 0; next < starts_.size(); ++next) {
      if (teams[next] != no_team) continue;
      const int nearest = std::ranges::min(
          parts, {}, [&](int part) { return cost_with(teams, 0, image(part, next)); });
      for (int team = 0; const int part : parts) teams[image(part, image(nearest, next))] = team++;
    }
    return teams;
  }

  [[nodiscard]] std::vector<int> by_swapping(int count) const {
    std::vector<int> teams(starts_.size(), no_team);
    for (std::size_t taken = 0; taken < starts_.size(); ++taken) {
      const auto team = static_cast<int>(taken * count / starts_.size());
      std::size_t best = std::ranges::find(teams, no_team) - teams.begin();
      for (std::size_t other = best + 1; other < starts_.size(); ++other) {
        if (teams[other] == no_team && cost_with(teams, team, other) < cost_with(teams, team, best))
          best = other;
      }
      teams[best] = team;
    }
    for (bool gained = true; gained;) {
      gained = false;
      for (std::size_t a = 0; a < starts_.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
          const std::int64_t now = cost_with(teams, teams[a], a) + cost_with(teams, teams[b], b);
          std::swap(teams[a], teams[b]);
          const bool gains = cost_with(teams, teams[a], a) + cost_with(teams, teams[b], b) < now;
          if (!gains) std::swap(teams[a], teams[b]);
          gained = gained || gains;
        }
      }
    }
    return teams;
  }

  [[nodiscard]] std::int64_t total(const std::vector<int>& teams) const {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < teams.size(); ++i) sum += cost_with(teams, teams[i], i);
    return sum;
  }

 private:
  static constexpr int no_team = -1;

  [[nodiscard]] std::size_t image(int part, std::size_t start) const {
    const Cell cell = rules_.symmetry.image(part, starts_[start].cell);
    return std::ranges::find(starts_, cell, &ScoredCell::cell) - starts_.begin();
  }

  [[nodiscard]] std::int64_t cost_with(const std::vector<int>& teams, int team,
                                       std::size_t start) const {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < teams.size(); ++i)
      sum += teams[i] == team ? costs_[start * teams.size() + i] : 0;
    return sum;
  }

  const Candidates& starts_;
  const FairSetRules& rules_;
  std::vector<std::int64_t> costs_;
};

}  // namespace

std::vector<int> assign_teams(const Candidates& starts, const FairSetRules& rules, int teams,
                              Teammates teammates) {
  const TeamMaker maker(starts, rules, teammates);
  std::vector<std::vector<int>> symmetric;
  for (const std::vector<int>& parts : rules.symmetry.subgroups()) {
    if (std::ssize(parts) == teams && std::ranges::includes(rules.parts, parts))
      symmetric.push_back(maker.as_images(parts));
  }
  if (symmetric.empty()) return maker.by_swapping(teams);
  return std::ranges::min(symmetric, {}, [&](const auto& each) { return maker.total(each); });
}

}  // namespace ecotone::detail::strategy
