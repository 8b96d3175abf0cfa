#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "describe.hpp"
#include "ecotone/edges.hpp"
#include "objects.hpp"
#include "view_method.hpp"

// The reads of edges, classes and claims.
namespace ecotone::godot {
namespace {

Dictionary describe_line(const EdgeLine& line) {
  return {{"points", line.points},
          {"widths", line.widths},
          {"edges", line.edges},
          {"closed", line.closed},
          {"flows", line.flows}};
}

std::vector<Dictionary> describe_bridges(View self, Region region) {
  const Recipe recipe = self.get().recipe();
  return collect(find_bridges(self.get(), region), [&](const Bridge& bridge) -> Dictionary {
    return {{"position", bridge.position},
            {"direction", bridge.direction},
            {"length", bridge.length},
            {"road", bridge.road},
            {"kind", recipe.edges()[bridge.kind].name}};
  });
}

/// Always one array for each direction. If they are equal, they share their memory.
std::vector<Variant> read_step_values(View self, Text formula, Region region) {
  const StepValues steps = self.get().read_steps(formula, region);
  const std::span<const float> values = steps.values;
  std::vector<Variant> planes;
  planes.reserve(static_cast<std::size_t>(steps.directions));
  for (std::size_t plane = 0; plane < static_cast<std::size_t>(steps.directions); ++plane) {
    planes.emplace_back(values.subspan(plane * region.area(), region.area()));
  }
  const Variant first = planes.front();
  planes.resize(static_cast<std::size_t>(self.get().grid().directions()), first);
  return planes;
}

void declare_edges() {
  view_method("get_edge_kinds()",
              [](View self) { return describe_section(self.get().recipe(), "edge"); });
  view_method("has_edge(kind, from, to)", [](View self, Text kind, Cell from, Cell to) {
    return self.get().has_edge(kind, from, to);
  });
  view_method("get_edges(kind, region)",
              [](View self, Text kind, Region region) { return self.get().edges(kind, region); });
  view_method("read_edge_masks(kind, region)", [](View self, Text kind, Region region) {
    return self.get().read_edge_masks(kind, region);
  });
  view_method("trace_edges(kind, region)", [](View self, Text kind, Region region) {
    return collect(trace_edges(self.get(), kind, region), describe_line);
  });
  view_method("get_bridges(region)", describe_bridges);
  view_method("get_step_value(formula, from, to)", [](View self, Text formula, Cell from, Cell to) {
    return self.get().step_value(formula, from, to);
  });
  view_method("read_step_values(formula, region)", read_step_values);
}

void declare_classes() {
  view_method("get_class_names()", [](View self) {
    const Recipe recipe = self.get().recipe();
    return collect(recipe.classes(), &ecotone::ClassInfo::name);
  });
  view_method("get_class_members(cell_class)", [](View self, Text name) {
    return describe_section(self.get().recipe(), "class." + name);
  });
  view_method("get_cell_class(cell_class, cell)", [](View self, Text name, Cell cell) {
    return self.get().class_of(name, cell).name();
  });
  view_method("get_class_data(cell_class, cell)", [](View self, Text name, Cell cell) {
    return Dictionary::of(describe(self.get().class_of(name, cell).info().data));
  });
  view_method("get_class_tile(cell_class, cell)",
              [](View self, Text name, Cell cell) { return self.get().class_tile(name, cell); });
  view_method("get_cell_data(cell)",
              [](View self, Cell cell) { return Dictionary::of(describe(self.get().data(cell))); });
  view_method("read_class(cell_class, region)", [](View self, Text name, Region region) {
    return self.get().read_class(name, region);
  });
  view_method("read_class_tiles(cell_class, region)", [](View self, Text name, Region region) {
    return self.get().read_class_tiles(name, region);
  });
}

const Declaration board_declaration([] {
  declare_edges();
  declare_classes();
  view_method("is_claimed(layer, cell)", [](View self, Text layer, Cell cell) {
    return self.get().claim(layer, cell).has_value();
  });
});

}  // namespace
}  // namespace ecotone::godot
