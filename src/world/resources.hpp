#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "state/state.hpp"

namespace ecotone::detail::world {

/// By kind, then row by row.
inline auto listing_order(const Resource& resource) {
  return std::tuple(resource.kind, resource.cell.y, resource.cell.x);
}

/// The existing ones, and up to `counts[kind]` more of each kind, placed on the generated world.
[[nodiscard]] std::vector<Resource> place_resources(const state::State& state,
                                                    std::vector<Resource> existing,
                                                    std::span<const int> counts);
[[nodiscard]] std::vector<Resource> resources_of(const state::State& state);

/// The sources that the recipe puts on these resources.
[[nodiscard]] std::vector<AddSource> sources_on(std::span<const Resource> resources,
                                                const recipe::Spec& spec);
/// The sources of a new world's resources. It starts with them queued.
[[nodiscard]] std::vector<AddSource> starting_sources(const state::State& state);

}  // namespace ecotone::detail::world
