#pragma once

#include <cstdint>
#include <string>
#include <variant>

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
/// biome of a pin or "feature.forest", or else its class; empty if it has no name from the recipe.
std::string rename_in(Event& event, const recipe::Renaming& renamed);

/// Added to the number of an event in which a `Member::extension` is set.
inline constexpr std::uint64_t extended_kind = 64;
static_assert(std::variant_size_v<Event> <= extended_kind);

/// The event's number in bytes and hashes.
[[nodiscard]] std::uint64_t stored_kind(const Event& event);

/// Visits the members in the order of bytes and hashes: extensions come last, and only if the
/// `stored_kind` says so.
void visit_stored_members(auto& event, std::uint64_t kind, auto&& visit) {
  const auto visit_if = [&](bool extension) {
    visit_members(event, [&](const Member& member, auto& value) {
      if (member.extension == extension) visit(member, value);
    });
  };
  visit_if(false);
  if (kind >= extended_kind) visit_if(true);
}

[[nodiscard]] std::uint64_t hash_event(const Event& event);

/// The choice set that a pin names: its class, or the biomes if that is empty.
[[nodiscard]] std::size_t choice_set(const recipe::Spec& spec, const std::string& cell_class);
/// The index of the biome or the class's member that it pins.
[[nodiscard]] std::size_t pinned_member(const recipe::Spec& spec, const Pin& pin);

/// Throws if a layer that this kind of source emits to has owners, but not this one.
void check_owner(int owner, const SourceInfo& kind, const recipe::Spec& spec);

/// The id of the source that an event concerns, or null.
[[nodiscard]] const std::string* id_of(const Event& event);

[[nodiscard]] std::size_t editable_index(const recipe::CompiledRecipe& recipe,
                                         const std::string& name);

}  // namespace ecotone::detail::state
