// Calls that must not slow down as a world gets more events, formulas or sources.
#include <fmt/format.h>

#include <memory>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

std::shared_ptr<World> living_of_side(std::int32_t side) {
  return std::make_shared<World>(resized(Recipe::preset("living"), {side, side}), one_thread());
}

/// Half of the waiting events share one tick, which gets another before each step.
Case step_and_restore(std::uint64_t events) {
  constexpr std::uint64_t later = 1000;
  const auto world = living_of_side(64);
  std::mt19937 random(1);
  for (std::uint64_t i = 0; i < events; ++i)
    world->queue({later + i % 2 * i, AddSource{"farm", {random_cell(world->grid(), random)}}});
  return mean_of(20, timed([world, before = world->snapshot()] {
                   world->queue({later, Pulse{"farm", {{9, 9}}}});
                   world->pulse("farm", {9, 9});
                   world->step();
                   world->restore(before);
                 }));
}

Case read_formulas(std::size_t count) {
  std::vector<std::string> formulas(count);
  for (std::size_t i = 0; i < count; ++i)
    formulas[i] = fmt::format("elevation * {} + water", i + 2);
  return timed([world = living_of_side(64), formulas] {
    for (std::size_t i = 0; i < 20'000; ++i)
      static_cast<void>(world->value(formulas[i % formulas.size()], {5, 5}));
  });
}

/// One of the farms moves before each round of questions.
Case ask_sources_reaching(std::int32_t side) {
  const auto world = living_of_side(side);
  std::mt19937 random(1);
  std::string id;
  for (std::int32_t i = 0; i < side * side / 128; ++i)
    id = world->add_source("farm", random_cell(world->grid(), random));
  return [world, random, id]() mutable {
    world->move_source(id, random_cell(world->grid(), random));
    world->step(0);
    return seconds_of([&] {
      for (int i = 0; i < 100; ++i)
        static_cast<void>(world->sources_reaching(random_cell(world->grid(), random)));
    });
  };
}

void run_large_numbers(const Options& /*options*/) {
  for (const std::uint64_t events : {10'000, 100'000}) {
    print_cost(fmt::format("A step and a `restore` with {} queued events, against 1000", events),
               compare(step_and_restore(events), step_and_restore(1000)), 2);
  }
  print_cost("20,000 reads over 300 ad-hoc formulas, against 100",
             compare(read_formulas(300), read_formulas(100), 7), 2);
  print_cost("The same over 1000", compare(read_formulas(1000), read_formulas(100), 7));
  print_cost("The same over 10,000, which is more than are kept",
             compare(read_formulas(10'000), read_formulas(100), 3));
  print_cost("`sources_reaching` among ten times the sources on ten times the land",
             compare(ask_sources_reaching(810), ask_sources_reaching(256), 11), 2);
}

const Benchmark large_numbers_benchmark("large-numbers", run_large_numbers);

}  // namespace
}  // namespace ecotone::bench
