#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "ecotone/world.hpp"

namespace ecotone::cli {

/// WORLD, and the options that all commands with one share.
struct WorldArguments {
  std::string name{};
  std::optional<std::uint64_t> seed{};
  std::optional<Size> size{};
  std::vector<std::string> set{};
  /// The recipe to apply to a save.
  std::optional<std::string> patch{};
  PatchOptions patch_options{};
  std::optional<Region> region{};
  std::string layer{};
  unsigned threads = 0;
  bool json = false;
  /// Called with each file that the world is made from, before it is read.
  std::function<void(const std::string& path)> on_file{};
  /// Called with the recipe before its world is generated. It may throw to refuse it.
  std::function<void(const Recipe& recipe)> on_recipe{};

  [[nodiscard]] Options options();
  /// Without those for saves.
  [[nodiscard]] Options recipe_options();
  [[nodiscard]] bool names_save() const;
};

/// Whether a command reads the cells of `--region`, which an infinite world then needs.
enum class Reads { no_region, region };

/// The recipe that WORLD names, with its overrides. Not for saves.
[[nodiscard]] Recipe open_recipe(const WorldArguments& arguments);

/// A save as it is, and the patch that `--recipe` and `--set` make for it.
struct OpenSave {
  World world;
  std::optional<Recipe> patch;
};

[[nodiscard]] OpenSave open_save(const WorldArguments& arguments, Reads reads, Console& console);

/// Generates or loads WORLD. A wrong `--region` or `--layer` is refused before the long part.
[[nodiscard]] World open_world(const WorldArguments& arguments, Reads reads, Console& console);

}  // namespace ecotone::cli
