#pragma once

#include <string>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/level_tools.hpp"

namespace ecotone::test {

/// Plans a stroke and applies it. Returns its events.
inline std::vector<Event> use(World& world, const ToolStroke& stroke) {
  const std::vector<Event> events = plan_stroke(world, stroke);
  for (const Event& event : events) world.queue(event);
  (void)world.step(0);
  return events;
}

/// A small map whose height is the field `ground`, with roads, walls and a sea at 0.
inline Recipe small_recipe(const std::string& ground, const std::vector<std::string>& set = {}) {
  return Recipe::parse(R"(
    [world]
    size = [32, 32]
    [fields]
    mark = 0
    ground = ")" + ground + R"("
    [edge.ledge]
    when = false
    [edge.fence]
    [edge.wall]
    look = "wall"
    [edge.road]
    shape = "link"
    [influence.heat]
    [biome.sea]
    when = "ground < 0"
    [biome.plain]
    [surface]
    height = "ground"
  )",
                       "recipe", {.set = set});
}

/// Why `action` throws; empty if it does not.
inline std::string refusal_of(auto action) {
  try {
    (void)action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace ecotone::test
