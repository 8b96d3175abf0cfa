#pragma once

#include <string>
#include <vector>

#include "ecotone/patch.hpp"
#include "recipe/renaming.hpp"
#include "world/engine.hpp"
#include "world/losses.hpp"

namespace ecotone::detail {

/// A patch, with the overrides and inputs that were chosen for the world that it is applied to.
struct PatchSettings {
  Recipe recipe;
  Inputs inputs{};
  /// As `PatchPreview::kept_overrides`.
  std::vector<std::string> kept_overrides{};
};

[[nodiscard]] PatchSettings carry_settings(const Engine& engine, const Recipe& patch, Inputs inputs,
                                           const PatchOptions& options, const Renaming& renamed,
                                           Losses& losses);

}  // namespace ecotone::detail
