#include "ecotone/patch.hpp"

#include "describe.hpp"
#include "keys.hpp"
#include "objects.hpp"

namespace ecotone::godot {

/// A dictionary from old names to new ones.
template <>
struct Convert<std::vector<Rename>> {
  static constexpr Type type = Convert<Dictionary>::type;
  static std::vector<Rename> from(const Variant& value) {
    const Dictionary names = Dictionary::of(value);
    std::vector<Rename> renames;
    for (const std::string& old : names.keys())
      renames.push_back({old, names.get(old).as<std::string>()});
    return renames;
  }
};

namespace {

struct PreviewOptions {
  PatchOptions patch{};
  std::optional<Region> region{};

  static void members(auto& self, auto&& visit) {
    PatchOptions::members(self.patch, visit);
    visit({.key = "region"}, self.region);
  }
};

/// The given inputs, and the result of `fallback(name)` for each input that would have no values.
Inputs patch_inputs(Live self, const Recipe& recipe, const Dictionary& given,
                    const Variant& fallback, const PatchOptions& options) {
  Inputs inputs = read_inputs(given);
  for (const std::string& name : missing_inputs(self.get(), recipe, options)) {
    if (inputs.contains(name)) continue;
    auto values = fallback.call("call", {name}).as<std::vector<float>>();
    if (!values.empty()) inputs[name] = std::move(values);
  }
  return inputs;
}

ChangesObject apply_patch(Live self, const RecipeObject& recipe, const Dictionary& given,
                          const Variant& fallback, const PatchOptions& options) {
  Inputs inputs = patch_inputs(self, recipe.get(), given, fallback, options);
  return ChangesObject(self.get().apply_recipe(recipe.get(), std::move(inputs), options),
                       self.get());
}

Dictionary describe_loss(const Loss& loss) {
  return {{"kind", loss.kind}, {"name", loss.name}, {"count", loss.count}, {"text", loss.text}};
}

Dictionary describe_preview(Live self, const RecipeObject& recipe, const Dictionary& given,
                            const Variant& fallback, const PreviewOptions& options) {
  Inputs inputs = patch_inputs(self, recipe.get(), given, fallback, options.patch);
  const PatchPreview preview =
      preview_patch(self.get(), recipe.get(), std::move(inputs), options.patch, options.region);
  return {{"losses", collect(preview.losses, describe_loss)},
          {"refused", preview.refused},
          {"kept_overrides", preview.kept_overrides},
          {"compared_cells", preview.compared_cells},
          {"changed_cells", preview.changed_cells},
          {"changed_biomes", preview.changed_biomes}};
}

const Declaration patch_declaration([] {
  Class<WorldObject> world;
  world.method("apply_recipe(recipe, inputs, fallback, options)", "Null if it failed.",
               apply_patch);
  world.method("preview_patch(recipe, inputs, fallback, options)", "Empty if it failed.",
               describe_preview);
  world.method("override(text)", "Patches the world's own recipe. Null if it failed.",
               [](Live self, const std::string& set) {
                 World& live = self.get();
                 return ChangesObject(live.apply_recipe(live.recipe().with({set})), live);
               });
});

}  // namespace
}  // namespace ecotone::godot
