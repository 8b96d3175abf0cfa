#include <algorithm>
#include <string>
#include <vector>

#include "describe.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

using ChangesRef = const ChangesObject&;

std::vector<Dictionary> captures(ChangesRef self) {
  return collect(self.changes.captures, [&](const Capture& capture) -> Dictionary {
    return {{"cell", capture.cell},
            {"layer", self.recipe.value().layers()[capture.layer].name},
            {"from", capture.from},
            {"to", capture.to}};
  });
}

std::vector<Dictionary> class_changes(ChangesRef self) {
  return collect(self.changes.classes, [&](const ClassChange& change) -> Dictionary {
    return {{"cell", change.cell},
            {"class", self.recipe.value().classes()[change.cell_class].name},
            {"from", change.from.name()},
            {"to", change.to.name()}};
  });
}

std::vector<Cell> class_cells(ChangesRef self, const std::string& name) {
  if (!self.recipe) return {};
  const auto classes = self.recipe->classes();
  const auto found = std::ranges::find(classes, name, &ecotone::ClassInfo::name);
  if (found == classes.end()) refuse("the recipe has no class \"" + name + '"');
  std::vector<Cell> cells;
  for (const ClassChange& change : self.changes.classes) {
    if (&classes[change.cell_class] == &*found) cells.push_back(change.cell);
  }
  return cells;
}

std::vector<Dictionary> edge_changes(ChangesRef self) {
  return collect(self.changes.edges, [&](const EdgeChange& change) -> Dictionary {
    return {{"kind", self.recipe.value().edges()[change.kind].name},
            {"a", change.edge.a},
            {"b", change.edge.b},
            {"added", change.added}};
  });
}

bool stale_everywhere(ChangesRef self, const std::string& what) {
  const Everywhere& stale = self.changes.everywhere;
  if (what.empty()) return stale.any();
  if (what == "biomes") return stale.biomes;
  if (what == "materials") return stale.materials;
  if (what == "heights") return stale.heights;
  if (what == "water") return stale.water;
  if (what == "scatter") return stale.scatter;
  if (what == "classes") return stale.classes;
  if (what == "edges") return stale.edges;
  refuse('"' + what +
         "\" is not one of biomes, materials, heights, water, scatter, classes, edges");
}

const Declaration changes_declaration([] {
  Class<ChangesObject> changes(
      "The difference between two moments of a world.\n"
      "It comes with [signal EcotoneSimulation.changed]. Each list is made when it is asked for.");
  changes.method("get_biome_cells()", "The cells whose biome changed.",
                 [](ChangesRef self) { return collect(self.changes.biomes, &BiomeChange::cell); });
  changes.method("get_old_biomes()", "What each of [method get_biome_cells] was.",
                 [](ChangesRef self) {
                   return collect(self.changes.biomes,
                                  [](const BiomeChange& change) { return change.from.name(); });
                 });
  changes.method("get_new_biomes()", "What each of [method get_biome_cells] is.",
                 [](ChangesRef self) {
                   return collect(self.changes.biomes,
                                  [](const BiomeChange& change) { return change.to.name(); });
                 });
  changes.method("get_class_changes()",
                 "Cells with a new member of a class: cell, class, from and to.", class_changes);
  changes.method("get_class_cells(cell_class)", "The cells whose member of this class changed.",
                 class_cells);
  changes.method("get_edge_changes()",
                 "Edges that came or went: kind, the cells a and b, and whether it was added.",
                 edge_changes);
  changes.method("get_captures()", "Cells with a new owner: cell, layer, from and to.", captures);
  changes.method("get_stale_materials()", "The chunks whose materials should be read again.",
                 [](ChangesRef self) { return self.changes.stale_materials; });
  changes.method("get_stale_heights()", "The chunks whose height or water level may differ.",
                 [](ChangesRef self) { return self.changes.stale_heights; });
  changes.method("get_stale_water()", "The chunks whose water level or rivers may differ.",
                 [](ChangesRef self) { return self.changes.stale_water; });
  changes.method("get_stale_scatter(include_hidden)",
                 "The chunks for which [method EcotoneWorldView.read_scatter] may differ.",
                 [](ChangesRef self, bool include_hidden) {
                   return include_hidden ? self.changes.stale_scatter
                                         : self.changes.stale_placed_scatter;
                 },
                 {false});
  changes.method(
      "is_stale_everywhere(what)",
      "Whether a variable may have changed \"biomes\", \"materials\", \"heights\", \"water\", "
      "\"scatter\", \"classes\" or \"edges\" all over an infinite world; with no word, any of "
      "them. Read that again wherever "
      "you use it: the lists cover only the chunks that the game has changed.",
      stale_everywhere, {std::string()});
  changes.method("is_everything()", "The recipe, seed or inputs differ, and the lists are empty.",
                 [](ChangesRef self) { return self.changes.everything; });
  changes.method("get_dropped_events()",
                 "Why queued events were dropped: a later call had removed their source, or taken "
                 "their id.",
                 [](ChangesRef self) { return self.changes.dropped_events; });
});

}  // namespace
}  // namespace ecotone::godot
