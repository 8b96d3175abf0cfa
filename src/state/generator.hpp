#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "influence/footprint.hpp"
#include "recipe/compiled_recipe.hpp"
#include "state/plane_cache.hpp"

namespace ecotone::detail::state {

/// The generated world: a recipe with its seed and inputs, and the means to compute it.
class Generator {
 public:
  Generator(const Recipe& from, WorldOptions options);

  const Recipe recipe;
  const recipe::CompiledRecipe& compiled;
  const recipe::Spec& spec;
  const std::uint64_t seed;
  /// The inputs whose values were given, and not read from an image of the recipe.
  const std::set<std::string> given_inputs;
  const Inputs inputs;
  /// Its executor is always set.
  const Runtime runtime;
  const Simd simd;
  /// Covers the recipe, the seed and the inputs.
  const std::uint64_t hash;

  std::vector<noise::Noise> noises;
  /// The results of whole-map functions, by the key of their node.
  std::map<std::uint64_t, landform::MapValues> whole_maps;
  influence::UniformFootprints uniform_footprints;
  mutable PlaneCache cache;
};

}  // namespace ecotone::detail::state
