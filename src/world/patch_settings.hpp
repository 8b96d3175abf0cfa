#pragma once

#include <string>
#include <vector>

#include "ecotone/patch.hpp"
#include "recipe/renaming.hpp"
#include "state/engine.hpp"
#include "state/losses.hpp"

namespace ecotone::detail::world {

/// A patch, with the overrides and inputs that were chosen for the world that it is applied to.
struct PatchSettings {
  Recipe recipe;
  Inputs inputs{};
  /// As `PatchPreview::kept_overrides`.
  std::vector<std::string> kept_overrides{};
};

[[nodiscard]] PatchSettings carry_settings(const state::Engine& engine, const Recipe& patch,
                                           Inputs inputs, const PatchOptions& options,
                                           const recipe::Renaming& renamed, state::Losses& losses);

}  // namespace ecotone::detail::world
