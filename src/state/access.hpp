#pragma once

#include <memory>

#include "ecotone/world_view.hpp"
#include "recipe/compiled_recipe.hpp"

namespace ecotone::detail {

/// Gives the library's own code access to the private members of the public classes.
struct Access {
  static const recipe::CompiledRecipe& compiled(const Recipe& recipe) { return *recipe.compiled_; }
  static Recipe recipe(recipe::Spec spec) {
    return Recipe(std::make_shared<recipe::CompiledRecipe>(std::move(spec)));
  }
  /// A member of a choice set; by default, a biome.
  static Biome biome(const Recipe& recipe, std::uint8_t index, std::size_t set = 0) {
    return {{recipe.compiled_, &members_of(recipe.compiled_->spec, set)[index]}, index};
  }
  static std::shared_ptr<const state::State> state(const WorldView& world) { return world.state(); }
  static const std::shared_ptr<const state::EventQueue>& queue(const Snapshot& snapshot) {
    return snapshot.queue_;
  }
  static const std::shared_ptr<const state::Fog>& fog(const Snapshot& snapshot) {
    return snapshot.fog_;
  }
  /// Without a queue and fog, it serves only to read cells.
  static Snapshot snapshot(std::shared_ptr<const state::State> state,
                           std::shared_ptr<const state::EventQueue> queue = nullptr,
                           std::shared_ptr<const state::Fog> fog = nullptr) {
    return {std::move(state), std::move(queue), std::move(fog)};
  }
};

}  // namespace ecotone::detail
