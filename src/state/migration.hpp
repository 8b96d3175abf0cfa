#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecotone/patch.hpp"
#include "recipe/compiled_recipe.hpp"
#include "recipe/renaming.hpp"
#include "state/state.hpp"

/// Carrying state over a patch by name, and counting what is lost.
namespace ecotone::detail::state {

/// A kind of loss, and its wording: "edits of 'ground' (3 cells)".
struct LossType {
  LossKind kind;
  std::string_view what;
  /// Empty for a loss that is not counted.
  std::string_view unit = "cell";
};

/// Adds up what a patch would discard.
class Losses {
 public:
  void add(const LossType& type, const std::string& name, std::uint64_t count = 1);
  void forget(LossKind kind);
  /// By kind, then by name.
  [[nodiscard]] std::vector<Loss> list() const;

 private:
  std::map<std::pair<LossKind, std::string>, std::pair<LossType, std::uint64_t>> counts_;
};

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

/// The values that events have set, by their index in the new recipe.
[[nodiscard]] VariableValues carry_variables(const State& from, const recipe::CompiledRecipe& after,
                                             const recipe::Renaming& renamed, Losses& losses);

using CellSet = std::bitset<chunk_cells>;

template <class T>
[[nodiscard]] CellSet differing_cells(const SharedPlane<T>& a, const SharedPlane<T>& b = nullptr) {
  CellSet cells;
  if (a == b) return cells;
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
  /// The names point into `lists`.
  std::map<std::pair<const LossType*, const std::string*>, CellSet> lost_in_chunk{};

  void run(Losses& losses);

  /// For each item of the old recipe's list, its index in the new recipe.
  const Renumbering& renumbering(const RecipeList& list);
  /// The cells of the current chunk that lose what they held for this item of the old recipe.
  CellSet& lost(const LossType& type, const RecipeList& list, std::size_t old_index);
};

}  // namespace ecotone::detail::state
