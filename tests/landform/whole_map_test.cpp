#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <numbers>
#include <numeric>

#include "grid/small_grids.hpp"
#include "landform/river_checks.hpp"
#include "landform/terrain.hpp"

namespace ecotone::test {
namespace {

MapValues constant(const Grid& grid, float value) { return MapValues(grid.bounds().area(), value); }

double sum_of(const MapValues& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Few different values, so full of plains and ties.
MapValues terraces(const Grid& grid, std::uint64_t seed, int levels) {
  return map_of(grid, [&](Cell cell) {
    return std::floor(random_of(seed, cell.x, cell.y) * static_cast<float>(levels)) - 1;
  });
}

Waters waters_of(const Grid& grid, std::uint64_t seed, const MapValues& height,
                 const MapValues& sea) {
  const auto maps = run_family("drain_x", {grid, seed, nullptr, {height, sea}});
  return {.sea = sea, .lake = maps[1], .level = maps[0], .x = maps[2], .y = maps[3]};
}

std::vector<Grid> small_grids() {
  return grids_of({{1, 1}, {1, 6}, {6, 1}, {2, 2}, {2, 7}, {3, 4}, {14, 12}});
}

TEST(Rank, IsTheShareOfLowerCells) {
  const Grid grid(GridShape::hex, {31, 17});
  MapValues values = hills(grid, 1);
  const MapValues ties = terraces(grid, 2, 4);
  std::copy_n(ties.begin(), 200, values.begin());
  values[300] = std::numeric_limits<float>::max();
  values[301] = std::numeric_limits<float>::lowest();
  values[302] = -0.0F;
  const MapValues ranks = run("rank", {grid, 0, nullptr, {values}});
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto lower =
        std::count_if(values.begin(), values.end(), [&](float v) { return v < values[i]; });
    ASSERT_EQ(ranks[i], static_cast<float>(lower) / static_cast<float>(values.size()));
  }
}

TEST(Areas, EqualAFloodFill) {
  std::vector<Grid> grids = small_grids();
  for (const Grid& grid : grids_of({{130, 66}})) grids.push_back(grid);
  for (const Grid& grid : grids) {
    SCOPED_TRACE(describe(grid));
    const Region map = grid.bounds();
    MapValues values = terraces(grid, 3, 3);
    // Wide areas that span chunks, among the specks.
    const MapValues wide = hills(grid, 3);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = wide[i] > 0.1F ? 1 : values[i];
    std::vector<std::vector<Cell>> areas;
    std::vector<bool> seen(map.area());
    for (const Cell start : cells_of(map)) {
      if (seen[map.index(start)]) continue;
      seen[map.index(start)] = true;
      std::vector<Cell>& area = areas.emplace_back(1, start);
      for (std::size_t i = 0; i < area.size(); ++i) {
        for (const Cell next : grid.neighbours(area[i])) {
          if (seen[map.index(next)] || values[map.index(next)] != values[map.index(start)])
            continue;
          seen[map.index(next)] = true;
          area.push_back(next);
        }
      }
    }
    std::sort(areas.begin(), areas.end(), [&](const auto& a, const auto& b) {
      return std::pair(b.size(), map.index(a[0])) < std::pair(a.size(), map.index(b[0]));
    });
    const MapValues ids = run("area_id", {grid, 0, nullptr, {values}});
    const MapValues sizes = run("area_size", {grid, 0, nullptr, {values}});
    const MapValues summed = terraces(grid, 4, 100);
    const MapValues sums = run("area_sum", {grid, 0, nullptr, {summed, values}});
    for (std::size_t id = 0; id < areas.size(); ++id) {
      float sum = 0;
      for (const Cell cell : areas[id]) sum += summed[map.index(cell)];
      for (const Cell cell : areas[id]) {
        ASSERT_EQ(sums[map.index(cell)], sum);
        ASSERT_EQ(ids[map.index(cell)], id);
        ASSERT_EQ(sizes[map.index(cell)], areas[id].size());
      }
    }
  }
}

/// Floods all land, then lets it run off until nothing changes.
MapValues plain_fill(const Grid& grid, const MapValues& height, const MapValues& sea) {
  const Region map = grid.bounds();
  MapValues level = constant(grid, 1e9F);
  for (bool changed = true; changed;) {
    const MapValues before = level;
    for (const Cell cell : cells_of(map)) {
      const std::size_t i = map.index(cell);
      if (sea[i] != 0 || on_open_border(grid, cell)) level[i] = height[i];
      for (const Cell next : grid.range(cell, 1.5)) {
        level[i] = std::min(level[i], std::max(height[i], level[map.index(next)]));
      }
    }
    changed = level != before;
  }
  return level;
}

TEST(Drainage, FillsHollowsToTheirLowestPass) {
  for (const Grid& grid : small_grids()) {
    for (const int levels : {3, 12, 500}) {
      SCOPED_TRACE(describe(grid));
      MapValues height = terraces(grid, 4, levels);
      height[0] = -1;
      const MapValues sea = below(height, 0);
      const Waters waters = waters_of(grid, 1, height, sea);
      ASSERT_EQ(waters.level, plain_fill(grid, height, sea));
      for (std::size_t i = 0; i < height.size(); ++i) {
        ASSERT_EQ(waters.lake[i], waters.level[i] - height[i]);
      }
      expect_sound_rivers(grid, waters);
    }
  }
}

TEST(Drainage, RiversEndWellOverAHundredSeeds) {
  for (const Grid& grid : grids_of({{36, 28}})) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", describe(grid), seed));
      MapValues height = hills(grid, seed, 3, 3);
      const MapValues sea = below(height, seed % 4 == 0 ? -9 : -0.1F);
      if (seed % 3 == 0) height = run("erode", {grid, seed, nullptr, {height, sea}});
      ASSERT_NO_FATAL_FAILURE(expect_sound_rivers(grid, waters_of(grid, seed, height, sea)));
    }
  }
}

TEST(Drainage, ASeaAboveTheLandStillTakesItsWater) {
  for (const Grid& grid : grids_of({{14, 12}})) {
    expect_sound_rivers(grid, waters_of(grid, 1, hills(grid, 1), below(hills(grid, 2), -0.2F)));
  }
}

TEST(Drainage, FlowIsAllTheRainUpstream) {
  for (const Grid& grid : small_grids()) {
    const Region map = grid.bounds();
    const MapValues height = hills(grid, 5), sea = below(height, -0.2F),
                    rain = terraces(grid, 6, 9);
    const Waters waters = waters_of(grid, 7, height, sea);
    MapValues expected = constant(grid, 0);
    for (std::size_t start = 0; start < map.area(); ++start) {
      for (std::size_t at = start, last = map.area(); at != last && sea[at] == 0;) {
        expected[at] += std::max(rain[start], 0.0F);
        last = std::exchange(at, map.index(waters.downstream(at)));
      }
    }
    ASSERT_EQ(run("water_flow", {grid, 7, nullptr, {height, sea, rain}}), expected)
        << describe(grid);
  }
}

TEST(Drainage, RiversOnSquaresNeverCross) {
  const Grid grid(GridShape::square, {40, 40}, Wrap::xy);
  const Region map = grid.bounds();
  for (const MapValues& height : {hills(grid, 1), terraces(grid, 1, 2), constant(grid, 1)}) {
    const Waters waters = waters_of(grid, 1, height, constant(grid, 0));
    int diagonals = 0;
    for (const Cell cell : cells_of(map)) {
      const Cell next = waters.downstream(map.index(cell));
      if (next.x == cell.x || next.y == cell.y) continue;
      ++diagonals;
      const Cell one{cell.x, next.y}, other{next.x, cell.y};
      ASSERT_NE(waters.downstream(map.index(one)), other);
      ASSERT_NE(waters.downstream(map.index(other)), one);
    }
    EXPECT_GT(diagonals, 100);
  }
}

TEST(Drainage, RiversOnAConeFavourNoDirection) {
  // Sectors of 15°, every other one centred on an axis or a diagonal of some grid.
  constexpr int sectors = 24;
  constexpr int seeds = 120;
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {76, 76});
    const Point peak = grid.position({38, 38});
    const auto from_peak = [&](Cell cell) {
      return Point{grid.position(cell).x - peak.x, grid.position(cell).y - peak.y};
    };
    const MapValues height = map_of(
        grid, [&](Cell cell) { return 30 - std::hypot(from_peak(cell).x, from_peak(cell).y); });
    const MapValues sea = below(height, 0), rain = constant(grid, 1);
    MapValues flow = constant(grid, 0);
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const MapValues more = run("water_flow", {grid, seed, nullptr, {height, sea, rain}});
      for (std::size_t i = 0; i < flow.size(); ++i) flow[i] += more[i];
    }
    // A cell at distance r drains about r / 2 cells if no direction is favoured.
    std::array<double, sectors> found{}, fair{};
    for (std::size_t i = 0; i < flow.size(); ++i) {
      if (height[i] < 3 || height[i] > 18) continue;
      const Point at = from_peak(grid.bounds().cell(i));
      const auto sector = std::lround(std::atan2(at.y, at.x) / std::numbers::pi * sectors / 2);
      found[(sector + sectors) % sectors] += flow[i];
      fair[(sector + sectors) % sectors] += 30 - height[i];
    }
    const double mean = std::accumulate(found.begin(), found.end(), 0.0) /
                        std::accumulate(fair.begin(), fair.end(), 0.0);
    for (int sector = 0; sector < sectors; ++sector) {
      EXPECT_NEAR(found[sector] / fair[sector] / mean, 1, 0.15) << describe(grid) << ", " << sector;
    }
  }
}

TEST(Drainage, RiversOnAPlainWanderAndJoin) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {60, 60}, Wrap::xy);
    const Region map = grid.bounds();
    const MapValues height = constant(grid, 1);
    const MapValues sea = map_of(grid, [](Cell cell) { return cell.x == 0; });
    const Waters waters = waters_of(grid, 3, height, sea);
    expect_sound_rivers(grid, waters);
    int straight = 0;
    for (const Cell cell : cells_of({3, 3, 54, 54})) {
      const Cell next = waters.downstream(map.index(cell));
      const Cell after = waters.downstream(map.index(next));
      straight += grid.to_axial(next) * 2 == grid.to_axial(cell) + grid.to_axial(after) ? 1 : 0;
    }
    EXPECT_LT(straight, 54 * 54 / 2);
    // Parallel lines would gather 30 cells each.
    const MapValues flow = run("water_flow", {grid, 3, nullptr, {height, sea, height}});
    EXPECT_GT(*std::max_element(flow.begin(), flow.end()), 200);
  }
}

TEST(Erosion, OnlyRemovesLandAndSaysHowMuch) {
  for (const Grid& grid : small_grids()) {
    const MapValues height = hills(grid, 8), sea = below(height, 0);
    EXPECT_EQ(run("erode", {grid, 1, nullptr, {height, sea}, {0, 0}}), height);
    const auto maps = run_family("erode", {grid, 1, nullptr, {height, sea}, {16, 1}});
    for (std::size_t i = 0; i < height.size(); ++i) {
      ASSERT_LE(maps[0][i], height[i]);
      ASSERT_GE(maps[0][i], sea[i] != 0 ? height[i] : 0);
      ASSERT_EQ(maps[1][i], height[i] - maps[0][i]);
    }
  }
}

TEST(Erosion, CutsDeepestAlongRiversAndOpensHollows) {
  for (const Grid& grid : grids_of({{64, 64}})) {
    SCOPED_TRACE(describe(grid));
    const MapValues height = hills(grid, 9, 3, 5), sea = below(height, -0.25F);
    const auto maps = run_family("erode", {grid, 1, nullptr, {height, sea}});
    const MapValues flow = run("water_flow", {grid, 1, nullptr, {maps[0], sea, constant(grid, 1)}});
    const auto mean_cut = [&](float least, float most) {
      double cut = 0, cells = 0;
      for (std::size_t i = 0; i < flow.size(); ++i) {
        if (flow[i] < least || flow[i] > most) continue;
        cut += maps[1][i];
        ++cells;
      }
      return cut / cells;
    };
    EXPECT_GT(mean_cut(15, 1e9F), 1.5 * mean_cut(1, 1));
    EXPECT_LT(sum_of(waters_of(grid, 1, maps[0], sea).lake),
              sum_of(waters_of(grid, 1, height, sea).lake) / 2);
  }
}

TEST(Erosion, SoftensACliff) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {20, 8});
    const MapValues height = map_of(grid, [](Cell cell) { return cell.x < 10; });
    const MapValues worn = run("erode", {grid, 1, nullptr, {height, constant(grid, 0)}, {0, 1}});
    for (std::size_t x = 1; x < 20; ++x) EXPECT_LT(worn[80 + x - 1] - worn[80 + x], 0.5F);
    EXPECT_EQ(worn[80], 1);
  }
}

TEST(Rainfall, TheLeeOfARidgeIsDrier) {
  for (const Grid& grid : grids_of({{80, 12}})) {
    const MapValues height =
        map_of(grid, [](Cell cell) { return std::max(0, 6 - std::abs(cell.x - 40)); });
    const MapValues sea = map_of(grid, [](Cell cell) { return std::abs(cell.x - 40) > 20; });
    for (const float latitude : {-0.9F, -0.5F, -0.1F, 0.0F, 0.2F, 0.5F, 0.9F}) {
      SCOPED_TRACE(fmt::format("{}, latitude {}", describe(grid), latitude));
      const std::vector inputs{height, sea, constant(grid, latitude)};
      const MapValues rain = run("rainfall", {grid, 0, nullptr, inputs});
      const MapValues level = run("rainfall", {grid, 0, nullptr, inputs, {64, 0}});
      const int downwind = std::abs(latitude) == 0.5F ? 1 : -1;
      for (const int away : {2, 4, 8, 12}) {
        const std::size_t lee = grid.bounds().index({40 + downwind * away, 6});
        EXPECT_GT(rain[grid.bounds().index({40 - downwind * away, 6})], 1.5F * rain[lee]);
        EXPECT_LT(rain[lee], 0.75F * level[lee]);
      }
    }
  }
}

TEST(Rainfall, DriesInlandWithinItsReach) {
  const Grid grid(GridShape::square, {200, 4});
  const std::vector inputs{constant(grid, 1), constant(grid, 0), constant(grid, 0.5F)};
  const MapValues near = run("rainfall", {grid, 0, nullptr, inputs, {16}});
  const MapValues far = run("rainfall", {grid, 0, nullptr, inputs, {64}});
  EXPECT_GT(far[0], far[30]);
  EXPECT_GT(far[30], far[100]);
  EXPECT_NEAR(near[16], far[64], 0.02);
}

TEST(Rainfall, LeavesNoSeamAtAWrap) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {48, 32}, Wrap::xy);
    const auto rolled = [&](const MapValues& values) {
      return map_of(grid, [&](Cell cell) {
        return values[grid.bounds().index(*grid.wrapped({cell.x + 18, cell.y + 10}))];
      });
    };
    for (const float sea_level : {0.0F, -9.0F}) {
      const MapValues height = hills(grid, 4), sea = below(height, sea_level),
                      winds = hills(grid, 5);
      const MapValues before = rolled(run("rainfall", {grid, 0, nullptr, {height, sea, winds}}));
      const MapValues after =
          run("rainfall", {grid, 0, nullptr, {rolled(height), rolled(sea), rolled(winds)}});
      for (std::size_t i = 0; i < before.size(); ++i) ASSERT_NEAR(before[i], after[i], 1e-3);
    }
  }
}

TEST(WholeMap, ExtremeInputsGiveStorableValues) {
  using Float = std::numeric_limits<float>;
  constexpr std::array extremes{0.0F,         Float::min(),    -Float::min(),
                                Float::max(), Float::lowest(), 0.0F};
  for (const Grid& grid : small_grids()) {
    for (const auto& function : detail::landform::whole_map_functions()) {
      for (const float kinds : {1.0F, 3.0F, 6.0F}) {
        PlainCall call{grid};
        for (std::size_t input = 0; input < function.inputs.size(); ++input) {
          call.inputs.push_back(map_of(grid, [&](Cell cell) {
            return extremes[static_cast<std::size_t>(random_of(input, cell.x, cell.y) * kinds)];
          }));
        }
        for (const auto& setting : function.settings) {
          call.settings.push_back(kinds == 3 ? setting.min : setting.max);
        }
        const MapValues values = run(function.name, call);
        ASSERT_EQ(values.size(), grid.bounds().area());
        ASSERT_TRUE(std::all_of(values.begin(), values.end(), is_storable)) << function.name;
      }
    }
  }
}

TEST(WholeMap, KeepsItsBitsOnAnyNumberOfThreads) {
  for (const unsigned threads : {1U, 2U, 7U}) {
    const auto pool = make_thread_pool(threads);
    std::uint64_t hash = 0;
    for (const GridShape shape : all_shapes) {
      const Grid grid(shape, {150, 120}, Wrap::x);
      const MapValues height = hills(grid, 1);
      const std::vector inputs{height, below(height, 0), hills(grid, 2)};
      for (const char* name :
           {"rank", "rainfall", "erode", "drain_x", "water_flow", "area_id", "area_size"}) {
        for (const MapValues& values : run_family(name, {grid, 3, pool.get(), inputs})) {
          hash = detail::hash_bytes(std::as_bytes(std::span(values)), hash);
        }
      }
    }
    EXPECT_EQ(hash, 505937394866404398U);
  }
}

}  // namespace
}  // namespace ecotone::test
