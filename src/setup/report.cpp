#include "ecotone/report.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "ecotone/placement.hpp"
#include "landform/area_map.hpp"
#include "strategy/start_sites.hpp"

namespace ecotone {
namespace detail::setup {
namespace {

using landform::CellIndex;

constexpr int unreached = -1;
constexpr int contested = -2;

/// For each cell, the start that is fewest steps away over land. The last step may be into water.
std::vector<int> nearest_starts(const landform::MapGraph& map, std::span<const float> land,
                                std::vector<CellIndex> found) {
  std::vector<int> owners(land.size(), unreached);
  std::vector<std::int32_t> steps(land.size());
  for (int player = 0; const CellIndex start : found) owners[start] = player++;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const CellIndex cell = found[i];
    for (const landform::Link link : map.sides(cell)) {
      const CellIndex other = cell + link.offset;
      if (owners[other] == unreached) {
        owners[other] = owners[cell];
        steps[other] = steps[cell] + 1;
        if (land[other] != 0) found.push_back(other);
      } else if (steps[other] == steps[cell] + 1 && owners[other] != owners[cell]) {
        owners[other] = contested;
      }
    }
  }
  return owners;
}

void note_rivals(const Grid& grid, std::vector<PlayerReport>& players) {
  for (PlayerReport& player : players) {
    for (const PlayerReport& other : players) {
      if (&other == &player || (player.team && player.team == other.team)) continue;
      const double distance = grid.distance(player.start, other.start);
      player.rival_distance = std::min(distance, player.rival_distance.value_or(distance));
    }
  }
}

}  // namespace
}  // namespace detail::setup

MapReport report_map(const WorldView& world, int players, std::string_view land_formula) {
  using namespace detail;
  using namespace detail::setup;
  const Snapshot now = world.snapshot();
  const Recipe recipe = now.recipe();
  const Grid& grid = recipe.grid();
  if (!grid.finite())
    fail(ErrorKind::argument, "a report is about the whole map, so it cannot be infinite");
  const Region bounds = grid.bounds();
  const landform::MapGraph map(grid, *now.executor(), landform::Numbering::by_row,
                               landform::Lattice::cells, {grid, recipe.symmetry()});
  std::vector<float> land = now.read_values(
      land_formula.empty() ? strategy::dry_ground(recipe) : std::string(land_formula), bounds);
  const std::vector<std::uint8_t> biomes = now.read_biomes(bounds);

  MapReport report{.biomes = std::vector<std::size_t>(recipe.biomes().size())};
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    land[cell] = land[cell] != 0 && map.in_play(cell) ? 1 : 0;
    if (map.in_play(cell)) ++report.biomes[biomes[cell]];
  }
  report.cells = std::accumulate(report.biomes.begin(), report.biomes.end(), std::size_t{0});

  const landform::AreaMap areas = landform::find_areas(map, land);
  std::vector<std::int32_t> landmasses;
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    // Areas are numbered in the order of their first cells.
    if (land[cell] != 0 && (landmasses.empty() || areas.of_cell[cell] > landmasses.back()))
      landmasses.push_back(areas.of_cell[cell]);
  }
  std::ranges::stable_sort(landmasses, std::greater{},
                           [&](auto area) { return areas.sizes[area]; });
  report.landmasses.reserve(landmasses.size());
  for (const std::int32_t area : landmasses) report.landmasses.push_back(areas.sizes[area]);
  if (players == 0) return report;

  Starts starts = fair_starts(now, players);
  report.failure = std::move(starts.failure);
  std::vector<CellIndex> cells;
  for (const auto& [start, score] : starts.cells) {
    PlayerReport& player = report.players.emplace_back(PlayerReport{start, score});
    if (!starts.teams.empty()) player.team = starts.teams[cells.size()];
    player.resources.resize(recipe.resources().size());
    cells.push_back(static_cast<CellIndex>(bounds.index(start)));
    const auto landmass = std::ranges::find(landmasses, areas.of_cell[cells.back()]);
    if (landmass != landmasses.end()) player.landmass = landmass - landmasses.begin();
  }
  note_rivals(grid, report.players);
  const std::vector<int> owners = nearest_starts(map, land, std::move(cells));
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    if (owners[cell] >= 0 && land[cell] != 0) ++report.players[owners[cell]].land;
  }
  for (const auto& [cell, kind] : resources(now)) {
    const int owner = owners[bounds.index(cell)];
    if (owner >= 0) ++report.players[owner].resources[kind];
  }
  return report;
}

}  // namespace ecotone
