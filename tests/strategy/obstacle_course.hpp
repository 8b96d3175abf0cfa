#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include "grid/steps.hpp"
#include "strategy/worlds.hpp"

namespace ecotone::test {

inline double apart(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// Positive if `p` lies to the right of the line from `a` to `b`.
inline double right_of(Point a, Point b, Point p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

inline double distance_to_line(Point p, Point a, Point b) {
  const double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
  const double t = a == b ? 0 : std::clamp(along / (apart(a, b) * apart(a, b)), 0.0, 1.0);
  return apart(p, {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t});
}

/// A map of random rocks, walls, cliffs and ledges, and its barriers as plain line segments, worked
/// out without the pathfinder.
class ObstacleCourse {
 public:
  /// A side that cannot be crossed from its right to its left.
  struct Barrier {
    Point a{};
    Point b{};
    bool one_way = false;
  };

  /// `rocks` is the share of the cells that are blocked, and of those that have a wall.
  ObstacleCourse(const Grid& map, std::uint32_t seed, double rocks = 0.06)
      : world(world_on(map,
                       fmt::format(R"toml(
[noise.hills]
wavelength = 9
[noise.shelves]
wavelength = 11
[noise.marsh]
wavelength = 7
[fields]
rock = "random(1) < {}"
shelf = "shelves > 0.25"
ground = "0.4 * hills + 2 * (hills > 0.35)"
[surface]
height = "ground"
cliff_height = 1
water_level = -9
[edge.wall]
[movement.walker]
cost = "1 + 3 * (marsh > 0.3)"
blocked = "rock or has_edge(wall) or (shelf > from(shelf) and random(2) < 0.7)"
blocked_by_cliffs = true
)toml",
                                   rocks),
                       seed)),
        grid(map),
        random(seed) {
    LayEdges walls{.kind = "wall"};
    for (const Cell cell : cells_of(grid.bounds())) {
      if (share() >= rocks) continue;
      const std::vector<Cell> around = grid.neighbours(cell);
      const Cell other = around[random() % around.size()];
      walls.between.push_back({cell, other});
      walls_.insert({{cell.x, cell.y, other.x, other.y}, {other.x, other.y, cell.x, cell.y}});
    }
    if (!walls.between.empty()) world.queue(walls);
    world.step(0);
    rock_ = world.read_values("rock", grid.bounds());
    shelf_ = world.read_values("shelf", grid.bounds());
    ledge_ = world.read_values("random(2) < 0.7", grid.bounds());
    height_ = world.read_heights(grid.bounds());
  }

  [[nodiscard]] double share() { return static_cast<double>(random()) / 0x1p32; }
  [[nodiscard]] bool open(Cell cell) const { return grid.wrapped(cell) && rock_[index(cell)] == 0; }
  [[nodiscard]] Cell open_cell() {
    while (true) {
      if (const Cell cell = any_cell(grid.bounds(), random); open(cell)) return cell;
    }
  }
  [[nodiscard]] Point point_in(Cell cell) {
    const Point centre = grid.position(cell);
    while (true) {
      const Point at{centre.x + 1.2 * share() - 0.6, centre.y + 1.2 * share() - 0.6};
      if (grid.cell_at(at) == cell) return at;
    }
  }

  /// Those within a few cells of the box between two points, in every copy of the map.
  [[nodiscard]] std::vector<Barrier> barriers_near(Point p, Point q, int margin = 1) const {
    const Cell first = grid.cell_at({std::min(p.x, q.x), std::min(p.y, q.y)});
    const Cell last = grid.cell_at({std::max(p.x, q.x), std::max(p.y, q.y)});
    std::vector<Barrier> found;
    for (int y = first.y - margin; y <= last.y + margin; ++y) {
      for (int x = first.x - margin; x <= last.x + margin; ++x) {
        const Cell cell{x, y};
        if (!open(cell)) continue;
        const auto steps = detail::steps_from(grid.shape(), cell);
        for (std::size_t i = 0; i < steps.size(); ++i) {
          const Cell next{x + steps[i].x, y + steps[i].y};
          const bool solid = !open(next) || parted(cell, next);
          if (!solid && (shelf_[index(next)] <= shelf_[index(cell)] || ledge_[index(next)] == 0))
            continue;
          const std::vector<Point> corners = grid.corners(cell);
          found.push_back({corners[i], corners[(i + 1) % steps.size()], !solid});
        }
      }
    }
    return found;
  }

  /// Whether a move crosses a barrier, or cuts the end of one that is solid.
  [[nodiscard]] bool crosses(Point from, Point to) const {
    return std::ranges::any_of(barriers_near(from, to), [&](const Barrier& side) {
      // A move may be in line with a side that it never reaches.
      constexpr double past = -1e-5;
      if (right_of(side.a, side.b, from) < past || right_of(side.a, side.b, to) >= past)
        return false;
      return right_of(from, to, side.a) * right_of(from, to, side.b) <
             (side.one_way ? -1e-12 : 1e-12);
    });
  }

  /// How near a move that crosses no barrier comes to a solid one, up to three cells.
  [[nodiscard]] double room(Point from, Point to) const {
    double least = 3;
    for (const auto& [a, b, one_way] : barriers_near(from, to, 4)) {
      if (one_way) continue;
      least = std::min({least, distance_to_line(a, from, to), distance_to_line(b, from, to),
                        distance_to_line(from, a, b), distance_to_line(to, a, b)});
    }
    return least;
  }

  World world;
  Grid grid;
  std::mt19937 random;

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return grid.bounds().index(grid.wrapped(cell).value_or(Cell{}));
  }
  [[nodiscard]] bool parted(Cell from, Cell to) const {
    const Cell a = grid.bounds().cell(index(from));
    const Cell b = grid.bounds().cell(index(to));
    return walls_.contains({a.x, a.y, b.x, b.y}) ||
           std::abs(height_[index(a)] - height_[index(b)]) > 1;
  }

  std::set<std::tuple<int, int, int, int>> walls_;
  std::vector<float> rock_;
  std::vector<float> shelf_;
  std::vector<float> ledge_;
  std::vector<float> height_;
};

}  // namespace ecotone::test
