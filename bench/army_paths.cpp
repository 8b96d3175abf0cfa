#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "ecotone/paths.hpp"
#include "harness.hpp"
#include "worlds.hpp"

/// What a real-time game asks of a pathfinder.
namespace ecotone::bench {
namespace {

World army_world(std::int32_t side) {
  const Recipe recipe = Recipe::preset("living").with(
      {"params.sea_level=-0.3", "fields.wall=0",
       "movement.infantry.blocked=wall or not land or elevation > mountain_level"});
  return World(resized(recipe, {side, side}), {.seed = 11, .runtime = {.threads = 1}});
}

constexpr Cell army_goal{128, 128};

void set_wall(World& world, Cell at, double radius, bool stands) {
  world.queue(Edit{.name = "wall", .at = at, .radius = radius, .amount = stands ? 1.0F : 0.0F});
  world.step(0);
}

void run_orders() {
  World world = army_world(256);
  const std::vector<ReachedCell> land = Pathfinder("infantry").reach(world, army_goal, 1e6);
  std::mt19937 random(1);
  std::vector<Cell> from, to;
  for (int i = 0; i < 500; ++i) {
    from.push_back(land[random() % land.size()].cell);
    to.push_back({army_goal.x + i % 3, army_goal.y + i / 3 % 3});
  }
  Pathfinder together("infantry");
  Pathfinder singly("infantry");
  const auto compare_orders = [&](std::size_t count, const std::function<void()>& before) {
    std::vector<PathResult> shared, single;
    const Case at_once = [&] {
      before();
      return seconds_of(
          [&] { shared = together.paths(world, {from.data(), count}, {to.data(), count}); });
    };
    const Times times = compare(at_once, timed([&] {
                                  single.clear();
                                  for (std::size_t i = 0; i < count; ++i) {
                                    single.push_back(singly.path(world, from[i], to[i]));
                                  }
                                }));
    if (together.paths(world, {from.data(), count}, {to.data(), count}) != single) {
      throw std::runtime_error("`paths` and `path` disagree");
    }
    return times;
  };
  bool stands = false;
  print_faster("Ten long paths after a wall comes or goes: `paths` against `path` for each",
               compare_orders(10, [&] {
                 set_wall(world, {army_goal.x - 8, army_goal.y}, 2, stands = !stands);
               }));
  singly.prepare(world);
  print_faster("An order to 500 units: `paths` against `path` for each, prepared",
               compare_orders(from.size(), [] {}));
}

/// `wall(i)` is the cell that is built on in round `i`.
void run_repairs(const std::string& work, const std::function<Cell(int)>& wall) {
  World world = army_world(256);
  Pathfinder repairing("infantry");
  Pathfinder afresh("infantry");
  FlowField kept = repairing.flow_field(world, {&army_goal, 1});
  FlowField fresh = afresh.flow_field(world, {&army_goal, 1});
  std::vector<double> repairs, floods, changed;
  for (int round = 0; round < 15; ++round) {
    set_wall(world, wall(round), 0, true);
    const std::vector<double> before(fresh.costs().begin(), fresh.costs().end());
    repairs.push_back(seconds_of([&] { kept = repairing.repair(world, kept); }));
    floods.push_back(seconds_of([&] { fresh = afresh.flow_field(world, {&army_goal, 1}); }));
    if (!std::ranges::equal(kept.costs(), fresh.costs())) {
      throw std::runtime_error("a repaired flow field differs from a new one");
    }
    double count = 0;
    for (std::size_t i = 0; i < before.size(); ++i) count += before[i] != fresh.costs()[i] ? 1 : 0;
    changed.push_back(count);
  }
  print_faster(fmt::format("{}, which changes {} costs: `repair` against a new field", work,
                           median(changed)),
               {median(repairs), median(floods)});
}

/// Each chunk of the world changes at each tick.
class ShortPath {
 public:
  explicit ShortPath(std::int32_t side) : world_(army_world(side)) {
    const Region map = world_.grid().bounds();
    for (std::int32_t y = 20; y < side; y += 32) {
      for (std::int32_t x = 20; x < side; x += 32) world_.add_source("fortress", {x, y});
    }
    finder_.prepare(world_);
    // Away from the borders of chunks at either size, so that both read as much.
    for (std::size_t i = map.index({80, 80});; ++i) {
      from_ = map.cell(i);
      const PathResult found = path();
      if (found && found->cells.size() == 3) break;
    }
  }

  double after_a_tick() {
    world_.step();
    return seconds_of([&] { static_cast<void>(path()); });
  }

 private:
  PathResult path() { return finder_.path(world_, from_, {from_.x + 2, from_.y}); }

  World world_;
  Pathfinder finder_{"infantry"};
  Cell from_{};
};

void run_army_paths(const Options& /*options*/) {
  run_orders();
  run_repairs("A wall grows by a cell beside a flow field's goal",
              [](int round) { return Cell{army_goal.x + 6, army_goal.y + round - 7}; });
  run_repairs("The same 30 cells from the goal",
              [](int round) { return Cell{army_goal.x + round - 7, army_goal.y + 30}; });
  ShortPath large(810);
  ShortPath usual(256);
  print_cost(
      "A two-step path after a tick: on 810² against 256²",
      compare([&] { return large.after_a_tick(); }, [&] { return usual.after_a_tick(); }, 15));
}

const Benchmark army_paths_benchmark("army-paths", run_army_paths);

}  // namespace
}  // namespace ecotone::bench
