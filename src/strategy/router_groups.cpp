#include <algorithm>
#include <map>
#include <utility>

#include "strategy/router.hpp"

namespace ecotone::detail::strategy {
namespace {

/// A flood gives a close estimate for the goals that are up to this many steps from its own.
constexpr std::int64_t shared_reach = 4;

/// The searches for one goal. A search, and a flood, take about as long as the square of the steps
/// that they span.
struct GoalGroup {
  NodeIndex goal = 0;
  std::vector<std::size_t> searches{};
  std::int64_t work = 0;
  std::int64_t longest = 0;
};

}  // namespace

/// Finds the paths of those searches that gain from a shared flood.
class Router::Groups {
 public:
  Groups(Router& router, std::span<const NodeIndex> starts, std::span<const NodeIndex> goals)
      : router_(router), graph_(router.graph_), starts_(starts) {
    for (std::size_t i = 0; i < starts.size(); ++i) {
      if (starts[i] == goals[i]) continue;
      const std::int64_t steps = graph_.steps_apart(starts[i], graph_.position(goals[i]));
      GoalGroup& group = groups_[goals[i]];
      group.goal = goals[i];
      group.searches.push_back(i);
      group.work += steps * steps;
      group.longest = std::max(group.longest, steps * steps);
    }
  }

  /// Calls `found(search, path)` for each.
  template <class Found>
  void share(const SearchOptions& options, Found found) {
    std::int64_t work = 0;
    for (const auto& [goal, group] : groups_) work += group.work;
    // Short searches do not reread the whole map, as a flood would.
    if (graph_.stale() && work < graph_.size() / 4) return;
    router_.refresh_all();
    const StepGraph::Occupation occupation(graph_, options.occupied);
    // A goal that many units share is worth a flood of its own, whatever lies near it.
    for (const std::int64_t reach : {std::int64_t{0}, shared_reach}) {
      // Fresh landmarks give as good an estimate as a flood from near the goal.
      if (reach > 0 && router_.landmarks_.complete()) return;
      for (auto& [goal, group] : groups_) {
        if (group.searches.empty()) continue;
        const std::vector<GoalGroup*> near = groups_near(goal, reach);
        if (worth_a_flood(near, options)) flood(near, options, found);
      }
    }
  }

 private:
  [[nodiscard]] std::vector<GoalGroup*> groups_near(NodeIndex goal, std::int64_t reach) {
    const NodeIndex stride = graph_.stride();
    const auto rows = static_cast<NodeIndex>(reach);
    std::vector<GoalGroup*> near;
    for (NodeIndex middle = goal - rows * stride; middle <= goal + rows * stride;
         middle += stride) {
      for (auto at = groups_.lower_bound(middle - rows);
           at != groups_.end() && at->first <= middle + rows; ++at) {
        if (!at->second.searches.empty()) near.push_back(&at->second);
      }
    }
    return near;
  }

  [[nodiscard]] bool worth_a_flood(std::span<GoalGroup* const> near,
                                   const SearchOptions& options) const {
    std::int64_t work = 0;
    std::int64_t longest = 0;
    for (const GoalGroup* group : near) {
      work += group->work;
      longest = std::max(longest, group->longest);
    }
    // The more the router has learnt, the quicker its single searches are.
    const bool on_subgoals = router_.subgoals_ && options.occupied.empty();
    return work > longest * (on_subgoals ? 32 : (router_.landmarks_.complete() ? 6 : 3));
  }

  template <class Found>
  void flood(std::vector<GoalGroup*> near, const SearchOptions& options, Found found) {
    std::erase_if(near, [&](const GoalGroup* group) { return !graph_.open(group->goal); });
    if (near.empty()) return;
    std::vector<NodeIndex> ends;
    for (const GoalGroup* group : near) {
      for (const std::size_t search : group->searches) ends.push_back(starts_[search]);
    }
    SharedSearch& shared = router_.shared_ ? *router_.shared_ : router_.shared_.emplace(graph_);
    shared.flood(near[near.size() / 2]->goal, ends, as_path_cost(options.max_cost));
    for (GoalGroup* group : near) {
      // One that it does not serve is left to plain searches, so that no flood is repeated.
      const std::vector<std::size_t> searches = std::exchange(group->searches, {});
      if (!shared.serves(group->goal)) continue;
      for (const std::size_t search : searches) {
        found(search, shared.path(starts_[search], group->goal, router_.search_));
      }
    }
  }

  Router& router_;
  StepGraph& graph_;
  std::span<const NodeIndex> starts_;
  std::map<NodeIndex, GoalGroup> groups_;
};

std::vector<std::optional<Path>> Router::paths(std::span<const Cell> from, std::span<const Cell> to,
                                               const SearchOptions& options) {
  const std::vector<NodeIndex> starts = nodes(from);
  std::vector<std::optional<Path>> found(from.size());
  std::vector<bool> done(from.size());
  Groups(*this, starts, nodes(to)).share(options, [&](std::size_t i, std::optional<Path> way) {
    found[i] = std::move(way);
    done[i] = true;
  });
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!done[i]) found[i] = path(from[i], to[i], options);
  }
  return found;
}

}  // namespace ecotone::detail::strategy
