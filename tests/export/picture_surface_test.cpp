// Pictures of relief, styles and fords.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "ecotone/export.hpp"
#include "ecotone/mesh.hpp"
#include "export/readers.hpp"

namespace ecotone::test {
namespace {

constexpr int close_up = 30;

int sum_of(Color color) { return color.r + color.g + color.b; }

/// A world and its picture.
struct Drawn {
  World world;
  Image image;
  int pixels_per_cell;

  /// `aside` is from the cell's centre, in cells.
  [[nodiscard]] Color at(Cell cell, Point aside = {}) const {
    const Grid grid = world.grid();
    const double tip = 1 / std::sqrt(3.0);
    const Point centre = grid.position(cell);
    const double x = centre.x + aside.x + (grid.shape() == GridShape::hex_flat ? tip : 0.5);
    const double y = centre.y + aside.y + (grid.shape() == GridShape::hex ? tip : 0.5);
    return image.at(static_cast<int>(x * pixels_per_cell), static_cast<int>(y * pixels_per_cell));
  }
};

class SurfacePicture : public ExportTest {
 protected:
  Drawn draw(const std::string& keys, const char* shape = "hex", int pixels = close_up) {
    World world(Recipe::parse(fmt::format(
        "world = {{ grid = '{}', size = [12, 10] }}\nbiome.meadow.color = '#40a040'\n{}", shape,
        keys)));
    write_png(world, folder / "map.png", {.pixels_per_cell = pixels});
    return {std::move(world), read_png(folder / "map.png"), pixels};
  }
};

TEST_F(SurfacePicture, HillsAndMountainsAreLitFromTheWestAndStayNearTheirCells) {
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    for (const char* style : {"natural", "board"}) {
      const std::string level = fmt::format("surface.style = '{}'\nsurface.height = 1\n", style);
      const Drawn flat = draw(level, shape);
      for (const char* key : {"hills = '0.3", "mountains = '0.9"}) {
        SCOPED_TRACE(fmt::format("{} {} {}", shape, style, key));
        const Drawn map =
            draw(fmt::format("{}surface.{} * (x == 7 and y == 4)'", level, key), shape);
        // Wherever the surface itself faces clearly west or east.
        std::vector<int> west;
        std::vector<int> east;
        const Point centre = map.world.grid().position({7, 4});
        for (std::size_t i = 0; i < 81; ++i) {
          const Cell tenths = Region{-4, -4, 9, 9}.cell(i);
          const Point aside{tenths.x * 0.1, tenths.y * 0.1};
          const float facing =
              surface_at(map.world, {centre.x + aside.x, centre.y + aside.y}).value().normal.x;
          if (std::abs(facing) > 0.3F)
            (facing < 0 ? west : east).push_back(sum_of(map.at({7, 4}, aside)));
        }
        ASSERT_GT(std::min(west.size(), east.size()), 4U);
        std::ranges::sort(west);
        std::ranges::sort(east);
        EXPECT_GT(west[west.size() / 2], east[east.size() / 2] + 60);
        for (std::size_t i = 0; i < 120; ++i) {
          const Cell cell = Region{0, 0, 12, 10}.cell(i);
          if (map.world.grid().distance(cell, {7, 4}) < 2) continue;
          ASSERT_EQ(map.at(cell), flat.at(cell)) << cell.x << "," << cell.y;
        }
      }
    }
  }
}

TEST_F(SurfacePicture, AMountainIsRockWithSnowWhereItIsColdAtAnySize) {
  const std::string range = R"toml(
    material.grass = { weight = 1, color = "#00c000" }
    material.stone = { weight = 0, color = "#c00000" }
    material.snow = { weight = "0.6 * (x > 5)", color = "#0000f0", pattern = "snow" }
    surface = { height = 1, cliff_material = "stone" }
    scatter.peak = { density = "y >= 3 and y <= 6", shape = "mountain", scale = 1.5 })toml";
  for (const int pixels : {3, 8, close_up}) {
    SCOPED_TRACE(pixels);
    const Drawn map = draw(range, "square", pixels);
    const auto share = [&](int first_column, int first_row, auto is_it) {
      int count = 0;
      for (int y = first_row * pixels; y < (first_row + 2) * pixels; ++y) {
        for (int x = first_column * pixels; x < (first_column + 4) * pixels; ++x)
          count += is_it(map.image.at(x, y)) ? 1 : 0;
      }
      return count / (8.0 * pixels * pixels);
    };
    const auto stone = [](Color c) { return c.r > c.g && c.r > c.b; };
    const auto snow = [](Color c) { return c.b > c.g && c.b > c.r; };
    EXPECT_GT(share(0, 4, stone), 0.7);
    EXPECT_EQ(share(0, 4, snow), 0);
    EXPECT_GT(share(8, 4, snow), 0.25);
    EXPECT_EQ(share(0, 0, stone), 0);
  }
}

TEST_F(SurfacePicture, OnBoardsAndPrismsEachCellShowsWhatItIs) {
  const std::string confetti = R"toml(
    fields.wet = "random(1) < 0.35"
    fields.is_red = "random(2) < 0.5"
    material.red = { weight = "0.5 + is_red", color = "#d01010" }
    material.green = { weight = 1, color = "#10d010" }
    [surface]
    height = "if(wet, -0.5, 0.1 + random(3))"
    hills = "0.25 * (random(4) < 0.3)"
    mountains = "0.9 * (random(5) < 0.3)"
    shallow_color = "#2020f0"
    deep_color = "#101090"
  )toml";
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    for (const char* style : {"board", "prism"}) {
      const Drawn map = draw(fmt::format("{}style = '{}'", confetti, style), shape);
      const Grid grid = map.world.grid();
      int wrong = 0;
      for (std::size_t i = 0; i < 120; ++i) {
        const Cell cell = grid.bounds().cell(i);
        const Point centre = grid.position(cell);
        const auto corners = grid.corners(cell);
        std::vector<Point> places{{}};
        // Two thirds of the way to each side.
        for (std::size_t k = 0; k < corners.size(); ++k) {
          const Point next = corners[(k + 1) % corners.size()];
          places.push_back({(corners[k].x + next.x - 2 * centre.x) / 3,
                            (corners[k].y + next.y - 2 * centre.y) / 3});
        }
        const bool wet = map.world.value("wet", cell) != 0;
        const bool red = map.world.value("is_red", cell) != 0;
        bool right = true;
        for (const Point aside : places) {
          const Color color = map.at(cell, aside);
          ASSERT_EQ(color.b > std::max(color.r, color.g), wet) << shape << " " << style << " " << i;
          right = right && (wet || (color.r > color.g) == red);
        }
        wrong += right ? 0 : 1;
      }
      EXPECT_LE(wrong, 2) << shape << " " << style;
    }
  }
}

TEST_F(SurfacePicture, APrismHasOneMaterialAndAWallWhereItStandsHigh) {
  const Drawn map = draw(R"toml(
    material.red = { weight = 1.2, color = "#c00000" }
    material.blue = { weight = 1, color = "#0000c0" }
    surface = { style = "prism", height = 1, mountains = "x == 7 and y == 4" })toml",
                         "square");
  EXPECT_EQ(map.at({2, 2}), (Color{0xc0, 0, 0}));
  EXPECT_EQ(map.at({2, 2}, {0, 0.42}), map.at({2, 2}));
  EXPECT_LT(map.at({7, 4}, {0, 0.42}).r, map.at({7, 4}).r - 50);
  // Its shadow falls to the east.
  EXPECT_LT(map.at({8, 4}, {-0.35, 0}).r, map.at({6, 4}, {0.35, 0}).r - 40);
}

TEST_F(SurfacePicture, ARiverLiesInItsBedAndIsPaleInAFord) {
  for (const char* river : {"surface = { height = 1, ford = 'x == 8', river = '0.4 * (y == 4)', "
                            "downstream_x = 'x + 1' }",
                            "surface = { height = 1, ford = 'x == 8' }\n"
                            "edge.brook = { look = 'river', when = 'y == 4 and from(y) == 5' }"}) {
    SCOPED_TRACE(river);
    const Drawn map = draw(river);
    // The colour over the lowest point of a cut across the river.
    const auto over_bed = [&](Cell cell, double along) {
      const Point centre = map.world.grid().position(cell);
      const auto height = [&](double down) {
        return surface_at(map.world, {centre.x + along, centre.y + down}).value().height;
      };
      double sum = 0;
      double depths = 0;
      for (int i = -20; i <= 25; ++i) {
        const double depth = std::pow(1 - height(i * 0.04), 4);
        sum += depth * i * 0.04;
        depths += depth;
      }
      return map.at(cell, {along, sum / depths});
    };
    int deep = 0;
    int ford = 0;
    for (const double along : {-0.2, -0.1, 0.0, 0.1, 0.2}) {
      for (int x = 2; x < 6; ++x) EXPECT_GT(over_bed({x, 4}, along).b, 140) << x;
      deep += over_bed({4, 4}, along).r;
      ford += over_bed({8, 4}, along).r;
    }
    EXPECT_GT(ford, deep + 5 * 30);
  }
}

TEST_F(SurfacePicture, ReliefHasNoSeamBetweenItsBlocksOrOverAWrap) {
  for (const char* style : {"natural", "board", "prism"}) {
    for (const int pixels : {6, 24}) {
      const World world(Recipe::parse(fmt::format(R"toml(
        world = {{ size = [26, 8], wrap = "x" }}
        biome.meadow = {{}}
        [surface]
        style = "{}"
        height = "1 + 0.3 * random(3)"
        hills = "0.3 * (random(1) < 0.2)"
        mountains = "1.2 * (random(2) < 0.25)")toml",
                                                  style)));
      write_png(world, folder / "map.png",
                {.region = Region{-5, 0, 52, 8}, .pixels_per_cell = pixels});
      const Image image = read_png(folder / "map.png");
      int different = 0;
      for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < 26 * pixels; ++x)
          different += gap(image.at(x, y), image.at(x + 26 * pixels, y)) > 2 ? 1 : 0;
      }
      EXPECT_EQ(different, 0) << style << " " << pixels;
    }
  }
}

}  // namespace
}  // namespace ecotone::test
