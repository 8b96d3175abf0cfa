#include "strategy/path_search.hpp"

#include <array>
#include <bit>

#include "strategy/step_lists.hpp"

namespace ecotone::detail::strategy {
namespace {

constexpr auto no_estimate = [](NodeIndex /*node*/) { return PathCost{0}; };

/// Where a wave's results go.
struct Arrivals {
  PathCost* costs;
  PathCost unlisted;
  SearchEntry* entries;
  NodeIndex* reached;
};

/// Which steps lower a cost cannot be predicted, so this takes no branch on it. It first finds them
/// for a batch of nodes without writing a cost, so that the processor can overlap the reads.
template <bool backward, class Lists, class Steps>
[[gnu::flatten]] Arrivals relax(Lists lists, std::span<const SearchEntry> wave, Steps steps_of,
                                Arrivals out) {
  constexpr std::size_t batch = 64 / Lists::directions;
  std::array<PathCost, 64> offers;
  std::array<NodeIndex, 64> nodes;
  for (std::size_t first = 0; first < wave.size(); first += batch) {
    std::uint64_t lower = 0;
    std::size_t count = 0;
    for (const SearchEntry& entry : wave.subspan(first, std::min(batch, wave.size() - first))) {
      if (entry.cost != out.costs[entry.node] || (backward && !lists.open(entry.node))) continue;
      const auto others = lists.neighbours(entry.node);
      const auto steps = steps_of(lists, entry.node);
      for (int i = 0; i < Lists::directions; ++i, ++count) {
        const PathCost offer = entry.cost + steps[i];
        offers[count] = offer;
        nodes[count] = others[i];
        lower += lower + (static_cast<std::uint64_t>(offer) <
                          static_cast<std::uint64_t>(out.costs[others[i]]));
      }
    }
    for (; lower != 0; lower &= lower - 1) {
      const std::size_t i = count - 1 - static_cast<std::size_t>(std::countr_zero(lower));
      lists.prefetch(nodes[i]);
      const PathCost was = out.costs[nodes[i]];
      out.costs[nodes[i]] = std::min(offers[i], was);
      *out.entries = {offers[i], nodes[i]};
      *out.reached = nodes[i];
      out.entries += static_cast<std::uint64_t>(offers[i] - was) >> 63;
      out.reached += was >= out.unlisted;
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
  if (written_ && count_ > costs_.size() / 8) {
    std::ranges::fill(costs_, no_path);
  } else if (written_) {
    for (const NodeIndex node : reached()) costs_[node] = no_path;
  }
  written_ = false;
  count_ = work_ = 0;
  queue_.clear();
}

void PathSearch::start(const SearchEnds& ends) {
  clear();
  written_ = true;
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
  const std::size_t most = 8 * wave_.size() + 1;
  if (totals_.size() < most) {
    arrivals_.resize(2 * most);
    totals_.resize(2 * most);
  }
  if (reached_.size() < count_ + most) reached_.resize(count_ + count_ / 2 + most);

  Arrivals out{costs_.data(), unlisted, arrivals_.data(), reached_.data() + count_};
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
    if (!ends.backward) {
      out = relax<false>(lists, wave_, from, out);
    } else if (ends.groups.empty()) {
      out = relax<true>(lists, wave_, into, out);
    } else {
      out = relax<true>(lists, wave_, in_group, out);
    }
  });
  count_ = static_cast<std::size_t>(out.reached - reached_.data());
  return {arrivals_.data(), out.entries};
}

}  // namespace ecotone::detail::strategy
