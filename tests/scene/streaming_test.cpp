#include <gmock/gmock.h>

#include <any>
#include <chrono>
#include <cmath>
#include <functional>
#include <latch>
#include <random>
#include <set>
#include <stdexcept>
#include <thread>

#include "ecotone/error.hpp"
#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

class Streaming : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Grids, Streaming, testing::Values("hex", "hex-flat", "square"));

// The view spans the wrap at x = 0. Changes fall near chunks' borders, where they are easy to miss.
TEST_P(Streaming, AfterAnyChangeASceneEqualsANewOne) {
  World world(hills_recipe(GetParam(), "[128, 14]", "x"));
  const Snapshot start = world.snapshot();
  const SceneView view{.focus = {20, 5}, .view_distance = 50, .collision_distance = 4};
  SceneOverlays overlays{.heat = "civilization + lift", .territory = "civilization"};
  TerrainScene scene(world, {.threads = 0});
  scene.set_overlays(overlays);
  Renderer renderer;
  renderer.run(scene, view);

  std::mt19937 random(3);
  const auto around = [&](int x) {
    return Cell{x - 2 + static_cast<int>(random() % 5), 2 + static_cast<int>(random() % 10)};
  };
  const auto edit = [&](const char* name, int x, float amount) {
    world.queue(Edit{.name = name, .at = around(x), .radius = 1, .amount = amount});
  };
  const std::vector<std::function<void()>> changes{
      [&] { edit("lift", 64, 0.5F); },
      [&] { edit("lift", 0, -2); },
      [&] { edit("stream", 64, 0.8F); },
      [&] { edit("woods", 0, 2); },
      [&] { world.queue(Pin{.biome = "mesa", .at = around(32), .radius = 1}); },
      [&] { world.add_source("fortress", around(64), {.owner = 1}); },
      [&] { overlays.highlighted = {around(32), around(128)}; },
      [&] { overlays.fog_player = 0; },
      [&] { world.set_visible_cells(0, world.grid().range(around(64), 4)); },
      [&] { world.set_visible_cells(0, world.grid().range(around(0), 4)); },
      [&] { overlays = {.heat = "hills", .heat_min = -1}; },
      [&] { world.restore(start); },
      [&] { world.apply_recipe(hills_recipe(GetParam(), "[128, 14]", "x", {"fields.lift=0.2"})); },
  };
  for (std::size_t k = 0; k < changes.size(); ++k) {
    changes[k]();
    world.step(2);
    scene.set_world(world);
    scene.set_overlays(overlays);
    renderer.run(scene, view);
    EXPECT_TRUE(scene.idle());
    EXPECT_FALSE(renderer.log.empty()) << "change " << k << " shows nothing";
    ASSERT_TRUE(renderer.shows_the_same(render(world, view, overlays))) << "change " << k;
  }
}

TEST_P(Streaming, ARoadClearsScatterOnBothSidesOfAChunksBorder) {
  World world(hills_recipe(GetParam(), "[36, 6]", "none",
                           {"edge.road.shape=link", "edge.road.look=road", "surface.height=1",
                            "biome.mesa.when=0", "scatter.tree.density=12"}));
  TerrainScene scene(world, {.threads = 0});
  Renderer renderer;
  renderer.run(scene, {});
  world.queue(LayEdges{.kind = "road", .along = {{31, 2}, {32, 2}}});
  world.step(0);
  scene.set_world(world);
  renderer.run(scene, {});
  EXPECT_THAT(renderer.log, testing::UnorderedElementsAre(Renderer::Key{0, 0, Kind::scatter, 0},
                                                          Renderer::Key{32, 0, Kind::scatter, 0},
                                                          Renderer::Key{0, 0, Kind::texture, 0},
                                                          Renderer::Key{32, 0, Kind::texture, 0}));
  EXPECT_TRUE(renderer.shows_the_same(render(world, {})));
}

TEST_P(Streaming, ChunksInRangeComeNearestFirstAndLeaveWithTheCamera) {
  const World world(hills_recipe(GetParam(), "'infinite'"));
  const Point spacing = world.grid().spacing();
  TerrainScene scene(world, {.threads = 0});
  Renderer renderer;
  for (const Point focus : {Point{5, -9}, Point{-1e9, 1e9 + 40}}) {
    renderer.run(scene, {.focus = focus, .view_distance = 33, .scatter_distance = 0});
    const auto distance = [&](int x, int y) {
      return std::hypot(std::clamp(focus.x, x * spacing.x, (x + 32) * spacing.x) - focus.x,
                        std::clamp(focus.y, y * spacing.y, (y + 32) * spacing.y) - focus.y);
    };
    std::set<std::pair<int, int>> expected;
    const Cell middle = world.grid().cell_at(focus);
    for (int k = 0; k < 81; ++k) {
      const int x = (middle.x & -32) + (k % 9 - 4) * 32;
      const int y = (middle.y & -32) + (k / 9 - 4) * 32;
      if (distance(x, y) < 33) expected.emplace(x, y);
    }
    std::set<std::pair<int, int>> shown;
    for (const auto& [key, update] : renderer.held) shown.emplace(update.chunk.x, update.chunk.y);
    EXPECT_EQ(shown, expected);

    std::vector<double> order;
    for (const auto& [x, y, kind, index] : renderer.log) {
      if (kind == Kind::ground) order.push_back(std::round(distance(x, y) * 1000));
    }
    EXPECT_TRUE(std::ranges::is_sorted(order));
  }
}

std::set<Kind> kinds_sent(const Renderer& renderer) {
  std::set<Kind> kinds;
  for (const Renderer::Key& key : renderer.log) kinds.insert(std::get<Kind>(key));
  return kinds;
}

TEST(Scenes, OnlyWhatChangedIsSent) {
  World world(hills_recipe("hex", "[40, 12]"));
  TerrainScene scene(world, {.threads = 0});
  SceneView view{.collision_distance = 8};
  Renderer renderer;
  renderer.run(scene, view);
  scene.set_world(world);
  EXPECT_TRUE(scene.idle());

  world.add_source("fortress", {10, 4});
  world.step(2);
  scene.set_world(world);
  renderer.run(scene, view);
  EXPECT_EQ(kinds_sent(renderer), (std::set{Kind::texture, Kind::scatter}));
  EXPECT_TRUE(renderer.at({0, 0}, Kind::texture).fades);

  world.step(5);
  scene.set_world(world);
  view.focus.x += 3;
  renderer.run(scene, view);
  EXPECT_THAT(renderer.log, testing::IsEmpty());

  view.collision_distance = 0;
  renderer.run(scene, view);
  EXPECT_EQ(kinds_sent(renderer), std::set{Kind::remove_colliders});
  view = {.view_distance = 0, .collision_distance = 8};
  renderer.run(scene, view);
  EXPECT_FALSE(renderer.held.contains({0, 0, Kind::ground, 0}));
  EXPECT_TRUE(renderer.held.contains({0, 0, Kind::collider, 0}));
}

TEST(Scenes, ARemovalDiscardsWhatWaitsAndComesBeforeANewChunk) {
  const World world(hills_recipe("square", "[12, 12]"));
  TerrainScene scene(world, {.threads = 0});
  for (const double x : {0.0, 900.0, 0.0}) {
    scene.set_view({.focus = {x, 0}, .collision_distance = 8}, 0);
    while (scene.work()) continue;
  }
  EXPECT_EQ(scene.take_collider().value().kind, Kind::remove_chunk);
  EXPECT_EQ(scene.take(1).value().kind, Kind::texture);
  EXPECT_FALSE(scene.take(1)) << "the ground has more vertices than that";
  EXPECT_EQ(scene.take().value().kind, Kind::ground);
  EXPECT_EQ(scene.take_collider().value().index, 0U) << "the nearest collider is first";
  EXPECT_FALSE(scene.idle());
}

TEST(Scenes, ThreadsBuildTheSameWhileTheWorldSteps) {
  World world(hills_recipe("hex", "[70, 12]"));
  const SceneView view{.collision_distance = 8};
  const auto convert = [](SceneUpdate& update) {
    std::any copy = update;
    update.mesh = {};
    return copy;
  };
  TerrainScene scene(world, {.threads = 3, .convert = convert});
  Renderer renderer;
  for (int frame = 0; frame < 12 || !scene.idle(); ++frame) {
    if (frame < 12) {
      world.queue(Edit{.name = "lift", .at = {frame * 6, 5}, .radius = 2, .amount = 0.4F});
      world.step();
    }
    scene.set_world(world);
    scene.set_view(view, frame);
    while (auto update = scene.take())
      renderer.apply(std::any_cast<SceneUpdate>(update->converted));
    while (auto update = scene.take_collider()) {
      renderer.apply(std::any_cast<SceneUpdate>(update->converted));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  EXPECT_TRUE(renderer.shows_the_same(render(world, view)));
}

TEST(Scenes, ANewRecipeTurnsOffTheOverlaysThatItLacks) {
  const World world(hills_recipe("hex", "[12, 12]", "none", {"fields.extra=x / 12"}));
  const World other(hills_recipe("hex", "[12, 12]"), {.seed = 9});
  TerrainScene scene(world, {.threads = 0});
  scene.set_overlays({.heat = "extra", .highlighted = {{1, 1}}});
  Renderer renderer;
  renderer.run(scene, {});
  scene.set_world(other);
  renderer.run(scene, {});
  EXPECT_TRUE(renderer.shows_the_same(render(other, {}, {.highlighted = {{1, 1}}})));
}

TEST(Scenes, OverlaysThatAreSetWhileTheRecipeChangesAreKept) {
  const World first(hills_recipe("hex", "[8, 8]"));
  const World second(hills_recipe("hex", "[8, 8]", "none", {"fields.lift=0.2"}));
  TerrainScene scene(first, {.threads = 0});
  Renderer renderer;
  for (int round = 0; round < 16; ++round) {
    const Cell cell{round % 8, round / 8};
    // A new formula is slow to check against each recipe, which gives the race its chance.
    const std::string heat = fmt::format("hills + {}", round);
    scene.set_overlays({.heat = heat});
    std::latch start(2);
    std::thread other([&] {
      start.arrive_and_wait();
      scene.set_overlays({.heat = heat, .highlighted = {cell}});
    });
    start.arrive_and_wait();
    scene.set_world(round % 2 == 0 ? second : first);
    other.join();
    renderer.run(scene, {.scatter_distance = 0});
    EXPECT_EQ(texel_of(renderer.at({0, 0}, Kind::texture).texture, 0, cell)[1], 1) << round;
  }
}

TEST(Scenes, AFailedBuildIsReportedOnce) {
  const auto convert = [](SceneUpdate& update) -> std::any {
    if (update.kind == Kind::texture) throw std::length_error("no room");
    return {};
  };
  TerrainScene scene(World(hills_recipe("hex", "[8, 8]")), {.threads = 0, .convert = convert});
  scene.set_view({}, 0);
  EXPECT_TRUE(scene.work());
  EXPECT_THROW((void)scene.take_collider(), std::length_error);
  while (scene.take()) continue;
  EXPECT_TRUE(scene.idle());
}

TEST(Scenes, BadArgumentsAreRefused) {
  const World world(hills_recipe("hex", "[8, 8]"));
  EXPECT_THROW(TerrainScene(world, {.threads = 65}), Error);
  TerrainScene scene(world, {.threads = 0});
  EXPECT_THROW(scene.set_world(World(hills_recipe("square", "[8, 8]"))), Error);
  EXPECT_THROW(
      scene.set_world(World(hills_recipe("hex", "[8, 8]", "none", {"scatter.tree=false"}))), Error);
  EXPECT_THROW(scene.set_overlays({.heat = "unknown"}), Error);
  EXPECT_THROW(scene.set_overlays({.heat = "lift", .heat_max = 0}), Error);
  EXPECT_THROW(scene.set_overlays({.territory = "lift"}), Error);
  EXPECT_THROW(scene.set_overlays({.fog_player = -2}), Error);
  EXPECT_THROW(scene.set_view({.eye_height = std::nan("")}, 0), Error);
  EXPECT_THROW(scene.set_view({}, -1), Error);
  EXPECT_FALSE(scene.work());

  scene.set_overlays({.highlighted = {{INT32_MAX, INT32_MIN}}});
  scene.set_view({.focus = {1e300, -1e300}, .view_distance = 1e30, .detail_distance = std::nan("")},
                 0);
  EXPECT_TRUE(scene.idle());
}

}  // namespace
}  // namespace ecotone::test
