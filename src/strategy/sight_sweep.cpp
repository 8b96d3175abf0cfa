// Finds a field of view ring by ring: a cell is seen if its slope from the eye is not below the
// horizon of the rings before. Slopes are rounded, so where the two are too close to call, the line
// itself is followed. The result is therefore exactly that of `SightWindow::sees`.
#include "strategy/sight_sweep.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <span>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "grid/clip.hpp"
#include "strategy/sight_horizon.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Cell `a` of ring `n` lies at `n * ahead + a * aside`, as in the lines of `SightWindow::sees`.
struct Wedge {
  Axial ahead;
  Axial aside;

  [[nodiscard]] Axial at(int ring, int cell) const { return ahead * ring + aside * cell; }
};

std::span<const Wedge> wedges_of(GridShape shape) {
  static constexpr Wedge square[] = {{{1, 0}, {0, 1}},   {{1, 0}, {0, -1}}, {{-1, 0}, {0, 1}},
                                     {{-1, 0}, {0, -1}}, {{0, 1}, {1, 0}},  {{0, 1}, {-1, 0}},
                                     {{0, -1}, {1, 0}},  {{0, -1}, {-1, 0}}};
  static constexpr Wedge hex[] = {{{1, 0}, {-1, 1}}, {{-1, 0}, {1, -1}}, {{1, 0}, {0, -1}},
                                  {{-1, 0}, {0, 1}}, {{0, -1}, {1, 0}},  {{0, 1}, {-1, 0}}};
  if (shape == GridShape::square) return square;
  return hex;
}

constexpr WedgeLanes no_slopes = [] {
  WedgeLanes lanes{};
  for (float& lane : lanes) lane = -std::numeric_limits<float>::infinity();
  return lanes;
}();

class ViewSweep {
 public:
  ViewSweep(const SightWindow& window, double radius, Simd simd)
      : window_(window),
        wedges_(wedges_of(window.grid().shape())),
        radius_(radius),
        // On hexes, the way to a cell may take a step for each of its rows and columns.
        rings_(std::min(static_cast<int>(radius), window.region().width + window.region().height)),
        directions_(WedgeDirections::covering(rings_)),
        horizon_(directions_, simd),
        level_error_(0x1p-48 * std::abs(window.eye_level()) + std::numeric_limits<float>::min()),
        seen_(window.outside() + 1) {}

  std::vector<std::uint8_t> run() && {
    seen_[window_.index({})] = 1;
    if (window_.has_barriers()) {
      steps_.resize(static_cast<std::size_t>(rings_) + 1);
      last_steps_ = steps_;
      std::fill_n(indices_.begin(), most_wedges, static_cast<std::uint32_t>(window_.index({})));
    }
    int cells = 1;
    for (int ring = 1; ring <= rings_; ++ring) {
      // No line within the radius crosses a cell outside it.
      const int cells_before = cells++;
      while (length_of(window_.grid().shape(), wedges_[0].at(ring, cells - 1)) > radius_) --cells;
      if (window_.has_barriers())
        std::memcpy(last_indices_.data(), indices_.data(),
                    first_lane(cells_before) * sizeof(indices_[0]));
      read_ring(ring, cells);
      if (window_.has_barriers()) pass_barriers(ring, cells_before, cells);
      look_at_ring(ring, cells);
      if (ring < rings_) horizon_.raise(lines_of(ring, cells), tops_.data());
    }
    seen_.pop_back();
    return std::move(seen_);
  }

 private:
  /// Slopes are in this unit, so that no division by a ring's number rounds a slope to 0.
  static constexpr float slope_scale = 2 * limits::radius;

  /// A lane for each wedge of each cell of a ring. Compilers make vectors of loops over all of
  /// them, but not of loops over eight.
  template <class T>
  using RingLanes = std::array<T, (limits::radius + 1) * most_wedges>;

  static std::size_t first_lane(int cell) { return static_cast<std::size_t>(cell) * most_wedges; }
  [[nodiscard]] Horizon::Ring lines_of(int ring, int cells) const {
    return {directions_.ring(ring), static_cast<std::size_t>(cells)};
  }

  /// The slopes to the barriers between cell `a` of a ring, and cells `a` and `a + 1` of the next.
  struct BarrierSteps {
    WedgeLanes ahead = no_slopes;
    WedgeLanes aside = no_slopes;
  };

  void read_ring(int ring, int cells) {
    const std::size_t lanes = first_lane(cells);
    for (std::size_t wedge = 0; wedge < wedges_.size(); ++wedge) {
      Axial at = wedges_[wedge].at(ring, 0);
      for (std::size_t i = wedge; i < lanes; i += most_wedges, at = at + wedges_[wedge].aside) {
        const std::size_t index = window_.index(at);
        indices_[i] = static_cast<std::uint32_t>(index);
        tops_[i] = window_[index].top;
        targets_[i] = window_[index].floor;
      }
    }
    for (std::size_t unused = wedges_.size(); unused < most_wedges; ++unused) {
      for (std::size_t i = unused; i < lanes; i += most_wedges) tops_[i] = targets_[i] = 0;
    }
    const float scale = slope_scale / static_cast<float>(ring);
    const double eye_level = window_.eye_level();
    const double target_height = window_.eye().target_height;
    for (float& top : std::span(tops_).first(lanes))
      top = static_cast<float>(top - eye_level) * scale;
    for (float& floor : std::span(targets_).first(lanes))
      floor = static_cast<float>(floor + target_height - eye_level) * scale;
  }

  void look_at_ring(int ring, int cells) {
    const std::size_t lanes = first_lane(cells);
    horizon_.read(lines_of(ring, cells), horizons_.data());
    // Well above what rounding can do, both to slopes and to the levels of a line.
    const auto least_margin = static_cast<float>(32 * slope_scale * level_error_);
    for (std::size_t i = 0; i < lanes; ++i) {
      const float slope = targets_[i];
      const float horizon = horizons_[i];
      const float margin = 0x1p-20F * std::abs(slope) + least_margin;
      // The signs of slopes are exact, which settles level lines over flat ground.
      const int seen = int{horizon < slope - margin} | (int{horizon <= 0} & int{slope >= 0});
      verdicts_[i] = seen - int{horizon > slope + margin};
    }
    std::uint8_t* const seen = seen_.data();
    const std::int32_t* const verdicts = verdicts_.data();
    const std::uint32_t* const indices = indices_.data();
    for (std::size_t first = 0, wedges = wedges_.size(); first < lanes; first += most_wedges) {
      for (std::size_t i = first; i < first + wedges; ++i) {
        const bool in_sight = verdicts[i] != 0 ? verdicts[i] > 0 : follow_line(ring, i);
        seen[indices[i]] = in_sight ? 1 : 0;
      }
    }
  }

  [[nodiscard]] bool follow_line(int ring, std::size_t lane) const {
    return indices_[lane] != window_.outside() &&
           window_.sees(wedges_[lane % most_wedges].at(ring, static_cast<int>(lane / most_wedges)));
  }

  /// For the step from cell `from` of the ring before to cell `to` of this one.
  [[nodiscard]] WedgeLanes barrier_slopes(int ring, int from, int to) const {
    WedgeLanes slopes = no_slopes;
    for (std::size_t i = 0; i < wedges_.size(); ++i) {
      if (!window_.beside_barrier(last_indices_[first_lane(from) + i]) &&
          !window_.beside_barrier(indices_[first_lane(to) + i]))
        continue;
      const double top =
          window_.barrier_top(wedges_[i].at(ring - 1, from), wedges_[i].at(ring, to));
      // A level line may be rounded to below the eye, so a barrier at that level has a slope.
      slopes[i] = static_cast<float>(top - window_.eye_level() + level_error_) *
                  (slope_scale / (static_cast<float>(ring) - 0.5F));
    }
    return slopes;
  }

  void pass_barriers(int ring, int cells_before, int cells) {
    const WedgeDirections::OfCell* before = directions_.ring(ring - 1);
    const WedgeDirections::OfCell* lines = directions_.ring(ring);
    steps_.swap(last_steps_);
    for (int from = 0; from < cells_before; ++from) {
      const auto step_to = [&](int to) {
        if (to >= cells) return no_slopes;
        const WedgeLanes slopes = barrier_slopes(ring, from, to);
        if (slopes == no_slopes) return slopes;
        horizon_.raise(std::max(before[from].first, lines[to].first),
                       std::min(before[from].end, lines[to].end), slopes);
        return slopes;
      };
      steps_[static_cast<std::size_t>(from)] = {step_to(from), step_to(from + 1)};
    }
    // A line between two cells of the ring before may go on through either.
    for (std::size_t i = 0; i + 1 < static_cast<std::size_t>(cells_before); ++i) {
      if (before[i].end == before[i + 1].first) continue;
      horizon_.raise(before[i].end, before[i + 1].first,
                     lower_lanes(higher_lanes(last_steps_[i].ahead, steps_[i].aside),
                                 higher_lanes(last_steps_[i].aside, steps_[i + 1].ahead)));
    }
  }

  const SightWindow& window_;
  std::span<const Wedge> wedges_;
  double radius_;
  int rings_;
  const WedgeDirections& directions_;
  Horizon horizon_;
  /// More than rounding can move a line near the level of the eye.
  double level_error_;
  RingLanes<std::uint32_t> indices_;
  /// The slopes to each cell's top, to a target that stands on it, and to the horizon before it.
  RingLanes<float> tops_;
  RingLanes<float> targets_;
  RingLanes<float> horizons_;
  /// 1 if the target is seen, -1 if it is hidden, and 0 if that is too close to call.
  RingLanes<std::int32_t> verdicts_;
  /// These three are only for barriers.
  RingLanes<std::uint32_t> last_indices_;
  std::vector<BarrierSteps> steps_;
  std::vector<BarrierSteps> last_steps_;
  /// Its last entry takes the cells outside the window.
  std::vector<std::uint8_t> seen_;
};

}  // namespace

ViewRange::ViewRange(const recipe::Spec& spec, const Viewer& viewer)
    : eye(spec, viewer.at, viewer.options), radius(viewer.radius) {
  if (radius > limits::radius) {
    fail(ErrorKind::limit, "a viewer's radius of {} is past the limit of {}", radius,
         limits::radius);
  }
  if (std::isnan(radius) || radius < 0)
    fail(ErrorKind::argument, "a radius must be a number from 0 up, not {}", radius);
  const auto reach_along = [&](std::int32_t size, bool wraps) {
    const auto reach = static_cast<std::int64_t>(radius);
    if (!wraps || reach < size / 2 - 2) return reach;
    meets_itself = true;
    // The shortest way is at most half way round, but rows of hexes are shifted, and lines zigzag.
    return std::min<std::int64_t>(reach, size / 2 + 2);
  };
  const Grid& grid = spec.grid;
  const std::int64_t x = reach_along(grid.size().width, grid.wraps_x());
  const std::int64_t y = reach_along(grid.size().height, grid.wraps_y());
  region = cells_on_map(grid, eye.at.x - x, eye.at.y - y, eye.at.x + x + 1, eye.at.y + y + 1);
}

std::vector<std::uint8_t> sweep_view(SightReader& reader, const ViewRange& range) {
  const SightWindow window(reader, range.eye, range.region);
  // On the heap, because a game's job threads may have small stacks.
  std::vector<std::uint8_t> seen =
      std::move(*std::make_unique<ViewSweep>(window, range.radius, reader.simd())).run();
  const Grid& grid = window.grid();
  for (std::size_t i = 0; range.meets_itself && i < seen.size(); ++i) {
    if (seen[i] != 0 &&
        window.index(sight_offset(grid, range.eye.at, *grid.wrapped(range.region.cell(i)))) != i)
      seen[i] = 0;
  }
  return seen;
}

}  // namespace ecotone::detail::strategy
