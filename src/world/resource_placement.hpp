#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "state/state.hpp"

/// Where resources lie. All of this reads the generated world.
namespace ecotone::detail::world {

/// By kind, then row by row.
inline auto listing_order(const Resource& resource) {
  return std::tuple(resource.kind, resource.cell.y, resource.cell.x);
}

/// Adds resources to those that are `placed`, kind by kind in the recipe's order. A kind gets as
/// many as its recipe asks beyond `had[kind]`, and none if that is not set or not there. The result
/// is in `listing_order`.
[[nodiscard]] std::vector<Resource> place_resources(const state::State& state,
                                                    std::vector<Resource> placed,
                                                    std::span<const std::optional<int>> had);

/// A world's resources of the first `kinds`. Later kinds never displace earlier ones.
[[nodiscard]] std::vector<Resource> resources_of(const state::State& state,
                                                 std::size_t kinds = SIZE_MAX);

/// For each cell of the map, whether a resource of this kind may lie there.
[[nodiscard]] std::vector<bool> suitable_cells(const state::State& state, std::size_t kind);

/// Those that are `placed`, and as many more as give every start all that is `near_starts`. Nothing
/// if there is no room for one.
[[nodiscard]] std::optional<std::vector<Resource>> resources_for_starts(
    const state::State& state, std::vector<Resource> placed, std::span<const Cell> starts);

}  // namespace ecotone::detail::world
