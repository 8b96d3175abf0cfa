#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/look.hpp"
#include "ecotone/rivers.hpp"
#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

/// A river runs west down a valley, through three of the world's chunks.
constexpr const char* valley = R"toml(
[variables]
rain = 1
[fields]
lift = 0
ground = "0.01 * (x - 1.5) + 0.6 * abs(y - 4) + lift"
sea = "x < 2 and y == 4"
level = "water_surface(ground, sea)"
flow = "water_flow(ground, sea, rain)"
[biome.land]
[scatter.tree]
density = 0.5
[surface]
height = "ground"
water_level = "level"
river = "if(flow > 40 and level <= ground, min(0.1 + flow / 2000, 0.8), 0)"
downstream_x = "drain_x(ground, sea)"
downstream_y = "drain_y(ground, sea)"
)toml";

/// Each variable changes one kind of thing, all over an infinite world.
constexpr const char* seasons = R"toml(
[variables]
cold = 0
tide = 0
uplift = 0
growth = 0
mesas = 0
stream = 0
[noise.hills]
wavelength = 10
[biome.wild]
[biome.mesa]
when = "random(2) < mesas"
cliff = true
[material.grass]
weight = 1
[material.dirt]
weight = "cold"
[scatter.tree]
density = "0.1 + growth"
[surface]
height = "hills + uplift"
water_level = "tide"
river = "stream * (y == 9)"
downstream_x = "x + 1"
)toml";

class FarChanges : public testing::TestWithParam<const char*> {
 protected:
  static World make(const char* size, const char* rest) {
    return World(Recipe::parse(
        fmt::format("[world]\ngrid = '{}'\nsize = {}\n{}", GetParam(), size, rest), "far"));
  }
};
INSTANTIATE_TEST_SUITE_P(Grids, FarChanges, testing::Values("hex", "hex-flat", "square"));

bool overlaps_any(const std::vector<Region>& regions, Region chunk) {
  return std::ranges::any_of(regions, [&](Region region) {
    return region.x < chunk.x + chunk.width && chunk.x < region.x + region.width;
  });
}

TEST_P(FarChanges, AllThatIsDrawnFollowsWaterFarFromADam) {
  World world = make("[160, 9]", valley);
  const Snapshot start = world.snapshot();
  const SceneView view{.collision_distance = 8, .water_seconds = 0.5};
  TerrainScene scene(world, {.threads = 0});
  Renderer renderer;
  renderer.run(scene, view);
  const std::vector<Region> chunks{{0, 0, 64, 9}, {64, 0, 64, 9}, {128, 0, 32, 9}};
  const Ray ray{.from = world.grid().position({130, 4}), .height = 9};
  const auto positions = [](const WorldView& moment, Region chunk) {
    std::vector<std::pair<double, float>> found;
    for (const PlacedItem& item : place_scatter(moment, chunk)) {
      found.emplace_back(item.at.x, item.height);
    }
    return found;
  };

  for (int change = 0; change < 3; ++change) {
    const Snapshot before = world.snapshot();
    if (change == 0) world.queue(SetVariable{.name = "rain", .amount = 2});
    if (change == 1) world.queue(Edit{.name = "lift", .at = {30, 4}, .radius = 7, .amount = 1.4F});
    if (change == 2) world.restore(start);
    world.step(0);
    const Changes changes = changes_between(before, world);
    EXPECT_EQ(pick(world, ray).value().water.has_value(), change == 1);

    const std::vector<Region> stale = stale_meshes(world, changes, chunks);
    for (const Region chunk : chunks) {
      EXPECT_TRUE(overlaps_any(stale, chunk) ||
                  water_mesh(before, chunk) == water_mesh(world, chunk));
      EXPECT_TRUE(overlaps_any(changes.stale_water, chunk) ||
                  trace_rivers(before, chunk) == trace_rivers(world, chunk));
      EXPECT_TRUE(overlaps_any(changes.stale_placed_scatter, chunk) ||
                  positions(before, chunk) == positions(world, chunk));
    }
    EXPECT_FALSE(trace_rivers(before, chunks[2]) == trace_rivers(world, chunks[2]));

    scene.set_world(world);
    for (int second = 0; second < 2; ++second) renderer.run(scene, view);
    EXPECT_TRUE(scene.idle());
    EXPECT_TRUE(renderer.shows_the_same(render(world, view))) << "change " << change;
  }
}

TEST_P(FarChanges, AVariableRenewsWhatReadsItInTheLoadedChunksOfAnInfiniteWorld) {
  World world = make("'infinite'", seasons);
  const Point focus = world.grid().position({16, 16});
  const SceneView view{.eye = focus,
                       .focus = focus,
                       .view_distance = 4,
                       .collision_distance = 4,
                       .water_seconds = 0.5};
  const std::vector<Region> loaded{{0, 0, 8, 8}, {1 << 20, -64, 8, 8}};
  TerrainScene scene(world, {.threads = 0});
  Renderer renderer;
  renderer.run(scene, view);

  const std::vector<std::pair<const char*, std::set<Kind>>> cases{
      {"cold", {Kind::texture}},
      {"growth", {Kind::scatter}},
      // A river has a bed, which lies no lower than the sea.
      {"stream", {Kind::texture, Kind::ground, Kind::scatter, Kind::collider}},
      {"tide", {Kind::ground, Kind::water, Kind::scatter, Kind::collider}},
      {"uplift", {Kind::ground, Kind::water, Kind::scatter, Kind::collider}},
      {"mesas", {Kind::ground, Kind::scatter, Kind::collider}}};
  for (const auto& [name, kinds] : cases) {
    SCOPED_TRACE(name);
    world.queue(SetVariable{.name = name, .amount = 0.4F});
    const Changes changes = world.step(0);
    scene.set_world(world);
    renderer.run(scene, view);
    std::set<Kind> sent;
    for (const Renderer::Key& key : renderer.log) sent.insert(std::get<Kind>(key));
    EXPECT_EQ(sent, kinds);
    renderer.run(scene, view);
    EXPECT_TRUE(scene.idle());
    EXPECT_TRUE(renderer.shows_the_same(render(world, view)));

    if (kinds.contains(Kind::ground) || kinds.contains(Kind::water)) {
      EXPECT_EQ(stale_meshes(world, changes, loaded, {}), loaded);
      EXPECT_THROW((void)stale_meshes(world, changes, 32, {}), Error);
    } else if (!changes.everywhere.water) {
      EXPECT_TRUE(stale_meshes(world, changes, loaded, {}).empty());
      EXPECT_TRUE(stale_meshes(world, changes, 32, {}).empty());
      EXPECT_EQ(stale_meshes(world, changes, loaded).empty(), !kinds.contains(Kind::texture));
    }
  }
}

}  // namespace
}  // namespace ecotone::test
