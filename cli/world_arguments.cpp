#include "world_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "ecotone/error.hpp"
#include "ecotone/export.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/save.hpp"
#include "parse.hpp"

namespace ecotone::cli {
namespace {

constexpr unsigned most_threads = 1024;

std::string size_override(Size size) {
  return fmt::format("world.size=[{},{}]", size.width, size.height);
}

/// A bare word that names no file is taken for a preset, whose error offers the nearest one.
Recipe find_recipe(const std::string& name, const RecipeOptions& options) {
  const std::filesystem::path path = parse_path(name);
  std::error_code missing;
  const bool is_preset =
      std::ranges::any_of(presets(), [&](const PresetInfo& preset) { return preset.name == name; });
  const bool is_path =
      name.find_first_of("./\\") != std::string::npos || std::filesystem::exists(path, missing);
  return is_path && !is_preset ? Recipe::load(path, options) : Recipe::preset(name, options);
}

void check_region(const std::optional<Region>& region, const Grid& grid, Reads reads) {
  if (!region) {
    if (grid.finite() || reads == Reads::no_region) return;
    throw UsageError(
        "this world is infinite: choose a part with --region, such as --region=-64,-40,128x80");
  }
  const auto [x, y, width, height] = *region;
  const std::string option = fmt::format("--region {},{},{}x{}", x, y, width, height);
  if (std::int64_t{width} * height > limits::map_cells) {
    throw Error(ErrorKind::limit,
                fmt::format("{} is past the limit of {} cells", option, limits::map_cells));
  }
  if (!grid.wrapped({x, y}) || !grid.wrapped({x + (width - 1), y + (height - 1)})) {
    throw Error(ErrorKind::argument, fmt::format("{} reaches outside the {}x{} map", option,
                                                 grid.size().width, grid.size().height));
  }
}

void check_layer(const WorldView& world, const std::string& layer) {
  if (layer.empty()) return;
  try {
    plan_export(world, ExportFormat::png, {}, {.region = Region{0, 0, 1, 1}, .layer = layer});
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("--layer {}: {}", layer, error.cause()));
  }
}

/// Checking a layer needs a world, and a large one is slow to create, so this uses a small one.
/// A recipe that does not work at that size is checked later.
void check_layer_on_small_world(const Recipe& recipe, const std::string& layer) {
  constexpr std::size_t large_cells = std::size_t{512} * 512;
  if (layer.empty() || !recipe.inputs().empty() || !recipe.grid().finite() ||
      recipe.grid().bounds().area() < large_cells) {
    return;
  }
  std::optional<World> small_world;
  try {
    small_world.emplace(recipe.with({size_override({128, 128}), "world.tries=1"}),
                        WorldOptions{.runtime = {.threads = 1}});
  } catch (const Error&) {
    return;
  }
  check_layer(*small_world, layer);
}

World generate_world(const WorldArguments& arguments, Reads reads, const Runtime& runtime) {
  const Recipe recipe = open_recipe(arguments);
  check_region(arguments.region, recipe.grid(), reads);
  check_layer_on_small_world(recipe, arguments.layer);
  if (arguments.on_recipe) arguments.on_recipe(recipe);
  return World(recipe, {.seed = arguments.seed, .runtime = runtime});
}

bool has_patch_options(const WorldArguments& arguments) {
  const PatchOptions& options = arguments.patch_options;
  return !options.renames.empty() || options.allow_loss || !options.reset.empty();
}

Rename parse_rename(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos || sign == 0 || sign + 1 == text.size())
    throw UsageError("write it as OLD=NEW, such as earth=uplift");
  return {text.substr(0, sign), text.substr(sign + 1)};
}

Runtime runtime_for(const WorldArguments& arguments, Console& console) {
  return {.threads = arguments.threads, .progress = console.progress()};
}

/// The library's refusal names its own options, so this one replaces it with the command line's.
Changes apply_or_refuse(World& world, const Recipe& patch, const PatchOptions& options) {
  try {
    return world.apply_recipe(patch, {}, options);
  } catch (const Error&) {
    const PatchPreview preview = preview_patch(world, patch, {}, options, Region{});
    if (!preview.refused) throw;
    std::string cause = "the patch would discard:\n";
    for (const Loss& loss : preview.losses) cause += fmt::format("  {}\n", loss.text);
    throw Error(ErrorKind::argument,
                cause + "Carry them over with --rename OLD=NEW, or let them go with --allow-loss.");
  }
}

World load_world(const WorldArguments& arguments, Reads reads, Console& console) {
  OpenSave save = open_save(arguments, reads, console);
  if (save.patch) {
    const Changes changes = apply_or_refuse(save.world, *save.patch, arguments.patch_options);
    for (const std::string& cause : changes.dropped_events) console.report("warning", cause);
    for (const std::string& set : changes.kept_overrides)
      console.report("note", fmt::format("the save keeps {}; --set or --reset replaces it", set));
  }
  return std::move(save.world);
}

}  // namespace

OpenSave open_save(const WorldArguments& arguments, Reads reads, Console& console) {
  const char* const fixed_seed = "a save keeps its seed; it cannot be changed";
  if (arguments.seed) throw UsageError(fmt::format("--seed: {}", fixed_seed));
  if (arguments.size) throw UsageError("--size: a save keeps its size; it cannot be changed");
  if (!arguments.patch && !arguments.patch_options.reset.empty())
    throw UsageError("--reset takes its values from --recipe, which is missing");
  if (!arguments.patch && arguments.set.empty() && has_patch_options(arguments))
    throw UsageError("--rename and --allow-loss go with a patch, in --recipe or --set");
  std::optional<Recipe> patch;
  if (arguments.patch)
    patch = find_recipe(*arguments.patch, {.set = arguments.set, .on_file = arguments.on_file});

  if (arguments.on_file) arguments.on_file(arguments.name);
  World world = load(parse_path(arguments.name), runtime_for(arguments, console));
  check_region(arguments.region, world.grid(), reads);
  if (!patch && !arguments.set.empty()) {
    patch = world.recipe().with(arguments.set, arguments.on_file);
    if (patch->seed() != world.recipe().seed()) {
      throw UsageError(fmt::format("--set: {}", fixed_seed));
    }
  }
  return {std::move(world), std::move(patch)};
}

Options WorldArguments::options() {
  using Text = const std::string&;
  return {
      {"WORLD", "WORLD", "A preset's name, a recipe file or a save (.ecotone)",
       [this](Text text) { name = text; }, Times::once},
      {"--seed", "N", "Any 64-bit seed, in place of the recipe's",
       [this](Text text) { seed = parse_number(text); }},
      {"--size", "WxH", "The map's size in cells; makes an infinite world finite",
       [this](Text text) { size = parse_size(text); }},
      {"--set", "KEY=VALUE", "Override a key, such as biome.swamp.priority=3; repeatable",
       [this](Text text) { set.push_back(text); }, Times::any},
      {"--recipe", "FILE", "Apply a changed recipe to a save, keeping all that the save holds",
       [this](Text text) { patch = text; }},
      {"--rename", "OLD=NEW",
       "Move a save's state from an old name to the patch's new one; repeatable",
       [this](Text text) { patch_options.renames.push_back(parse_rename(text)); }, Times::any},
      {"--allow-loss", "", "Apply a patch even if it discards part of the save's state",
       [this](Text) { patch_options.allow_loss = true; }},
      {"--reset", "KEY",
       "Replace a save's override, such as params.sea_level, with --recipe's value; repeatable",
       [this](Text text) { patch_options.reset.push_back(text); }, Times::any},
      {"--region", "X,Y,WxH", "The cells to write and count; an infinite world needs it",
       [this](Text text) { region = parse_region(text); }},
      {"--layer", "NAME", "Draw biome, height, a class, a named value or a formula, with a legend",
       [this](Text text) { layer = text; }},
      {"--threads", "N", "Threads to use; by default one for each core",
       [this](Text text) { threads = static_cast<unsigned>(parse_number(text, 0, most_threads)); }},
      json_option(json),
  };
}

Options WorldArguments::recipe_options() {
  return picked(options(),
                {"WORLD", "--seed", "--size", "--set", "--layer", "--threads", "--json"});
}

bool WorldArguments::names_save() const { return extension_of(parse_path(name)) == save_extension; }

Recipe open_recipe(const WorldArguments& arguments) {
  if (arguments.patch) throw UsageError("--recipe changes a save, and WORLD is not one");
  if (has_patch_options(arguments))
    throw UsageError("--rename, --allow-loss and --reset change a save, and WORLD is not one");
  RecipeOptions options{.set = arguments.set, .on_file = arguments.on_file};
  if (!arguments.size) return find_recipe(arguments.name, options);
  options.set.push_back(size_override(*arguments.size));
  try {
    return find_recipe(arguments.name, options);
  } catch (const Error& error) {
    if (!error.where().file.ends_with(options.set.back())) throw;
    // Blame the option that was typed, not the override that stands for it.
    const auto [width, height] = *arguments.size;
    throw Error(error.kind(), fmt::format("--size {}x{}: {}", width, height, error.cause()));
  }
}

World open_world(const WorldArguments& arguments, Reads reads, Console& console) {
  World world = arguments.names_save()
                    ? load_world(arguments, reads, console)
                    : generate_world(arguments, reads, runtime_for(arguments, console));
  check_layer(world, arguments.layer);
  return world;
}

}  // namespace ecotone::cli
