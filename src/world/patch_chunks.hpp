#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "recipe/compiled_recipe.hpp"
#include "recipe/renaming.hpp"
#include "world/losses.hpp"
#include "world/state.hpp"

namespace ecotone::detail {

/// For each old name, its index among the new ones.
using Renumbering = std::vector<std::optional<std::size_t>>;

[[nodiscard]] Renumbering renumber(const std::vector<std::string>& before,
                                   const std::vector<std::string>& after, Names names,
                                   const Renaming& renamed);

/// Gives `to` the pushes, edits and pins of `from`, numbered as in the new recipe.
void carry_chunks(const State& from, const CompiledRecipe& after, const Renaming& renamed,
                  State& to, Losses& losses);

}  // namespace ecotone::detail
