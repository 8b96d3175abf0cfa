#pragma once

#include <cstdint>
#include <string>

#include "ecotone/event.hpp"
#include "recipe/compiled_recipe.hpp"
#include "recipe/renaming.hpp"

/// Checks, renames and hashes of events, all derived from their lists of members.
namespace ecotone::detail::state {

/// Throws unless the event's names, cells and numbers are valid for the recipe, wraps its cells
/// onto the map, and makes a variable's amount canonical. It does not check whether a source with
/// the event's id exists.
void check_event(Event& event, const recipe::CompiledRecipe& recipe);

/// Applies a patch's renames to the event. Returns the old name that its verb gave, such as the
/// biome of a pin; empty if the verb gives no name from the recipe.
std::string rename_in(Event& event, const recipe::Renaming& renamed);

[[nodiscard]] std::uint64_t hash_event(const Event& event);

/// Throws if a layer that this kind of source emits to has owners, but not this one.
void check_owner(int owner, const SourceInfo& kind, const recipe::Spec& spec);

/// The id of the source that an event concerns, or null.
[[nodiscard]] const std::string* id_of(const Event& event);

[[nodiscard]] std::size_t editable_index(const recipe::CompiledRecipe& recipe,
                                         const std::string& name);

}  // namespace ecotone::detail::state
