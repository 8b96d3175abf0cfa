#include "ecotone/placement.hpp"

#include <algorithm>

#include "describe.hpp"
#include "keys.hpp"
#include "snapshot_object.hpp"

namespace ecotone::godot {
namespace {

using View = const SnapshotObject&;

std::vector<Cell> cells_of(const std::vector<ScoredCell>& scored) {
  std::vector<Cell> cells(scored.size());
  std::ranges::transform(scored, cells.begin(), &ScoredCell::cell);
  return cells;
}

Dictionary starts_for(View self, int players, const Dictionary& rules) {
  const Starts starts =
      fair_starts(self.get(), players, self.get().recipe().starts_with(to_key_values(rules)));
  std::vector<float> scores(starts.cells.size());
  std::ranges::transform(starts.cells, scores.begin(), &ScoredCell::score);
  return {{"cells", cells_of(starts.cells)}, {"scores", scores}, {"failure", starts.failure}};
}

std::vector<Dictionary> describe_resources(View self) {
  const Recipe recipe = self.get().recipe();
  std::vector<Dictionary> described;
  for (const auto& [cell, kind] : resources(self.get())) {
    const ResourceInfo& info = recipe.resources()[kind];
    described.push_back({{"kind", info.name}, {"cell", cell}, {"color", info.color}});
  }
  return described;
}

const Declaration placement_declaration([] {
  Class<SnapshotObject> view;
  view.method("get_best_cells(formula, centre, radius, options)",
              "See [method EcotoneStrategy.get_best_cells].",
              [](View self, const std::string& formula, Cell centre, double radius,
                 const BestCellsOptions& options) {
                return cells_of(best_cells(self.get(), formula, centre, radius, options));
              },
              {Dictionary()});
  view.method(
      "get_best_cells_in(formula, region, options)",
      "See [method EcotoneStrategy.get_best_cells_in].",
      [](View self, const std::string& formula, Region region, const BestCellsOptions& options) {
        return cells_of(best_cells(self.get(), formula, region, options));
      },
      {Dictionary()});
  view.method("get_resources()", "See [method EcotoneStrategy.get_resources].", describe_resources);
  view.method("get_fair_starts(players, rules)", "See [method EcotoneStrategy.get_fair_starts].",
              starts_for, {Dictionary()});
});

}  // namespace
}  // namespace ecotone::godot
