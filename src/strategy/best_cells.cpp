#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/placement.hpp"
#include "grid/checks.hpp"
#include "grid/map_rect.hpp"

namespace ecotone {

using namespace detail;

namespace {

struct Candidate {
  float score;
  float distance;
  std::uint32_t index;

  /// The best comes to the top of a heap.
  friend bool operator<(const Candidate& a, const Candidate& b) {
    return std::tie(a.score, b.distance, b.index) < std::tie(b.score, a.distance, a.index);
  }
};

void require_distance(double distance, std::string_view what) {
  if (!std::isfinite(distance) || distance < 0) {
    fail(ErrorKind::argument, "{} must be a number from 0 up, not {}", what, distance);
  }
}

/// `distance_of(index)` breaks ties, and gives nothing for a cell that is out of range.
template <class Distance>
std::vector<ScoredCell> best_in(const Snapshot& world, std::string_view formula,
                                const MapRect& rect, const BestCellsOptions& options,
                                Distance distance_of) {
  const StandardFloats floats;
  require_distance(options.spacing, "a spacing");
  const std::vector<float> scores = world.read_values(formula, rect.region());
  std::vector<float> allowed = world.read_values(options.where, rect.region());
  const auto keep_clear = [&](Cell cell) {
    rect.for_each_nearer(cell, options.spacing, [&](std::size_t near) { allowed[near] = 0; });
  };
  for (const Cell cell : options.taken) keep_clear(checked_cell(rect.grid(), cell));

  std::vector<Candidate> candidates;
  for (std::uint32_t i = 0; i < scores.size(); ++i) {
    if (allowed[i] == 0) continue;
    if (const std::optional<double> distance = distance_of(i)) {
      candidates.push_back({scores[i], static_cast<float>(*distance), i});
    }
  }
  std::make_heap(candidates.begin(), candidates.end());
  std::vector<ScoredCell> best;
  for (; !candidates.empty() && best.size() < options.count; candidates.pop_back()) {
    std::pop_heap(candidates.begin(), candidates.end());
    const Candidate& next = candidates.back();
    if (allowed[next.index] == 0) continue;
    best.push_back({rect.cell(next.index), next.score});
    keep_clear(best.back().cell);
  }
  return best;
}

}  // namespace

std::vector<ScoredCell> best_cells(const WorldView& world, std::string_view formula, Cell centre,
                                   double radius, const BestCellsOptions& options) {
  const Snapshot snapshot = world.snapshot();
  const Grid grid = snapshot.grid();
  centre = checked_cell(grid, centre);
  require_distance(radius, "a radius");
  const MapRect rect(grid, centre, radius);
  return best_in(snapshot, formula, rect, options, [&](std::size_t index) {
    const double distance = grid.distance(centre, rect.cell(index));
    return distance <= radius ? std::optional(distance) : std::nullopt;
  });
}

std::vector<ScoredCell> best_cells(const WorldView& world, std::string_view formula, Region region,
                                   const BestCellsOptions& options) {
  const Snapshot snapshot = world.snapshot();
  checked_area(snapshot.grid(), region);
  return best_in(snapshot, formula, MapRect(snapshot.grid(), region), options,
                 [](std::size_t /*index*/) { return std::optional(0.0); });
}

}  // namespace ecotone
