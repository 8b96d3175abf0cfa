// Queries keep the surface between calls. A world that is loaded afresh has kept nothing.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <tuple>

#include "ecotone/mesh.hpp"
#include "ecotone/save.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {
namespace {

/// Each field moves one input of the surface, and nothing else.
constexpr const char* one_field_each = R"toml(
[noise.land]
wavelength = 12
[variables]
tide = 0
[fields]
lift = 0
shown = 0
pool = 0
mound = 0
crag = 0
stream = 0
turn = 0
shallow = 0
tilt = 0
[biome.plain]
[biome.mesa]
when = 0
cliff = true
[edge.brook]
look = "river"
[edge.river]
look = "river"
drainage = { height = "y + land + tilt", sea = "y == 0", flow = 4 }
[surface]
height = "0.6 + land + lift"
drawn_height = "0.6 + land + lift + shown"
water_level = "pool + tide"
hills = "mound"
mountains = "crag"
river = "if(y == 6, 0.5, stream)"
downstream_x = "x + 1"
downstream_y = "y + turn"
ford = "shallow"
)toml";

auto surface_of(const WorldView& world, const std::vector<Point>& points) {
  std::vector<std::tuple<float, float, float, float, bool, std::optional<float>>> all;
  for (const std::optional<SurfacePoint>& found : surface_at(world, points)) {
    const SurfacePoint at = found.value_or(SurfacePoint{});
    all.emplace_back(at.height, at.normal.x, at.rock, at.peak, at.cliff, at.water);
  }
  return all;
}

class KeptSurface : public testing::TestWithParam<const char*> {
 protected:
  static World make_world(const std::string& style = "natural") {
    return World(Recipe::parse(
        fmt::format("[world]\ngrid = '{}'\nsize = [80, 12]\nwrap = 'x'\n{}style = '{}'", GetParam(),
                    one_field_each, style)));
  }

  /// Around the seam and a border between chunks, and past the rim.
  std::vector<Point> scattered(const Grid& grid) {
    std::vector<Point> points;
    for (int k = 0; k < 1500; ++k) {
      const double x = k % 2 * 64 + static_cast<double>(random_() % 1200) / 100 - 6;
      const double y = static_cast<double>(random_() % 1500) / 100 - 2;
      points.push_back({x * grid.spacing().x, y * grid.spacing().y});
    }
    return points;
  }

  std::mt19937 random_{5};
};

INSTANTIATE_TEST_SUITE_P(Grids, KeptSurface, testing::Values("hex", "hex-flat", "square"));

TEST_P(KeptSurface, FollowsEveryInputAlsoAcrossChunksAndInAKnownView) {
  World world = make_world();
  const std::vector<Point> points = scattered(world.grid());
  const Snapshot start = world.snapshot();
  world.set_visible_cells(0, world.grid().range({63, 6}, 5));
  const auto edit = [&](const char* name, Cell at, float amount) {
    return
        [=, &world] { world.queue(Edit{.name = name, .at = at, .radius = 1, .amount = amount}); };
  };
  const std::vector<std::function<void()>> changes{
      edit("lift", {65, 3}, 0.7F),
      edit("shown", {78, 9}, 0.4F),
      edit("pool", {62, 9}, 3),
      edit("mound", {65, 3}, 0.5F),
      edit("crag", {1, 2}, 1.5F),
      edit("stream", {65, 2}, 0.8F),
      edit("turn", {62, 6}, 1),
      edit("shallow", {78, 6}, 1),
      [&] { world.queue(Edit{.name = "tilt", .at = {66, 4}, .radius = 5, .amount = -3}); },
      [&] { world.queue(Pin{.biome = "mesa", .at = {65, 3}, .radius = 1}); },
      [&] { world.queue(LayEdges{.kind = "brook", .between = {{{63, 10}, {64, 10}}}}); },
      [&] { world.queue(SetVariable{.name = "tide", .amount = 0.9F}); },
      [&] { world.restore(start); }};
  auto before = surface_of(world, points);
  for (std::size_t k = 0; k < changes.size(); ++k) {
    changes[k]();
    world.step(0);
    if (k == 5) world.set_visible_cells(0, world.grid().range({0, 6}, 5));
    const World fresh = load_from_bytes(save_to_bytes(world));
    const auto now = surface_of(world, points);
    ASSERT_TRUE(now == surface_of(fresh, points)) << "change " << k;
    EXPECT_FALSE(now == std::exchange(before, now)) << "change " << k << " shows nothing";
    ASSERT_TRUE(surface_of(world.known_view(0), points) == surface_of(fresh.known_view(0), points))
        << "change " << k;
  }
}

TEST_P(KeptSurface, HeightsAreThoseOfTheSurfaceWithAnyCache) {
  for (const char* style : {"natural", "board", "prism"}) {
    World world = make_world(style);
    world.queue(Edit{.name = "crag", .at = {63, 5}, .radius = 2, .amount = 1.5F});
    world.queue(Edit{.name = "pool", .at = {0, 5}, .radius = 2, .amount = 2});
    world.step(0);
    const World uncached = load_from_bytes(save_to_bytes(world), {.cache_bytes = 0});
    const std::vector<Point> points = scattered(world.grid());
    std::vector<std::optional<float>> grounds;
    std::vector<std::optional<float>> tops;
    for (const Point point : points) {
      const std::optional<SurfacePoint> at = surface_at(world, point);
      grounds.push_back(at ? std::optional(at->height) : std::nullopt);
      tops.push_back(at && at->water ? at->water : grounds.back());
    }
    EXPECT_NE(grounds, tops);
    EXPECT_EQ(heights_at(world, points, false), grounds) << style;
    EXPECT_EQ(heights_at(uncached, points), tops) << style;
  }
}

}  // namespace
}  // namespace ecotone::test
