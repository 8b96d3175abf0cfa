#include "ecotone/paths.hpp"

#include <limits>
#include <memory>
#include <mutex>

#include "ecotone/limits.hpp"
#include "keys.hpp"
#include "snapshot_object.hpp"

namespace ecotone::godot {
namespace {

constexpr double no_way = std::numeric_limits<double>::infinity();

struct FlowFieldObject : Object {
  static constexpr const char* godot_name = "EcotoneFlowField";

  [[nodiscard]] const FlowField& get() const {
    if (!field) refuse("this flow field is empty: get one from make_flow_field()");
    return *field;
  }

  std::optional<FlowField> field;
};

class PathfinderObject : public Object {
 public:
  static constexpr const char* godot_name = "EcotonePathfinder";

  PathfinderObject() = default;
  explicit PathfinderObject(Pathfinder finder) : finder_(std::move(finder)) {}

  /// Threads that share one take turns.
  template <class Search>
  auto use(Search search) {
    const std::scoped_lock lock(*mutex_);
    if (!finder_) refuse("this pathfinder has no movement: get one from create() or from_rules()");
    return search(*finder_);
  }

 private:
  std::optional<Pathfinder> finder_;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

using Self = PathfinderObject&;
using View = const SnapshotObject&;

SearchOptions read_search(const Dictionary& entries) {
  Keys keys(entries, "search");
  SearchOptions options{.within = keys.find<Region>("within")};
  keys.take("occupied", options.occupied);
  keys.take("max_cost", options.max_cost);
  keys.refuse_unread();
  return options;
}

PathfinderObject from_rules(const Dictionary& entries) {
  Keys keys(entries, "movement");
  MovementInfo rules;
  keys.take("name", rules.name);
  keys.take("cost", rules.cost);
  keys.take("blocked", rules.blocked);
  keys.take("blocked_by_cliffs", rules.blocked_by_cliffs);
  keys.take("road", rules.road);
  keys.take("road_cost", rules.road_cost);
  keys.take("river", rules.river);
  keys.take("river_cost", rules.river_cost);
  keys.refuse_unread();
  return PathfinderObject(Pathfinder(std::move(rules)));
}

PathResult search(Self self, View view, Cell from, Cell to, const Dictionary& options) {
  return self.use(
      [&](Pathfinder& finder) { return finder.path(view.get(), from, to, read_search(options)); });
}

Path find_path(Self self, View view, Cell from, Cell to, const Dictionary& options) {
  const PathResult found = search(self, view, from, to, options);
  if (!found && !found.exact) {
    // Logged and not thrown, since a failed call would return a cost of 0.
    const std::string cause = "the search stopped at its limit of " +
                              std::to_string(limits::search_margin) +
                              " cells past the ends, and a way may lie further out; give it a "
                              "\"max_cost\", or use search_path()";
    engine.print_error(cause.c_str(), "find_path", "ecotone", 0, 0);
  }
  return found.value_or(Path{{}, no_way});
}

Dictionary search_path(Self self, View view, Cell from, Cell to, const Dictionary& options) {
  const PathResult found = search(self, view, from, to, options);
  const Path path = found.value_or(Path{{}, no_way});
  return {{"cells", path.cells}, {"cost", path.cost}, {"exact", found.exact}};
}

Dictionary find_reach(Self self, View view, Cell from, double budget, const Dictionary& options) {
  const std::vector<ReachedCell> reached = self.use([&](Pathfinder& finder) {
    return finder.reach(view.get(), from, budget, read_search(options));
  });
  Dictionary costs;
  for (const auto& [cell, cost] : reached) costs.variant().call("set", {cell, cost});
  return costs;
}

FlowFieldObject make_flow_field(Self self, View view, const std::vector<Cell>& goals,
                                const Dictionary& options) {
  FlowFieldObject made;
  made.field = self.use([&](Pathfinder& finder) {
    return finder.flow_field(view.get(), goals, read_search(options));
  });
  return made;
}

void declare_pathfinder() {
  Class<PathfinderObject> finder(
      "Finds the cheapest ways for one movement, in any [EcotoneSnapshot] and on any thread.\n"
      "[EcotoneStrategy] keeps one for each movement, and describes the searches. Make your own "
      "for a worker thread, or for rules that are not in the recipe. Keep it between searches: it "
      "reads again only what has changed, and grows faster with use.");
  finder.static_method(
      "create(movement)", "For the recipe's movement of that name.",
      [](const std::string& movement) { return PathfinderObject(Pathfinder(movement)); });
  finder.static_method("from_rules(rules)",
                       "Takes the keys of a recipe's movement, with formulas as text, such as one "
                       "of [method EcotoneWorldView.get_movements] that you have changed.",
                       from_rules);
  finder.method("find_path(view, from, to, options)", "See [method EcotoneStrategy.find_path].",
                [](Self self, View view, Cell from, Cell to, const Dictionary& options) {
                  return find_path(self, view, from, to, options).cells;
                },
                {Dictionary()});
  finder.method("find_path_cost(view, from, to, options)",
                "See [method EcotoneStrategy.find_path_cost].",
                [](Self self, View view, Cell from, Cell to, const Dictionary& options) {
                  return find_path(self, view, from, to, options).cost;
                },
                {Dictionary()});
  finder.method("search_path(view, from, to, options)", "See [method EcotoneStrategy.search_path].",
                search_path, {Dictionary()});
  finder.method("find_reach(view, from, budget, options)",
                "See [method EcotoneStrategy.find_reach].", find_reach, {Dictionary()});
  finder.method("make_flow_field(view, goals, options)",
                "See [method EcotoneStrategy.make_flow_field].", make_flow_field, {Dictionary()});
  finder.method(
      "prepare(view)",
      "Does now, for a finite map, the work that long searches would otherwise do a "
      "little at a time. Call it while the game loads.",
      [](Self self, View view) { self.use([&](Pathfinder& kept) { kept.prepare(view.get()); }); });
}

void declare_flow_field() {
  using Field = const FlowFieldObject&;
  Class<FlowFieldObject> field(
      "The way from every cell to the nearest goal, for a crowd.\n"
      "It comes from [method EcotoneStrategy.make_flow_field], and does not follow the land.");
  field.method("get_next(cell)", "The cell to step to; the same cell on a goal, or with no way.",
               [](Field self, Cell cell) { return self.get().next(cell).value_or(cell); });
  field.method("get_cost(cell)", "What the way from the cell costs; INF if there is none.",
               [](Field self, Cell cell) { return self.get().cost(cell).value_or(no_way); });
  field.method("is_exact(cell)",
               "False where a way that leaves the region, in an infinite world, may be cheaper or "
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
