#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/steering.hpp"
#include "grid/geometry.hpp"
#include "grid/steps.hpp"
#include "strategy/cell_outline.hpp"
#include "strategy/path_access.hpp"
#include "strategy/step_costs.hpp"

namespace ecotone {
namespace detail::strategy {
namespace {

/// The most points that `FlowSteering::steer` takes.
constexpr std::size_t steering_batch = 16;

constexpr std::array<RealVector, 8> table_of(const CellOutline& outline, int count,
                                             WholeVector (CellOutline::*entry)(int) const) {
  std::array<RealVector, 8> table{};
  for (int i = 0; i < count; ++i) table[i] = outline.real((outline.*entry)(i));
  return table;
}

/// Turns a flow field's steps into a direction at any point.
///
/// The directions of the cells round the nearest corner are blended, and bent away from barriers.
/// The result is used only if it makes headway along the cell's own step, and leaves the cell by a
/// side that leads closer to a goal; otherwise a unit heads for the next cell. So a unit leaves
/// each cell, always for a cheaper one, and arrives.
template <GridShape shape>
class FlowSteering {
 public:
  explicit FlowSteering(const Flows& flows) : flows_(flows), grid_(flows.rect.grid()) {
    for (int direction = 0; direction < direction_count(shape); ++direction) {
      headings_[direction] = normalized(offsets[direction]);
    }
  }

  /// Each unit is a long chain of square roots and divisions. Taking several units through one
  /// stage at a time lets the processor overlap their chains.
  [[gnu::flatten]] void steer(std::span<const Point> points, Point* directions) const {
    std::array<Unit, steering_batch> units;
    std::size_t count = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Cell under = cell_containing(shape, points[i]);
      const Point centre = vector_of(shape, axial_of(shape, {under.x, under.y}));
      const RealVector at{points[i].x - centre.x, points[i].y - centre.y};
      FlowCell& own = units[count].own;
      look_up(grid_.wrapped(under), own);
      if (own.goal || own.next < 0) {
        const RealVector to_goal = own.goal ? at * (-1 / std::max(at.length(), 0.5)) : RealVector{};
        directions[i] = {to_goal.x, to_goal.y};
      } else {
        units[count].at = at;
        units[count++].direction = &directions[i];
      }
    }
    const std::span moving(units.data(), count);
    Ring ring;
    for (Unit& unit : moving) {
      find_ring(unit.own, unit.at, ring);
      unit.heading = blend(ring, unit.at, headings_[unit.own.next]);
      unit.push = push_from_barriers(ring, unit.at);
    }
    for (Unit& unit : moving) {
      unit.safe = towards_next_cell(unit.own, unit.at);
      unit.heading = normalized(unit.heading) + unit.push;
    }
    for (Unit& unit : moving) unit.heading = normalized(unit.heading);
    for (Unit& unit : moving) unit.heading = turned_from_wrong_sides(unit);
    for (Unit& unit : moving) unit.heading = normalized(unit.heading);
    for (const Unit& unit : moving) {
      constexpr double least_headway = 0.1;
      const bool usable = unit.heading.dot(headings_[unit.own.next]) >= least_headway &&
                          leads_downhill(unit.own, unit.at, unit.heading);
      const RealVector found = usable ? unit.heading : unit.safe;
      *unit.direction = {found.x, found.y};
    }
  }

 private:
  static constexpr double no_exit = 1e12;
  static constexpr CellOutline outline{shape};

  /// By side. Each also leads to the neighbour's centre.
  static constexpr auto normals = table_of(outline, outline.sides(), &CellOutline::across);
  static constexpr auto corners = table_of(outline, outline.sides(), &CellOutline::corner);
  static constexpr auto offsets = table_of(outline, direction_count(shape), &CellOutline::step);

  /// It is filled in place. A copy made just after its members are written stalls the processor.
  struct FlowCell {
    Cell cell{};
    FlowSteps steps{};
    /// The direction of its step, or -1.
    std::int16_t next = -1;
    bool on_map = false;
    bool goal = false;
  };

  struct Unit {
    FlowCell own{};
    /// From the centre of its cell.
    RealVector at{};
    Point* direction = nullptr;
    RealVector heading{};
    RealVector push{};
    /// Towards the next cell.
    RealVector safe{};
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
    double downhill = no_exit;
    double wrong = no_exit;
    /// By side: how far it is, if it leads closer to a goal.
    std::array<double, 6> to_downhill{};
  };

  static RealVector normalized(RealVector vector) {
    const double length = vector.length();
    return length > 1e-12 ? vector * (1 / length) : RealVector{};
  }

  void look_up(std::optional<Cell> cell, FlowCell& found) const {
    found = {};
    if (!cell) return;
    found.cell = *cell;
    found.on_map = true;
    const std::optional<NodeIndex> node = flows_.node(*cell);
    if (!node) return;
    const FlowSteps steps = flows_.steps[*node];
    found.steps = steps;
    found.goal = flows_.costs[*node] == 0;
    if (steps.next != 0) found.next = static_cast<std::int16_t>(std::countr_zero(steps.next));
  }

  void look_across(const FlowCell& from, int side, FlowCell& found) const {
    const Step step = steps_from(shape, from.cell)[side];
    look_up(from.on_map ? take_step(grid_, from.cell, step) : std::nullopt, found);
  }

  [[nodiscard]] RealVector towards_next_cell(const FlowCell& own, RealVector at) const {
    // A line to just short of the next centre stays in the two cells. Only one through the corner
    // does so for a diagonal step.
    const double aim = is_diagonal(shape, own.next) ? 0.5 : 0.9;
    const RealVector safe = normalized(offsets[own.next] * aim - at);
    return safe == RealVector{} ? headings_[own.next] : safe;
  }

  /// Turns gradually as a wrong side comes near, so that `leads_downhill` seldom has to refuse. A
  /// side that the unit will miss, by leaving the cell first, soon stops counting.
  [[nodiscard]] static RealVector turned_from_wrong_sides(const Unit& unit) {
    constexpr double look_ahead = 0.75;
    const Exits exits = exits_of(unit.own, unit.at, unit.heading);
    const double room = exits.wrong + 8 * std::max(0.0, exits.wrong - exits.downhill);
    const double urgency =
        std::clamp((look_ahead - room) / (look_ahead - longest_flow_step), 0.0, 1.0);
    return unit.heading * (1 - urgency) + unit.safe * urgency;
  }

  void find_ring(const FlowCell& own, RealVector at, Ring& ring) const {
    ring.cells[0] = own;
    ring.corner = 0;
    double nearest = corners[0].dot(at);
    for (int corner = 1; corner < outline.sides(); ++corner) {
      const double nearness = corners[corner].dot(at);
      ring.corner += (corner - ring.corner) * int{nearness > nearest};
      nearest = std::max(nearest, nearness);
    }
    for (int i = 1; i < outline.ring_size(); ++i) {
      const int side = outline.ring_side(ring.corner, i - 1);
      ring.centres[i] = ring.centres[i - 1] + normals[side];
      // The last is also the first cell's neighbour, and the way round may have left the map.
      if (i + 1 == outline.ring_size()) {
        look_across(own, outline.turned(ring.corner, -1), ring.cells[i]);
      } else {
        look_across(ring.cells[i - 1], side, ring.cells[i]);
      }
    }
  }

  /// Whether the step from the ring's `index`th cell to the next is possible, and the step back.
  [[nodiscard]] std::array<bool, 2> steps_round(const Ring& ring, int index) const {
    const int side = outline.ring_side(ring.corner, index);
    const FlowCell& next = ring.cells[index + 1 == outline.ring_size() ? 0 : index + 1];
    return {has_direction(ring.cells[index].steps.possible, outline.direction(side)),
            has_direction(next.steps.possible, outline.direction(outline.opposite(side)))};
  }

  /// The mean of a cell's step and those beside it that are as cheap.
  [[nodiscard]] RealVector heading_of(const FlowCell& cell, RealVector to_centre) const {
    if (cell.goal) return normalized(to_centre);
    if (cell.next < 0) return {};
    constexpr int count = direction_count(shape);
    const unsigned best = cell.steps.best;
    const unsigned beside =
        (best | best << count | best << 2 * count) >> (cell.next + count - 1) & 7;
    std::optional<RealVector>& mean = mean_headings_[cell.next][beside];
    if (mean) return *mean;
    RealVector sum;
    for (const int turn : {-1, 0, 1}) {
      if (has_direction(beside, turn + 1)) sum = sum + headings_[turned(shape, cell.next, turn)];
    }
    return mean.emplace(normalized(sum));
  }

  /// Interpolates between the ring's centres, leaving out those behind a barrier.
  [[nodiscard]] RealVector blend(const Ring& ring, RealVector at, RealVector onward) const {
    const int last = outline.ring_size() - 1;
    const double area = ring.centres[1].cross(ring.centres[last]);
    const double s = at.cross(ring.centres[last]) / area;
    const double t = ring.centres[1].cross(at) / area;
    const auto joined = [&](int index) {
      return steps_round(ring, index) != std::array{false, false};
    };
    std::array<double, 4> weights{1 - s - t, s, t, 0};
    if (outline.square()) {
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
    return sum;
  }

  /// Away from the barriers that meet at the ring's corner, from half a side away.
  [[nodiscard]] RealVector push_from_barriers(const Ring& ring, RealVector at) const {
    const RealVector corner = corners[ring.corner];
    const auto push_from = [&](RealVector nearest, RealVector if_touching) {
      const RealVector away = normalized(at - nearest);
      const double strength = std::max(0.0, 1 - (at - nearest).length() / barrier_reach_);
      return (away == RealVector{} ? if_touching : away) * strength;
    };
    const int last = outline.ring_size() - 1;
    const std::array barred{!steps_round(ring, 0)[0], !steps_round(ring, last)[1]};
    RealVector sum;
    for (const int i : {0, 1}) {
      if (!barred[i]) continue;
      const RealVector along = normalized(corners[outline.turned(ring.corner, 1 - 2 * i)] - corner);
      const RealVector inward = normals[outline.turned(ring.corner, -i)] * -1;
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

  /// It has no branches, because the processor could not predict them.
  [[nodiscard]] static Exits exits_of(const FlowCell& cell, RealVector at, RealVector heading) {
    // `std::max(distance, unless[ignored])` is the distance, or `no_exit` for an ignored side.
    static constexpr std::array<double, 2> unless{-no_exit, no_exit};
    constexpr double least_speed = 1e-9;
    Exits exits;
    for (int side = 0; side < outline.sides(); ++side) {
      const double speed = normals[side].dot(heading);
      const double distance = std::max((0.5 - normals[side].dot(at)) / std::max(speed, least_speed),
                                       unless[speed < least_speed]);
      const bool downhill = has_direction(cell.steps.downhill, outline.direction(side));
      exits.to_downhill[side] = std::max(distance, unless[!downhill]);
      exits.downhill = std::min(exits.downhill, exits.to_downhill[side]);
      exits.wrong = std::min(exits.wrong, std::max(distance, unless[downhill]));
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
      const auto side = static_cast<int>(std::ranges::find(exits.to_downhill, exits.downhill) -
                                         exits.to_downhill.begin());
      look_across(cell, side, cell);
      at = at - normals[side];
    }
  }

  const Flows& flows_;
  const Grid& grid_;
  /// By direction, of length 1.
  std::array<RealVector, 8> headings_{};
  double barrier_reach_ = (corners[1] - corners[0]).length() / 2;
  /// The results of `heading_of` so far, by the step and by which of those beside it are as cheap.
  mutable std::array<std::array<std::optional<RealVector>, 8>, 8> mean_headings_{};
};

template <GridShape shape>
void steer_on(const Flows& flows, std::span<const Point> points, Point* directions) {
  const FlowSteering<shape> steering(flows);
  for (std::size_t i = 0; i < points.size(); i += steering_batch)
    steering.steer(points.subspan(i, std::min(steering_batch, points.size() - i)), directions + i);
}

void steer(const FlowField& field, std::span<const Point> points, Point* directions) {
  const StandardFloats floats;
  const Flows& flows = PathAccess::flows(field);
  switch (flows.rect.grid().shape()) {
    case GridShape::hex: return steer_on<GridShape::hex>(flows, points, directions);
    case GridShape::hex_flat: return steer_on<GridShape::hex_flat>(flows, points, directions);
    case GridShape::square: return steer_on<GridShape::square>(flows, points, directions);
  }
}

}  // namespace
}  // namespace detail::strategy

Point flow_direction(const FlowField& field, Point at) {
  Point direction;
  detail::strategy::steer(field, {&at, 1}, &direction);
  return direction;
}

std::vector<Point> flow_directions(const FlowField& field, std::span<const Point> points) {
  std::vector<Point> directions(points.size());
  detail::strategy::steer(field, points, directions.data());
  return directions;
}

}  // namespace ecotone
