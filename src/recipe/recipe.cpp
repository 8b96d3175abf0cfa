#include "ecotone/recipe.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "grid/checks.hpp"
#include "recipe/compiled_recipe.hpp"
#include "recipe/keys.hpp"
#include "recipe/named_files.hpp"
#include "recipe/presets.hpp"

namespace ecotone {

using namespace detail;

const Data* Data::find(const std::string& key) const {
  if (const auto* table = std::get_if<Table>(&value)) {
    for (const auto& [name, entry] : *table) {
      if (name == key) return &entry;
    }
  }
  return nullptr;
}

detail::recipe::CompiledRecipe::CompiledRecipe(Spec read)
    : spec(std::move(read)),
      variables(spec),
      graph(build_graph(spec)),
      values(names_of(spec.noises)),
      editable(editable_names(spec)) {
  values.insert(values.end(), spec.inputs.begin(), spec.inputs.end());
  values.insert(values.end(), editable.begin(), editable.end());
}

Recipe::Recipe(std::shared_ptr<const recipe::CompiledRecipe> compiled)
    : compiled_(std::move(compiled)) {}

Recipe Recipe::preset(std::string_view name, const RecipeOptions& options) {
  const std::span<const PresetInfo> all = recipe::built_in_recipes();
  const PresetInfo& preset = all[index_of(all, "preset", name)];
  return parse(preset.text, std::string(preset.name), options);
}

Recipe Recipe::load(const std::filesystem::path& file, const RecipeOptions& options) {
  const std::string name = path_to_utf8(file);
  return parse(recipe::read_named_file(name, limits::recipe_bytes, options), name, options);
}

Recipe Recipe::parse(std::string_view text, const std::string& file, const RecipeOptions& options) {
  recipe::Spec spec = recipe::read_spec(text, file, options);
  recipe::import_images(spec, options);
  return Recipe(std::make_shared<recipe::CompiledRecipe>(std::move(spec)));
}

Recipe Recipe::with(const std::vector<std::string>& set,
                    const std::function<void(const std::string& path)>& on_file) const {
  recipe::Spec spec = recipe::read_spec(text(), "recipe", {.set = set}, compiled_->spec.overrides);
  recipe::import_images(spec, {.on_file = on_file}, &compiled_->spec);
  return Recipe(std::make_shared<recipe::CompiledRecipe>(std::move(spec)));
}

const std::string& Recipe::text() const { return compiled_->spec.text; }

std::vector<std::string> Recipe::overrides() const {
  std::vector<std::string> texts;
  texts.reserve(compiled_->spec.overrides.size());
  for (const recipe::Override& set : compiled_->spec.overrides) texts.push_back(set.text());
  return texts;
}

const Grid& Recipe::grid() const { return compiled_->spec.grid; }
std::uint64_t Recipe::seed() const { return compiled_->spec.seed; }
Symmetry Recipe::symmetry() const { return compiled_->spec.symmetry_kind; }

std::vector<Cell> Recipe::symmetric_cells(Cell cell) const {
  const MapSymmetry& symmetry = compiled_->spec.symmetry;
  cell = checked_cell(grid(), cell);
  std::vector<Cell> cells;
  for (int part = 0; part < symmetry.parts() && symmetry.in_play(cell); ++part)
    cells.push_back(symmetry.image(part, cell));
  return cells;
}

std::span<const std::string> Recipe::values() const { return compiled_->values; }
std::span<const std::string> Recipe::inputs() const { return compiled_->spec.inputs; }
bool Recipe::has_image(const std::string& input) const {
  return recipe::image_of(compiled_->spec, input) != nullptr;
}
std::vector<std::string> Recipe::fields() const { return names_of(compiled_->spec.fields); }
std::span<const ParamInfo> Recipe::params() const { return compiled_->spec.params; }
std::span<const VariableInfo> Recipe::variables() const { return compiled_->spec.variables; }
std::span<const BiomeInfo> Recipe::biomes() const { return compiled_->spec.biomes; }
std::span<const ClassInfo> Recipe::classes() const { return compiled_->spec.classes; }
std::span<const EdgeInfo> Recipe::edges() const { return compiled_->spec.edges; }
std::span<const MaterialInfo> Recipe::materials() const { return compiled_->spec.materials; }
std::span<const ScatterInfo> Recipe::scatters() const { return compiled_->spec.scatters; }
std::span<const LayerInfo> Recipe::layers() const { return compiled_->spec.layers; }
std::span<const SourceInfo> Recipe::source_kinds() const { return compiled_->spec.sources; }
std::span<const MovementInfo> Recipe::movements() const { return compiled_->spec.movements; }
std::span<const ResourceInfo> Recipe::resources() const { return compiled_->spec.resources; }
const SurfaceInfo& Recipe::surface() const { return compiled_->spec.surface; }
const SightInfo& Recipe::sight() const { return compiled_->spec.sight; }
const StartsInfo& Recipe::starts() const { return compiled_->spec.starts; }

std::vector<KeyValues> Recipe::entries(std::string_view section) const {
  const auto kinds = recipe::section_kinds();
  const recipe::Spec& spec = compiled_->spec;
  constexpr std::string_view of_class = "class.";
  if (!section.starts_with(of_class))
    return kinds[index_of(kinds, "section", section)].values_in(spec);
  const std::size_t index = index_of(spec.classes, "class", section.substr(of_class.size()));
  return recipe::find_section("class")->values_in(spec, spec.classes[index].name);
}

StartsInfo Recipe::starts_with(const KeyValues& keys) const {
  StartsInfo changed = starts();
  recipe::find_section("starts")->set_keys(keys, compiled_->spec, &changed);
  return changed;
}

MovementInfo movement_with(const KeyValues& keys) {
  MovementInfo movement;
  KeyValues others;
  for (const auto& [key, value] : keys) {
    if (key != "name") {
      others.emplace_back(key, value);
    } else if (const auto* name = std::get_if<std::string>(&value)) {
      movement.name = *name;
    } else {
      fail(ErrorKind::argument, "'name' must be text");
    }
  }
  recipe::find_section("movement")->set_keys(others, recipe::Spec(), &movement);
  return movement;
}

}  // namespace ecotone
