#pragma once

#include <bitset>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "recipe/compiled_recipe.hpp"
#include "recipe/renaming.hpp"
#include "state/losses.hpp"
#include "state/state.hpp"

namespace ecotone::detail::state {

/// For each old name, its index among the new ones.
using Renumbering = std::vector<std::optional<std::size_t>>;

[[nodiscard]] Renumbering renumber(const std::vector<std::string>& before,
                                   const std::vector<std::string>& after, recipe::Names names,
                                   const recipe::Renaming& renamed);

/// Named items of a recipe that state refers to by index, such as the layers.
struct RecipeList {
  recipe::Names names;
  std::vector<std::string> (*of)(const recipe::CompiledRecipe&);
};

using CellSet = std::bitset<chunk_cells>;

template <class T>
[[nodiscard]] CellSet differing_cells(const SharedPlane<T>& a, const SharedPlane<T>& b = nullptr) {
  CellSet cells;
  for (std::size_t i = 0; i < chunk_cells; ++i)
    cells[i] = data_or_zeros(a)[i] != data_or_zeros(b)[i];
  return cells;
}

/// Carries the channels of every chunk over a patch, numbered as in the new recipe.
struct ChunkMigration {
  const State& from;
  const recipe::CompiledRecipe& after;
  const recipe::Renaming& renamed;
  State& to;
  std::map<const RecipeList*, std::pair<std::vector<std::string>, Renumbering>> lists{};
  std::map<std::pair<const LossType*, std::string>, CellSet> lost_in_chunk{};

  void run(Losses& losses);

  /// For each item of the old recipe's list, its index in the new recipe.
  const Renumbering& renumbering(const RecipeList& list);
  /// The cells of the current chunk that lose what they held for this item of the old recipe.
  CellSet& lost(const LossType& type, const RecipeList& list, std::size_t old_index);
};

}  // namespace ecotone::detail::state
