#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/members.hpp"
#include "ecotone/names.hpp"
#include "ecotone/recipe.hpp"
#include "ecotone/world_view.hpp"

/// A patch is a changed recipe for a running world. `docs/patches.md` gives the rules.
namespace ecotone {

/// For each `[input.NAME]`, a finite number for every cell of the map, row by row. They take the
/// place of an image that the recipe names.
using Inputs = std::map<std::string, std::vector<float>>;

struct Rename {
  /// A name in the world's recipe. It may start with its section, as in `biome.oasis`, and a
  /// member with its class, as in `class.feature.forest`.
  std::string from{};
  /// A name in the patch.
  std::string to{};
};

struct PatchOptions {
  /// Moves the world's state from old names to new ones.
  std::vector<Rename> renames{};
  /// Allows the patch to discard state. Without this, such a patch is refused.
  bool allow_loss = false;
  /// The world's overrides and inputs under these keys are replaced by the patch's values:
  /// `params.sea_level`, `input.height`, or a whole section such as `params`.
  std::vector<std::string> reset{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "renames"}, self.renames);
    visit({.key = "allow_loss"}, self.allow_loss);
    visit({.key = "reset"}, self.reset);
  }
};

enum class LossKind {
  pushes,
  owners,
  edits,
  pins,
  sources,
  events,
  resources,
  input,
  override,
  variables,
  edges,
  claims,
  scatter
};
template <>
inline constexpr auto enum_names<LossKind> =
    name_list("pushes", "owners", "edits", "pins", "sources", "events", "resources", "input",
              "override", "variables", "edges", "claims", "scatter");

/// Part of the world's state that a patch would discard.
struct Loss {
  LossKind kind = LossKind::pushes;
  /// Of the item of the recipe, such as a layer or a kind of edge; or the key of the override.
  std::string name{};
  /// Of cells, sources, events or resources; 1 for an override or a variable.
  std::uint64_t count = 0;
  /// For a person to read: "the pins of the biome 'oasis' (37 cells)".
  std::string text{};
};

struct PatchPreview {
  std::vector<Loss> losses{};
  /// Whether `apply_recipe` would refuse the patch for those losses.
  bool refused = false;
  /// The world's overrides that stay, where the patch has another value.
  std::vector<std::string> kept_overrides{};

  std::uint64_t compared_cells = 0;
  /// Cells whose biome, classes, edges, height or water level would differ, if the losses were
  /// allowed.
  std::uint64_t changed_cells = 0;
  /// Those of them whose biome would differ. A renamed biome counts as the same.
  std::uint64_t changed_biomes = 0;
};

/// What `World::apply_recipe` would do. It compares the cells of `region`. By default that is the
/// whole map or, in an infinite world, the chunks that have changed since generation. An empty
/// region gives the lists alone, which is quick.
[[nodiscard]] PatchPreview preview_patch(const WorldView& world, const Recipe& recipe,
                                         Inputs inputs = {}, const PatchOptions& options = {},
                                         std::optional<Region> region = {});

/// The patch's inputs that get values neither from an image nor from the world, and so must be
/// passed to `World::apply_recipe`.
[[nodiscard]] std::vector<std::string> missing_inputs(const WorldView& world, const Recipe& recipe,
                                                      const PatchOptions& options = {});

}  // namespace ecotone
