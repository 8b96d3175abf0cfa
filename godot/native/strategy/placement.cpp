#include "ecotone/placement.hpp"

#include "describe.hpp"
#include "ecotone/provinces.hpp"
#include "keys.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

std::vector<Cell> cells_of(const std::vector<ScoredCell>& scored) {
  return collect(scored, &ScoredCell::cell);
}

Dictionary starts_for(View self, int players, const Dictionary& rules) {
  const Starts starts =
      fair_starts(self.get(), players, self.get().recipe().starts_with(to_key_values(rules)));
  const std::vector<float> scores = collect(starts.cells, &ScoredCell::score);
  return {{"cells", cells_of(starts.cells)},
          {"scores", scores},
          {"teams", starts.teams},
          {"failure", starts.failure}};
}

std::vector<Dictionary> describe_resources(View self) {
  const Recipe recipe = self.get().recipe();
  return collect(resources(self.get()), [&](const Resource& placed) -> Dictionary {
    const ResourceInfo& info = recipe.resources()[placed.kind];
    return {{"kind", info.name},
            {"cell", placed.cell},
            {"color", info.color},
            {"data", describe(info.data)}};
  });
}

std::vector<Dictionary> describe_provinces(View self, const std::string& formula) {
  return collect(provinces(self.get(), formula), [](const Province& province) -> Dictionary {
    return {{"id", province.id},
            {"cells", province.cells},
            {"centre", province.centre},
            {"neighbours", province.neighbours},
            {"outlines", describe_each(province.outlines)}};
  });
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
  view.method("get_provinces(formula)", "See [method EcotoneStrategy.get_provinces].",
              describe_provinces);
});

}  // namespace
}  // namespace ecotone::godot
