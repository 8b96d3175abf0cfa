#pragma once

#include "landform/whole_map.hpp"

/// Whole-map algorithms that lay out a map once, and do not follow its changes. `docs/regions.md`
/// says what each gives.
namespace ecotone::detail::landform {

/// Takes the cost, and the setting `count`.
[[nodiscard]] WholeMapResult run_regions(WholeMapCall call);

/// These take the areas. The first gives the distance to the nearest border, then its rank.
[[nodiscard]] WholeMapResult run_borders(WholeMapCall call);
[[nodiscard]] WholeMapResult run_centres(WholeMapCall call);
/// Also takes the setting `closed`.
[[nodiscard]] WholeMapResult run_routes(WholeMapCall call);
/// Takes the values to grow by, then the areas.
[[nodiscard]] WholeMapResult run_growth(WholeMapCall call);

/// Takes values, and where they count. Gives five maps of one number each: how many are true, and
/// their sum, mean, lowest and highest.
[[nodiscard]] WholeMapResult run_totals(WholeMapCall call);

}  // namespace ecotone::detail::landform
