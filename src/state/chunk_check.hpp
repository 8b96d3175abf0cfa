#pragma once

#include <algorithm>
#include <string_view>
#include <type_traits>

#include "formula/program.hpp"
#include "recipe/compiled_recipe.hpp"
#include "state/chunk_state.hpp"

namespace ecotone::detail::state {

/// Throws an error of kind `data` unless the condition holds.
void require(bool holds, std::string_view fault);

/// Validates what a save holds for one chunk.
class ChunkCheck {
 public:
  ChunkCheck(const recipe::CompiledRecipe& recipe, Chunk chunk);

  /// The same chunk, with its lists sorted and its planes of zeros dropped.
  [[nodiscard]] ChunkState checked(const ChunkState& chunk) const;

  [[nodiscard]] const recipe::Spec& spec() const { return recipe_.spec; }

  /// Throws unless every cell is in this range, and is 0 off the map. Null if all are 0.
  template <class T>
  [[nodiscard]] SharedPlane<T> within(const SharedPlane<T>& plane, double low, double high) const {
    if (same_cells<T>(plane, nullptr)) return nullptr;
    auto expected = copy_of(plane);
    clear_off_map(on_map_, expected->data());
    for (T& cell : expected->cells()) {
      if constexpr (std::is_same_v<T, float>) cell = formula::canonical(cell);
      cell = std::clamp(cell, static_cast<T>(low), static_cast<T>(high));
    }
    require(same_cells<T>(plane, expected), "a cell holds a number out of its range");
    return plane;
  }

 private:
  const recipe::CompiledRecipe& recipe_;
  Region on_map_;
};

}  // namespace ecotone::detail::state
