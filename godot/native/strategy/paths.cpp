#include "ecotone/paths.hpp"

#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "describe.hpp"
#include "keys.hpp"
#include "objects.hpp"
#include "strategy/path_objects.hpp"

namespace ecotone::godot {
namespace {

constexpr double no_path = std::numeric_limits<double>::infinity();

using Self = PathfinderObject&;

PathfinderObject from_rules(const Dictionary& entries) {
  return PathfinderObject(Pathfinder(movement_with(to_key_values(entries))));
}

PathResult search(Self self, View view, Cell from, Cell to, const SearchOptions& options) {
  return self.use([&](Pathfinder& finder) { return finder.path(view.get(), from, to, options); });
}

Path path_or_none(PathResult found) {
  if (found) return std::move(*found);
  if (!found.exact) {
    // Logged and not thrown, since a failed call would return a cost of 0.
    const std::string cause =
        found.limit_message() + "; give it a \"max_cost\", or use search_path()";
    engine.print_error(cause.c_str(), "find_path", "ecotone", 0, 0);
  }
  return {{}, no_path};
}

Path find_path(Self self, View view, Cell from, Cell to, const SearchOptions& options) {
  return path_or_none(search(self, view, from, to, options));
}

std::vector<Variant> find_paths(Self self, View view, const std::vector<Cell>& from,
                                const std::vector<Cell>& to, const SearchOptions& options) {
  std::vector<PathResult> found =
      self.use([&](Pathfinder& finder) { return finder.paths(view.get(), from, to, options); });
  std::vector<Variant> paths;
  paths.reserve(found.size());
  for (PathResult& path : found) paths.emplace_back(path_or_none(std::move(path)).cells);
  return paths;
}

Dictionary search_path(Self self, View view, Cell from, Cell to, const SearchOptions& options) {
  const PathResult found = search(self, view, from, to, options);
  const Path path = found.value_or(Path{{}, no_path});
  return {{"cells", path.cells}, {"cost", path.cost}, {"exact", found.exact}};
}

Dictionary find_reach(Self self, View view, Cell from, double budget,
                      const SearchOptions& options) {
  const std::vector<ReachedCell> reached =
      self.use([&](Pathfinder& finder) { return finder.reach(view.get(), from, budget, options); });
  Dictionary costs;
  for (const auto& [cell, cost] : reached) costs.variant().call("set", {cell, cost});
  return costs;
}

/// Scripts give both in one dictionary.
struct TurnOptions {
  TurnRules rules{};
  SearchOptions search{};

  static void members(auto& self, auto&& visit) {
    TurnRules::members(self.rules, visit);
    SearchOptions::members(self.search, visit);
  }
};

Dictionary dictionary_of_step(const TurnStep& step) {
  return {{"cell", step.cell},
          {"turn", step.turn},
          {"moves_left", step.moves_left},
          {"cost", step.cost}};
}

std::vector<Dictionary> find_turn_path(Self self, View view, Cell from, Cell to,
                                       const TurnOptions& options) {
  const TurnPath found = self.use([&](Pathfinder& finder) {
    return finder.turn_path(view.get(), from, to, options.rules, options.search);
  });
  if (found.steps.empty() && !found.exact) {
    refuse(PathResult().limit_message() + "; give it a \"max_cost\"");
  }
  std::vector<Dictionary> steps;
  steps.reserve(found.steps.size());
  for (const TurnStep& step : found.steps) steps.push_back(dictionary_of_step(step));
  return steps;
}

Dictionary find_turn_reach(Self self, View view, Cell from, int turns, const TurnOptions& options) {
  const std::vector<TurnStep> reached = self.use([&](Pathfinder& finder) {
    return finder.turn_reach(view.get(), from, turns, options.rules, options.search);
  });
  Dictionary steps;
  for (const TurnStep& step : reached) {
    steps.variant().call("set", {step.cell, dictionary_of_step(step)});
  }
  return steps;
}

FlowFieldObject make_flow_field(Self self, View view, const std::vector<Cell>& goals,
                                const SearchOptions& options) {
  FlowFieldObject made;
  made.field =
      self.use([&](Pathfinder& finder) { return finder.flow_field(view.get(), goals, options); });
  return made;
}

FlowFieldObject repair_flow_field(Self self, View view, const FlowFieldObject& kept) {
  FlowFieldObject made;
  made.field = self.use([&](Pathfinder& finder) { return finder.repair(view.get(), kept.get()); });
  return made;
}

void declare_pathfinder() {
  Class<PathfinderObject> finder(
      "Finds the cheapest paths for one movement, in any [EcotoneSnapshot] and on any thread.\n"
      "[EcotoneStrategy] keeps one for each movement, and describes the searches. Make your own "
      "for a worker thread, or for rules that are not in the recipe. Keep it between searches: it "
      "reads again only what has changed, and gets faster with use.");
  finder.static_method(
      "create(movement)", "For the recipe's movement of that name.",
      [](const std::string& movement) { return PathfinderObject(Pathfinder(movement)); });
  finder.static_method("from_rules(rules)",
                       "Takes the keys of a recipe's movement, with formulas as text, such as one "
                       "of [method EcotoneWorldView.get_movements] that you have changed.",
                       from_rules);
  finder.method("find_path(view, from, to, options)", "See [method EcotoneStrategy.find_path].",
                [](Self self, View view, Cell from, Cell to, const SearchOptions& options) {
                  return find_path(self, view, from, to, options).cells;
                },
                {Dictionary()});
  finder.method("find_paths(view, from, to, options)", "See [method EcotoneStrategy.find_paths].",
                find_paths, {Dictionary()});
  finder.method("find_path_cost(view, from, to, options)",
                "See [method EcotoneStrategy.find_path_cost].",
                [](Self self, View view, Cell from, Cell to, const SearchOptions& options) {
                  return find_path(self, view, from, to, options).cost;
                },
                {Dictionary()});
  finder.method("search_path(view, from, to, options)", "See [method EcotoneStrategy.search_path].",
                search_path, {Dictionary()});
  finder.method("find_reach(view, from, budget, options)",
                "See [method EcotoneStrategy.find_reach].", find_reach, {Dictionary()});
  finder.method("find_turn_path(view, from, to, options)",
                "See [method EcotoneStrategy.find_turn_path].", find_turn_path);
  finder.method("find_turn_reach(view, from, turns, options)",
                "See [method EcotoneStrategy.find_turn_reach].", find_turn_reach);
  finder.method("make_flow_field(view, goals, options)",
                "See [method EcotoneStrategy.make_flow_field].", make_flow_field, {Dictionary()});
  finder.method("repair_flow_field(view, field)",
                "A new field with the goals and options of this one, the same as [method "
                "make_flow_field] would give. It is quicker if this pathfinder made the field, and "
                "little has changed since.",
                repair_flow_field);
  finder.method(
      "prepare(view)",
      "Precomputes, for a finite map, the data that long searches would otherwise build "
      "gradually. Call it while the game loads.",
      [](Self self, View view) { self.use([&](Pathfinder& kept) { kept.prepare(view.get()); }); });
}

void declare_flow_field() {
  using Field = const FlowFieldObject&;
  Class<FlowFieldObject> field(
      "The path from every cell to the nearest goal, for a crowd.\n"
      "It comes from [method EcotoneStrategy.make_flow_field], and does not follow the land: see "
      "[method EcotonePathfinder.repair_flow_field].");
  field.method("get_next(cell)", "The cell to step to; the same cell on a goal, or with no path.",
               [](Field self, Cell cell) { return self.get().next(cell).value_or(cell); });
  field.method("get_cost(cell)", "The cost of the path from the cell; INF if there is none.",
               [](Field self, Cell cell) { return self.get().cost(cell).value_or(no_path); });
  field.method("is_exact(cell)",
               "False where a path that leaves the region, in an infinite world, may be cheaper or "
               "the only one.",
               [](Field self, Cell cell) { return self.get().exact(cell); });
  field.method("get_region()", "The cells that it covers.",
               [](Field self) { return self.get().region(); });
  field.method("read_costs()", "[method get_cost] over [method get_region], row by row.",
               [](Field self) {
                 const std::span<const double> costs = self.get().costs();
                 return std::vector<float>(costs.begin(), costs.end());
               });
}

const Declaration paths_declaration([] {
  declare_flow_field();
  declare_pathfinder();
});

}  // namespace
}  // namespace ecotone::godot
