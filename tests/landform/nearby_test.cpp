#include "landform/nearby.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <functional>
#include <limits>

#include "base/simd.hpp"
#include "grid/small_grids.hpp"
#include "landform/terrain.hpp"

namespace ecotone::test {
namespace {

using detail::Chunk;
using detail::landform::Nearby;
using Field = std::function<float(Cell)>;
using Plane = std::array<float, detail::chunk_cells>;

constexpr float huge = std::numeric_limits<float>::max();

float rough(Cell cell) { return random_of(cell.x, cell.y) * 8 - 3; }
float sparse(Cell cell) { return random_of(cell.x, cell.y, 1) < 0.02F ? -2.0F : 0.0F; }

/// Checks on the way that every instruction set gives the same bits.
Plane compute(Nearby function, float radius, const Grid& grid, Chunk chunk, const Field& field) {
  const std::int32_t margin = detail::landform::margin_of(function, radius);
  const Cell origin = chunk.origin();
  const Region window{0, 0, chunk_side + 2 * margin, chunk_side + 2 * margin};
  std::vector<float> values(window.area());
  for (const auto& slice : detail::slices_of(grid, {origin.x, origin.y, 64, 64}, margin)) {
    for (const Cell at : cells_of({0, 0, slice.width, slice.height})) {
      values[window.index({slice.window_x + at.x, slice.window_y + at.y})] = field(
          slice.chunk.cell(detail::index_in_chunk(slice.chunk_x + at.x, slice.chunk_y + at.y)));
    }
  }
  alignas(64) Plane plane{};
  detail::landform::compute_nearby(function, radius, grid, chunk, values, Simd::scalar,
                                   plane.data());
  for (const Simd simd : {Simd::neon, Simd::sse4, Simd::avx2, Simd::avx512}) {
    if (detail::choose_simd(simd) != simd) continue;
    alignas(64) Plane wide{};
    detail::landform::compute_nearby(function, radius, grid, chunk, values, simd, wide.data());
    using Bits = std::array<std::uint32_t, detail::chunk_cells>;
    EXPECT_TRUE(std::bit_cast<Bits>(wide) == std::bit_cast<Bits>(plane)) << to_string(simd);
  }
  EXPECT_TRUE(std::all_of(plane.begin(), plane.end(), is_storable));
  return plane;
}

double plain_blur(const Grid& grid, Cell cell, float radius) {
  const std::vector<Cell> cells = grid.range(cell, radius);
  double sum = 0;
  for (const Cell other : cells) sum += rough(other);
  return sum / static_cast<double>(cells.size());
}

double plain_distance(const Grid& grid, Cell cell, float limit) {
  double nearest = limit;
  for (const Cell other : grid.range(cell, limit)) {
    if (sparse(other) != 0) nearest = std::min(nearest, grid.distance(cell, other));
  }
  return nearest;
}

/// Walks downhill on the squared error, from no slope at all.
double plain_slope(const Grid& grid, Cell cell, float /*radius*/) {
  std::vector<std::pair<Point, double>> rises;
  const Point here = grid.position(cell);
  for (const Cell next : Grid(grid.shape()).neighbours(cell)) {
    const Point there = grid.position(next);
    if (const auto on_map = grid.wrapped(next)) {
      rises.emplace_back(Point{there.x - here.x, there.y - here.y},
                         double{rough(*on_map)} - rough(cell));
    }
  }
  Point gradient;
  for (int round = 0; round < 120; ++round) {
    const Point before = gradient;
    for (const auto& [way, rise] : rises) {
      const double error = rise - before.x * way.x - before.y * way.y;
      gradient = {gradient.x + 0.3 * error * way.x, gradient.y + 0.3 * error * way.y};
    }
  }
  return std::hypot(gradient.x, gradient.y);
}

/// Compares the corners of the first and last chunks, and a sample of their other cells.
void expect_like(Nearby function, float radius, const Grid& grid, const Field& field,
                 double (*plain)(const Grid&, Cell, float)) {
  SCOPED_TRACE(fmt::format("{}, radius {}", describe(grid), radius));
  const Cell last = grid.finite() ? Cell{grid.size().width - 1, grid.size().height - 1}
                                  : Cell{INT32_MAX, INT32_MIN};
  const Chunk first = grid.finite() ? Chunk{} : Chunk{-1, -1};
  for (const Chunk chunk : {first, detail::chunk_of(last)}) {
    const Plane plane = compute(function, radius, grid, chunk, field);
    const Region region = detail::region_of(grid, chunk);
    const std::size_t stride = region.area() > 100 ? (radius > 20 ? 1365 : 39) : 1;
    for (std::size_t i = 0; i < region.area(); i += stride) {
      const Cell cell = region.cell(i);
      ASSERT_NEAR(plane[detail::index_in_chunk(cell)], plain(grid, cell, radius), 2e-6)
          << cell.x << "," << cell.y;
    }
    if (first == detail::chunk_of(last)) break;
  }
}

std::vector<Grid> test_grids() {
  std::vector<Grid> grids = grids_of({{1, 1}, {1, 6}, {6, 1}, {2, 2}, {5, 4}, {8, 7}, {70, 68}});
  for (const GridShape shape : all_shapes) grids.emplace_back(shape);
  return grids;
}

TEST(Slope, IsTheLeastSquaresGradient) {
  for (const Grid& grid : test_grids()) expect_like(Nearby::slope, 0, grid, rough, plain_slope);
}

TEST(Slope, OfAPlaneIsExactUpToTheBorder) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {9, 8});
    const Plane plane = compute(Nearby::slope, 0, grid, {}, [&](Cell cell) {
      return static_cast<float>(3 * grid.position(cell).x - 4 * grid.position(cell).y);
    });
    for (const Cell cell : cells_of(grid.bounds())) {
      ASSERT_NEAR(plane[detail::index_in_chunk(cell)], 5, 1e-5);
    }
  }
}

TEST(Blur, IsTheMeanOfTheRange) {
  for (const Grid& grid : test_grids()) {
    for (const float radius : {0.0F, 1.0F, 1.5F, 2.9F, 7.0F}) {
      expect_like(Nearby::blur, radius, grid, rough, plain_blur);
    }
  }
}

TEST(DistanceTo, IsTheCappedGridDistance) {
  for (const Grid& grid : test_grids()) {
    for (const float limit : {0.0F, 0.5F, 1.5F, 4.3F, 9.0F}) {
      expect_like(Nearby::distance_to, limit, grid, sparse, plain_distance);
    }
  }
}

TEST(Nearby, ReachesAsFarAsTheLimit) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    expect_like(Nearby::blur, 70.5F, grid, rough, plain_blur);
    const Cell mark{-170, 200};
    const Plane plane =
        compute(Nearby::distance_to, 256, grid, {}, [&](Cell cell) { return cell == mark; });
    for (const Cell cell : cells_of({0, 0, 64, 64})) {
      ASSERT_FLOAT_EQ(plane[detail::index_in_chunk(cell)],
                      std::min(grid.distance(cell, mark), 256.0));
    }
  }
}

TEST(Blur, KeepsAConstant) {
  for (const float constant : {0.1F, -huge, std::numeric_limits<float>::min()}) {
    for (const GridShape shape : all_shapes) {
      const float radius = constant > 0.01F ? 256 : 5;
      const Plane plane =
          compute(Nearby::blur, radius, Grid(shape, {300, 64}), {}, [&](Cell) { return constant; });
      EXPECT_EQ(std::count(plane.begin(), plane.end(), constant), std::ssize(plane));
    }
  }
}

TEST(Nearby, AHugeValueSpoilsNothingOutOfReach) {
  const Cell spike{20, 30};
  for (const GridShape shape : all_shapes) {
    for (const auto& [function, radius] : {std::pair(Nearby::blur, 6.5F), {Nearby::slope, 1.0F}}) {
      const Grid grid(shape);
      const Plane clean = compute(function, radius, grid, {}, rough);
      const Plane spiked = compute(function, radius, grid, {},
                                   [&](Cell cell) { return cell == spike ? huge : rough(cell); });
      for (const Cell cell : cells_of({0, 0, 64, 64})) {
        const std::size_t i = detail::index_in_chunk(cell);
        if (cell != spike) {
          ASSERT_EQ(clean[i] == spiked[i], grid.distance(cell, spike) > radius);
        }
      }
    }
  }
}

TEST(Nearby, ResultsSaturateAndNeverTurnDenormal) {
  for (const float size : {huge, std::numeric_limits<float>::min()}) {
    for (const Grid& grid : grids_of({{6, 6}})) {
      const Field field = [&](Cell cell) { return rough(cell) > 1 ? size : -size; };
      for (const Nearby function : {Nearby::slope, Nearby::blur}) {
        const Plane plane = compute(function, 2, grid, {}, field);
        EXPECT_TRUE(std::all_of(plane.begin(), plane.end(), is_storable));
      }
    }
  }
}

TEST(Nearby, BitsDoNotDependOnChunkBorders) {
  // Values of very different sizes, so that another order of sums would round otherwise.
  const auto wild = [](Cell cell) { return std::ldexp(rough(cell), sparse(cell) != 0 ? 60 : 0); };
  for (const GridShape shape : all_shapes) {
    for (const Nearby function : {Nearby::slope, Nearby::blur}) {
      const Plane plain = compute(function, 9.5F, Grid(shape), {}, wild);
      const Plane moved = compute(function, 9.5F, Grid(shape), {},
                                  [&](Cell cell) { return wild({cell.x + 22, cell.y + 38}); });
      for (const Cell cell : cells_of({0, 0, 42, 26})) {
        ASSERT_EQ(moved[detail::index_in_chunk(cell)],
                  plain[detail::index_in_chunk(cell.x + 22, cell.y + 38)]);
      }
    }
  }
}

}  // namespace
}  // namespace ecotone::test
