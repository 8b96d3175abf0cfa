#pragma once

#include <string>
#include <vector>

#include "binding/convert.hpp"
#include "objects.hpp"

/// What a terrain's script asks about the surface. Positions are in cells, from the centre of the
/// cell `origin`.
namespace ecotone::godot {

[[nodiscard]] inline Point map_point(const Grid& grid, Cell origin, Vector3 position) {
  const Point centre = grid.position(origin);
  return {centre.x + position.x, centre.y + position.z};
}

/// `look` holds the shader's parameters, and the names of the `own_textures`. If it is empty, the
/// result has no material.
[[nodiscard]] Dictionary describe_surface(View view, Cell origin, Vector3 position, bool on_water,
                                          const Dictionary& look);
[[nodiscard]] Dictionary describe_hit(View view, Cell origin, Vector3 from, Vector3 direction,
                                      double length, bool on_water, const Dictionary& look);
[[nodiscard]] std::vector<Dictionary> scatter_around(View view, Cell origin, Vector3 position,
                                                     double radius,
                                                     const std::vector<std::string>& scatters);

}  // namespace ecotone::godot
