#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "strategy/worlds.hpp"

namespace ecotone::test {

inline constexpr double never = std::numeric_limits<double>::infinity();

inline constexpr const char* muddy_land = R"toml(
[noise.hills]
wavelength = 9
[influence.mud]
range = [-1, 1]
rise = 0.5
fade = 0.5
[source.rain]
radius = 7
emits = { mud = 1 }
[source.sun]
radius = 7
emits = { mud = -1 }
[surface]
height = "3 * hills + 2 * mud"
cliff_height = 0.9
[movement.even]
cost = "1 + floor(2 * max(0, hills + mud + 0.5))"
blocked = "hills + mud > 0.35"
[movement.rough]
cost = "0.1 + 3 * random(1) + 2 * max(0, mud + 0.5) + 5000 * (random(2) < 0.05)"
blocked = "random(3) < 0.2 + mud"
[movement.cart]
cost = "2 + hills"
blocked = "random(3) < 0.1"
blocked_by_cliffs = true
road = "random(4) < 0.3 - mud"
road_cost = "0.25 + 0.1 * random(5)"
river = "random(6) < 0.3 + mud"
river_cost = "3 + random(7)"
)toml";

/// The rules of the manual, and Dijkstra's algorithm over them, written as plainly as can be.
class PlainWalker {
 public:
  PlainWalker(const WorldView& world, const std::string& name, Region region,
              const std::vector<Cell>& occupied = {})
      : grid_(world.grid()), region_(region), heights_(world.read_heights(region)) {
    const Recipe recipe = world.recipe();
    const MovementInfo& rules = *std::ranges::find(recipe.movements(), name, &MovementInfo::name);
    if (rules.blocked_by_cliffs) cliff_ = *recipe.surface().cliff_height;
    cost_ = world.read_values(rules.cost, region);
    blocked_ = world.read_values(rules.blocked, region);
    road_ = world.read_values(rules.road, region);
    road_cost_ = world.read_values(rules.road_cost, region);
    river_ = world.read_values(rules.river, region);
    river_cost_ = world.read_values(rules.river_cost, region);
    for (const Cell cell : occupied) blocked_[region.index(cell)] = 1;
  }

  [[nodiscard]] std::vector<std::pair<Cell, double>> steps(Cell from) const {
    std::vector<std::pair<Cell, double>> steps;
    const std::size_t a = region_.index(from);
    const auto cliff = [&](std::size_t p, std::size_t q) {
      return std::abs(heights_[p] - heights_[q]) > cliff_;
    };
    const auto add = [&](std::size_t b, double length, bool river_between) {
      const bool crosses = river_[a] == 0 && (river_[b] != 0 || river_between);
      steps.emplace_back(region_.cell(b), road_[a] != 0 && road_[b] != 0
                                              ? length * road_cost_[b]
                                              : length * cost_[b] + (crosses ? river_cost_[b] : 0));
    };
    for (const Cell cell : grid_.neighbours(from)) {
      if (const auto b = open(cell); b && !cliff(a, *b)) add(*b, 1, false);
    }
    if (grid_.shape() != GridShape::square) return steps;
    for (const Cell by : {Cell{1, 1}, Cell{1, -1}, Cell{-1, 1}, Cell{-1, -1}}) {
      const auto b = open({from.x + by.x, from.y + by.y});
      const auto p = open({from.x + by.x, from.y});
      const auto q = open({from.x, from.y + by.y});
      if (!b || !p || !q || cliff(a, *p) || cliff(a, *q) || cliff(*p, *b) || cliff(*q, *b))
        continue;
      add(*b, std::numbers::sqrt2, river_[*p] != 0 && river_[*q] != 0);
    }
    return steps;
  }

  [[nodiscard]] double step(Cell from, Cell to) const {
    double least = never;
    for (const auto& [cell, cost] : steps(from)) least = cell == to ? std::min(least, cost) : least;
    return least;
  }

  [[nodiscard]] std::vector<double> costs_from(Cell from) const {
    std::vector<double> costs(region_.area(), never);
    costs[region_.index(from)] = 0;
    for (std::set<std::pair<double, std::size_t>> open{{0, region_.index(from)}}; !open.empty();) {
      const auto [cost, index] = open.extract(open.begin()).value();
      if (cost > costs[index]) continue;
      for (const auto& [cell, more] : steps(region_.cell(index))) {
        double& known = costs[region_.index(cell)];
        if (cost + more < known) open.emplace(known = cost + more, region_.index(cell));
      }
    }
    return costs;
  }

  void expect_cheapest(const std::optional<Path>& path, Cell from, Cell to, double cost) const {
    ASSERT_EQ(path.has_value(), cost != never)
        << from.x << ',' << from.y << ' ' << to.x << ',' << to.y;
    if (!path) return;
    EXPECT_EQ(path->cells.front(), from);
    EXPECT_EQ(path->cells.back(), to);
    double walked = 0;
    for (std::size_t i = 1; i < path->cells.size(); ++i) {
      walked += step(path->cells[i - 1], path->cells[i]);
    }
    EXPECT_NEAR(path->cost, cost, 1e-6 * cost);
    EXPECT_NEAR(walked, cost, 1e-6 * cost);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> open(Cell cell) const {
    const std::optional<Cell> at = grid_.wrapped(cell);
    if (!at || !region_.contains(*at) || blocked_[region_.index(*at)] != 0) return std::nullopt;
    return region_.index(*at);
  }

  Grid grid_;
  Region region_;
  float cliff_ = std::numeric_limits<float>::max();
  std::vector<float> heights_, cost_, blocked_, road_, road_cost_, river_, river_cost_;
};

}  // namespace ecotone::test
