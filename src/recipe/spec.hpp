#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/recipe.hpp"
#include "grid/symmetry.hpp"
#include "noise/noise.hpp"
#include "recipe/named_files.hpp"
#include "recipe/override.hpp"

namespace ecotone::detail::recipe {

struct FieldSpec {
  std::string name{};
  std::string formula{};
};

/// What level editors work on. A key that is not set is derived from the formulas.
struct EditorSpec {
  std::string ground{};
  std::optional<std::vector<std::string>> paint{};
};

/// A recipe after merging, in written order. Everything but the formulas has been checked.
struct Spec {
  Grid grid;
  /// The keys that `grid` is made from, with `size`.
  GridShape grid_shape = GridShape::hex;
  Wrap grid_wrap = Wrap::none;
  /// Made from `symmetry_kind` and the grid.
  MapSymmetry symmetry;
  Symmetry symmetry_kind = Symmetry::none;
  std::uint64_t seed = 0;
  /// The most maps that one seed may make to meet the `requirements`.
  int tries = 20;
  int settle = 0;
  /// The most chunks of an infinite world that a feed may spread to on its own.
  std::size_t max_live_chunks = 2048;

  std::vector<ParamInfo> params{};
  std::vector<noise::NoiseSettings> noises{};
  std::vector<std::string> inputs{};
  std::vector<ImageInput> images{};
  std::vector<FieldSpec> fields{};
  std::vector<LayerInfo> layers{};
  std::vector<VariableInfo> variables{};
  std::vector<SourceInfo> sources{};
  std::vector<BiomeInfo> biomes{};
  std::vector<ClassInfo> classes{};
  std::vector<EdgeInfo> edges{};
  std::vector<MaterialInfo> materials{};
  std::vector<ScatterInfo> scatters{};
  std::vector<MovementInfo> movements{};
  std::vector<ResourceInfo> resources{};
  SurfaceInfo surface{};
  SightInfo sight{};
  StartsInfo starts{};
  std::vector<FieldSpec> requirements{};
  EditorSpec editor{};

  /// Self-contained TOML that reads back to this spec.
  std::string text{};
  /// The overrides that `text` includes. This list is not part of the fingerprint.
  std::vector<Override> overrides{};
  /// A hash of everything but the seed and images. It ignores comments, layout and how numbers are
  /// written.
  std::uint64_t fingerprint = 0;

  /// The position in the source file of one byte of a formula. `key` is a path such as
  /// {"biome", "bog", "when"}.
  std::function<Location(const std::vector<std::string>& key, std::size_t offset)> locate{};
};

/// Biomes and classes are both *choice sets*: each cell has one member of each, chosen by rules.
/// The biomes are set 0, and class `i` is set `i + 1`.
inline constexpr std::size_t biome_set = 0;
[[nodiscard]] inline std::size_t choice_sets(const Spec& spec) { return spec.classes.size() + 1; }
[[nodiscard]] inline const std::vector<BiomeInfo>& members_of(const Spec& spec, std::size_t set) {
  return set == biome_set ? spec.biomes : spec.classes[set - 1].members;
}

/// Does not read images. `earlier` lists the overrides that the text already includes.
[[nodiscard]] Spec read_spec(std::string_view text, const std::string& file,
                             const RecipeOptions& options, std::vector<Override> earlier = {});

/// A layer's pushes are limited to ±64 × 2^shift. The shift is 0 for a range within ±16. For a
/// wider range it is just enough to allow 64 times the range.
[[nodiscard]] int most_push_shift(const LayerInfo& layer);
/// The most that one source or the feed may give the layer.
[[nodiscard]] double largest_emission(const LayerInfo& layer);

}  // namespace ecotone::detail::recipe
