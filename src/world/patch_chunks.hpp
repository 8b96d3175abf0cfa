#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "recipe/compiled_recipe.hpp"
#include "recipe/renaming.hpp"
#include "state/state.hpp"
#include "world/losses.hpp"

namespace ecotone::detail::world {

/// For each old name, its index among the new ones.
using Renumbering = std::vector<std::optional<std::size_t>>;

[[nodiscard]] Renumbering renumber(const std::vector<std::string>& before,
                                   const std::vector<std::string>& after, recipe::Names names,
                                   const recipe::Renaming& renamed);

/// Gives `to` the pushes, edits and pins of `from`, numbered as in the new recipe.
void carry_chunks(const state::State& from, const recipe::CompiledRecipe& after,
                  const recipe::Renaming& renamed, state::State& to, Losses& losses);

}  // namespace ecotone::detail::world
