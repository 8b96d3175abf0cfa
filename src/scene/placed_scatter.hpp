#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ecotone/look.hpp"
#include "ecotone/rivers.hpp"

namespace ecotone::detail::scene {

/// Applies the rule of `place_scatter` to each item; nothing for one that is not drawn. The items'
/// cells must be in `cells`, and `rivers` must be traced over those and at least one cell more.
[[nodiscard]] std::vector<std::optional<PlacedItem>> place_items(
    const WorldView& world, Region cells, std::span<const ScatterItem> items,
    std::span<const RiverReach> rivers);

}  // namespace ecotone::detail::scene
