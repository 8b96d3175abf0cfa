// An input is a recipe. A form feed starts the text of whichever file it names, and each vertical
// tab starts an override. No real file is read.
#include <algorithm>
#include <cmath>

#include "ecotone/paths.hpp"
#include "ecotone/placement.hpp"
#include "ecotone/sight.hpp"
#include "oracles.hpp"
#include "samples.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

/// Takes what follows the last mark off the text.
std::optional<std::string> cut_last(std::string_view& text, char mark) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return std::nullopt;
  std::string tail(text.substr(at + 1));
  text = text.substr(0, at);
  return tail;
}

Recipe parse_input(std::string_view text) {
  RecipeOptions options;
  while (const auto set = cut_last(text, '\v')) options.set.insert(options.set.begin(), *set);
  options.read_file = [file = cut_last(text, '\f')](const std::string& path) {
    if (!file) throw Error(ErrorKind::file, "there is no " + path);
    return *file;
  };
  return Recipe::parse(text, "folder/recipe.toml", options);
}

void check_strategy(const World& world) {
  const Recipe recipe = world.recipe();
  for (const MovementInfo& movement : recipe.movements()) {
    for (const ReachedCell& reached : Pathfinder(movement.name).reach(world, {0, 0}, 0.02)) {
      require(reached.cost <= 0.02, "a reach keeps to its budget");
    }
    const Cell start{0, 0};
    const SearchOptions near{.max_cost = 0.02, .nearest = true};
    require(
        !Pathfinder(movement.name).turn_path(world, start, start, {.moves = 2}, near).steps.empty(),
        "a unit can stay where it is");
  }
  require(!field_of_view(world, {.at = {0, 0}, .radius = 3}).empty(), "a viewer sees its cell");
  if (!recipe.grid().finite() || recipe.starts().radius > 8) return;
  const Starts starts = fair_starts(world, std::clamp(recipe.starts().teams, 2, limits::starts));
  require(starts.cells.empty() != starts.failure.empty(), "there are starts, or a reason");
  for (const ScoredCell& start : starts.cells) require(std::isfinite(start.score), "finite scores");
}

std::int64_t tries_of(const Recipe& recipe) {
  const KeyValues keys = recipe.entries("world").front();
  return std::get<std::int64_t>(
      std::ranges::find(keys, "tries", &KeyValues::value_type::first)->second);
}

void run_recipe(std::string_view input) {
  std::optional<Recipe> recipe;
  if (refusal([&] { recipe = parse_input(input); }) || !is_quick(*recipe)) return;

  WorldOptions options{.runtime = one_thread()};
  for (const std::string& name : recipe->inputs()) {
    options.inputs[name].resize(recipe->grid().bounds().area(), 0.5F);
  }
  std::optional<World> made;
  const auto make = [&] { made.emplace(*recipe, std::move(options)); };
  if (recipe->entries("require").empty() && !recipe->starts().players) {
    make();
  } else if (tries_of(*recipe) > 20 || refusal(make)) {
    return;
  }
  World& world = made.value();
  for (const SourceInfo& source : recipe->source_kinds()) world.add_source(source.name, {0, 0});
  // Each tick changes some fields and variables, so that whole-map functions have to follow.
  const std::vector<std::string> fields = recipe->fields();
  for (const std::uint64_t tick : {0, 1}) {
    for (std::size_t i = tick; i < std::min<std::size_t>(fields.size(), 8); i += 2) {
      world.queue(TimedEvent{tick, Edit{fields[i], {0, 0}, 2, EditMode::add, 0.5F}});
    }
    for (const VariableInfo& variable : recipe->variables()) {
      const SetVariable set{variable.name, 0.25F + static_cast<float>(tick)};
      refusal([&] { world.queue(TimedEvent{tick, set}); });
    }
  }
  const std::vector<Cell> near = recipe->grid().range({0, 0}, 1);
  for (const EdgeInfo& kind : recipe->edges()) {
    refusal(
        [&] { world.queue(LayEdges{.kind = kind.name, .along = {near.front(), near.back()}}); });
  }
  for (const ClassInfo& info : recipe->classes()) {
    world.queue(TimedEvent{1, Pin{.biome = info.members.back().name, .cell_class = info.name}});
  }
  world.explore(1, near);
  check_ticks(world, 1);
  check_reads(world);
  check_strategy(world);
}

std::vector<std::string> recipe_seeds() {
  std::vector<std::string> seeds{
      std::string(sample_recipe),
      "[world]\nsize = 'infinite'\ngrid = \"square\"\nseed = '18446744073709551615'\n[biome.a]\n",
      "\357\273\277format = 1\r\nworld.size = [2, 2]\r\n[biome.\"a sea\".data]\r\nd = 2001-02-03",
      ("world = { size = [6, 4], wrap = 'xy', grid = 'hex-flat' }\nbiome.a = {}\n[noise.n]\n"
       "kind = 'cellular'\nfractal = 'ridged'\noctaves = 2\ngain = 0.5\nlacunarity = 2\nwarp = 3"),
      ("world.size = [9, 7]\nbiome.a.cliff = true\n[input.map]\n[surface]\nheight = 'map * x'\n"
       "terrace = 0.5\nwater_level = 1\n[movement.m]\nriver = 1\n[starts]\nconnected_by = 'm'\n"
       "fairness = 0.5\nmargin = 1\nspacing = 2\n[source.s]\n"
       "[resource.r]\ncount = 3\nsource = 's'"),
      ("extends = '../base.toml'\nbiome.b = false\f"
       "world.size = [3, 3]\nbiome.a = {}\nbiome.b.when = 'x > 1'\vworld.seed=4\vfields.f=y + 1"),
      ("extends = ['classic', 'part.toml']\nworld.size = [6, 6]\fextends = 'classic'\n"
       "variables = { v = 1, w = { value = 'v * cos(tick)', every = 3 } }\n"
       "fields.f = 'area_sum(upwind(x, w, 0), y > v) - generated(w)'"),
      ("world = { size = [7, 6], grid = 'square', wrap = 'x' }\nbiome.a = {}\n[edge.w]\nheight = "
       "1\n"
       "[edge.r.drainage]\nheight = 'x * y'\nflow = 1\n[edge.l]\nshape = 'link'\nwhen = 'from(y) < "
       "y'\n"
       "[class.c.m]\nwhen = 'edge_count(r)'\n[class.c.n]\n[influence.i]\nbarriers = ['r', 'w']\n"
       "[movement.m]\nends_turn = 'has_edge(r)'\nclearance = 0.6\nunseen_cost = 2"),
      ("world = { size = [9, 8], symmetry = 'mirror-xy', tries = 3 }\nbiome.a = {}\n"
       "fields.f = 'water_flow(route_distance(regions(4, 1 + random(1))), 0, 1)'\n"
       "resource.r = { share = 0.1, near_starts = 2 }\nrequire.wet = 'mean(f) > 1'\n"
       "starts = { players = 4, teams = 2, landmasses = 'f', margin = 0 }"),
  };
  for (const PresetInfo& preset : presets()) {
    seeds.push_back(std::string(preset.text) + "\vworld.size=[12,8]");
  }
  return seeds;
}

}  // namespace

const Target recipe_target{"recipe", run_recipe, recipe_seeds};

}  // namespace ecotone::fuzz
