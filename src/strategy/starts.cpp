#include "strategy/starts.hpp"

#include <algorithm>
#include <cmath>

#include "base/apportion.hpp"
#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "grid/row_order.hpp"
#include "strategy/start_sites.hpp"
#include "strategy/teams.hpp"

namespace ecotone {
namespace detail::strategy {
namespace {

void check_start_rules(const Recipe& recipe, int players, const StartsInfo& rules) {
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
  require(rules.on_coast >= 0, "on_coast must be a number from 0 up");
  require(rules.teams >= 0, "teams must be a number from 0 up");
  if (rules.teams > 0 && players % rules.teams != 0) {
    fail(ErrorKind::argument, "{} players do not make {} teams of equal size", players,
         rules.teams);
  }
}

/// The most parts of the map's symmetry that the players can fill evenly.
std::vector<int> parts_for(const MapSymmetry& symmetry, int players) {
  const std::vector<std::vector<int>> groups = symmetry.subgroups();
  return *std::ranges::find_if(
      groups, [&](const std::vector<int>& parts) { return players % std::ssize(parts) == 0; });
}

class StartFinder {
 public:
  StartFinder(const Snapshot& world, int players, const StartsInfo& rules)
      : recipe_(world.recipe()),
        rules_(rules),
        players_(players),
        set_{.grid = world.grid(), .symmetry = {world.grid(), recipe_.symmetry()}},
        sites_(world, rules, parts_for(set_.symmetry, players)) {
    set_.parts = parts_for(set_.symmetry, players);
    const std::size_t images = set_.parts.size();
    set_.count = static_cast<std::size_t>(players) / images;
    set_.on_coast =
        std::min(set_.count, (static_cast<std::size_t>(rules.on_coast) + images - 1) / images);
    set_.fairness = rules.fairness;
    // The spacing at which each player has an equal share of the allowed cells.
    set_.wanted_spacing = std::sqrt(static_cast<double>(sites_.allowed_cells()) / players);
    set_.least_spacing = std::max(rules.spacing.value_or(std::floor(set_.wanted_spacing / 3)), 1.0);
  }

  Starts find(ResourceSupply supply) {
    const std::vector<bool> supplied = sites_.near_resources(supply);
    for (const LeastScore least : score_limits()) {
      const std::vector<Candidates> groups = sites_.candidates(least, supplied);
      for (const int unit : quota_units()) {
        set_.quotas = quotas(groups, unit);
        Candidates found = one_in_each_homeland(groups);
        if (found.empty()) found = find_fair_set(groups, set_);
        if (!found.empty()) return listed(found);
      }
    }
    return {.failure = why_none()};
  }

  [[nodiscard]] bool has_resources(const Starts& starts) const {
    const std::vector<bool> supplied = sites_.near_resources(ResourceSupply::as_placed);
    return std::ranges::all_of(starts.cells, [&](const ScoredCell& start) {
      return supplied[set_.grid.bounds().index(start.cell)];
    });
  }

 private:
  [[nodiscard]] std::vector<LeastScore> score_limits() const {
    using enum LeastScore;
    // A poor landmass may have no cell above the median, and still be owed a start.
    if (!rules_.landmasses.empty()) return {any};
    if (set_.on_coast > 0 || set_.symmetry.any() || guarantees_resources(recipe_))
      return {above_median, median, any};
    return {above_median, median};
  }

  /// Spacing alone would drive starts out to capes, where they have little land of their own.
  [[nodiscard]] Candidates one_in_each_homeland(const std::vector<Candidates>& groups) const {
    const Homelands homes = sites_.homelands(set_.quotas);
    if (homes.count != set_.count) return {};
    FairSetRules rules = set_;
    rules.quotas.assign(homes.count, 1);
    rules.least_spacing = std::max(set_.least_spacing, 0.7 * set_.wanted_spacing);
    std::vector<Candidates> at_home(groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (StartCandidate candidate : groups[group]) {
        const std::size_t cell = set_.grid.bounds().index(candidate.cell);
        candidate.quota = homes.of_cell[cell];
        candidate.off_middle = homes.off_middle[cell];
        if (candidate.quota >= 0) at_home[group].push_back(candidate);
      }
    }
    return find_central_set(at_home, rules);
  }

  /// Landmasses get whole teams if they can.
  [[nodiscard]] std::vector<int> quota_units() const {
    const bool whole_teams = !rules_.landmasses.empty() && set_.parts.size() == 1 &&
                             rules_.teams > 0 && rules_.teams < players_ &&
                             rules_.teammates == Teammates::together;
    return whole_teams ? std::vector{players_ / rules_.teams, 1} : std::vector{1};
  }

  [[nodiscard]] std::vector<int> quotas(const std::vector<Candidates>& groups, int unit) const {
    std::vector<double> worths(sites_.worths().size());
    for (const Candidates& candidates : groups) {
      for (const StartCandidate& candidate : candidates)
        worths[candidate.landmass] = sites_.worths()[candidate.landmass];
    }
    std::vector<int> shares = apportion(worths, static_cast<int>(set_.count) / unit);
    for (int& share : shares) share *= unit;
    return shares;
  }

  [[nodiscard]] Starts listed(const Candidates& found) const {
    Candidates all;
    for (const StartCandidate& candidate : found) {
      for (const int part : set_.parts)
        all.emplace_back(candidate).cell = set_.symmetry.image(part, candidate.cell);
    }
    std::ranges::sort(all, row_order, &ScoredCell::cell);
    if (rules_.teams == 0) return {.cells = {all.begin(), all.end()}};
    const std::vector<int> teams = assign_teams(all, set_, rules_.teams, rules_.teammates);
    Starts starts;
    for (int team = 0; team < rules_.teams; ++team) {
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (teams[i] != team) continue;
        starts.cells.push_back(all[i]);
        starts.teams.push_back(team);
      }
    }
    return starts;
  }

  [[nodiscard]] std::string why_none() const {
    const std::string head =
        fmt::format("found no fair starts for {} player{}", players_, players_ == 1 ? "" : "s");
    if (sites_.allowed_cells() == 0)
      return head + ": no cell of the map can hold one; see starts.where";
    if (sites_.allowed_cells() < static_cast<std::size_t>(players_)) {
      return fmt::format("{}: only {} of the map's cells can hold one; see starts.where", head,
                         sites_.allowed_cells());
    }
    const std::vector<bool> anywhere(set_.grid.bounds().area(), true);
    if (set_.parts.size() == 1 && sites_.candidates(score_limits().back(), anywhere).empty()) {
      return fmt::format(
          "{}: no cell at least {} from the edge scores both above 0 and as much as the median; "
          "change starts.score, or lower starts.margin",
          head, sites_.margin());
    }
    std::string rules;
    if (rules_.connected_by)
      rules += fmt::format(", connected by '{}'", recipe_.movements()[*rules_.connected_by].name);
    if (set_.parts.size() > 1) rules += ", symmetric";
    if (!rules_.landmasses.empty()) rules += ", shared among the landmasses";
    if (set_.on_coast > 0)
      rules += fmt::format(", {} of them on the coast", std::min(rules_.on_coast, players_));
    for (const ResourceInfo& kind : recipe_.resources()) {
      if (kind.near_starts)
        rules += fmt::format(", within {:g} of '{}'", *kind.near_starts, kind.name);
    }
    const std::string more_resources =
        guarantees_resources(recipe_) && recipe_.starts().players != players_
            ? fmt::format(". With starts.players = {}, a new map gets the resources that they lack",
                          players_)
            : "";
    return fmt::format(
        "{} that are {:g} apart and {} from the edge{}, with the worst at least {:g} of the best; "
        "try another seed, a larger map, or lower starts.spacing, starts.margin or "
        "starts.fairness{}",
        head, set_.least_spacing, sites_.margin(), rules, set_.fairness, more_resources);
  }

  Recipe recipe_;
  const StartsInfo& rules_;
  int players_;
  FairSetRules set_;
  StartSites sites_;
};

}  // namespace

bool guarantees_resources(const Recipe& recipe) {
  return std::ranges::any_of(recipe.resources(),
                             [](const ResourceInfo& kind) { return kind.near_starts.has_value(); });
}

Starts starts_of_new_map(const Snapshot& world, int players) {
  const StandardFloats floats;
  const Recipe recipe = world.recipe();
  return StartFinder(world, players, recipe.starts()).find(ResourceSupply::may_be_added);
}

}  // namespace detail::strategy

Starts fair_starts(const WorldView& world, int players) {
  const Snapshot snapshot = world.snapshot();
  return fair_starts(snapshot, players, snapshot.recipe().starts());
}

Starts fair_starts(const WorldView& world, int players, const StartsInfo& rules) {
  using namespace detail::strategy;
  const detail::StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const Recipe recipe = snapshot.recipe();
  check_start_rules(recipe, players, rules);
  StartFinder finder(snapshot, players, rules);
  if (recipe.starts().players == players && guarantees_resources(recipe)) {
    // These are the starts for which the map got its resources, unless the land or rules differ.
    Starts planned = finder.find(ResourceSupply::may_be_added);
    if (!planned.cells.empty() && finder.has_resources(planned)) return planned;
  }
  return finder.find(ResourceSupply::as_placed);
}

}  // namespace ecotone
