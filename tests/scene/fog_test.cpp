#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

class SceneFog : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Grids, SceneFog, testing::Values("hex", "hex-flat", "square"));

const SceneOverlays under_fog{
    .heat = "civilization + lift", .territory = "civilization", .fog_player = 0};

std::vector<Cell> columns(int first, int count) {
  const Region region{first, 0, count, 14};
  std::vector<Cell> cells(region.area());
  for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = region.cell(k);
  return cells;
}

/// Changes all that is drawn, from column 30 on, on both sides of a chunk's border.
void change_the_east(World& world) {
  world.queue(Edit{.name = "lift", .at = {31, 3}, .radius = 1, .amount = 2});
  world.queue(Edit{.name = "lift", .at = {38, 4}, .radius = 2, .amount = -2});
  world.queue(Edit{.name = "stream", .at = {30, 6}, .amount = 0.8F});
  world.queue(Edit{.name = "woods", .at = {31, 11}, .radius = 1, .amount = 2});
  world.queue(Pin{.biome = "mesa", .at = {30, 8}});
  world.add_source("fortress", {34, 9}, {.owner = 1});
  world.step(2);
}

Renderer only(Renderer renderer, bool colliders) {
  std::erase_if(renderer.held, [&](const auto& entry) {
    return (entry.second.kind == Kind::collider) != colliders;
  });
  return renderer;
}

TEST_P(SceneFog, WhatChangesOutOfSightMovesOnlyTheColliders) {
  World world(hills_recipe(GetParam(), "[44, 14]"));
  const SceneView view{.focus = {30, 5}, .collision_distance = 4};
  world.set_visible_cells(0, columns(0, 40));
  world.set_visible_cells(0, columns(20, 10));
  TerrainScene scene(world, {.threads = 0});
  scene.set_overlays(under_fog);
  Renderer renderer;
  renderer.run(scene, view);
  const Renderer before = renderer;

  change_the_east(world);
  scene.set_world(world);
  renderer.run(scene, view);
  EXPECT_FALSE(renderer.log.empty());
  for (const Renderer::Key& key : renderer.log) EXPECT_EQ(std::get<Kind>(key), Kind::collider);
  EXPECT_TRUE(only(render(world, view, under_fog), false).shows_the_same(only(before, false)));
  EXPECT_TRUE(only(renderer, true).shows_the_same(only(render(world, view), true)));

  SceneOverlays live = under_fog;
  live.show_live_land = true;
  scene.set_overlays(live);
  renderer.run(scene, view);
  const Renderer without_fog = render(world, view);
  for (const Kind kind : {Kind::ground, Kind::water}) {
    EXPECT_TRUE(renderer.at({32, 0}, kind).mesh == without_fog.at({32, 0}, kind).mesh);
  }
  scene.set_overlays(under_fog);
  renderer.run(scene, view);
  EXPECT_TRUE(only(renderer, false).shows_the_same(only(before, false)));
}

TEST_P(SceneFog, ScoutsUncoverChangesAndRebuildNoOtherMesh) {
  World world(hills_recipe(GetParam(), "[64, 14]", "x"));
  const SceneView view{.focus = {30, 5}, .view_distance = 12};
  change_the_east(world);
  TerrainScene scene(world, {.threads = 0});
  scene.set_overlays(under_fog);
  Renderer renderer;
  // The last two moves are over land that the player already knows as it is.
  for (const int first : {24, 33, 38, 28, 35}) {
    const Snapshot before = world.known_view(0);
    world.set_visible_cells(0, columns(first, 9));
    scene.set_world(world);
    renderer.run(scene, view);
    ASSERT_TRUE(renderer.shows_the_same(render(world, view, under_fog))) << first;
    if (first != 28 && first != 35) continue;
    // These lists decide what is built, and not only what is sent.
    const Changes changes = changes_between(before, world.known_view(0));
    EXPECT_TRUE(changes.stale_heights.empty() && changes.stale_water.empty() &&
                changes.stale_materials.empty() && changes.biomes.empty())
        << first;
  }
}

}  // namespace
}  // namespace ecotone::test
