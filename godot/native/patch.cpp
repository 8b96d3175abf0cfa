#include "ecotone/patch.hpp"

#include "changes_object.hpp"
#include "keys.hpp"
#include "recipe_object.hpp"
#include "world_object.hpp"

namespace ecotone::godot {
namespace {

using Patched = const WorldObject&;

/// Takes a packed array or a plain one, which is what a dictionary's literal holds.
std::vector<std::string> texts_in(const Variant& list) {
  if (list.type() == GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY)
    return list.as<std::vector<std::string>>();
  std::vector<std::string> texts;
  for (const Variant& item : list.as<std::vector<Variant>>())
    texts.push_back(item.as<std::string>());
  return texts;
}

PatchOptions read_patch_options(Keys& keys) {
  PatchOptions options;
  if (const auto renames = keys.find<Dictionary>("renames")) {
    for (const std::string& from : renames->keys())
      options.renames.push_back({from, renames->get(from).as<std::string>()});
  }
  if (const auto reset = keys.find<Variant>("reset")) options.reset = texts_in(*reset);
  keys.take("allow_loss", options.allow_loss);
  keys.refuse_unread();
  return options;
}

ChangesObject apply_patch(Patched self, const RecipeObject& recipe, const Dictionary& inputs,
                          const Dictionary& entries) {
  Keys keys(entries, "patch");
  return ChangesObject(
      self.get().apply_recipe(recipe.get(), read_inputs(inputs), read_patch_options(keys)),
      self.get());
}

Dictionary describe_preview(Patched self, const RecipeObject& recipe, const Dictionary& inputs,
                            const Dictionary& entries) {
  Keys keys(entries, "patch");
  const std::optional<Region> region = keys.find<Region>("region");
  const PatchPreview preview = preview_patch(self.get(), recipe.get(), read_inputs(inputs),
                                             read_patch_options(keys), region);
  std::vector<Dictionary> losses;
  losses.reserve(preview.losses.size());
  for (const auto& [kind, name, count, text] : preview.losses)
    losses.push_back({{"kind", to_string(kind)}, {"name", name}, {"count", count}, {"text", text}});
  return {{"losses", losses},
          {"refused", preview.refused},
          {"kept_overrides", preview.kept_overrides},
          {"compared_cells", preview.compared_cells},
          {"changed_cells", preview.changed_cells},
          {"changed_biomes", preview.changed_biomes}};
}

const Declaration patch_declaration([] {
  Class<WorldObject> world;
  world.method("apply_recipe(recipe, inputs, options)", "Null if it failed.", apply_patch);
  world.method("preview_patch(recipe, inputs, options)", "Empty if it failed.", describe_preview);
  world.method("override(text)", "Patches the world's own recipe. Null if it failed.",
               [](Patched self, const std::string& set) {
                 World& live = self.get();
                 return ChangesObject(live.apply_recipe(live.recipe().with({set})), live);
               });
});

}  // namespace
}  // namespace ecotone::godot
