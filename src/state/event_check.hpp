#pragma once

#include <string>

#include "ecotone/event.hpp"
#include "recipe/compiled_recipe.hpp"

namespace ecotone::detail::state {

/// Throws unless the event's names, cells and numbers fit the recipe. Renames its cells as the map
/// does. Whether its id is taken is for `IdLedger` to say.
void check_event(Event& event, const recipe::CompiledRecipe& recipe);

/// Throws if a layer that this kind of source emits to has owners, but not this one.
void check_owner(int owner, const SourceInfo& kind, const recipe::Spec& spec);

/// The id of the source that an event concerns, or null.
[[nodiscard]] const std::string* id_of(const Event& event);

[[nodiscard]] std::size_t editable_index(const recipe::CompiledRecipe& recipe,
                                         const std::string& name);

}  // namespace ecotone::detail::state
