#include "ecotone/sight.hpp"

#include "keys.hpp"
#include "objects.hpp"
#include "view_method.hpp"

namespace ecotone::godot {
namespace {

void declare_reads() {
  Class<SnapshotObject> view;
  view.method("is_in_sight(from, to, options)", "See [method EcotoneStrategy.is_in_sight].",
              [](View self, Cell from, Cell to, const SightOptions& options) {
                return in_sight(self.get(), from, to, options);
              },
              {Dictionary()});
  view.method("get_field_of_view(cell, radius, options)",
              "See [method EcotoneStrategy.get_field_of_view].",
              [](View self, Cell at, double radius, const SightOptions& options) {
                return field_of_view(self.get(), {at, radius, options});
              },
              {Dictionary()});
  view.method("get_visibility(player, cell)", "See [method EcotoneStrategy.get_visibility].",
              [](View self, int player, Cell cell) {
                return static_cast<int>(self.get().visibility(player, cell));
              });
  view.method("read_fog(player, region)", "See [method EcotoneStrategy.read_fog].",
              [](View self, int player, Region region) {
                const std::vector<Visibility> fog = self.get().read_fog(player, region);
                const std::span<const std::byte> bytes = std::as_bytes(std::span(fog));
                return std::vector(bytes.begin(), bytes.end());
              });
  view_method("get_known_view(player)",
              [](View self, int player) { return SnapshotObject(self.get().known_view(player)); });
  view.method("get_known_by()",
              "The player whose [method get_known_view] this is, or -1 for the true world.",
              [](View self) { return self.get().known_by().value_or(nobody); });
  view.method("get_fog_changes_since(older, player)",
              "The chunks in which a player's fog differs from that of another moment.",
              [](View self, View older, int player) {
                return fog_between(older.get(), self.get(), player);
              });
}

void declare_fog() {
  Class<WorldObject> world;
  world.method("reveal(player, viewers)", "False if it failed.",
               [](Live self, int player, const std::vector<Viewer>& viewers) {
                 reveal(self.get(), player, viewers);
                 return true;
               });
  world.method("set_visible_cells(player, cells)", "False if it failed.",
               [](Live self, int player, const std::vector<Cell>& cells) {
                 self.get().set_visible_cells(player, cells);
                 return true;
               });
  world.method("explore(player, cells)", "False if it failed.",
               [](Live self, int player, const std::vector<Cell>& cells) {
                 self.get().explore(player, cells);
                 return true;
               });
  world.method("reset_fog(player)", "False if it failed.", [](Live self, int player) {
    self.get().reset_fog(player);
    return true;
  });
  world.method(
      "with_fog(moment)", "An earlier snapshot with the current fog.",
      [](Live self, View moment) { return SnapshotObject(with_fog_of(self.get(), moment.get())); });
}

const Declaration sight_declaration([] {
  declare_reads();
  declare_fog();
});

}  // namespace
}  // namespace ecotone::godot
