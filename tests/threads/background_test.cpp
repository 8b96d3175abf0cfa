// The calls that a real-time game makes in the background, beside those of its main thread.
#include <gtest/gtest.h>

#include <future>

#include "ecotone/ecotone.hpp"
#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

constexpr int battle_ticks = 16;

World battle_world() {
  return World(
      hills_recipe("hex", "[80, 24]", "none",
                   {"movement.foot.cost=1 + civilization", "movement.foot.blocked=lift > 1"}),
      {.runtime = {.threads = 2, .cache_bytes = 4 << 20}});
}

std::vector<Cell> army_at(int tick) {
  std::vector<Cell> army(24);
  for (int k = 0; k < 24; ++k) army[k] = {3 * k + (k % 2) * tick % 5, k};
  return army;
}

std::vector<Viewer> viewers_at(int tick) {
  std::vector<Viewer> viewers;
  for (const Cell at : army_at(tick)) viewers.push_back({at, 5});
  return viewers;
}

void play(World& world, int tick) {
  world.queue(Edit{.name = "lift", .at = {60 + tick / 2, tick}, .amount = 2});
  world.add_source("fortress", {4 * tick, 12}, {.owner = 1});
  world.step();
}

std::vector<double> costs_of(const FlowField& field) {
  return {field.costs().begin(), field.costs().end()};
}

TEST(Background, ResultsThatArriveATickLaterEqualThoseOfOneThread) {
  World world = battle_world();
  World alone = battle_world();
  const std::vector<Cell> goals(24, {77, 12});
  Pathfinder worker("foot");
  Pathfinder main("foot");
  FlowField field = main.flow_field(world, goals);
  for (int tick = 0; tick < battle_ticks; ++tick) {
    const Snapshot asked = world.snapshot();
    const std::vector<Cell> army = army_at(tick);
    std::vector<Point> points;
    points.reserve(army.size());
    for (const Cell at : army) points.push_back(asked.grid().position(at));
    auto paths = std::async(std::launch::async, [&] {
      return std::tuple(worker.paths(asked, army, goals), worker.repair(asked, field),
                        heights_at(asked, points));
    });
    auto seen =
        std::async(std::launch::async, [&] { return visible_cells(asked, 0, viewers_at(tick)); });
    auto stepped = std::async(std::launch::async, [&] { play(world, tick); });
    // The main thread shares the field, the surface and the same player's kept sight with them.
    const FlowField own = main.repair(asked, field);
    const auto heights = heights_at(asked, points);
    static_cast<void>(flow_directions(field, points));
    static_cast<void>(visible_cells(world, 0, viewers_at(tick + 1)));
    reveal(world, 1, viewers_at(tick));
    stepped.get();
    reveal(world, 0, seen.get());
    const auto [found, repaired, their_heights] = paths.get();

    Pathfinder fresh("foot");
    for (std::size_t k = 0; k < army.size(); ++k)
      ASSERT_TRUE(found[k] == fresh.path(alone, army[k], goals[k])) << tick;
    ASSERT_EQ(costs_of(repaired), costs_of(fresh.flow_field(alone, goals))) << tick;
    ASSERT_EQ(costs_of(own), costs_of(repaired)) << tick;
    ASSERT_EQ(heights, heights_at(alone, points));
    ASSERT_EQ(heights, their_heights);
    std::vector<Cell> visible;
    for (const Viewer& viewer : viewers_at(tick))
      std::ranges::copy(field_of_view(alone, viewer), std::back_inserter(visible));
    play(alone, tick);
    alone.set_visible_cells(0, visible);
    ASSERT_EQ(world.read_fog(0, world.grid().bounds()), alone.read_fog(0, world.grid().bounds()));
    field = repaired;
  }
}

TEST(Background, CollidersThatAreRequiredWhileWorkersBuildEndAsInANewScene) {
  World world = battle_world();
  const SceneView view{.focus = {60, 8}, .view_distance = 0, .collision_distance = 2};
  TerrainScene scene(world, {.threads = 2});
  Renderer engine;
  for (int frame = 0; frame < battle_ticks || !scene.idle(); ++frame) {
    if (frame < battle_ticks) play(world, frame);
    scene.set_world(world);
    scene.set_view(view, frame);
    const CollisionArea area{{52, 3.0 + frame % 9}, 1, 0};
    for (SceneUpdate& update : scene.require_colliders({&area, 1})) engine.apply(std::move(update));
    engine.take_all(scene);
  }
  EXPECT_TRUE(engine.shows_the_same(render(world, view)));
}

}  // namespace
}  // namespace ecotone::test
