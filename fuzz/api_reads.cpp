#include "api_reads.hpp"

#include <cmath>

#include "api_board.hpp"
#include "ecotone/changes.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/placement.hpp"
#include "ecotone/rivers.hpp"
#include "ecotone/sight.hpp"
#include "oracles.hpp"

namespace ecotone::fuzz {
namespace {

std::string any_formula(Choices& choose) {
  return choose.word({"ground", "realm", "rot - earth", "blur(realm, 2)", "share(realm, 1)",
                      "distance_to(is(bog), 3)", "slope(ground)", "latitude", "1 +",
                      "flow + season", "upwind(rot, flood, 1)", "generated(pool)", "rank(ground)",
                      "area_size(is(bog))", "water_surface(ground + rot, false)",
                      "edge_count(road) + is(feature, thicket)", "from(ground)"});
}

void read_grid(Choices& choose, const Grid& grid) {
  const Cell cell = choose.cell();
  switch (choose.below(6)) {
    case 0:
      for (const Cell next : grid.neighbours(cell)) {
        require(grid.distance(cell, next) <= 1, "neighbours touch");
      }
      return;
    case 1: return (void)grid.range(cell, choose.number(5));
    case 2: return (void)grid.ring(cell, choose.whole(6));
    case 3: return (void)grid.line(cell, choose.cell());
    case 4: return (void)grid.corners(grid.cell_at(choose.point()));
    default:
      require(grid.from_axial(grid.to_axial(cell)) == cell, "axial coordinates convert back");
      return (void)grid.from_axial(grid.to_axial(cell).rotated(choose.whole(7)));
  }
}

void read_cells(Choices& choose, const WorldView& world, const WorldView& twin) {
  const Region region = choose.region();
  const Cell cell{region.x, region.y};
  const std::string layer = choose.word({"realm", "realm", "rot", "ground"});
  switch (choose.below(10)) {
    case 0: {
      const std::string formula = any_formula(choose);
      const std::vector<float> values = world.read_values(formula, region);
      check_values(values);
      return require(values == twin.read_values(formula, region), "twins read alike");
    }
    case 1: return require(world.hash(region) == twin.hash(region), "twins hash alike");
    case 2: return check_materials(world.recipe(), world.read_materials(region));
    case 3: return require(world.read_scatter(region) == twin.read_scatter(region), "same items");
    case 4: return require(explain(world, cell).biome == twin.biome(cell), "explained as read");
    case 5:
      (void)world.borders(layer, region);
      return require(world.read_owners(layer, region) == twin.read_owners(layer, region),
                     "twins have the same owners");
    case 6: return (void)world.territory(layer, choose.whole(4));
    case 7:
      (void)world.sources_reaching(cell);
      return (void)world.sources_near(cell, choose.number(9));
    case 8: {
      const int player = choose.whole(2);
      return require(world.read_fog(player, region) == twin.read_fog(player, region), "same fog");
    }
    default: return (void)trace_rivers(world, region);
  }
}

void read_surface(Choices& choose, const WorldView& world, const WorldView& twin) {
  const auto check = [](const std::optional<SurfacePoint>& point) {
    require(!point || (std::isfinite(point->height) && std::isfinite(point->normal.y)),
            "the surface is finite");
  };
  switch (choose.below(4)) {
    case 0: {
      const Region region = choose.region();
      const MeshOptions options{choose.whole(4), choose.flag(), choose.flag()};
      const GroundMesh mesh = ground_mesh(world, region, options);
      check_mesh(mesh);
      return require(mesh == ground_mesh(twin, region, options), "twins have the same mesh");
    }
    case 1: return check_mesh(water_mesh(world, choose.region()));
    case 2: {
      // The twin is asked less often, so it has kept other parts of the surface.
      const Point at = choose.point();
      const std::optional<SurfacePoint> point = surface_at(world, at);
      check(point);
      if (!choose.flag()) return;
      return require(heights_at(twin, {&at, 1}, false).front() ==
                         (point ? std::optional(point->height) : std::nullopt),
                     "twins have the same heights");
    }
    default:
      return check(pick(world, {choose.point(),
                                choose.number(8),
                                {choose.single(2) - 1, -choose.single(1), choose.single(2) - 1},
                                choose.number(20),
                                choose.flag()}));
  }
}

void check_order(Choices& choose, const WorldView& world, Pathfinder& pathfinder,
                 const SearchOptions& options) {
  const std::vector<Cell> goals = choose.cells();
  std::vector<Cell> from, to;
  for (const Cell start : choose.cells()) {
    // Enough units for a shared search.
    for (std::size_t i = 0; i < 4 * goals.size(); ++i) {
      from.push_back(start);
      to.push_back(goals[i % goals.size()]);
    }
  }
  const std::vector<PathResult> found = pathfinder.paths(world, from, to, options);
  Pathfinder fresh("foot");
  for (std::size_t i = 0; i < from.size(); ++i) {
    const PathResult single = fresh.path(world, from[i], to[i], options);
    require(found[i] == single && found[i].exact == single.exact, "an order's paths are as alone");
  }
}

void check_repair(const WorldView& world, KeptPaths& kept) {
  if (!kept.field) return;
  const FlowField field = kept.finder.repair(world, *kept.field);
  const FlowField fresh = Pathfinder("foot").flow_field(world, kept.goals, kept.options);
  require(field.region() == fresh.region() && std::ranges::equal(field.costs(), fresh.costs()),
          "a repaired field has the costs of a new one");
  for (std::size_t i = 0; i < field.region().area(); ++i) {
    const Cell cell = field.region().cell(i);
    require(field.next(cell) == fresh.next(cell), "a repaired field has the steps of a new one");
  }
  kept.field = field;
}

void read_ways(Choices& choose, const WorldView& world, KeptPaths& kept) {
  Pathfinder& pathfinder = kept.finder;
  const SearchOptions options = any_search(choose);
  const Cell from = choose.cell();
  switch (choose.below(6)) {
    case 0: {
      const Cell to = choose.cell();
      const std::optional<Path> path = pathfinder.path(world, from, to, options);
      require(!path || std::isfinite(path->cost), "a path's cost is finite");
      return require(path == Pathfinder("foot").path(world, from, to, options),
                     "what a pathfinder was asked before changes no answer");
    }
    case 1: return (void)pathfinder.reach(world, from, choose.number(6), options);
    case 2: {
      const std::vector<Cell> goals = choose.cells();
      const FlowField field = pathfinder.flow_field(world, goals, options);
      require(!field.next(from) || field.cost(from), "a way has a cost");
      kept.goals = goals;
      kept.options = options;
      kept.field = field;
      return;
    }
    case 4: return check_order(choose, world, pathfinder, options);
    case 5: return check_repair(world, kept);
    default: return pathfinder.prepare(world);
  }
}

void read_places(Choices& choose, const WorldView& world) {
  const auto height = [&] { return choose.single(2); };
  const SightOptions sight{choose.maybe(height), choose.maybe(height)};
  const BestCellsOptions best{static_cast<std::size_t>(choose.whole(4)), choose.number(4),
                              any_formula(choose), choose.cells()};
  const Cell cell = choose.cell();
  switch (choose.below(5)) {
    case 0: return (void)in_sight(world, cell, choose.cell(), sight);
    case 1: return (void)field_of_view(world, {cell, choose.number(6), sight});
    case 2: return (void)best_cells(world, "ground", cell, choose.number(6), best);
    case 3: return (void)best_cells(world, "realm", choose.region(), best);
    default: {
      const int players = choose.whole(5);
      return (void)fair_starts(world, players,
                               {.score = any_formula(choose),
                                .radius = choose.whole(4),
                                .fairness = choose.number(1),
                                .spacing = choose.maybe([&] { return choose.number(6); }),
                                .margin = choose.maybe([&] { return choose.whole(4); }),
                                .connected_by = choose.maybe(
                                    [&] { return static_cast<std::size_t>(choose.whole(1)); })});
    }
  }
}

}  // namespace

void random_read(Choices& choose, const WorldView& world, const WorldView& twin, KeptPaths& paths) {
  switch (choose.below(8)) {
    case 0: return read_grid(choose, world.grid());
    case 1: return read_surface(choose, world, twin);
    case 2: return read_ways(choose, world, paths);
    case 3: return read_places(choose, world);
    case 4: return read_board(choose, world, twin);
    case 5: return read_moves(choose, world, twin, paths.finder);
    default: return read_cells(choose, world, twin);
  }
}

}  // namespace ecotone::fuzz
