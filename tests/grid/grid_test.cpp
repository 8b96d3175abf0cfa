#include "ecotone/grid.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <queue>
#include <set>

#include "ecotone/error.hpp"
#include "grid/chunk.hpp"
#include "grid/small_grids.hpp"

namespace ecotone::test {
namespace {

constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();
constexpr std::int32_t highest = std::numeric_limits<std::int32_t>::max();
constexpr double full_turn = 2 * std::numbers::pi;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

std::vector<Grid> small_grids() {
  return grids_of({{1, 1}, {1, 4}, {2, 2}, {5, 1}, {3, 6}, {6, 3}, {7, 5}, {8, 8}});
}

double apart(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

std::vector<Cell> sorted(std::vector<Cell> cells) {
  std::sort(cells.begin(), cells.end(),
            [](Cell a, Cell b) { return std::pair(a.y, a.x) < std::pair(b.y, b.x); });
  return cells;
}

/// Dijkstra between cells whose centres lie less than 1.5 apart.
std::vector<double> walked_from(const Grid& grid, Cell start) {
  const Region map = grid.bounds();
  std::vector<double> costs(map.area(), 1e9);
  std::priority_queue<std::pair<double, std::size_t>> open;
  open.emplace(0, map.index(start));
  while (!open.empty()) {
    const auto [gain, index] = open.top();
    open.pop();
    if (-gain >= costs[index]) continue;
    costs[index] = -gain;
    const Cell cell = map.cell(index);
    for (const Cell next : cells_of({cell.x - 1, cell.y - 1, 3, 3})) {
      const double step = apart(grid.position(cell), grid.position(next));
      const auto on_map = grid.wrapped(next);
      if (on_map && step < 1.5) open.emplace(gain - step, map.index(*on_map));
    }
  }
  return costs;
}

std::vector<Cell> cells_between(const Grid& grid, const std::vector<double>& costs, double above,
                                double up_to) {
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (costs[i] > above + 1e-9 && costs[i] <= up_to + 1e-9) cells.push_back(grid.bounds().cell(i));
  }
  return cells;
}

template <class Call>
void expect_refused(ErrorKind kind, Call call) {
  try {
    static_cast<void>(call());
    ADD_FAILURE() << "not refused";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
  }
}

TEST(Grid, CentresLieWhereTheLayoutSays) {
  const double pitch = std::sqrt(0.75);
  EXPECT_LT(apart(Grid(GridShape::hex).position({2, -3}), {2.5, -3 * pitch}), 1e-12);
  EXPECT_LT(apart(Grid(GridShape::hex_flat).position({-3, 2}), {-3 * pitch, 2.5}), 1e-12);
  EXPECT_EQ(Grid(GridShape::square).position({-3, 2}), (Point{-3, 2}));
  EXPECT_EQ(Grid(GridShape::hex).spacing(), (Point{1, pitch}));
  EXPECT_EQ(Grid(GridShape::hex_flat).spacing(), (Point{pitch, 1}));
}

TEST(Grid, DistancesRangesRingsAndNeighboursEqualAWalk) {
  for (const Grid& grid : small_grids()) {
    SCOPED_TRACE(describe(grid));
    for (const Cell from : cells_of(grid.bounds())) {
      const std::vector<double> costs = walked_from(grid, from);
      for (const Cell to : cells_of(grid.bounds())) {
        ASSERT_NEAR(grid.distance(from, to), costs[grid.bounds().index(to)], 1e-9);
      }
      ASSERT_EQ(sorted(grid.neighbours(from)), cells_between(grid, costs, 0, 1));
      const Cell alias{from.x - (grid.wraps_x() ? 3 * grid.size().width : 0),
                       from.y + (grid.wraps_y() ? 5 * grid.size().height : 0)};
      for (const double radius : {0.0, 1.0, 1.5, 2.0, 3.9, 1e30}) {
        ASSERT_EQ(sorted(grid.range(alias, radius)), cells_between(grid, costs, -1, radius));
      }
      for (int radius = 0; radius < 11; ++radius) {
        ASSERT_EQ(sorted(grid.ring(alias, radius)), cells_between(grid, costs, radius - 1, radius));
      }
    }
  }
}

TEST(Grid, RingsGoClockwiseAndAddUpToARange) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    const Cell centre{-7, 3};
    const Point middle = grid.position(centre);
    const auto angle_of = [&](Cell cell) {
      return std::atan2(grid.position(cell).y - middle.y, grid.position(cell).x - middle.x);
    };
    std::vector<Cell> all{centre};
    for (int radius = 1; radius <= 30; ++radius) {
      const std::vector<Cell> ring = grid.ring(centre, radius);
      double turned = 0;
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const double turn =
            std::remainder(angle_of(ring[(i + 1) % ring.size()]) - angle_of(ring[i]), full_turn);
        ASSERT_GT(turn, 0);
        turned += turn;
      }
      ASSERT_NEAR(turned, full_turn, 1e-9);
      all.insert(all.end(), ring.begin(), ring.end());
    }
    EXPECT_EQ(sorted(all), grid.range(centre, 30));
  }
}

TEST(Grid, LinesAreShortestUnbrokenAndReversible) {
  for (const Grid& grid : small_grids()) {
    SCOPED_TRACE(describe(grid));
    for (const Cell from : cells_of(grid.bounds())) {
      for (const Cell to : cells_of(grid.bounds())) {
        std::vector<Cell> line = grid.line(from, to);
        ASSERT_EQ(line.front(), from);
        ASSERT_EQ(line.back(), to);
        double length = 0;
        for (std::size_t i = 1; i < line.size(); ++i) {
          const double step = grid.distance(line[i - 1], line[i]);
          ASSERT_TRUE(step >= 1 && step < 1.5);
          length += step;
        }
        ASSERT_NEAR(length, grid.distance(from, to), 1e-9);
        std::reverse(line.begin(), line.end());
        ASSERT_EQ(grid.line(to, from), line);
      }
    }
  }
}

TEST(Grid, LinesAreStraight) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    for (const Cell to : grid.ring({}, 23)) {
      const Point end = grid.position(to);
      for (const Cell cell : grid.line({}, to)) {
        const Point at = grid.position(cell);
        ASSERT_LE(std::abs(at.x * end.y - at.y * end.x) / apart({}, end), 0.5 + 1e-9);
      }
    }
  }
}

TEST(Grid, APositionBelongsToTheNearestCentre) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    for (const Cell sample : cells_of({-25, -25, 50, 50})) {
      const Point at{sample.x * 0.0917, sample.y * 0.1013};
      const double found = apart(at, grid.position(grid.cell_at(at)));
      for (const Cell other : cells_of({-4, -4, 9, 9})) {
        ASSERT_LE(found, apart(at, grid.position(other)) + 1e-12);
      }
    }
  }
}

TEST(Grid, CornersBoundTheEdgesTowardsNeighbours) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    for (const Cell cell : cells_of({-1, -1, 2, 2})) {
      const auto corners = grid.corners(cell);
      const auto neighbours = grid.neighbours(cell);
      ASSERT_EQ(corners.size(), neighbours.size());
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point a = corners[i], b = corners[(i + 1) % corners.size()];
        const Point here = grid.position(cell), there = grid.position(neighbours[i]);
        EXPECT_LT(apart({a.x + b.x, a.y + b.y}, {here.x + there.x, here.y + there.y}), 1e-12);
        EXPECT_NEAR(apart(a, here), apart(a, there), 1e-12);
        EXPECT_GT((a.x - here.x) * (b.y - here.y), (a.y - here.y) * (b.x - here.x));
      }
    }
  }
}

TEST(Grid, AxialsTurnClockwise) {
  const Grid grid;
  const auto around = grid.neighbours({});
  for (int turn = -6; turn < 12; ++turn) {
    EXPECT_EQ(grid.from_axial(Axial{1, 0}.rotated(turn)), around[(turn + 6) % 6]);
    EXPECT_EQ((Axial{5, -2}.rotated(turn).length()), 5);
  }
}

TEST(Grid, WorksAtTheEndsOfTheIntegers) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    for (const Cell cell : {Cell{lowest, lowest}, Cell{highest, lowest}, Cell{highest, highest}}) {
      EXPECT_EQ(grid.from_axial(grid.to_axial(cell)), cell);
      EXPECT_EQ(grid.cell_at(grid.position(cell)), cell);
      EXPECT_LE(grid.neighbours(cell).size(), 3U);
      EXPECT_EQ(grid.range(cell, 1).size(), grid.neighbours(cell).size() + 1);
      EXPECT_EQ(sorted(grid.ring(cell, 1)), sorted(grid.neighbours(cell)));
    }
    EXPECT_EQ(grid.distance({lowest, 0}, {highest, 0}), 0x1p32 - 1);
    EXPECT_EQ(grid.line({highest, highest - 8}, {highest, highest}).size(), 9U);
  }
  EXPECT_EQ(Grid(GridShape::hex, {10, 6}, Wrap::xy).wrapped({lowest, highest}), (Cell{2, 1}));
}

TEST(Grid, RefusesWhatMakesNoSense) {
  constexpr ErrorKind argument = ErrorKind::argument;
  expect_refused(argument, [] { return Grid(GridShape::hex, {0, 4}); });
  expect_refused(argument, [] { return Grid(GridShape::hex, {4, 5}, Wrap::xy); });
  expect_refused(argument, [] { return Grid(GridShape::hex_flat, {5, 4}, Wrap::x); });
  expect_refused(argument, [] { return Grid().bounds(); });
  expect_refused(argument, [] { return Grid().range({}, -1); });
  expect_refused(argument, [] { return Grid().range({}, nan); });
  expect_refused(argument, [] { return Grid().ring({}, -1); });
  expect_refused(argument, [] { return Grid().cell_at({nan, 0}); });
  expect_refused(argument, [] { return Grid().cell_at({0, 3e9}); });
  expect_refused(argument, [] { return Grid().from_axial({highest, 2}); });
  expect_refused(argument, [] { return Grid().from_axial({INT64_MAX, INT64_MAX}); });
}

TEST(Grid, RefusesWhatIsTooLarge) {
  expect_refused(ErrorKind::limit, [] { return Grid(GridShape::hex, {65'537, 1}); });
  expect_refused(ErrorKind::limit, [] { return Grid(GridShape::hex, {65'536, 65'536}); });
  expect_refused(ErrorKind::limit, [] { return Grid().range({}, 1e300); });
  expect_refused(ErrorKind::limit, [] { return Grid().ring({}, highest); });
  expect_refused(ErrorKind::limit, [] { return Grid().line({lowest, lowest}, {highest, 0}); });
}

void expect_slices_cover(const Grid& grid, Region region, std::int32_t margin) {
  const Region window{0, 0, region.width + 2 * margin, region.height + 2 * margin};
  std::vector<std::optional<Cell>> found(window.area());
  for (const detail::ChunkSlice& slice : detail::slices_of(grid, region, margin)) {
    ASSERT_LE(slice.chunk_x + slice.width, chunk_side);
    ASSERT_LE(slice.chunk_y + slice.height, chunk_side);
    for (const Cell at : cells_of({0, 0, slice.width, slice.height})) {
      auto& cell = found.at(window.index({slice.window_x + at.x, slice.window_y + at.y}));
      ASSERT_FALSE(cell);
      cell = slice.chunk.cell(detail::index_in_chunk(slice.chunk_x + at.x, slice.chunk_y + at.y));
    }
  }
  for (const Cell at : cells_of(window)) {
    const std::int64_t x = std::int64_t{region.x} - margin + at.x;
    const std::int64_t y = std::int64_t{region.y} - margin + at.y;
    const Cell cell{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
    const bool exists = cell.x == x && cell.y == y;
    ASSERT_TRUE(found[window.index(at)] == (exists ? grid.wrapped(cell) : std::nullopt));
  }
}

TEST(Chunks, SlicesCoverAWindowExactly) {
  std::vector<Grid> grids = grids_of({{1, 2}, {6, 5}, {64, 64}, {130, 70}});
  grids.emplace_back();
  for (const Grid& grid : grids) {
    SCOPED_TRACE(describe(grid));
    expect_slices_cover(grid, {0, 0, 64, 64}, 0);
    expect_slices_cover(grid, {-70, -3, 150, 9}, 2);
    expect_slices_cover(grid, {63, 63, 2, 2}, 40);
  }
  expect_slices_cover(Grid(), {highest - 63, lowest, 64, 64}, 3);
}

TEST(Chunks, NearChunksAreThoseOfTheCellsInReach) {
  for (const Grid& grid : grids_of({{194, 130}})) {
    for (const detail::Chunk chunk : {detail::Chunk{0, 0}, detail::Chunk{.y = 2, .x = 3}}) {
      for (const std::int32_t reach : {0, 2, 3, 65}) {
        const Region own = detail::region_of(grid, chunk);
        std::set<detail::Chunk> expected;
        for (const Cell cell : cells_of(
                 {own.x - reach, own.y - reach, own.width + 2 * reach, own.height + 2 * reach})) {
          if (const auto on_map = grid.wrapped(cell)) expected.insert(detail::chunk_of(*on_map));
        }
        ASSERT_EQ(detail::chunks_near(grid, chunk, reach),
                  std::vector(expected.begin(), expected.end()));
      }
    }
  }
}

}  // namespace
}  // namespace ecotone::test
