#include <array>
#include <cinttypes>
#include <cstdio>

#include "describe.hpp"
#include "objects.hpp"
#include "view_method.hpp"

namespace ecotone::godot {
namespace {

std::string hex(std::uint64_t hash) {
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, hash);
  return text.data();
}

Dictionary material_mix(View self, Cell cell) {
  const MaterialMix mix = self.get().materials(cell);
  const Recipe recipe = self.get().recipe();
  Dictionary weights;
  for (std::size_t place = 0; place < mix.weights.size() && mix.weights[place] > 0; ++place) {
    weights.set(recipe.materials()[mix.materials[place]].name, mix.weights[place]);
  }
  return weights;
}

std::vector<std::uint32_t> read_tiles(View self, Region region) {
  // Reading the biomes validates the region before its area is allocated.
  std::vector<std::uint32_t> tiles(self.get().read_biomes(region).size());
  self.get().read_tiles(region, tiles);
  return tiles;
}

Dictionary variables(View self) {
  const Recipe recipe = self.get().recipe();
  Dictionary values;
  for (const VariableInfo& info : recipe.variables())
    values.set(info.name, self.get().variable(info.name));
  return values;
}

std::vector<Dictionary> recipe_section(View self, std::string_view name) {
  return describe_section(self.get().recipe(), name);
}

void declare_recipe() {
  view_method("get_recipe_text()", [](View self) { return self.get().recipe().text(); });
  view_method("get_overrides()", [](View self) { return self.get().recipe().overrides(); });
  view_method("get_params()", [](View self) { return by_name(self.get().recipe().params()); });
  view_method("get_value_names()", [](View self) { return self.get().recipe().values(); });
  view_method("get_field_names()", [](View self) { return self.get().recipe().fields(); });
  view_method("get_input_names()", [](View self) { return self.get().recipe().inputs(); });
  view_method("get_biomes()", [](View self) { return recipe_section(self, "biome"); });
  view_method("get_materials()", [](View self) { return recipe_section(self, "material"); });
  view_method("get_scatters()", [](View self) { return recipe_section(self, "scatter"); });
  view_method("get_layers()", [](View self) { return recipe_section(self, "influence"); });
  view_method("get_movements()", [](View self) { return recipe_section(self, "movement"); });
  view_method("get_source_kinds()", [](View self) { return recipe_section(self, "source"); });
  view_method("get_surface()",
              [](View self) -> Dictionary { return recipe_section(self, "surface").front(); });
}

void declare_world() {
  view_method("has_world()", [](View self) { return self.valid(); });
  view_method("get_grid()", [](View self) {
    return self.valid() ? GridObject(self.get().grid()) : GridObject();
  });
  view_method("get_seed()", [](View self) { return self.get().seed(); });
  view_method("get_tries()", [](View self) { return self.get().tries(); });
  view_method("get_tick()", [](View self) { return self.get().tick(); });
  view_method("get_variable(variable)",
              [](View self, Text name) { return self.get().variable(name); });
  view_method("get_variables()", variables);
  view_method("get_simd()", [](View self) { return to_string(self.get().simd()); });
  view_method("get_hash(region)",
              [](View self, Region region) { return hex(self.get().hash(region)); });
  view_method("get_state_hash()", [](View self) { return hex(self.get().state_hash()); });
  view_method("get_queued_events()",
              [](View self) { return describe_each(self.get().queued_events()); });
}

void declare_cells() {
  view_method("get_value(formula, cell)",
              [](View self, Text formula, Cell cell) { return self.get().value(formula, cell); });
  view_method("get_biome(cell)",
              [](View self, Cell cell) { return self.get().biome(cell).name(); });
  view_method("get_biome_data(cell)", [](View self, Cell cell) {
    return Dictionary::of(describe(self.get().biome(cell).info().data));
  });
  view_method("get_tile(cell)", [](View self, Cell cell) { return self.get().tile(cell); });
  view_method("get_height(cell)", [](View self, Cell cell) { return self.get().height(cell); });
  view_method("get_material_mix(cell)", material_mix);
  view_method("explain(cell)",
              [](View self, Cell cell) { return describe(explain(self.get(), cell)); });
}

void declare_regions() {
  view_method("read_values(formula, region)", [](View self, Text formula, Region region) {
    return self.get().read_values(formula, region);
  });
  view_method("read_biomes(region)",
              [](View self, Region region) { return self.get().read_biomes(region); });
  view_method("read_heights(region)",
              [](View self, Region region) { return self.get().read_heights(region); });
  view_method("read_tiles(region)", read_tiles);
  view_method("read_materials(region)", [](View self, Region region) {
    return describe_mixes(self.get().read_materials(region));
  });
}

void declare_influence() {
  view_method("get_sources()", [](View self) { return describe_each(self.get().sources()); });
  view_method("get_source(id)", [](View self, Text id) {
    const std::optional<AddSource> source = self.get().source(id);
    return source ? describe(*source) : Dictionary();
  });
  view_method("get_sources_near(centre, radius)", [](View self, Cell centre, double radius) {
    return describe_each(self.get().sources_near(centre, radius));
  });
  view_method("get_sources_reaching(cell)", [](View self, Cell cell) {
    return describe_each(self.get().sources_reaching(cell));
  });
  view_method("get_cell_owner(layer, cell)",
              [](View self, Text layer, Cell cell) { return self.get().owner(layer, cell); });
  view_method("read_owners(layer, region)", [](View self, Text layer, Region region) {
    return self.get().read_owners(layer, region);
  });
  view_method("get_territory(layer, faction)",
              [](View self, Text layer, int owner) { return self.get().territory(layer, owner); });
  view_method("get_borders(layer, region)", [](View self, Text layer, Region region) {
    return describe_each(self.get().borders(layer, region));
  });
}

const Declaration snapshot_declaration([] {
  Class<SnapshotObject> snapshot(
      "A world at one moment.\n"
      "Get it from [method EcotoneSimulation.snapshot]. It never changes, shares memory with the "
      "world, may outlive it, and can be read from any thread.");
  snapshot.method("get_changes_since(before)", "What differs from another moment.",
                  [](View self, View before) {
                    return ChangesObject(changes_between(before.get(), self.get()), self.get());
                  });
  snapshot.method("get_stale_since(before, formula)",
                  "The chunks in which a formula may differ from another moment, as an "
                  "[code]Array[Rect2i][/code]; null if any chunk may.",
                  [](View self, View before, Text formula) {
                    return stale_between(before.get(), self.get(), formula);
                  });
  declare_recipe();
  declare_world();
  declare_cells();
  declare_regions();
  declare_influence();
});

}  // namespace
}  // namespace ecotone::godot
