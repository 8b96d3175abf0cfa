#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

/// A year so long that winter is worked out every tick, but never comes.
Recipe frontier(std::int32_t side) {
  return resized(Recipe::preset("frontier", {.set = {"params.year_length=1e9"}}), {side, side});
}

/// The fields of `frontier` whose whole-map functions follow the ground, with their formulas.
std::map<std::string, std::string> live_water(const Recipe& recipe) {
  constexpr std::array names{"sea",  "water_level", "downstream_x", "downstream_y",
                             "flow", "lake",        "fouled"};
  std::map<std::string, std::string> formulas;
  for (const KeyValues& field : recipe.entries("fields")) {
    const auto& name = std::get<std::string>(field.at(0).second);
    if (std::ranges::count(names, name) > 0) {
      formulas[name] = std::get<std::string>(field.at(1).second);
    }
  }
  if (formulas.size() != names.size()) throw std::runtime_error("frontier's water has changed");
  return formulas;
}

Recipe with_frozen_water(const Recipe& recipe) {
  std::vector<std::string> set;
  for (const auto& [name, formula] : live_water(recipe)) {
    set.push_back(fmt::format("fields.{}='''generated({}\n)'''", name, formula));
  }
  return recipe.with(set);
}

/// The arguments of the call whose opening bracket comes just before `text`.
std::vector<std::string> arguments_of(std::string_view text) {
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    if (depth < 0) break;
    if (depth == 0 && letter == ',') {
      arguments.emplace_back();
    } else if (letter != ' ' || !arguments.back().empty()) {
      arguments.back() += letter;
    }
  }
  return arguments;
}

struct WaterCall {
  std::string function;
  std::vector<std::string> arguments;
};

std::vector<WaterCall> water_calls(const Recipe& recipe) {
  std::vector<WaterCall> calls;
  for (const auto& [name, formula] : live_water(recipe)) {
    for (const std::string function : {"water_surface", "lake_depth", "drain_x", "drain_y",
                                       "water_flow", "area_size", "area_sum"}) {
      const std::string opening = function + '(';
      std::size_t at = 0;
      while ((at = formula.find(opening, at)) != std::string::npos) {
        at += opening.size();
        calls.push_back({function, arguments_of(std::string_view(formula).substr(at))});
      }
    }
  }
  return calls;
}

/// The world's water functions alone. A new world runs them on inputs that hold the values of their
/// arguments; the time to make the same world without the functions is taken off.
Case water_afresh(const World& world) {
  const Region map = world.grid().bounds();
  WorldOptions options = one_thread();
  std::map<std::string, std::string> input_of;
  std::string bare =
      fmt::format("world.size = [{}, {}]\nworld.seed = {}\n", map.width, map.height, world.seed());
  std::string calls;
  int count = 0;
  for (const auto& [function, arguments] : water_calls(world.recipe())) {
    std::vector<std::string> inputs;
    for (const std::string& argument : arguments) {
      const auto [input, is_new] =
          input_of.try_emplace(argument, fmt::format("input_{}", input_of.size()));
      inputs.push_back(input->second);
      if (!is_new) continue;
      options.inputs[input->second] = world.read_values(argument, map);
      bare += fmt::format("input.{} = {{}}\n", input->second);
    }
    calls += fmt::format("fields.call_{} = '{}({})'\n", count++, function, fmt::join(inputs, ", "));
  }
  bare += "biome.all = {}\n";
  return [options, with = Recipe::parse(bare + calls), without = Recipe::parse(bare)] {
    return seconds_of([&] { const World made(with, options); }) -
           seconds_of([&] { const World made(without, options); });
  };
}

/// As large as the preset's source `dam` grows, but all at once.
double build_dam(World& world, Cell site) {
  const float flow = world.value("flow", site);
  world.queue(Edit{"elevation", site, 2, EditMode::add, 1.8F, Falloff::linear});
  const double seconds = seconds_of([&] { world.step(); });
  if (world.value("flow", site) >= flow) throw std::runtime_error("a dam did not stop its river");
  return seconds;
}

void run_dams(const Options& /*options*/) {
  constexpr std::size_t dams = 100;
  World world(frontier(1024), one_thread());
  const Case afresh = water_afresh(world);
  world.step();
  const double first = build_dam(world, sites(world, "river", 1).front());
  const Snapshot start = world.snapshot();

  std::vector<double> times;
  std::vector<double> afresh_times;
  for (const Cell site : sites(world, "river and generated(river)", dams)) {
    if (times.size() % 20 == 0) afresh_times.push_back(afresh());
    // A tick after the restore, so that the dam does not pay for it.
    world.restore(start);
    world.step();
    times.push_back(build_dam(world, site));
  }
  const double other = median(afresh_times);
  print_faster("A dam on 1024² `frontier` against its water functions afresh: the median of 100",
               {median(times), other}, 20);
  print_faster("The worst of those dams", {std::ranges::max(times), other});
  print_faster("The first dam in that world, all set-up included", {first, other});
}

/// The mean of the ticks after sources are placed, at one site after another.
Case building(const Recipe& recipe, const std::string& kind, const std::vector<Cell>& cells,
              int ticks) {
  return [kind, cells, ticks, start = World(recipe, one_thread()).snapshot()] {
    double seconds = 0;
    for (const Cell cell : cells) {
      World world(start);
      world.add_source(kind, cell, {.owner = 0});
      seconds += seconds_of([&] {
        for (int tick = 0; tick < ticks; ++tick) world.step();
      });
    }
    return seconds / ticks / static_cast<double>(cells.size());
  };
}

/// Once a dam has been built and all has settled.
World resting_frontier(std::int32_t side) {
  World world(frontier(side), one_thread());
  world.add_source("dam", sites(world, "river", 1).front());
  world.step(2000);
  if (world.awake_chunks() != 0) throw std::runtime_error("the world did not come to rest");
  return world;
}

void run_water_ticks(const Options& /*options*/) {
  const Recipe live = frontier(256);
  const Recipe frozen = with_frozen_water(live);
  const std::vector<Cell> banks = sites(World(live), "land and distance_to(river, 3) == 2", 8);
  const auto against_frozen = [&](const std::string& kind, int ticks) {
    return compare(building(live, kind, banks, ticks), building(frozen, kind, banks, ticks), 5);
  };
  print_cost(
      "A terraformer beside a river on 256² `frontier`, against frozen water: its first 100 ticks",
      against_frozen("terraformer", 100), 3);
  print_cost("Its first 250 ticks, in which it does 95% of its work",
             against_frozen("terraformer", 250), 3);
  print_cost("The first 100 ticks of a fortress, which moves no input of the water",
             against_frozen("fortress", 100), 1.1);

  World large = resting_frontier(1024);
  World small = resting_frontier(128);
  print_cost("A tick of `frontier` at rest, 1024² against 128²",
             compare(resting(large), resting(small), 51), 1.1);
}

const Benchmark dams_benchmark("water-dams", run_dams);
const Benchmark water_ticks_benchmark("water-ticks", run_water_ticks);

}  // namespace
}  // namespace ecotone::bench
