#include "landform/upwind.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cfloat>
#include <functional>

#include "base/simd.hpp"
#include "ecotone/world.hpp"
#include "grid/geometry.hpp"
#include "grid/small_grids.hpp"
#include "landform/terrain.hpp"

namespace ecotone::test {
namespace {

using CellValue = std::function<float(Cell)>;
using CellWind = std::function<Point(Cell)>;

float bumpy(Cell cell) { return random_of(cell.x, cell.y) * 8 - 3; }

Point gusty(Cell cell) {
  return {random_of(cell.x, cell.y, 1) * 3 - 1.5F, random_of(cell.x, cell.y, 2) * 3 - 1.5F};
}

/// Checks on the way that every instruction set gives the same bits.
std::vector<float> upwind_of(const Grid& grid, detail::Chunk chunk, const CellValue& value,
                             const CellWind& wind) {
  std::vector<float> window;
  for (const Cell at : cells_of({-1, -1, chunk_side + 2, chunk_side + 2})) {
    const auto cell = detail::wrap_cell(
        grid, {std::int64_t{chunk.origin().x} + at.x, std::int64_t{chunk.origin().y} + at.y});
    window.push_back(cell ? value(*cell) : 0);
  }
  std::vector<float> dx(detail::chunk_cells);
  std::vector<float> dy(detail::chunk_cells);
  for (std::size_t i = 0; i < detail::chunk_cells; ++i) {
    const Point vector = wind(chunk.cell(i));
    dx[i] = static_cast<float>(vector.x);
    dy[i] = static_cast<float>(vector.y);
  }
  std::vector<float> first;
  for (const Simd simd : {Simd::scalar, Simd::neon, Simd::sse4, Simd::avx2, Simd::avx512}) {
    if (detail::choose_simd(simd) != simd) continue;
    std::vector<float> plane(detail::chunk_cells);
    detail::landform::compute_upwind(grid, chunk, window, dx.data(), dy.data(), simd, plane.data());
    EXPECT_TRUE(std::ranges::all_of(plane, is_storable));
    if (first.empty()) first = plane;
    EXPECT_TRUE(plane == first) << to_string(simd);
  }
  return first;
}

/// The value at an offset from a cell; the cell's own past a border.
float value_at(const Grid& grid, Cell cell, Axial offset, const CellValue& value) {
  const Axial there = detail::axial_of(grid.shape(), {cell.x, cell.y}) + offset;
  return value(detail::wrap_cell(grid, detail::cell_of(grid.shape(), there)).value_or(cell));
}

/// On squares, a sum of tent functions. On hexes, solves for the weights in each of six triangles.
double plain_upwind(const Grid& grid, Cell cell, const CellValue& value, Point wind) {
  const Point to{-wind.x, -wind.y};
  if (grid.shape() == GridShape::square) {
    const double length = std::max({1.0, std::abs(to.x), std::abs(to.y)});
    double sum = 0;
    for (const Cell step : cells_of({-1, -1, 3, 3})) {
      sum += std::max(0.0, 1 - std::abs(to.x / length - step.x)) *
             std::max(0.0, 1 - std::abs(to.y / length - step.y)) *
             value_at(grid, cell, {step.x, step.y}, value);
    }
    return sum;
  }
  for (int turn = 0; turn < 6; ++turn) {
    const std::array steps{Axial{1, 0}.rotated(turn), Axial{1, 0}.rotated(turn + 1)};
    const Point p = detail::vector_of(grid.shape(), steps[0]);
    const Point q = detail::vector_of(grid.shape(), steps[1]);
    const double of_p = (to.x * q.y - to.y * q.x) / (p.x * q.y - p.y * q.x);
    const double of_q = (p.x * to.y - p.y * to.x) / (p.x * q.y - p.y * q.x);
    if (of_p < 0 || of_q < 0) continue;
    const double here = value(cell);
    return here + (of_p * (value_at(grid, cell, steps[0], value) - here) +
                   of_q * (value_at(grid, cell, steps[1], value) - here)) /
                      std::max(1.0, of_p + of_q);
  }
  return FLT_MAX;
}

TEST(Upwind, InterpolatesBetweenCentres) {
  std::vector<Grid> grids = grids_of({{1, 1}, {1, 6}, {6, 1}, {2, 2}, {64, 64}, {70, 66}});
  for (const GridShape shape : all_shapes) grids.emplace_back(shape);
  for (const Grid& grid : grids) {
    const Cell last = grid.finite() ? Cell{grid.size().width - 1, grid.size().height - 1}
                                    : Cell{INT32_MAX, INT32_MIN};
    for (const detail::Chunk chunk : {detail::Chunk{}, detail::chunk_of(last)}) {
      const std::vector<float> plane = upwind_of(grid, chunk, bumpy, gusty);
      for (const Cell cell : cells_of(detail::region_of(grid, chunk))) {
        ASSERT_NEAR(plane[detail::index_in_chunk(cell)],
                    plain_upwind(grid, cell, bumpy, gusty(cell)), 2e-4)
            << describe(grid) << " at " << cell.x << "," << cell.y;
      }
      if (detail::chunk_of(last) == detail::Chunk{}) break;
    }
  }
}

TEST(Upwind, AVectorToANeighbourGivesExactlyItsValue) {
  const CellValue wild = [](Cell cell) { return bumpy(cell) > 1 ? FLT_MAX : bumpy(cell) * 1e-20F; };
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {8, 6}, Wrap::x);
    for (const Cell step : cells_of({-1, -1, 3, 3})) {
      if (shape != GridShape::square && step.x * step.y > 0) continue;
      const Point way = detail::vector_of(shape, {step.x, step.y});
      for (const double length : {1.0, 7.0, 3e38}) {
        const std::vector<float> plane = upwind_of(
            grid, {}, wild, [&](Cell) { return Point{-length * way.x, -length * way.y}; });
        for (const Cell cell : cells_of(grid.bounds())) {
          ASSERT_EQ(plane[detail::index_in_chunk(cell)],
                    value_at(grid, cell, {step.x, step.y}, wild))
              << describe(grid) << " by " << step.x << "," << step.y;
        }
      }
    }
  }
}

TEST(Upwind, KeepsAConstantUpToTheBorder) {
  for (const float constant : {0.1F, -FLT_MAX, FLT_MAX, FLT_MIN}) {
    for (const GridShape shape : all_shapes) {
      const std::vector<float> plane =
          upwind_of(Grid(shape, {64, 64}), {}, [&](Cell) { return constant; }, gusty);
      EXPECT_EQ(std::ranges::count(plane, constant), std::ssize(plane));
    }
  }
}

Recipe windy_recipe(const Grid& grid, std::string_view rest) {
  return Recipe::parse(
      fmt::format("world = {{ grid = '{}', wrap = '{}', size = [{}, {}] }}\nbiome.plain = {{}}\n{}",
                  enum_names<GridShape>[static_cast<std::size_t>(grid.shape())],
                  enum_names<Wrap>[static_cast<std::size_t>(grid.wrap())], grid.size().width,
                  grid.size().height, rest));
}

TEST(Upwind, AFormulaFollowsItsArgumentsAcrossSeamsAndWraps) {
  for (const Grid& grid : grids_of({{70, 66}})) {
    World world(windy_recipe(grid, R"toml(
      variables.gust = 0
      [fields]
      v = "8 * random(0) - 3"
      dx = "3 * random(1) - 1.5"
      dy = "3 * random(2) - 1.5 + gust"
      carried = "upwind(v, dx, dy)")toml"));
    const auto expect_plain = [&](const char* formula) {
      const Region map = grid.bounds();
      const std::vector<float> v = world.read_values("v", map);
      const std::vector<float> dx = world.read_values("dx", map);
      const std::vector<float> dy = world.read_values("dy", map);
      const std::vector<float> carried = world.read_values(formula, map);
      const CellValue value = [&](Cell cell) { return v[map.index(cell)]; };
      for (std::size_t i = 0; i < map.area(); ++i) {
        ASSERT_NEAR(carried[i], plain_upwind(grid, map.cell(i), value, {dx[i], dy[i]}), 5e-4)
            << describe(grid) << " at tick " << world.tick() << ", cell " << i;
      }
    };
    expect_plain("carried");
    for (const Event& event :
         std::vector<Event>{Edit{.name = "v", .at = {63, 63}, .amount = 9},
                            Edit{.name = "v", .at = {0, 0}, .radius = 1, .amount = -9},
                            Edit{.name = "dx", .at = {64, 5}, .radius = 1, .amount = 0.7F},
                            SetVariable{"gust", 0.5F}}) {
      world.queue(event);
      world.step();
      expect_plain("carried");
    }
    expect_plain("upwind(v, dx + 0, dy)");
  }
}

}  // namespace
}  // namespace ecotone::test
