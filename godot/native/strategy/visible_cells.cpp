// The two halves of `reveal`, for `reveal_async`.
#include <optional>
#include <vector>

#include "ecotone/sight.hpp"
#include "keys.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

struct VisibleCellsObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeVisibleCells";

  std::optional<VisibleCells> cells;
};

const Declaration visible_cells_declaration([] {
  const Class<VisibleCellsObject> cells("Internal: what some viewers see together.");
  Class<SnapshotObject>().method("find_visible_cells(player, viewers)",
                                 "Internal to [method EcotoneStrategy.reveal_async].",
                                 [](View self, int player, const std::vector<Viewer>& viewers) {
                                   VisibleCellsObject found;
                                   found.cells = visible_cells(self.get(), player, viewers);
                                   return found;
                                 });
  Class<WorldObject>().method("reveal_cells(player, cells)", "False if it failed.",
                              [](Live self, int player, const VisibleCellsObject& found) {
                                if (!found.cells) refuse("these visible cells are empty");
                                reveal(self.get(), player, *found.cells);
                                return true;
                              });
});

}  // namespace
}  // namespace ecotone::godot
