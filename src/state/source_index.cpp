#include "state/source_index.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

#include "grid/clip.hpp"
#include "state/state.hpp"

namespace ecotone::detail::state {
namespace {

/// For each kind of source, the lowest resistance that any of its layers can have.
std::vector<float> easiest_ground(const State& state) {
  const recipe::Graph& graph = state.graph();
  std::vector<float> by_kind;
  for (const SourceInfo& kind : state.spec().sources) {
    float easiest = limits::radius;
    for (const Emission& emission : kind.emits) {
      easiest = std::min(easiest,
                         graph.nodes.constant_value(graph.layers[emission.layer].cost).value_or(0));
    }
    by_kind.push_back(std::max(easiest, 0.1F));
  }
  return by_kind;
}

/// A grid distance that the source cannot reach past, even at the lowest resistance.
double furthest_reach(const recipe::Spec& spec, const std::vector<float>& easiest,
                      const Source& source) {
  const double radius = source.added.options.radius.value_or(spec.sources[source.kind].radius);
  return radius / easiest[source.kind] + 1;
}

/// Along one axis, the buckets of this level that have a cell within their own size of `at`.
std::vector<std::int64_t> buckets_around(std::int64_t at, int level, std::int32_t size,
                                         bool wraps) {
  const std::int64_t side = std::int64_t{1} << level;
  std::vector<std::int64_t> buckets;
  for (int copy = wraps ? -1 : 0; copy <= (wraps ? 1 : 0); ++copy) {
    const std::int64_t centre = at + std::int64_t{copy} * size;
    const CellSpan cells = clip_span({centre - side, centre + side + 1}, size);
    if (cells.count() == 0) continue;
    for (std::int64_t bucket = cells.first >> level; bucket <= (cells.end - 1) >> level; ++bucket)
      buckets.push_back(bucket);
  }
  sort_unique(buckets);
  return buckets;
}

}  // namespace

/// Square buckets of 2^level cells a side. A source is in those that it stands in, at the lowest
/// level whose side is more than its reach.
class SourceIndex::Buckets {
 public:
  explicit Buckets(std::vector<float> easiest) : easiest_(std::move(easiest)) {}

  [[nodiscard]] const std::vector<float>& easiest() const { return easiest_; }

  [[nodiscard]] std::size_t changes_to(const State& state) const {
    std::size_t count = 0;
    SharedMap<Source>::compare(sources_, state.sources,
                               [&](std::uint64_t, const Source*, const Source*) { ++count; });
    return count;
  }

  void go_to(const State& state) {
    SharedMap<Source>::compare(
        sources_, state.sources,
        [&](std::uint64_t /*key*/, const Source* before, const Source* after) {
          if (before != nullptr) list(state.spec(), *before, false);
          if (after != nullptr) list(state.spec(), *after, true);
        });
    sources_ = state.sources;
  }

  [[nodiscard]] std::vector<const Source*> may_reach(const recipe::Spec& spec, Cell cell) const {
    const Grid& grid = spec.grid;
    std::vector<const Source*> found;
    for (const auto& [level, entries] : levels_) {
      const auto columns = buckets_around(cell.x, level, grid.size().width, grid.wraps_x());
      for (const auto row : buckets_around(cell.y, level, grid.size().height, grid.wraps_y())) {
        for (const auto column : columns) {
          const Place place{row, column};
          for (auto at = entries.lower_bound({place, nullptr});
               at != entries.end() && at->place == place; ++at)
            found.push_back(at->source);
        }
      }
    }
    sort_unique(found);
    std::erase_if(found, [&](const Source* source) {
      return !stands_within(grid, *source, cell, furthest_reach(spec, easiest_, *source));
    });
    return found;
  }

 private:
  using Place = std::pair<std::int64_t, std::int64_t>;
  struct Entry {
    Place place;
    const Source* source;

    bool operator<(const Entry& other) const {
      return place != other.place ? place < other.place : std::less()(source, other.source);
    }
  };

  void list(const recipe::Spec& spec, const Source& source, bool present) {
    // In small buckets, a long route would take more memory than its cells do.
    const double least_reach = source.added.route.size() > 1 ? 32 : 0;
    const double reach = std::max(furthest_reach(spec, easiest_, source), least_reach);
    const auto level = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(reach)));
    std::set<Entry>& entries = levels_[level];
    for (const Cell given : influence::route_cells(spec.grid, source.added.route)) {
      const Cell cell = spec.grid.wrapped(given).value_or(given);
      const Entry entry{{cell.y >> level, cell.x >> level}, &source};
      if (present) {
        entries.insert(entry);
      } else {
        entries.erase(entry);
      }
    }
    if (entries.empty()) levels_.erase(level);
  }

  std::vector<float> easiest_;
  /// Keeps the listed sources alive.
  SharedMap<Source> sources_;
  std::map<int, std::set<Entry>> levels_;
};

std::vector<const Source*> SourceIndex::may_reach(const State& state, Cell cell) {
  const std::vector<float> easiest = easiest_ground(state);
  std::unique_lock lock(mutex_);
  if (!buckets_ || buckets_->easiest() != easiest) buckets_ = std::make_shared<Buckets>(easiest);
  // Listing a source takes about as long as looking at this many. So the index moves only once
  // looking has cost as much, which suits a game that asks seldom, or about two moments by turns.
  constexpr std::size_t listing_cost = 16;
  const std::size_t changes = buckets_->changes_to(state);
  if (changes * listing_cost <= looked_at_ + state.sources.size()) {
    // Moved out during the update, so that an exception leaves no half-updated index behind.
    std::shared_ptr<Buckets> buckets = std::move(buckets_);
    buckets->go_to(state);
    buckets_ = std::move(buckets);
    if (changes > 0) looked_at_ = 0;
    return buckets_->may_reach(state.spec(), cell);
  }
  looked_at_ += changes + state.sources.size();
  lock.unlock();
  std::vector<const Source*> found;
  state.sources.for_each([&](const Source& source) {
    if (stands_within(state.spec().grid, source, cell,
                      furthest_reach(state.spec(), easiest, source)))
      found.push_back(&source);
  });
  return found;
}

bool stands_within(const Grid& grid, const Source& source, Cell centre, double radius) {
  const std::vector<Cell>& route = source.added.route;
  const auto near = [&](Cell cell) { return grid.distance(cell, centre) <= radius; };
  return route.size() == 1 ? near(route.front())
                           : std::ranges::any_of(influence::route_cells(grid, route), near);
}

}  // namespace ecotone::detail::state
