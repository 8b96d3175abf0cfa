#pragma once

#include <nlohmann/json.hpp>

#include "ecotone/error.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/map_picture.hpp"

/// The library's values as the JSON that `web/src/engine/protocol.ts` describes.
namespace ecotone {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, x, y, width, height)

namespace web {

using Json = nlohmann::json;

/// The presets, the schema and the functions of formulas.
[[nodiscard]] Json catalog();
[[nodiscard]] Json describe(const Recipe& recipe);
/// The hash, and where the sources stand.
[[nodiscard]] Json describe(const WorldView& world);
[[nodiscard]] Json describe(const Explanation& explanation);
[[nodiscard]] Json describe(const Legend& legend);
[[nodiscard]] Json describe(const Error& error);

}  // namespace web
}  // namespace ecotone
