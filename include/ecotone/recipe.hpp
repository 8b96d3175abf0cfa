#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/recipe_info.hpp"

namespace ecotone {

namespace detail {
namespace recipe {
struct CompiledRecipe;
}
struct Access;
}  // namespace detail

struct RecipeOptions {
  /// Overrides such as `params.sea_level=0.2`, applied in order after all files.
  std::vector<std::string> set{};
  /// Returns the bytes of a file that a recipe names, or throws. The path is UTF-8 with forward
  /// slashes, already joined to the naming file's folder. The default reads the disk. An image's
  /// sidecar, `IMAGE.json`, is requested too, and may be missing.
  std::function<std::string(const std::string& path)> read_file{};
  /// Called with each path before it is read, even if the file is missing. A tool that reloads
  /// recipes should watch these paths.
  std::function<void(const std::string& path)> on_file{};
};

struct PresetInfo {
  std::string_view name;
  /// One line.
  std::string_view summary;
  /// The recipe, with its comments.
  std::string_view text;
};

/// The recipes built into the library, by name.
[[nodiscard]] std::span<const PresetInfo> presets();
/// Built-in recipes that each add one feature to `living`, for combining in `extends`.
[[nodiscard]] std::span<const PresetInfo> preset_parts();

/// The JSON Schema with which editors complete and check recipes.
[[nodiscard]] std::string recipe_schema();

/// A movement from a `name` and the keys of `[movement.NAME]`, for bindings to script languages.
/// Throws if a key is unknown or has the wrong type.
[[nodiscard]] MovementInfo movement_with(const KeyValues& keys);

/// A checked and compiled recipe. Immutable, cheap to copy, and safe to share between threads.
class Recipe {
 public:
  [[nodiscard]] static Recipe preset(std::string_view name, const RecipeOptions& options = {});
  [[nodiscard]] static Recipe load(const std::filesystem::path& file,
                                   const RecipeOptions& options = {});
  /// `file` names the text in errors, and paths in `extends` are relative to its folder.
  [[nodiscard]] static Recipe parse(std::string_view text, const std::string& file = "recipe",
                                    const RecipeOptions& options = {});

  /// This recipe with more overrides, written as in `RecipeOptions::set`. `on_file` is called for
  /// the images that they name, like `RecipeOptions::on_file`.
  [[nodiscard]] Recipe with(const std::vector<std::string>& set,
                            const std::function<void(const std::string& path)>& on_file = {}) const;

  /// The recipe as one TOML text that needs no other file but its images.
  [[nodiscard]] const std::string& text() const;

  /// The overrides that `text()` includes, one for each key. A world keeps them through a patch.
  [[nodiscard]] std::vector<std::string> overrides() const;

  [[nodiscard]] const Grid& grid() const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] Symmetry symmetry() const;
  /// The cell, then the cell that matches it in each other part of a symmetric map. The parts come
  /// in the same order for every cell, so a cell on an axis is listed more than once. A cell that
  /// is out of play gives an empty list.
  [[nodiscard]] std::vector<Cell> symmetric_cells(Cell cell) const;

  /// The names of noises, inputs, fields and layers: in that order, each kind as written.
  [[nodiscard]] std::span<const std::string> values() const;
  [[nodiscard]] std::span<const std::string> inputs() const;
  /// Whether an input has values from a `file`. If not, the game must supply them.
  [[nodiscard]] bool has_image(const std::string& input) const;
  [[nodiscard]] std::vector<std::string> fields() const;

  /// Each list is in written order. Reads report biomes and materials by their index here.
  [[nodiscard]] std::span<const ParamInfo> params() const;
  [[nodiscard]] std::span<const VariableInfo> variables() const;
  [[nodiscard]] std::span<const BiomeInfo> biomes() const;
  [[nodiscard]] std::span<const ClassInfo> classes() const;
  [[nodiscard]] std::span<const EdgeInfo> edges() const;
  [[nodiscard]] std::span<const MaterialInfo> materials() const;
  [[nodiscard]] std::span<const ScatterInfo> scatters() const;
  [[nodiscard]] std::span<const LayerInfo> layers() const;
  [[nodiscard]] std::span<const SourceInfo> source_kinds() const;
  [[nodiscard]] std::span<const MovementInfo> movements() const;
  [[nodiscard]] std::span<const ResourceInfo> resources() const;
  [[nodiscard]] const SurfaceInfo& surface() const;
  [[nodiscard]] const SightInfo& sight() const;
  [[nodiscard]] const StartsInfo& starts() const;

  /// For bindings to script languages: the entries of a section such as "biome", each with the
  /// members of its struct by name. A section such as "surface" has one entry. The settings of an
  /// image, and the world's `size` and `seed`, are left out. "class" lists the members of all
  /// classes, each with its `class`, and "class.feature" those of one.
  [[nodiscard]] std::vector<KeyValues> entries(std::string_view section) const;
  /// `starts()` with some keys of `[starts]` replaced. Throws like `movement_with`.
  [[nodiscard]] StartsInfo starts_with(const KeyValues& keys) const;

 private:
  friend struct detail::Access;
  explicit Recipe(std::shared_ptr<const detail::recipe::CompiledRecipe> compiled);

  std::shared_ptr<const detail::recipe::CompiledRecipe> compiled_;
};

/// One of a recipe's biomes, or a member of one of its classes. It keeps that recipe alive.
class Biome {
 public:
  Biome(std::shared_ptr<const BiomeInfo> info, std::uint8_t index)
      : info_(std::move(info)), index_(index) {}

  [[nodiscard]] const std::string& name() const { return info_->name; }
  [[nodiscard]] std::uint8_t index() const { return index_; }
  [[nodiscard]] const BiomeInfo& info() const { return *info_; }

  friend bool operator==(const Biome& a, const Biome& b) { return a.name() == b.name(); }

 private:
  std::shared_ptr<const BiomeInfo> info_;
  std::uint8_t index_;
};

}  // namespace ecotone
