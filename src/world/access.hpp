#pragma once

#include <memory>

#include "ecotone/world_view.hpp"
#include "recipe/compiled_recipe.hpp"

namespace ecotone::detail {

/// The library's way in to the public classes.
struct Access {
  static const CompiledRecipe& compiled(const Recipe& recipe) { return *recipe.compiled_; }
  static Recipe recipe(Spec spec) {
    return Recipe(std::make_shared<CompiledRecipe>(std::move(spec)));
  }
  static Biome biome(const Recipe& recipe, std::uint8_t index) {
    return {{recipe.compiled_, &recipe.compiled_->spec.biomes[index]}, index};
  }
  static std::shared_ptr<const State> state(const WorldView& world) { return world.state(); }
  static const std::shared_ptr<const EventQueue>& queue(const Snapshot& snapshot) {
    return snapshot.queue_;
  }
  static const std::shared_ptr<const Fog>& fog(const Snapshot& snapshot) { return snapshot.fog_; }
  static Snapshot snapshot(std::shared_ptr<const State> state,
                           std::shared_ptr<const EventQueue> queue,
                           std::shared_ptr<const Fog> fog) {
    return {std::move(state), std::move(queue), std::move(fog)};
  }
};

}  // namespace ecotone::detail
