#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/recipe.hpp"
#include "noise/noise.hpp"
#include "recipe/images.hpp"
#include "recipe/override.hpp"

namespace ecotone::detail::recipe {

struct FieldSpec {
  std::string name{};
  std::string formula{};
};

/// A recipe as read: merged, in written order, and checked in all but what its formulas say.
struct Spec {
  Grid grid;
  std::uint64_t seed = 0;
  int settle = 0;
  /// The most chunks of an infinite world that a feed may spread to on its own.
  std::size_t max_live_chunks = 2048;

  std::vector<ParamInfo> params{};
  std::vector<noise::NoiseSettings> noises{};
  std::vector<std::string> inputs{};
  std::vector<ImageInput> images{};
  std::vector<FieldSpec> fields{};
  std::vector<LayerInfo> layers{};
  std::vector<SourceInfo> sources{};
  std::vector<BiomeInfo> biomes{};
  std::vector<MaterialInfo> materials{};
  std::vector<ScatterInfo> scatters{};
  std::vector<MovementInfo> movements{};
  std::vector<ResourceInfo> resources{};
  SurfaceInfo surface{};
  SightInfo sight{};
  StartsInfo starts{};

  /// Self-contained TOML that reads back to this spec.
  std::string text{};
  /// Those that `text` includes. They stay out of the fingerprint.
  std::vector<Override> overrides{};
  /// Covers all but the seed and images, and is blind to comments, layout and how numbers are
  /// spelt.
  std::uint64_t fingerprint = 0;

  /// Where a byte of the formula at a key, such as {"biome", "bog", "when"}, was written.
  std::function<Location(const std::vector<std::string>& key, std::size_t offset)> locate{};
};

/// Its images have no cells yet. `earlier` are the overrides that the text includes already.
[[nodiscard]] Spec read_spec(std::string_view text, const std::string& file,
                             const RecipeOptions& options, std::vector<Override> earlier = {});

/// A layer's pushes reach 64 times 2 to this power: 0 for a range within ±16, and otherwise enough
/// for 64 times the range, as a layer from 0 to 1 has.
[[nodiscard]] int most_push_shift(const LayerInfo& layer);
/// The most that one source or the feed may give the layer.
[[nodiscard]] double largest_emission(const LayerInfo& layer);

}  // namespace ecotone::detail::recipe
