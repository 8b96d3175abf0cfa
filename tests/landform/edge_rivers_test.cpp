// Rivers along the sides of cells, traced from their masks with the grid's own outlines.
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <set>

#include "grid/small_grids.hpp"
#include "landform/edge_flow.hpp"
#include "landform/terrain.hpp"

namespace ecotone::test {
namespace {

using detail::landform::EdgeFlow;

/// The height, the sea and the rain.
using Land = std::array<MapValues, 3>;

detail::landform::WholeMapResult edge_rivers(const Grid& grid, const Land& land, float flow,
                                             std::uint64_t seed = 1) {
  const detail::StandardFloats floats;
  return detail::landform::whole_map_functions()[detail::landform::edge_rivers_function].algorithm(
      {grid,
       seed,
       &one_thread(),
       {chunked(grid, land[0]), chunked(grid, land[1]), chunked(grid, land[2])},
       {flow},
       true});
}

MapValues all(const Grid& grid, float value) { return MapValues(grid.bounds().area(), value); }

/// The corners that rivers pass, and the way on from each.
class RiverMap {
 public:
  RiverMap(const Grid& grid, const Land& land, float flow, std::uint64_t seed = 1)
      : grid_(grid), land_(land) {
    const auto result = edge_rivers(grid, land, flow, seed);
    masks_ = result.outputs[0].flattened();
    flows_ = result.outputs[1].flattened();
    for (const Cell cell : cells_of(grid.bounds())) {
      const auto mask = static_cast<unsigned>(masks_[index(cell)]);
      for (int direction = 0; mask >> direction != 0; ++direction) {
        if ((mask >> direction & 1U) != 0) add_side(cell, direction);
      }
    }
  }

  /// The number of corners at which a river ends on dry land. Fails if one runs in a loop.
  [[nodiscard]] std::size_t dead_ends() const {
    std::set<Place> ends;
    for (const auto& [start, first] : steps) {
      const Step* step = &first;
      std::size_t taken = 0;
      for (; steps.contains(step->to) && taken <= steps.size(); ++taken) {
        EXPECT_GE(steps.at(step->to).size, step->size);
        step = &steps.at(step->to);
      }
      EXPECT_LE(taken, steps.size()) << "a loop";
      if (!step->arrives) ends.insert(step->to);
    }
    return ends.size();
  }

  using Place = std::pair<long, long>;
  struct Step {
    Place to;
    int size = 0;
    /// At water or an open border.
    bool arrives = false;
    /// In the mean height of the cells that meet at each end.
    double rise = 0;
  };
  std::map<Place, Step> steps;

 private:
  [[nodiscard]] std::size_t index(Cell cell) const { return grid_.bounds().index(cell); }

  void add_side(Cell cell, int direction) {
    const int sides = grid_.shape() == GridShape::square ? 4 : 6;
    ASSERT_TRUE(sides == 6 || direction % 2 == 0);
    const int side = direction * sides / grid_.directions();
    const Cell other = grid_.neighbour(cell, direction).value_or(cell);
    ASSERT_NE(other, cell);
    const int back = (direction + grid_.directions() / 2) % grid_.directions();
    ASSERT_NE(static_cast<unsigned>(masks_[index(other)]) >> back & 1U, 0U);
    const EdgeFlow flow = EdgeFlow::on_side(flows_[index(cell)], side);
    const EdgeFlow across = EdgeFlow::on_side(flows_[index(other)], (side + sides / 2) % sides);
    ASSERT_GT(flow.size, 0);
    ASSERT_EQ(flow.size, across.size);
    ASSERT_NE(flow.clockwise, across.clockwise);
    if (!flow.clockwise) return;
    const Point from = grid_.corners(cell)[side];
    const Point to = grid_.corners(cell)[(side + 1) % sides];
    ASSERT_FALSE(touches_water(from)) << "a river runs along a shore, or out of the water";
    const Step step{place(to), flow.size, touches_water(to), height(to) - height(from)};
    ASSERT_TRUE(steps.emplace(place(from), step).second) << "a river forks";
  }

  [[nodiscard]] Place place(Point corner) const {
    // Twelfths of the spacing are whole numbers at every corner.
    const auto along = [](double at, long size, bool wraps) {
      return wraps ? (std::lround(12 * at) + 12 * size) % (12 * size) : std::lround(12 * at);
    };
    return {along(corner.x / grid_.spacing().x, grid_.size().width, grid_.wraps_x()),
            along(corner.y / grid_.spacing().y, grid_.size().height, grid_.wraps_y())};
  }
  [[nodiscard]] std::vector<std::optional<Cell>> cells_at(Point corner) const {
    std::vector<std::optional<Cell>> cells;
    for (const Point way : {Point{0.1, 0.1},
                            {-0.1, 0.1},
                            {0.1, -0.1},
                            {-0.1, -0.1},
                            {0.1, 0.01},
                            {-0.1, 0.01},
                            {0.01, 0.1},
                            {0.01, -0.1}}) {
      const auto cell = grid_.wrapped(grid_.cell_at({corner.x + way.x, corner.y + way.y}));
      if (std::ranges::count(cells, cell) == 0) cells.push_back(cell);
    }
    return cells;
  }
  [[nodiscard]] bool touches_water(Point corner) const {
    return std::ranges::any_of(cells_at(corner), [&](const std::optional<Cell>& cell) {
      return !cell || land_[1][index(*cell)] != 0;
    });
  }
  [[nodiscard]] double height(Point corner) const {
    const auto cells = cells_at(corner);
    double sum = 0;
    for (const std::optional<Cell>& cell : cells) sum += cell ? land_[0][index(*cell)] : 0;
    return sum / static_cast<double>(cells.size());
  }

  Grid grid_;
  Land land_;
  MapValues masks_;
  MapValues flows_;
};

TEST(EdgeRivers, EveryRiverReachesWaterOrAnOpenBorderWithoutALoop) {
  const std::vector<Grid> grids = grids_of({{24, 18}});
  for (std::uint64_t seed = 0; seed < 108; ++seed) {
    const Grid& grid = grids[seed % grids.size()];
    SCOPED_TRACE(fmt::format("seed {}, {}", seed, describe(grid)));
    const MapValues height = hills(grid, seed, 3);
    MapValues sea = below(height, seed % 4 == 0 ? -9 : -0.3F);
    // A lake at any height.
    sea[seed] = 1;
    const RiverMap rivers(grid, {height, sea, all(grid, 1)}, seed % 2 == 0 ? 1 : 3, seed);
    ASSERT_FALSE(rivers.steps.empty());
    ASSERT_EQ(rivers.dead_ends(), 0U);
  }
}

TEST(EdgeRivers, TinyMapsAndExtremeValuesKeepTheRules) {
  using Float = std::numeric_limits<float>;
  constexpr std::array extremes{0.0F, Float::min(), Float::max(), Float::lowest()};
  for (const Grid& grid :
       grids_of({{1, 1}, {2, 2}, {1, 8}, {8, 2}, {3, 3}, {4, 3}, {3, 4}, {8, 6}})) {
    SCOPED_TRACE(describe(grid));
    const MapValues wild =
        map_of(grid, [&](Cell cell) { return extremes[detail::hash_of(cell.x, cell.y) % 4]; });
    MapValues sea = all(grid, 0);
    sea[0] = 1;
    EXPECT_EQ(RiverMap(grid, {hills(grid, 1), sea, all(grid, 1)}, 0.01F).dead_ends(), 0U);
    EXPECT_EQ(RiverMap(grid, {wild, sea, wild}, 0.01F).dead_ends(), 0U);
  }
}

TEST(EdgeRivers, OnATorusWithNoSeaAllRiversEndAtOneCorner) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {20, 16}, Wrap::xy);
    EXPECT_EQ(RiverMap(grid, {hills(grid, 2), all(grid, 0), all(grid, 1)}, 3).dead_ends(), 1U);
  }
}

TEST(EdgeRivers, ARiverStartsWhereEnoughRainHasGathered) {
  for (const GridShape shape : all_shapes) {
    // All the rain falls on one cell.
    const Grid grid(shape, {12, 12}, Wrap::xy);
    const MapValues bowl = map_of(grid, [&](Cell cell) { return grid.distance(cell, {2, 2}); });
    MapValues rain = all(grid, 0);
    rain[grid.bounds().index({7, 6})] = 12;
    EXPECT_FALSE(RiverMap(grid, {bowl, all(grid, 0), rain}, 2).steps.empty());
    EXPECT_TRUE(RiverMap(grid, {bowl, all(grid, 0), rain}, 12.1F).steps.empty());
  }
}

TEST(EdgeRivers, OnPlainsAndEvenSlopesRiversWindAndJoin) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {40, 40});
    for (const Point slope : {Point{0, 0}, Point{1, 0}, Point{0, 1}}) {
      SCOPED_TRACE(fmt::format("{}, slope {},{}", describe(grid), slope.x, slope.y));
      const MapValues height = map_of(grid, [&](Cell cell) {
        return slope.x * grid.position(cell).x + slope.y * grid.position(cell).y;
      });
      const RiverMap rivers(grid, {height, all(grid, 0), all(grid, 1)}, 4);
      std::set<RiverMap::Place> reached;
      std::size_t junctions = 0;
      for (const auto& [from, step] : rivers.steps) {
        junctions += reached.insert(step.to).second ? 0 : 1;
        // The most that the varied weights of a corner's cells can make up for.
        EXPECT_LT(step.arrives ? 0 : step.rise, 0.25);
      }
      EXPECT_GT(junctions, 30U);
      EXPECT_EQ(rivers.dead_ends(), 0U);
    }
  }
}

TEST(EdgeRivers, KeepTheirBits) {
  std::uint64_t hash = 0;
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {70, 40}, Wrap::x);
    const MapValues height = hills(grid, 1);
    const auto result =
        edge_rivers(grid, {height, below(height, -0.2F), below(hills(grid, 2), 0.2F)}, 3);
    for (const detail::landform::Map& output : result.outputs) {
      const MapValues values = output.flattened();
      hash = detail::hash_bytes(std::as_bytes(std::span(values)), hash);
    }
  }
  EXPECT_EQ(hash, 3687675204901177567U);
}

void follow_edits(const Grid& grid, float sea_level, float terraces, std::uint64_t edits) {
  const auto stepped = [&](float value) {
    return terraces == 0 ? value : std::floor(value * terraces) / terraces + 0.0F;
  };
  Land land{hills(grid, 7, 3), {}, all(grid, 1)};
  std::ranges::transform(land[0], land[0].begin(), stepped);
  land[1] = below(land[0], sea_level);
  auto result = edge_rivers(grid, land, 2);
  for (std::uint64_t edit = 0; edit < edits; ++edit) {
    const std::size_t input = edit % 4 == 3 ? 1 + edit / 4 % 2 : 0;
    const Region map = grid.bounds();
    for (const Cell cell : grid.range(map.cell(detail::hash_of(edit, 1) % map.area()),
                                      static_cast<double>(edit % 3))) {
      float& value = land[input][map.index(cell)];
      value = input == 0 ? stepped(value + random_of(edit) - 0.5F) : (value == 0 ? 3.0F : 0.0F);
    }
    std::vector<detail::landform::Map> inputs = result.follower->call.inputs;
    inputs[input] = chunked(grid, land[input]);
    result = result.follower->follow(inputs, result.outputs);
    const auto fresh = edge_rivers(grid, land, 2);
    for (std::size_t i = 0; i < fresh.outputs.size(); ++i) {
      ASSERT_EQ(result.outputs[i].flattened(), fresh.outputs[i].flattened())
          << describe(grid) << ", edit " << edit << ", output " << i;
    }
  }
}

TEST(EdgeRivers, FollowingEqualsANewRun) {
  for (const Grid& grid : grids_of({{2, 8}, {4, 4}, {18, 14}})) {
    follow_edits(grid, -0.25F, 0, 16);
    follow_edits(grid, -9, 6, 16);
  }
  for (const GridShape shape : all_shapes)
    follow_edits(Grid(shape, {66, 66}, Wrap::xy), -0.3F, 12, 8);
}

TEST(EdgeRivers, AnEditKeepsThePlanesOfOtherWatersheds) {
  const Grid grid(GridShape::hex, {192, 20});
  Land land{map_of(grid, [](Cell cell) { return 0.1 * cell.y + std::abs(cell.x % 64 - 31.5); }),
            all(grid, 0), all(grid, 1)};
  const auto open = edge_rivers(grid, land, 6);
  for (std::int32_t x = 90; x < 102; ++x) land[0][grid.bounds().index({x, 8})] += 9;
  std::vector<detail::landform::Map> inputs = open.follower->call.inputs;
  inputs[0].replace(1, chunked(grid, land[0]).plane(1));
  EXPECT_EQ(open.follower->follow(inputs, open.outputs).outputs[0].chunks_unlike(open.outputs[0]),
            std::vector<std::size_t>{1});
}

}  // namespace
}  // namespace ecotone::test
