#include <cstring>
#include <stdexcept>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

void run_tick(const Options& /*options*/) {
  World world = awake_world(eight_layers(), one_thread());
  const std::vector<float> from(world.grid().bounds().area() * world.recipe().layers().size(), 1);
  std::vector<float> to(from.size());
  // Called through a volatile pointer, so that the compiler keeps a copy that nothing reads.
  void* (*volatile copy)(void*, const void*, std::size_t) = std::memcpy;
  const Times times =
      compare(timed([&] { world.step(); }),
              timed([&] { copy(to.data(), from.data(), from.size() * sizeof(float)); }));
  require_all_awake(world);
  print_cost("A tick of 1024², eight layers, all awake, against a `memcpy` of them", times, 3.5);
}

/// An awake world with 10,000 more sources.
class Crowd {
 public:
  explicit Crowd(const Recipe& recipe) : world_(awake_world(recipe, one_thread())) {
    for (int i = 0; i < 10'000; ++i) {
      const Cell cell = random_cell(recipe.grid(), random_);
      sources_.push_back({world_.add_source("one_" + std::to_string(i % 8), cell), cell});
    }
    world_.step();
  }

  double stand() {
    require_all_awake(world_);
    return seconds_of([&] { world_.step(); });
  }

  /// A tenth of the sources, each time another, go to a neighbouring cell.
  double move() {
    require_all_awake(world_);
    const std::size_t count = sources_.size() / 10;
    const std::span<Source> movers = std::span(sources_).subspan(turn_++ % 10 * count, count);
    for (Source& source : movers) {
      const std::vector<Cell> around = world_.grid().neighbours(source.cell);
      source.cell = around[random_() % around.size()];
    }
    return seconds_of([&] {
      for (const Source& source : movers) world_.move_source(source.id, source.cell);
      world_.step();
    });
  }

 private:
  struct Source {
    std::string id;
    Cell cell;
  };

  World world_;
  std::mt19937 random_{1};
  std::vector<Source> sources_;
  std::size_t turn_ = 0;
};

void moving_sources(const std::string& work, const Recipe& recipe) {
  Crowd moving(recipe);
  Crowd standing(recipe);
  print_cost(work, compare([&] { return moving.move(); }, [&] { return standing.stand(); }), 2);
}

void run_sources(const Options& /*options*/) {
  moving_sources("The eight-layer tick with 1,000 of 10,000 sources moving against none",
                 eight_layers());
  moving_sources("The same over uneven resistance", eight_layers("1 + 0.3 * noise_0"));
}

/// The script's world once it has settled around a source.
World resting_world(std::int32_t side) {
  World world(resized(script_recipe(), {side, side}), one_thread());
  world.add_source("town", {side / 2, side / 2});
  world.step(2000);
  if (world.awake_chunks() != 0) throw std::runtime_error("the world did not come to rest");
  return world;
}

void run_rest(const Options& /*options*/) {
  World large = resting_world(4096);
  World small = resting_world(64);
  print_cost("A tick at rest, 4096² against 64²", compare(resting(large), resting(small), 51), 1.1);
}

const Benchmark tick_benchmark("tick", run_tick);
const Benchmark sources_benchmark("tick-sources", run_sources);
const Benchmark rest_benchmark("tick-at-rest", run_rest);

}  // namespace
}  // namespace ecotone::bench
