#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/steering.hpp"
#include "grid/steps.hpp"
#include "strategy/cell_outline.hpp"
#include "strategy/path_access.hpp"

namespace ecotone {
namespace detail::strategy {
namespace {

/// Turns a flow field's steps into a direction at any point.
///
/// The directions of the cells round the nearest corner are blended, and bent away from barriers.
/// The result is used only if it makes headway along the cell's own step, and leaves the cell by a
/// side that leads closer to a goal; otherwise a unit heads for the next cell. So a unit leaves
/// each cell, always for a cheaper one, and arrives.
class FlowSteering {
 public:
  explicit FlowSteering(const Flows& flows)
      : flows_(flows), grid_(flows.rect.grid()), outline_(grid_.shape()) {
    for (int side = 0; side < outline_.sides(); ++side) {
      normals_[side] = outline_.real(outline_.across(side));
      corners_[side] = outline_.real(outline_.corner(side));
    }
    for (int direction = 0; direction < direction_count(grid_.shape()); ++direction) {
      headings_[direction] = normalized(outline_.real(outline_.step(direction)));
    }
    barrier_reach_ = (corners_[1] - corners_[0]).length() / 2;
  }

  [[nodiscard]] Point direction(Point point) const {
    const Cell under = grid_.cell_at(point);
    const Point centre = grid_.position(under);
    const RealVector found =
        direction_in(look_up(grid_.wrapped(under)), {point.x - centre.x, point.y - centre.y});
    return {found.x, found.y};
  }

 private:
  struct FlowCell {
    /// Nothing off the map.
    std::optional<Cell> cell{};
    FlowSteps steps{};
    bool goal = false;
    /// The direction of its step, or -1.
    int next = -1;
  };

  /// The cells round a corner, from the point's own, and their centres measured from its centre.
  struct Ring {
    int corner = 0;
    std::array<FlowCell, 4> cells{};
    std::array<RealVector, 4> centres{};
  };

  /// How far a unit goes until it meets the line of a side that leads closer to a goal, and of any
  /// other.
  struct Exits {
    double downhill = 1e12;
    int side = 0;
    double wrong = 1e12;
  };

  static RealVector normalized(RealVector vector) {
    const double length = vector.length();
    return length > 1e-12 ? vector * (1 / length) : RealVector{};
  }
  static bool has(unsigned directions, int direction) {
    return (directions >> direction & 1U) != 0;
  }

  [[nodiscard]] FlowCell look_up(std::optional<Cell> cell) const {
    const std::optional<NodeIndex> node = cell ? flows_.node(*cell) : std::nullopt;
    if (!cell || !node) return {cell};
    FlowCell found{cell, flows_.steps[*node], flows_.costs[*node] == 0};
    if (found.steps.next != 0) found.next = std::countr_zero(found.steps.next);
    return found;
  }

  [[nodiscard]] FlowCell across(const FlowCell& from, int side) const {
    if (!from.cell) return {};
    return look_up(take_step(grid_, *from.cell, steps_from(grid_.shape(), *from.cell)[side]));
  }

  [[nodiscard]] RealVector direction_in(const FlowCell& own, RealVector at) const {
    if (own.goal) return at * (-1 / std::max(at.length(), 0.5));
    if (own.next < 0) return {};
    const RealVector onward = headings_[own.next];
    // A line to just short of the next centre stays in the two cells. Only one through the corner
    // does so for a diagonal step.
    const double aim = is_diagonal(grid_.shape(), own.next) ? 0.5 : 0.9;
    RealVector safe = normalized(outline_.real(outline_.step(own.next)) * aim - at);
    if (safe == RealVector{}) safe = onward;

    const Ring ring = ring_near(own, at);
    RealVector heading = normalized(blend(ring, at, onward) + push_from_barriers(ring, at));
    // Turn gradually as a wrong side comes near, so that the check below seldom has to act. A side
    // that the unit will miss, by leaving the cell first, soon stops counting.
    constexpr double look_ahead = 0.75;
    const Exits exits = exits_of(own, at, heading);
    const double room = exits.wrong + 8 * std::max(0.0, exits.wrong - exits.downhill);
    const double urgency =
        std::clamp((look_ahead - room) / (look_ahead - longest_flow_step), 0.0, 1.0);
    heading = normalized(heading * (1 - urgency) + safe * urgency);
    constexpr double least_headway = 0.1;
    return heading.dot(onward) >= least_headway && leads_downhill(own, at, heading) ? heading
                                                                                    : safe;
  }

  [[nodiscard]] Ring ring_near(const FlowCell& own, RealVector at) const {
    Ring ring{.cells = {own}};
    for (int corner = 1; corner < outline_.sides(); ++corner) {
      if (corners_[corner].dot(at) > corners_[ring.corner].dot(at)) ring.corner = corner;
    }
    for (int i = 1; i < outline_.ring_size(); ++i) {
      const int side = outline_.ring_side(ring.corner, i - 1);
      ring.centres[i] = ring.centres[i - 1] + normals_[side];
      // The last is also the first cell's neighbour, and the way round may have left the map.
      ring.cells[i] = i + 1 == outline_.ring_size() ? across(own, outline_.turned(ring.corner, -1))
                                                    : across(ring.cells[i - 1], side);
    }
    return ring;
  }

  /// Whether the step from the ring's `index`th cell to the next is possible, and the step back.
  [[nodiscard]] std::array<bool, 2> steps_round(const Ring& ring, int index) const {
    const int side = outline_.ring_side(ring.corner, index);
    const FlowCell& next = ring.cells[index + 1 == outline_.ring_size() ? 0 : index + 1];
    return {has(ring.cells[index].steps.possible, outline_.direction(side)),
            has(next.steps.possible, outline_.direction(outline_.opposite(side)))};
  }

  /// The mean of a cell's step and those beside it that are as cheap.
  [[nodiscard]] RealVector heading_of(const FlowCell& cell, RealVector to_centre) const {
    if (cell.goal) return normalized(to_centre);
    if (cell.next < 0) return {};
    const int count = outline_.square() ? 8 : 6;
    const unsigned best = cell.steps.best;
    const unsigned beside =
        (best | best << count | best << 2 * count) >> (cell.next + count - 1) & 7;
    std::optional<RealVector>& mean = mean_headings_[cell.next][beside];
    if (mean) return *mean;
    RealVector sum;
    for (const int turn : {-1, 0, 1}) {
      if (has(beside, turn + 1)) sum = sum + headings_[turned(grid_.shape(), cell.next, turn)];
    }
    return mean.emplace(normalized(sum));
  }

  /// Interpolates between the ring's centres, leaving out those behind a barrier.
  [[nodiscard]] RealVector blend(const Ring& ring, RealVector at, RealVector onward) const {
    const int last = outline_.ring_size() - 1;
    const double area = ring.centres[1].cross(ring.centres[last]);
    const double s = at.cross(ring.centres[last]) / area;
    const double t = ring.centres[1].cross(at) / area;
    const auto joined = [&](int index) {
      return steps_round(ring, index) != std::array{false, false};
    };
    std::array<double, 4> weights{1 - s - t, s, t, 0};
    if (outline_.square()) {
      const bool far_joined = (joined(0) && joined(1)) || (joined(3) && joined(2));
      weights = {(1 - s) * (1 - t), s * (1 - t), far_joined ? s * t : 0, (1 - s) * t};
    }
    if (!joined(0)) weights[1] = 0;
    if (!joined(last)) weights[last] = 0;
    RealVector sum;
    for (int i = 0; i <= last; ++i) {
      const RealVector heading = heading_of(ring.cells[i], ring.centres[i] - at);
      // Where ways part, a neighbour may lead against this cell's step.
      sum = sum + (heading - onward * std::min(heading.dot(onward), 0.0)) * weights[i];
    }
    return normalized(sum);
  }

  /// Away from the barriers that meet at the ring's corner, from half a side away.
  [[nodiscard]] RealVector push_from_barriers(const Ring& ring, RealVector at) const {
    const RealVector corner = corners_[ring.corner];
    const auto push_from = [&](RealVector nearest, RealVector if_touching) {
      const RealVector away = normalized(at - nearest);
      const double strength = std::max(0.0, 1 - (at - nearest).length() / barrier_reach_);
      return (away == RealVector{} ? if_touching : away) * strength;
    };
    const int last = outline_.ring_size() - 1;
    const std::array barred{!steps_round(ring, 0)[0], !steps_round(ring, last)[1]};
    RealVector sum;
    for (const int i : {0, 1}) {
      if (!barred[i]) continue;
      const RealVector along =
          normalized(corners_[outline_.turned(ring.corner, 1 - 2 * i)] - corner);
      const RealVector inward = normals_[outline_.turned(ring.corner, -i)] * -1;
      sum = sum + push_from(corner + along * std::max(0.0, (at - corner).dot(along)), inward);
    }
    if (barred[0] || barred[1]) return sum;
    for (int i = 1; i < last; ++i) {
      // The steps of a cell without a path are unknown, so the way into it decides.
      const auto [forth, back] = steps_round(ring, i);
      const bool closed =
          (!forth && ring.cells[i].next >= 0) || (!back && ring.cells[i + 1].next >= 0);
      if (closed) return push_from(corner, normalized(corner * -1));
    }
    return sum;
  }

  [[nodiscard]] Exits exits_of(const FlowCell& cell, RealVector at, RealVector heading) const {
    Exits exits;
    for (int side = 0; side < outline_.sides(); ++side) {
      const double speed = normals_[side].dot(heading);
      if (speed < 1e-9) continue;
      const double distance = (0.5 - normals_[side].dot(at)) / speed;
      if (!has(cell.steps.downhill, outline_.direction(side))) {
        exits.wrong = std::min(exits.wrong, distance);
      } else if (distance < exits.downhill) {
        exits.downhill = distance;
        exits.side = side;
      }
    }
    return exits;
  }

  /// Whether the longest step crosses only sides that lead closer to a goal.
  [[nodiscard]] bool leads_downhill(FlowCell cell, RealVector at, RealVector heading) const {
    // A caller's floats may be less precise than these.
    constexpr double slack = 1e-3;
    while (true) {
      const Exits exits = exits_of(cell, at, heading);
      if (std::min(exits.wrong, exits.downhill) > longest_flow_step + slack) return true;
      if (exits.wrong <= exits.downhill + slack) return false;
      cell = across(cell, exits.side);
      at = at - normals_[exits.side];
    }
  }

  const Flows& flows_;
  const Grid& grid_;
  CellOutline outline_;
  /// By side. Each also leads to the neighbour's centre.
  std::array<RealVector, 6> normals_{};
  std::array<RealVector, 6> corners_{};
  /// By direction, of length 1.
  std::array<RealVector, 8> headings_{};
  double barrier_reach_ = 0;
  /// The results of `heading_of` so far, by the step and by which of those beside it are as cheap.
  mutable std::array<std::array<std::optional<RealVector>, 8>, 8> mean_headings_{};
};

}  // namespace
}  // namespace detail::strategy

Point flow_direction(const FlowField& field, Point at) {
  using namespace detail::strategy;
  const detail::StandardFloats floats;
  return FlowSteering(PathAccess::flows(field)).direction(at);
}

std::vector<Point> flow_directions(const FlowField& field, std::span<const Point> points) {
  using namespace detail::strategy;
  const detail::StandardFloats floats;
  const FlowSteering steering(PathAccess::flows(field));
  std::vector<Point> directions;
  directions.reserve(points.size());
  for (const Point at : points) directions.push_back(steering.direction(at));
  return directions;
}

}  // namespace ecotone
