#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "world/state.hpp"

namespace ecotone::detail {

/// By kind, then row by row.
inline auto listing_order(const Resource& resource) {
  return std::tuple(resource.kind, resource.cell.y, resource.cell.x);
}

/// Those that stand, and up to `counts[kind]` more of each kind, placed on the generated world.
[[nodiscard]] std::vector<Resource> place_resources(const State& state,
                                                    std::vector<Resource> standing,
                                                    std::span<const int> counts);
[[nodiscard]] std::vector<Resource> resources_of(const State& state);

/// The sources that the recipe puts on these resources.
[[nodiscard]] std::vector<AddSource> sources_on(std::span<const Resource> resources,
                                                const Spec& spec);
/// Those of a new world, which starts with them queued.
[[nodiscard]] std::vector<AddSource> starting_sources(const State& state);

}  // namespace ecotone::detail
