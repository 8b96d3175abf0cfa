#pragma once

#include <vector>

#include "binding/convert.hpp"
#include "ecotone/explain.hpp"
#include "events.hpp"

/// The library's plain structs as dictionaries, keyed by the names of their members.
namespace ecotone::godot {

[[nodiscard]] Variant describe(const Data& data);
[[nodiscard]] Dictionary describe(const BiomeInfo& biome);
[[nodiscard]] Dictionary describe(const MaterialInfo& material);
[[nodiscard]] Dictionary describe(const ScatterInfo& scatter);
[[nodiscard]] Dictionary describe(const SurfaceInfo& surface);
[[nodiscard]] Dictionary describe(const LayerInfo& layer);
[[nodiscard]] Dictionary describe(const MovementInfo& movement);
[[nodiscard]] Dictionary describe(const SourceInfo& kind, const Recipe& recipe);
[[nodiscard]] Dictionary describe(const SourceShare& share);
[[nodiscard]] Dictionary describe(const Border& border);
[[nodiscard]] Dictionary describe(const Explanation& explanation);

template <class Items, class... Context>
std::vector<Dictionary> describe_each(const Items& items, const Context&... context) {
  std::vector<Dictionary> described;
  described.reserve(std::size(items));
  for (const auto& item : items) described.push_back(describe(item, context...));
  return described;
}

/// From each item's `name` to its `value`.
template <class Items>
Dictionary by_name(const Items& items) {
  Dictionary values;
  for (const auto& item : items) values.set(item.name, item.value);
  return values;
}

}  // namespace ecotone::godot
