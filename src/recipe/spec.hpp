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

namespace ecotone::detail {

struct FieldSpec {
  std::string name{};
  std::string formula{};
};

/// A recipe as read: merged, in written order, and checked in all but what its formulas say.
struct Spec {
  Grid grid;
  std::uint64_t seed = 0;
  int settle = 0;
  /// The most chunks of an infinite world that may hold a push.
  std::size_t max_live_chunks = 2048;

  std::vector<ParamInfo> params{};
  std::vector<NoiseSettings> noises{};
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
  /// Covers all but the seed and images, and is blind to comments, layout and how numbers are
  /// spelt.
  std::uint64_t fingerprint = 0;

  /// Where a byte of the formula at a key, such as {"biome", "bog", "when"}, was written.
  std::function<Location(const std::vector<std::string>& key, std::size_t offset)> locate{};
};

/// Its images have no cells yet.
[[nodiscard]] Spec read_spec(std::string_view text, const std::string& file,
                             const RecipeOptions& options);

}  // namespace ecotone::detail
