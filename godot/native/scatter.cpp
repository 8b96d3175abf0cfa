#include "ecotone/scatter.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "describe.hpp"
#include "objects.hpp"
#include "view_method.hpp"

// Scattered items as game objects.
namespace ecotone::godot {
namespace {

Dictionary find_item(View self, Text id) {
  const std::optional<PlacedItem> placed = find_scatter(self.get(), id);
  return placed ? describe_item(self.get(), *placed) : Dictionary();
}

std::vector<Dictionary> items_near(View self, Point point, double radius,
                                   const std::vector<std::string>& scatters) {
  return collect(scatter_near(self.get(), point, radius, scatters),
                 [&](const NearbyItem& item) { return describe_item(self.get(), item); });
}

const Declaration scatter_declaration([] {
  view_method("get_scatter_near(point, radius, scatters)", items_near,
              {std::vector<std::string>()});
  view_method("get_scatter_item(id)", find_item);
  view_method("get_scatter_id(cell, scatter, slot)",
              [](View self, Cell cell, std::uint8_t scatter, std::uint8_t slot) {
                return scatter_id(self.get(), {.cell = cell, .scatter = scatter, .slot = slot});
              });
  Class<WorldObject> world;
  world.static_method("remove_scatter_event(id)", "Empty if the text is not an id.",
                      [](Text id) { return describe(Event(remove_scatter_event(id))); });
  world.static_method("restore_scatter_event(id)", "Empty if the text is not an id.",
                      [](Text id) { return describe(Event(restore_scatter_event(id))); });
});

}  // namespace
}  // namespace ecotone::godot
