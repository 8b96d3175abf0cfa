#include "describe.hpp"
#include "ecotone/error.hpp"
#include "ecotone/limits.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

using RecipeRef = const RecipeObject&;
using Texts = const std::vector<std::string>&;

template <class Compile>
RecipeObject try_recipe(Compile compile) {
  RecipeObject result;
  try {
    result.recipe = compile();
    result.error.clear();
  } catch (const Error& error) {
    result.error = error.what();
  }
  return result;
}

RecipeOptions options_with(Texts set, const Variant& reader) {
  const auto read_file = [&](const std::string& path) {
    const Variant bytes = reader.call("call", {path});
    if (bytes.is_null()) throw Error(ErrorKind::file, "cannot read '" + path + "'");
    if (bytes.type() == GDEXTENSION_VARIANT_TYPE_BOOL) {
      throw Error(ErrorKind::limit, "'" + path + "' is larger than the limit of " +
                                        std::to_string(limits::image_bytes) + " bytes");
    }
    const auto contents = bytes.as<std::vector<std::uint8_t>>();
    return std::string(contents.begin(), contents.end());
  };
  return {.set = set, .read_file = read_file};
}

RecipeObject compile(const std::string& text, const std::string& file, Texts set,
                     const Variant& reader) {
  return try_recipe([&] { return Recipe::parse(text, file, options_with(set, reader)); });
}

std::vector<Dictionary> describe_presets() {
  return collect(presets(), [](const PresetInfo& preset) -> Dictionary {
    return {{"name", preset.name}, {"summary", preset.summary}, {"text", preset.text}};
  });
}

const Declaration recipe_declaration([] {
  Class<RecipeObject> recipe("Internal to the add-on: use [EcotoneRecipe].");
  recipe.static_method("get_presets()", "Each has a name, a summary and a text.", describe_presets);
  recipe.static_method("compile(text, file, overrides, reader)",
                       "The reader returns a path's bytes, null, or false if they are too many.",
                       compile);
  recipe.static_method("get_most_file_bytes()", "The limit of the largest kind of file.",
                       [] { return static_cast<std::int64_t>(limits::image_bytes); });
  recipe.static_method(
      "preset(name, overrides, reader)", "Compiles a built-in recipe.",
      [](const std::string& name, Texts set, const Variant& reader) {
        return try_recipe([&] { return Recipe::preset(name, options_with(set, reader)); });
      });
  recipe.method("get_error()", "Empty if it compiled.", [](RecipeRef self) { return self.error; });
  recipe.method("get_grid()", "The map's geometry.",
                [](RecipeRef self) { return GridObject(self.get().grid()); });
  recipe.method("get_params()", "Values by name.",
                [](RecipeRef self) { return by_name(self.get().params()); });
  recipe.method("get_input_names()", "In written order.",
                [](RecipeRef self) { return self.get().inputs(); });
});

}  // namespace
}  // namespace ecotone::godot
