#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/event.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/patch.hpp"
#include "ecotone/recipe.hpp"
#include "ecotone/scatter.hpp"

/// The library's plain structs as dictionaries, keyed by the names of their members.
namespace ecotone::godot {

/// `convert(item)` for each item.
template <class Items, class Function>
auto collect(const Items& items, Function convert) {
  std::vector<std::decay_t<decltype(std::invoke(convert, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(convert, item));
  return results;
}

[[nodiscard]] Variant describe(const Data& data);
[[nodiscard]] Dictionary describe(const SourceShare& share);
[[nodiscard]] Dictionary describe(const Border& border);
[[nodiscard]] Dictionary describe(const Explanation& explanation);
/// Events have the keys of a scenario's `[[event]]`.
[[nodiscard]] Dictionary describe(const Event& event);
[[nodiscard]] Dictionary describe(const TimedEvent& event);
/// A scattered item, with its id.
[[nodiscard]] Dictionary describe_item(const WorldView& world, const PlacedItem& placed);
[[nodiscard]] Dictionary describe_item(const WorldView& world, const NearbyItem& item);
/// Three entries for each mix, in the packed arrays "materials" and "weights".
[[nodiscard]] Dictionary describe_mixes(std::span<const MaterialMix> mixes);

/// A dictionary for each entry of a recipe's section, such as "biome".
[[nodiscard]] std::vector<Dictionary> describe_section(const Recipe& recipe,
                                                       std::string_view section);

template <class Items>
std::vector<Dictionary> describe_each(const Items& items) {
  return collect(items, [](const auto& item) { return describe(item); });
}

/// From each item's `name` to its `value`.
template <class Items>
Dictionary by_name(const Items& items) {
  Dictionary values;
  for (const auto& item : items) values.set(item.name, item.value);
  return values;
}

struct ScriptEvent {
  Event event;
  std::optional<std::uint64_t> tick;
};

/// Throws on a key that is missing, unknown or of the wrong type.
[[nodiscard]] ScriptEvent read_event(const Dictionary& entries);
[[nodiscard]] Inputs read_inputs(const Dictionary& planes);
[[nodiscard]] KeyValues to_key_values(const Dictionary& entries);

}  // namespace ecotone::godot
