#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <set>
#include <tuple>

#include "strategy/plain_walker.hpp"

namespace ecotone::test {

/// `BoardWalker::judge` repeats these movements in C++.
inline constexpr const char* board_land = R"toml(
[params]
rocks = 0.08
[noise.hills]
wavelength = 7
[influence.mud]
range = [-1, 1]
rise = 0.5
fade = 0.5
[source.rain]
radius = 5
emits = { mud = 1 }
[fields]
level = "floor(4 * (hills + mud))"
rough = "1 + floor(3 * random(1))"
rock = "random(2) < rocks"
toll = "300 * (random(3) < 0.02)"
[edge.road]
shape = "link"
[edge.wall]
[edge.brook]
[movement.climber]
cost = "if(has_edge(road), 1 / 3, rough + max(0, level - from(level)) / 2)"
blocked = "rock or has_edge(wall) or level - from(level) > 1"
ends_turn = "(level < 0) != from(level < 0)"
[movement.carter]
cost = "rough + toll"
blocked = "rock or (has_edge(wall) and not has_edge(road))"
road = "has_edge(road)"
road_cost = "2 / 3"
river = "has_edge(brook)"
river_cost = "from(rough)"
[movement.tram]
cost = "rough"
blocked = "(rock or level < 0) and not has_edge(road)"
)toml";

/// Lays and clears edges at random, and changes the land.
inline void stir_board(World& world, Region region, std::mt19937& random, std::size_t edges) {
  const Grid grid = world.grid();
  for (const std::string kind : {"road", "wall", "brook"}) {
    std::vector<Edge> laid;
    for (std::size_t i = 0; i < edges * (kind == "road" ? 3 : 1); ++i) {
      const Cell cell = any_cell(region, random);
      int direction = static_cast<int>(random() % static_cast<unsigned>(grid.directions()));
      if (grid.shape() == GridShape::square && kind != "road") direction &= ~1;
      if (const auto other = grid.neighbour(cell, direction)) laid.push_back({cell, *other});
    }
    std::vector<Edge> cleared = world.edges(kind, region);
    std::erase_if(cleared, [&](Edge) { return random() % 3 != 0; });
    if (!laid.empty()) world.queue(LayEdges{.kind = kind, .between = laid});
    if (!cleared.empty()) world.queue(ClearEdges{.kind = kind, .between = cleared});
  }
  world.pulse("rain", any_cell(region, random));
  world.step();
}

/// The manual's rules for the movements of `board_land`, from cell values and lists of edges, and
/// Dijkstra's algorithm over them.
class BoardWalker {
 public:
  struct Move {
    Cell to;
    double cost = 0;
    bool ends_turn = false;
  };

  BoardWalker(const WorldView& world, std::string name, Region region,
              const SearchOptions& options = {})
      : grid_(world.grid()),
        name_(std::move(name)),
        region_(region),
        known_(grid_.finite()
                   ? grid_.bounds()
                   : Region{region.x - 8, region.y - 8, region.width + 16, region.height + 16}),
        occupied_(options.occupied),
        level_(world.read_values("level", known_)),
        rough_(world.read_values("rough", known_)),
        rock_(world.read_values("rock", known_)),
        toll_(world.read_values("toll", known_)) {
    const std::array kinds{"road", "wall", "brook"};
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      for (const auto& [a, b] : world.edges(kinds[kind], known_)) {
        edges_[kind].insert({{a.x, a.y, b.x, b.y}, {b.x, b.y, a.x, a.y}});
      }
    }
    for (const Cell cell : cells_of(region)) moves_.push_back(list_moves(cell));
    if (options.clearance) keep_clear(*options.clearance);
  }

  [[nodiscard]] const std::vector<Move>& moves(Cell from) const {
    return moves_[region_.index(from)];
  }
  [[nodiscard]] bool is_free(Cell cell) const {
    return std::ranges::count(occupied_, cell) == 0 && enterable(cell);
  }
  [[nodiscard]] Move move(Cell from, Cell to) const {
    const auto found = std::ranges::find(moves(from), to, &Move::to);
    return found == moves(from).end() ? Move{to, never} : *found;
  }

  [[nodiscard]] std::vector<double> costs_from(Cell from) const {
    std::vector<double> costs(region_.area(), never);
    for (std::set<std::pair<double, std::size_t>> open{{0, region_.index(from)}}; !open.empty();) {
      const auto [cost, index] = open.extract(open.begin()).value();
      if (costs[index] != never) continue;
      costs[index] = cost;
      for (const Move& next : moves_[index]) open.emplace(cost + next.cost, region_.index(next.to));
    }
    return costs;
  }

  void expect_cheapest(const std::optional<Path>& path, Cell from, Cell to, double cost) const {
    ASSERT_EQ(path.has_value(), cost != never) << fmt::format("to {},{}", to.x, to.y);
    if (!path) return;
    EXPECT_EQ(path->cells.front(), from);
    EXPECT_EQ(path->cells.back(), to);
    double walked = 0;
    for (std::size_t i = 1; i < path->cells.size(); ++i) {
      walked += move(path->cells[i - 1], path->cells[i]).cost;
    }
    EXPECT_NEAR(path->cost, cost, 1e-6 * cost);
    EXPECT_NEAR(walked, cost, 1e-6 * cost);
  }

  static std::int64_t parts(double moves) { return std::llround(moves * 126'000); }

  /// The unit after one more step.
  static TurnStep after(TurnStep unit, const Move& move, const TurnRules& rules) {
    const std::int64_t cost = parts(move.cost);
    std::int64_t left = parts(unit.moves_left);
    const bool may_step =
        left >= cost || left >= parts(rules.moves) || (rules.overspend && left > 0);
    if (!may_step) left = parts(rules.moves);
    left = std::max<std::int64_t>(left - cost, 0);
    if (move.ends_turn || std::ranges::count(rules.zones_of_control, move.to) > 0) left = 0;
    return {move.to, unit.turn + (may_step ? 0 : 1), static_cast<double>(left) / 126'000,
            static_cast<double>(parts(unit.cost) + cost) / 126'000};
  }

  /// The best arrival at each cell, over states of a cell and the moves left. Under a limit on
  /// cost, a later turn may be the only way on, so the turn is part of the state too.
  [[nodiscard]] std::vector<std::optional<TurnStep>> arrivals_from(Cell from,
                                                                   const TurnRules& rules,
                                                                   double max_cost = never) const {
    std::vector<std::optional<TurnStep>> best(region_.area());
    std::set<std::tuple<std::size_t, double, int>> done;
    std::set<std::tuple<int, double, double, std::size_t>> open{
        {1, 0, -rules.moves_left.value_or(rules.moves), region_.index(from)}};
    while (!open.empty()) {
      const auto [turn, cost, spare, index] = open.extract(open.begin()).value();
      if (cost > max_cost || !done.emplace(index, spare, max_cost == never ? 0 : turn).second) {
        continue;
      }
      const TurnStep unit{region_.cell(index), turn, -spare, cost};
      if (!best[index]) best[index] = unit;
      for (const Move& step : moves_[index]) {
        const TurnStep next = after(unit, step, rules);
        open.emplace(next.turn, next.cost, -next.moves_left, region_.index(next.cell));
      }
    }
    return best;
  }

 private:
  enum Kind : std::uint8_t { road, wall, brook };

  [[nodiscard]] bool diagonal(Cell a, Cell b) const {
    return grid_.shape() == GridShape::square && a.x != b.x && a.y != b.y;
  }
  [[nodiscard]] bool meets(Kind kind, Cell a, Cell b) const {
    if (kind == road || !diagonal(a, b)) return edges_[kind].contains({a.x, a.y, b.x, b.y});
    return std::ranges::any_of(std::array{Cell{a.x, b.y}, Cell{b.x, a.y}}, [&](Cell side) {
      return meets(kind, a, side) || meets(kind, side, b);
    });
  }

  [[nodiscard]] bool needs_road(Cell cell) const {
    return name_ == "tram" && (rock_[known_.index(cell)] != 0 || level_[known_.index(cell)] < 0);
  }

  /// The movement's formulas for one step.
  [[nodiscard]] std::optional<Move> judge(Cell from, Cell to) const {
    const std::size_t a = known_.index(from);
    const std::size_t b = known_.index(to);
    const double length = diagonal(from, to) ? std::numbers::sqrt2 : 1;
    const bool on_road = meets(road, from, to);
    if (name_ == "tram") {
      if (needs_road(to) && !on_road) return std::nullopt;
      return Move{to, length * rough_[b]};
    }
    if (rock_[b] != 0) return std::nullopt;
    if (name_ == "climber") {
      const double rise = level_[b] - level_[a];
      if (meets(wall, from, to) || rise > 1) return std::nullopt;
      return Move{to, length * (on_road ? 1.0 / 3 : rough_[b] + std::max(rise, 0.0) / 2),
                  (level_[a] < 0) != (level_[b] < 0)};
    }
    if (on_road) return Move{to, length * 2 / 3};
    if (meets(wall, from, to)) return std::nullopt;
    return Move{to, length * (rough_[b] + toll_[b]) + (meets(brook, from, to) ? rough_[a] : 0)};
  }

  [[nodiscard]] bool enterable(Cell cell) const {
    return std::ranges::any_of(grid_.range(cell, 1.5),
                               [&](Cell from) { return from != cell && judge(from, cell); });
  }

  [[nodiscard]] std::vector<Move> list_moves(Cell from) const {
    std::vector<Move> list;
    for (const Cell to : grid_.range(from, 1.5)) {
      if (to == from || !region_.contains(to) || !is_free(to)) continue;
      const bool by_edge = meets(road, from, to) && (needs_road(from) || needs_road(to));
      if (diagonal(from, to) && !by_edge && !(is_free({from.x, to.y}) && is_free({to.x, from.y}))) {
        continue;
      }
      if (const std::optional<Move> step = judge(from, to)) list.push_back(*step);
    }
    return list;
  }

  using Segment = std::array<Point, 2>;

  static double distance(Point p, const Segment& line) {
    const auto [a, b] = line;
    const double along = ((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) /
                         ((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    const double t = std::clamp(along, 0.0, 1.0);
    return std::hypot(a.x + t * (b.x - a.x) - p.x, a.y + t * (b.y - a.y) - p.y);
  }

  /// Measures on the unwrapped plane, where each cell near the region appears once for each wrap.
  void keep_clear(double radius) {
    const Grid plane(grid_.shape());
    std::vector<Segment> obstacles;
    for (const Cell cell :
         cells_of({region_.x - 5, region_.y - 5, region_.width + 10, region_.height + 10})) {
      const std::optional<Cell> here = grid_.wrapped(cell);
      if (!here || !enterable(*here)) continue;
      const std::vector<Point> corners = plane.corners(cell);
      const std::vector<Cell> beside = plane.neighbours(cell);
      for (std::size_t i = 0; i < beside.size(); ++i) {
        const std::optional<Cell> there = grid_.wrapped(beside[i]);
        if (there && enterable(*there) && (judge(*here, *there) || judge(*there, *here))) continue;
        obstacles.push_back({corners[i], corners[(i + 1) % corners.size()]});
      }
    }
    const auto room = [&](Cell cell) {
      double least = enterable(cell) ? radius : 0;
      const Point centre = plane.position(cell);
      for (const Segment& side : obstacles) least = std::min(least, distance(centre, side));
      return least;
    };
    for (const Cell from : cells_of(region_)) {
      for (const Cell to : plane.range(from, 1.5)) {
        const Segment step{plane.position(from), plane.position(to)};
        const auto too_near = [&](const Segment& side) {
          return std::abs(side[0].x - step[0].x) < radius + 2 &&
                 std::min({distance(side[0], step), distance(side[1], step),
                           distance(step[0], side), distance(step[1], side)}) < radius - 1e-9;
        };
        const std::optional<Cell> entered = grid_.wrapped(to);
        if (to == from || !entered || std::ranges::none_of(obstacles, too_near)) continue;
        if (room(*entered) > room(from) + 1e-9) continue;
        std::erase_if(moves_[region_.index(from)], [&](const Move& m) { return m.to == *entered; });
      }
    }
  }

  Grid grid_;
  std::string name_;
  Region region_;
  Region known_;
  std::vector<Cell> occupied_;
  std::vector<float> level_, rough_, rock_, toll_;
  std::array<std::set<std::array<std::int32_t, 4>>, 3> edges_;
  std::vector<std::vector<Move>> moves_;
};

}  // namespace ecotone::test
