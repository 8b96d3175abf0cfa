#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <random>

#include "ecotone/error.hpp"
#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

/// Where a ray straight down meets the colliders that the engine holds.
std::optional<double> collider_height(const Renderer& engine, Point at) {
  for (const auto& [key, update] : engine.held) {
    const SceneMesh& mesh = update.mesh;
    const double x = at.x - update.origin.x;
    const double z = at.y - update.origin.y;
    if (update.kind != Kind::collider || std::abs(x - 16) > 19 || std::abs(z - 16) > 19) continue;
    for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
      const Vec3 a = mesh.positions[mesh.indices[k]];
      const Vec3 b = mesh.positions[mesh.indices[k + 1]];
      const Vec3 c = mesh.positions[mesh.indices[k + 2]];
      const double area = (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
      const double s = ((x - a.x) * (c.z - a.z) - (z - a.z) * (c.x - a.x)) / area;
      const double t = ((z - a.z) * (b.x - a.x) - (x - a.x) * (b.z - a.z)) / area;
      if (std::min({s, t, 1 - s - t}) > -1e-5) return a.y + (b.y - a.y) * s + (c.y - a.y) * t;
    }
  }
  return std::nullopt;
}

void require(TerrainScene& scene, Renderer& engine, CollisionArea area) {
  for (SceneUpdate& update : scene.require_colliders({&area, 1})) engine.apply(std::move(update));
}

class RequiredColliders : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Grids, RequiredColliders, testing::Values("hex", "hex-flat", "square"));

// The camera, the ground, the background work and the takes all come at random.
TEST_P(RequiredColliders, CoverTheirAreaAtOnceWhateverElseIsUnderWay) {
  World world(hills_recipe(GetParam(), "[64, 10]", "x"));
  TerrainScene scene(world, {.threads = 0});
  Renderer engine;
  std::mt19937 random(2);
  const auto up_to = [&](double most) { return most * static_cast<double>(random() % 997) / 997; };
  for (int frame = 0; frame < 40; ++frame) {
    const CollisionArea area{{up_to(100) - 20, up_to(9) - 0.4}, up_to(2), up_to(2)};
    if (random() % 2 == 0) {
      const Cell at{world.grid().cell_at(area.at).x, 4};
      world.queue(
          Edit{.name = "lift", .at = at, .radius = 5, .amount = static_cast<float>(up_to(2))});
      world.step(0);
      scene.set_world(world);
    }
    scene.set_view({.focus = {up_to(200) - 70, 0},
                    .view_distance = 1,
                    .scatter_distance = 0,
                    .collision_distance = frame % 3 * 2.0},
                   frame * 0.3);
    for (auto jobs = random() % 6; jobs > 0; --jobs) scene.work();
    require(scene, engine, area);
    EXPECT_TRUE(scene.require_colliders({&area, 1}).empty());
    if (random() % 2 == 0) engine.take_all(scene);
    for (const Point way : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
      const Point at{area.at.x + way.x * area.radius, area.at.y + way.y * area.radius};
      if (const auto ground = surface_at(world, at)) {
        ASSERT_NEAR(collider_height(engine, at).value_or(-99), ground->height, 2e-3) << frame;
      }
    }
  }
  engine.seconds = 99;
  for (int frame = 0; frame < 2; ++frame) engine.run(scene, {.view_distance = 0});
  EXPECT_TRUE(engine.held.empty());
  EXPECT_TRUE(scene.idle());
}

TEST(Colliders, ABodyThatMovesFindsThemReadyAndTheyGoWhenItsTimeIsUp) {
  const World world(hills_recipe("hex", "'infinite'"));
  TerrainScene scene(world, {.threads = 0});
  Renderer engine;
  for (int x = 0; x < 40; x += 3) {
    engine.log.clear();
    require(scene, engine, {{1e6 + x, -5e8}, 1, 1.5});
    EXPECT_EQ(engine.log.empty(), x > 0) << x;
    engine.run(scene, {.view_distance = 0});
  }
  EXPECT_TRUE(collider_height(engine, {1e6 + 39, -5e8}));
  for (int frame = 0; frame < 2; ++frame) engine.run(scene, {.view_distance = 0});
  EXPECT_TRUE(engine.held.empty());
  EXPECT_EQ(std::get<Kind>(engine.log.back()), Kind::remove_chunk);
}

TEST(Colliders, AnAreaThatIsRequiredInEveryFrameIsSentOnce) {
  TerrainScene scene(World(hills_recipe("hex", "'infinite'")), {.threads = 0});
  Renderer engine;
  for (int frame = 0; frame < 4; ++frame) {
    engine.run(scene, {.view_distance = 0});
    require(scene, engine, {{2, 2}, 1, 0});
    EXPECT_EQ(engine.log.empty() && scene.idle(), frame > 1) << frame;
  }
}

TEST(Colliders, BadAreasAreRefusedAndThoseOffTheMapAreEmpty) {
  TerrainScene scene(World(hills_recipe("hex", "[8, 8]")), {.threads = 0});
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  for (const CollisionArea area : {CollisionArea{{nan, 0}, 1}, {{}, -1}, {{}, 65}, {{}, 1, nan}})
    EXPECT_THROW((void)scene.require_colliders({&area, 1}), Error);
  for (const CollisionArea area : {CollisionArea{{-50, 0}, 1}, {{1e300, -1e30}, 64}})
    EXPECT_TRUE(scene.require_colliders({&area, 1}).empty());
}

}  // namespace
}  // namespace ecotone::test
