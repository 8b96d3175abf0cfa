#include "strategy/step_costs.hpp"

#include <cmath>
#include <optional>

#include "grid/checks.hpp"
#include "grid/geometry.hpp"
#include "strategy/movement.hpp"
#include "surface/cliffs.hpp"

namespace ecotone::detail::strategy {
namespace {

/// A step formula over a region, quicker to index than `StepValues`.
class StepPlanes {
 public:
  StepPlanes(const Snapshot& world, std::string_view text, Region region)
      : read_(world.read_steps(text, region)), stride_(read_.directions > 1 ? region.area() : 0) {}

  float operator()(std::size_t to, int direction) const {
    return read_.values[static_cast<std::size_t>(direction) * stride_ + to];
  }

 private:
  StepValues read_;
  std::size_t stride_;
};

class StepRules {
 public:
  StepRules(const Snapshot& world, const MovementInfo& movement, StepCosts& steps)
      : world_(world), movement_(movement), steps_(steps), cells_(steps.region.area()) {
    if (const std::optional<int> player = world.known_by()) {
      fog_ = world.read_fog(*player, steps.region);
    }
  }

  void apply() {
    price_steps();
    if (steps_.shape == GridShape::square) mark_steps_by_edge();
    if (has_rivers(movement_)) add_river_costs();
    if (has_roads(movement_)) follow_roads();
    if (ends_turns(movement_)) mark_turn_ends();
    if (std::ranges::find(fog_, Visibility::unseen) != fog_.end()) hide_unseen();
    if (world_.recipe().symmetry() != Symmetry::none) bar_out_of_play();
    find_open_cells();
    if (movement_.blocked_by_cliffs) bar_cliffs();
  }

 private:
  [[nodiscard]] StepPlanes read(std::string_view text) const {
    return {world_, text, steps_.region};
  }
  [[nodiscard]] bool seen(std::size_t cell) const {
    return fog_.empty() || fog_[cell] != Visibility::unseen;
  }
  [[nodiscard]] bool diagonal(int direction) const { return is_diagonal(steps_.shape, direction); }
  [[nodiscard]] PathCost step_cost(float value, int direction) const {
    const auto straight = static_cast<PathCost>(scaled_cost(value));
    return diagonal(direction) ? diagonal_cost(straight) : straight;
  }

  /// Calls `visit(to, direction)` for every step, also from outside the region.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (int direction = 0; direction < steps_.directions; ++direction) {
      for (std::size_t to = 0; to < cells_; ++to) visit(to, direction);
    }
  }

  void price_steps() {
    const StepPlanes cost = read(movement_.cost);
    const StepPlanes blocked = read(movement_.blocked);
    for_each_entry([&](std::size_t to, int direction) {
      if (blocked(to, direction) != 0) return;
      steps_.into(to, direction) = step_cost(cost(to, direction), direction);
    });
  }

  void bar_out_of_play() {
    const StepPlanes in_play = read("in_play()");
    for_each_entry([&](std::size_t to, int direction) {
      if (in_play(to, direction) == 0) steps_.into(to, direction) = 0;
    });
  }

  void mark_steps_by_edge() {
    const std::string edgeless = without_edges(movement_.blocked);
    if (edgeless == movement_.blocked) return;
    const StepPlanes blocked = read(edgeless);
    for (int direction = 1; direction < steps_.directions; direction += 2) {
      for (std::size_t to = 0; to < cells_; ++to) {
        if (blocked(to, direction) == 0 || steps_.into(to, direction) == 0) continue;
        add_direction(steps_.by_edge[to], direction);
      }
    }
  }

  /// For each river cell, the direction in which `[surface]` says that it flows, as a mask.
  [[nodiscard]] std::vector<std::uint8_t> read_outflows(const StepPlanes& river) const {
    const Recipe recipe = world_.recipe();
    const SurfaceInfo& surface = recipe.surface();
    std::vector<std::uint8_t> outflows(cells_);
    if (surface.river == SurfaceInfo{}.river) return outflows;
    const Grid grid = recipe.grid();
    const std::vector<float> widths = world_.read_values(surface.river, steps_.region);
    const std::vector<float> xs = world_.read_values(surface.downstream_x, steps_.region);
    const std::vector<float> ys = world_.read_values(surface.downstream_y, steps_.region);
    const auto rounded = [](double value) {
      return static_cast<std::int64_t>(std::clamp(std::floor(value + 0.5), -0x1p40, 0x1p40));
    };
    for (std::size_t i = 0; i < cells_; ++i) {
      if (widths[i] <= 0 || river(i, 0) == 0) continue;
      if (const std::optional<Cell> next = wrap_cell(grid, {rounded(xs[i]), rounded(ys[i])})) {
        outflows[i] = directions_between(grid, checked_cell(grid, steps_.region.cell(i)), *next);
      }
    }
    return outflows;
  }

  void add_river_costs() {
    const StepPlanes river = read(movement_.river);
    const StepPlanes river_cost = read(movement_.river_cost);
    const auto cross = [&](std::size_t to, int direction) {
      PathCost& cost = steps_.into(to, direction);
      if (cost != 0) cost += static_cast<PathCost>(scaled_cost(river_cost(to, direction), 0));
    };
    if (is_step_formula(movement_.river)) {
      for_each_entry([&](std::size_t to, int direction) {
        if (river(to, direction) != 0) cross(to, direction);
      });
      return;
    }
    const std::vector<std::uint8_t> outflows = read_outflows(river);
    const auto wet = [&](std::size_t cell) { return river(cell, 0) != 0 && seen(cell); };
    const auto crosses = [&](std::size_t to, int direction, std::size_t from) {
      if (wet(from)) {
        return outflows[to] != 0 && outflows[from] != 0 &&
               !has_direction(outflows[to], direction) &&
               !has_direction(outflows[from], opposite(steps_.shape, direction));
      }
      // A river that runs diagonally is crossed between its cells.
      return wet(to) ||
             (diagonal(direction) && std::ranges::all_of(steps_.beside(to, direction), wet));
    };
    steps_.for_each_step([&](std::size_t to, int direction, std::size_t from) {
      if (crosses(to, direction, from)) cross(to, direction);
    });
  }

  /// This replaces the cost of a river too, so a road is a bridge.
  void follow_roads() {
    const StepPlanes road = read(movement_.road);
    const StepPlanes road_cost = read(movement_.road_cost);
    const auto follow = [&](std::size_t to, int direction) {
      PathCost& cost = steps_.into(to, direction);
      if (cost != 0) cost = step_cost(road_cost(to, direction), direction);
    };
    if (is_step_formula(movement_.road)) {
      for_each_entry([&](std::size_t to, int direction) {
        if (road(to, direction) != 0) follow(to, direction);
      });
      return;
    }
    steps_.for_each_step([&](std::size_t to, int direction, std::size_t from) {
      if (road(to, 0) != 0 && road(from, 0) != 0) follow(to, direction);
    });
  }

  void mark_turn_ends() {
    const StepPlanes ends = read(movement_.ends_turn);
    for_each_entry([&](std::size_t to, int direction) {
      if (ends(to, direction) != 0) add_direction(steps_.ends_turn[to], direction);
    });
  }

  /// What a seen cell tells of itself, whatever lies beside it.
  struct KnownCell {
    bool blocked = false;
    /// The sides that an edge blocks.
    std::uint8_t walls = 0;
  };

  [[nodiscard]] std::vector<KnownCell> read_known_cells() const {
    const StepPlanes blocked = read(without_from(movement_.blocked));
    std::vector<KnownCell> known(cells_);
    for_each_entry([&](std::size_t to, int direction) {
      if (seen(to) && blocked(to, direction) != 0) add_direction(known[to].walls, direction);
    });
    for (std::size_t i = 0; i < cells_; ++i) {
      const unsigned sides = side_directions(steps_.shape) & ~unsigned{steps_.off_map[i]};
      if (seen(i) && (known[i].walls & sides) == sides) known[i] = {.blocked = true};
    }
    return known;
  }

  /// Replaces each step that has an unseen end with one that follows from the seen cells alone.
  void hide_unseen() {
    const std::vector<KnownCell> known = read_known_cells();
    const StepPlanes cost = read(without_from(movement_.cost));
    const StepPlanes ends = read(without_from(movement_.ends_turn));
    const auto walled = [&](std::size_t cell, int direction, std::size_t other) {
      return has_direction(known[cell].walls, direction) ||
             has_direction(known[other].walls, opposite(steps_.shape, direction));
    };
    steps_.for_each_step([&](std::size_t to, int direction, std::size_t from) {
      if (seen(to) && seen(from)) return;
      // On a diagonal, `has_edge` would read edges between unseen cells, so use the sides instead.
      const int turn = diagonal(direction) ? 1 : 0;
      const int left = turned(steps_.shape, direction, -turn);
      const int right = turned(steps_.shape, direction, turn);
      bool barred = known[to].blocked;
      if (diagonal(direction)) {
        const auto [on_left, on_right] = steps_.beside(to, direction);
        barred = barred || walled(to, left, on_left) || walled(on_left, right, from) ||
                 walled(to, right, on_right) || walled(on_right, left, from);
      } else {
        barred = barred || walled(to, direction, from);
      }
      const float value = seen(to) ? std::max(cost(to, left), cost(to, right))
                                   : static_cast<float>(movement_.unseen_cost);
      steps_.into(to, direction) = barred ? 0 : step_cost(value, direction);
      remove_direction(steps_.by_edge[to], direction);
      std::uint8_t& mask = steps_.ends_turn[to];
      remove_direction(mask, direction);
      if (seen(to) && (ends(to, left) != 0 || ends(to, right) != 0)) add_direction(mask, direction);
    });
  }

  void find_open_cells() {
    for (std::size_t to = 0; to < cells_; ++to) {
      for (int direction = 0; direction < steps_.directions; ++direction) {
        if (steps_.into(to, direction) == 0 || has_direction(steps_.off_map[to], direction)) {
          continue;
        }
        steps_.open[to] = true;
        break;
      }
    }
  }

  void bar_cliffs() {
    const surface::CliffRule rule(world_.recipe().surface());
    const std::vector<surface::GroundLevel> levels =
        surface::read_ground_levels(world_, steps_.region);
    const auto cliff = [&](std::size_t a, std::size_t b) {
      return rule.parts(levels[a], levels[b]) && seen(a) && seen(b);
    };
    steps_.for_each_step([&](std::size_t to, int direction, std::size_t from) {
      const auto by_way_of = [&](std::size_t side) { return cliff(from, side) || cliff(side, to); };
      if (diagonal(direction) ? std::ranges::any_of(steps_.beside(to, direction), by_way_of)
                              : cliff(from, to)) {
        steps_.into(to, direction) = 0;
      }
    });
  }

  const Snapshot& world_;
  const MovementInfo& movement_;
  StepCosts& steps_;
  std::size_t cells_;
  /// Empty for the true world.
  std::vector<Visibility> fog_;
};

}  // namespace

StepCosts::StepCosts(const Grid& grid, Region covered)
    : shape(grid.shape()),
      directions(direction_count(shape)),
      region(covered),
      costs(covered.area() * static_cast<std::size_t>(directions)),
      off_map(covered.area()),
      ends_turn(covered.area()),
      by_edge(covered.area()),
      open(covered.area()),
      tight(covered.area()) {
  // Only cells on the region's border can be on the map's.
  for (std::int32_t y = 0; y < region.height; ++y) {
    const std::int32_t skip = y == 0 || y == region.height - 1 ? 1 : std::max(region.width - 1, 1);
    for (std::int32_t x = 0; x < region.width; x += skip) {
      const Cell unwrapped{region.x + x, region.y + y};
      const Cell cell = checked_cell(grid, unwrapped);
      const std::span<const Step> steps = directions_from(shape, cell);
      for (int direction = 0; direction < directions; ++direction) {
        if (take_step(grid, cell, steps[static_cast<std::size_t>(direction)])) continue;
        add_direction(off_map[region.index(unwrapped)], direction);
      }
    }
  }
}

std::array<std::size_t, 2> StepCosts::beside(std::size_t to, int direction) const {
  const auto towards = [&](int turn) {
    const auto side = static_cast<std::size_t>(turned(GridShape::square, direction, turn));
    const Step step = directions_from(GridShape::square, {})[side];
    return to + static_cast<std::size_t>(std::int64_t{step.y} * region.width + step.x);
  };
  return {towards(-1), towards(1)};
}

StepCosts read_step_costs(const Snapshot& world, const MovementInfo& movement, Region region) {
  StepCosts steps(world.grid(), region);
  StepRules(world, movement, steps).apply();
  return steps;
}

}  // namespace ecotone::detail::strategy
