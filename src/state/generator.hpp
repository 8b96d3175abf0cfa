#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "influence/footprint.hpp"
#include "recipe/compiled_recipe.hpp"
#include "state/plan.hpp"
#include "state/plane_cache.hpp"
#include "state/source_index.hpp"
#include "state/whole_map_cache.hpp"

namespace ecotone::detail::state {

/// The generated world: a recipe with its seed and inputs, and the means to compute it.
class Generator {
 public:
  Generator(const Recipe& from, WorldOptions options, int map_number);

  /// The plan that reads the edits of these values. Worlds that try out moves share it.
  [[nodiscard]] std::shared_ptr<const Plan> plan_for(const std::set<std::size_t>& edited) const;

  const Recipe recipe;
  const recipe::CompiledRecipe& compiled;
  const recipe::Spec& spec;
  const std::uint64_t given_seed;
  /// Which of that seed's maps this is, from 1.
  const int tries;
  /// What the map is made from. For the first map, it is `given_seed`.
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
  influence::UniformFootprints uniform_footprints;
  mutable PlaneCache cache;
  mutable WholeMapCache whole_maps;
  mutable SourceIndex source_index;

 private:
  mutable std::mutex plans_mutex_;
  /// The latest few, oldest first.
  mutable std::vector<std::shared_ptr<const Plan>> plans_;
};

}  // namespace ecotone::detail::state
