#include "strategy/path_search.hpp"

#include "strategy/step_lists.hpp"

namespace ecotone::detail::strategy {
namespace {

constexpr auto no_estimate = [](NodeIndex /*node*/) { return PathCost{0}; };

/// Writes every arrival, and moves on only past those that lower a cost, which takes no branch.
template <class Lists, class Steps>
[[gnu::flatten]] SearchEntry* relax(Lists lists, std::span<const SearchEntry> wave, Steps steps_of,
                                    PathCost* costs, PathCost unlisted, SearchEntry* out) {
  for (const SearchEntry& entry : wave) {
    const PathCost here = entry.cost;
    const auto others = lists.neighbours(entry.node);
    const auto steps = steps_of(lists, entry.node);
    for (int i = 0; i < Lists::directions; ++i) {
      const PathCost cost = here + steps[i];
      const PathCost was = costs[others[i]];
      costs[others[i]] = std::min(cost, was);
      *out = {cost, others[i], was >= unlisted};
      out += static_cast<std::uint64_t>(cost - was) >> 63;
    }
  }
  return out;
}

}  // namespace

void PathSearch::flood(const SearchEnds& ends) { run(ends, no_estimate); }

bool PathSearch::lower(std::vector<PathCost>& costs, std::span<const SearchEntry> seeds,
                       const SearchEnds& ends) {
  clear();
  for (const SearchEntry& seed : seeds) {
    costs[seed.node] = std::min(costs[seed.node], seed.cost);
    queue_.push(seed, seed.cost >> width_bits_);
  }
  costs_.swap(costs);
  try {
    const Outcome outcome = spread(ends, 0, no_estimate);
    costs_.swap(costs);
    return outcome == Outcome::finished;
  } catch (...) {
    costs_.swap(costs);
    throw;
  }
}

void PathSearch::clear() {
  if (count_ > costs_.size() / 8) {
    std::ranges::fill(costs_, no_path);
  } else {
    for (const NodeIndex node : reached()) costs_[node] = no_path;
  }
  count_ = work_ = 0;
  queue_.clear();
}

void PathSearch::start(const SearchEnds& ends) {
  clear();
  if (reached_.size() < ends.starts.size()) reached_.resize(ends.starts.size());
  for (const NodeIndex node : ends.starts) {
    if (costs_[node] != no_path) continue;
    reached_[count_++] = node;
    costs_[node] = 0;
    queue_.push({0, node}, 0);
  }
}

std::span<const SearchEntry> PathSearch::expand(const SearchEnds& ends, PathCost unlisted) {
  work_ += wave_.size();
  PathCost* const costs = costs_.data();
  std::size_t live = 0;
  const bool forward = !ends.backward;
  for (const SearchEntry entry : wave_) {
    wave_[live] = entry;
    // No step leads into a blocked node, but one may leave it.
    live += static_cast<std::size_t>(entry.cost == costs[entry.node]) &
            static_cast<std::size_t>(forward || graph_.open(entry.node));
  }
  const std::span<const SearchEntry> wave(wave_.data(), live);
  const std::size_t most = 8 * live + 1;
  if (arrivals_.size() < most) arrivals_.resize(2 * most);
  if (reached_.size() < count_ + most) reached_.resize(count_ + count_ / 2 + most);

  SearchEntry* end = arrivals_.data();
  with_step_lists(graph_, [&](auto lists) {
    const auto from = [](const auto& all, NodeIndex node) { return all.from(node); };
    const auto into = [](const auto& all, NodeIndex node) { return all.into(node); };
    const auto in_group = [&](const auto& all, NodeIndex node) {
      auto steps = all.into(node);
      for (std::size_t i = 0; i < steps.size(); ++i) {
        if (ends.groups[all.neighbours(node)[i]] != ends.groups[node]) steps[i] = no_path;
      }
      return steps;
    };
    if (forward) {
      end = relax(lists, wave, from, costs, unlisted, end);
    } else if (ends.groups.empty()) {
      end = relax(lists, wave, into, costs, unlisted, end);
    } else {
      end = relax(lists, wave, in_group, costs, unlisted, end);
    }
  });

  std::size_t count = count_;
  live = 0;
  for (const SearchEntry entry : std::span(arrivals_.data(), end)) {
    reached_[count] = entry.node;
    count += static_cast<std::size_t>(entry.first);
    arrivals_[live] = entry;
    live += static_cast<std::size_t>(entry.cost == costs[entry.node]);
  }
  count_ = count;
  return {arrivals_.data(), live};
}

}  // namespace ecotone::detail::strategy
