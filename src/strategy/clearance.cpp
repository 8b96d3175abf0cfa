#include "strategy/clearance.hpp"

#include <algorithm>

#include "grid/geometry.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Points are in sixths of axial coordinates. Centres and corners then have whole numbers on every
/// grid, so equal distances come out equal.
constexpr std::int64_t sixths = 6;

/// Twice the dot product.
std::int64_t doubled_dot(GridShape shape, Axial a, Axial b) {
  return 2 * (a.q * b.q + a.r * b.r) + (shape == GridShape::square ? 0 : a.q * b.r + a.r * b.q);
}

/// Twice the squared distance from a point to the segment from `a` to `b`.
double room_between(GridShape shape, Axial point, Axial a, Axial b) {
  const std::int64_t length = doubled_dot(shape, b - a, b - a);
  const std::int64_t along = doubled_dot(shape, point - a, b - a);
  if (along >= length) return static_cast<double>(doubled_dot(shape, point - b, point - b));
  const std::int64_t direct = doubled_dot(shape, point - a, point - a);
  if (along <= 0) return static_cast<double>(direct);
  return static_cast<double>(direct * length - along * along) / static_cast<double>(length);
}

Axial axial_step(GridShape shape, int direction) {
  const Step step = directions_from(shape, {})[static_cast<std::size_t>(direction)];
  return axial_of(shape, {step.x, step.y});
}

/// The corner at one end of the origin's side in this direction.
Axial corner_of_side(GridShape shape, int side, int turn) {
  const Axial next = axial_step(shape, turned(shape, side, turn));
  if (shape == GridShape::square) return next * (sixths / 2);
  return (axial_step(shape, side) + next) * (sixths / 3);
}

}  // namespace

Clearance::Clearance(GridShape shape, double radius)
    : room_needed_(2 * sixths * sixths * radius * radius) {
  const std::int64_t reach = static_cast<std::int64_t>(radius / hex_pitch) + 3;
  for (int side = 0; side < direction_count(shape); ++side) {
    if (is_diagonal(shape, side)) continue;
    const Axial a = corner_of_side(shape, side, -1);
    const Axial b = corner_of_side(shape, side, 1);
    for (std::int64_t r = -reach; r <= reach; ++r) {
      for (std::int64_t q = -reach; q <= reach; ++q) {
        const Axial centre = Axial{q, r} * sixths;
        Effect effect{.offset = {q, r}, .room = room_between(shape, centre, a, b)};
        for (int direction = 0; direction < direction_count(shape); ++direction) {
          const Axial next = centre + axial_step(shape, direction) * sixths;
          const double room = std::min({effect.room, room_between(shape, next, a, b),
                                        room_between(shape, a, centre, next),
                                        room_between(shape, b, centre, next)});
          if (room < room_needed_) add_direction(effect.barred, direction);
        }
        if (effect.barred != 0) effects_[static_cast<std::size_t>(side)].push_back(effect);
      }
    }
  }
}

void Clearance::apply(StepCosts& steps) const {
  const GridShape shape = steps.shape;
  const Region region = steps.region;
  std::vector<std::uint8_t> obstacles = steps.off_map;
  steps.for_each_step([&](std::size_t cell, int direction, std::size_t other) {
    const int back = opposite(shape, direction);
    // A side between two open cells is listed at only one of them.
    const bool wall =
        direction < back && steps.into(cell, direction) == 0 && steps.into(other, back) == 0;
    if (wall || !steps.open[other]) add_direction(obstacles[cell], direction);
  });

  std::vector<double> room(region.area(), room_needed_);
  std::vector<std::uint8_t> barred(region.area());
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    if (!steps.open[i]) room[i] = 0;
    if (!steps.open[i] || obstacles[i] == 0) continue;
    const Cell cell = region.cell(i);
    const Axial origin = axial_of(shape, {cell.x, cell.y});
    for (int side = 0; side < steps.directions; ++side) {
      if (!has_direction(obstacles[i], side)) continue;
      for (const Effect& effect : effects_[static_cast<std::size_t>(side)]) {
        const WideCell reached = cell_of(shape, origin + effect.offset);
        const std::int64_t x = reached.x - region.x;
        const std::int64_t y = reached.y - region.y;
        if (x < 0 || y < 0 || x >= region.width || y >= region.height) continue;
        const auto at = static_cast<std::size_t>(y * region.width + x);
        room[at] = std::min(room[at], effect.room);
        barred[at] |= effect.barred;
      }
    }
  }

  steps.for_each_step([&](std::size_t to, int direction, std::size_t from) {
    if (has_direction(barred[to], direction) && room[to] <= room[from]) {
      steps.into(to, direction) = 0;
    }
  });
  for (std::size_t i = 0; i < room.size(); ++i) steps.tight[i] = room[i] < room_needed_;
}

}  // namespace ecotone::detail::strategy
