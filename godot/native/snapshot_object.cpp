#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "describe.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

using Text = const std::string&;

/// Declares a read that `EcotoneWorldView` has too, and documents.
template <class Lambda>
void shared(const char* signature, Lambda lambda) {
  const std::string name(signature, std::strcspn(signature, "("));
  Class<SnapshotObject>().method(
      signature, "As [method EcotoneWorldView." + name + "], at this moment.", lambda);
}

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
  shared("get_recipe_text()", [](View self) { return self.get().recipe().text(); });
  shared("get_overrides()", [](View self) { return self.get().recipe().overrides(); });
  shared("get_params()", [](View self) { return by_name(self.get().recipe().params()); });
  shared("get_value_names()", [](View self) { return self.get().recipe().values(); });
  shared("get_field_names()", [](View self) { return self.get().recipe().fields(); });
  shared("get_input_names()", [](View self) { return self.get().recipe().inputs(); });
  shared("get_biomes()", [](View self) { return recipe_section(self, "biome"); });
  shared("get_materials()", [](View self) { return recipe_section(self, "material"); });
  shared("get_scatters()", [](View self) { return recipe_section(self, "scatter"); });
  shared("get_layers()", [](View self) { return recipe_section(self, "influence"); });
  shared("get_movements()", [](View self) { return recipe_section(self, "movement"); });
  shared("get_source_kinds()", [](View self) { return recipe_section(self, "source"); });
  shared("get_surface()",
         [](View self) -> Dictionary { return recipe_section(self, "surface").front(); });
}

void declare_world() {
  shared("has_world()", [](View self) { return self.valid(); });
  shared("get_grid()",
         [](View self) { return self.valid() ? GridObject(self.get().grid()) : GridObject(); });
  shared("get_seed()", [](View self) { return self.get().seed(); });
  shared("get_tick()", [](View self) { return self.get().tick(); });
  shared("get_variable(variable)", [](View self, Text name) { return self.get().variable(name); });
  shared("get_variables()", variables);
  shared("get_simd()", [](View self) { return to_string(self.get().simd()); });
  shared("get_hash(region)", [](View self, Region region) { return hex(self.get().hash(region)); });
  shared("get_state_hash()", [](View self) { return hex(self.get().state_hash()); });
  shared("get_queued_events()",
         [](View self) { return describe_each(self.get().queued_events()); });
}

void declare_cells() {
  shared("get_value(formula, cell)",
         [](View self, Text formula, Cell cell) { return self.get().value(formula, cell); });
  shared("get_biome(cell)", [](View self, Cell cell) { return self.get().biome(cell).name(); });
  shared("get_biome_data(cell)", [](View self, Cell cell) {
    return Dictionary::of(describe(self.get().biome(cell).info().data));
  });
  shared("get_tile(cell)", [](View self, Cell cell) { return self.get().tile(cell); });
  shared("get_height(cell)", [](View self, Cell cell) { return self.get().height(cell); });
  shared("get_material_mix(cell)", material_mix);
  shared("explain(cell)", [](View self, Cell cell) { return describe(explain(self.get(), cell)); });
}

void declare_regions() {
  shared("read_values(formula, region)", [](View self, Text formula, Region region) {
    return self.get().read_values(formula, region);
  });
  shared("read_biomes(region)",
         [](View self, Region region) { return self.get().read_biomes(region); });
  shared("read_heights(region)",
         [](View self, Region region) { return self.get().read_heights(region); });
  shared("read_tiles(region)", read_tiles);
  shared("read_materials(region)", [](View self, Region region) {
    return describe_mixes(self.get().read_materials(region));
  });
}

void declare_influence() {
  shared("get_sources()", [](View self) { return describe_each(self.get().sources()); });
  shared("get_source(id)", [](View self, Text id) {
    const std::optional<AddSource> source = self.get().source(id);
    return source ? describe(*source) : Dictionary();
  });
  shared("get_sources_near(centre, radius)", [](View self, Cell centre, double radius) {
    return describe_each(self.get().sources_near(centre, radius));
  });
  shared("get_sources_reaching(cell)",
         [](View self, Cell cell) { return describe_each(self.get().sources_reaching(cell)); });
  shared("get_cell_owner(layer, cell)",
         [](View self, Text layer, Cell cell) { return self.get().owner(layer, cell); });
  shared("read_owners(layer, region)", [](View self, Text layer, Region region) {
    return self.get().read_owners(layer, region);
  });
  shared("get_territory(layer, faction)",
         [](View self, Text layer, int owner) { return self.get().territory(layer, owner); });
  shared("get_borders(layer, region)", [](View self, Text layer, Region region) {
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
