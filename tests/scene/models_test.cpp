#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/structures.hpp"
#include "scene/renderer.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

constexpr SceneView over_kit{.focus = {16, 14}, .view_distance = 20};

World kit_world(const std::vector<std::string>& set = {}) {
  return World(Recipe::parse(R"toml(
    world = { size = [32, 32], grid = "square" }
    fields.lift = 0
    biome.sand.when = "x < 8"
    biome.grass = {}
    class.site = { farm.when = false, none = {} }
    material.soil.weight = 1
    surface.height = "1 + lift"
    scatter.tree.density = 2
    edge.wall.look = "wall")toml",
                             "kit", {.set = set}));
}

/// A scene and what it has shown.
struct Shown {
  Shown(const WorldView& world, SceneModels models)
      : scene(world, {.threads = 0, .models = std::move(models)}) {
    renderer.run(scene, over_kit);
  }

  void follow(World& world) {
    world.step(0);
    scene.set_world(world);
    renderer.run(scene, over_kit);
  }

  [[nodiscard]] bool has(Kind kind, std::size_t index = 0) const {
    return renderer.held.contains({0, 0, kind, index});
  }

  /// By the x and z of each instance.
  [[nodiscard]] std::map<std::pair<float, float>, std::size_t> variants(Kind kind,
                                                                        Cell chunk = {}) const {
    const SceneScatter& scatter = renderer.at(chunk, kind).scatter;
    std::map<std::pair<float, float>, std::size_t> found;
    auto next = scatter.instances.begin();
    for (std::size_t variant = 0; variant < scatter.variant_counts.size(); ++variant) {
      for (std::uint32_t k = 0; k < scatter.variant_counts[variant]; ++k, ++next)
        found[{next->transform[3], next->transform[11]}] = variant;
    }
    EXPECT_TRUE(next == scatter.instances.end());
    return found;
  }

  TerrainScene scene;
  Renderer renderer;
};

TEST(SceneStructures, FollowEdgesTheGroundAndWhatAPlayerRemembers) {
  World world = kit_world();
  Shown shown(world, {});
  EXPECT_FALSE(shown.has(Kind::structures));
  const auto mesh = [&] { return shown.renderer.at({}, Kind::structures).mesh; };
  world.queue(LayEdges{.kind = "wall", .between = {{{4, 4}, {5, 4}}}});
  shown.follow(world);
  world.queue(Edit{.name = "lift", .at = Cell{4, 4}, .amount = 0.5});
  shown.follow(world);
  const StructureMesh built = structure_mesh(world, {0, 0, 32, 32});
  EXPECT_EQ(mesh().positions, built.positions);
  EXPECT_EQ(mesh().colors, built.colors);

  world.set_visible_cells(0, std::vector<Cell>{{20, 20}});
  shown.scene.set_overlays({.fog_player = 0, .show_live_land = true});
  shown.follow(world);
  EXPECT_FALSE(shown.has(Kind::structures));
  shown.scene.set_overlays({.fog_player = 0});
  world.set_visible_cells(0, std::vector<Cell>{{5, 4}});
  shown.follow(world);
  EXPECT_EQ(mesh().colors, built.colors) << "one of its cells is enough";
  world.set_visible_cells(0, std::vector<Cell>{{20, 20}});
  shown.follow(world);
  world.queue(ClearEdges{.kind = "wall", .between = {{{4, 4}, {5, 4}}}});
  shown.follow(world);
  ASSERT_EQ(mesh().colors.size(), built.colors.size());
  EXPECT_NEAR(mesh().colors[0].g, 0.55 * built.colors[0].g, 1);
  world.set_visible_cells(0, std::vector<Cell>{{4, 4}, {5, 4}});
  shown.follow(world);
  EXPECT_FALSE(shown.has(Kind::structures));
}

TEST(SceneModels, VariantsFollowTheirWeightsAndStayWithTheirItems) {
  const SceneModels models{.scatter_variants = {{6, 0, 3, 1}}};
  World world = kit_world({"world.wrap=x"});
  Shown shown(world, models);
  const std::vector<std::uint32_t> counts =
      shown.renderer.at({}, Kind::scatter).scatter.variant_counts;
  ASSERT_EQ(counts.size(), 4U);
  EXPECT_EQ(counts[1], 0U);
  for (std::size_t k = 0; k < counts.size(); ++k)
    EXPECT_NEAR(counts[k] / 2048.0, models.scatter_variants[0][k] / 10, 0.035);
  EXPECT_EQ(shown.renderer.at({32, 0}, Kind::scatter).scatter.variant_counts, counts);

  const auto before = shown.variants(Kind::scatter);
  world.queue(RemoveScatter{"tree", {0, 0}, 0});
  shown.follow(world);
  EXPECT_EQ(shown.variants(Kind::scatter).size(), before.size() - 1);
  EXPECT_TRUE(std::ranges::includes(before, shown.variants(Kind::scatter)));
  const Shown denser(kit_world({"world.wrap=x", "scatter.tree.density=3"}), models);
  EXPECT_TRUE(std::ranges::includes(denser.variants(Kind::scatter), before));
}

TEST(SceneModels, StandOnTheCellsOfTheirMemberAndFollowPinsAndFog) {
  World world = kit_world();
  Shown shown(world, {.cells = {{"", "sand", {1, 1}}, {"site", "farm"}}});
  const auto sand = shown.variants(Kind::cell_models);
  EXPECT_EQ(sand.size(), 8U * 32);
  EXPECT_EQ(sand.rbegin()->first, std::pair(7.0F, 31.0F));
  EXPECT_FALSE(shown.has(Kind::cell_models, 1));

  world.queue(Pin{.biome = "farm", .at = Cell{20, 9}, .cell_class = "site"});
  shown.follow(world);
  const auto farm = [&] {
    return shown.renderer.at({}, Kind::cell_models, 1).scatter.instances.at(0);
  };
  const std::array<float, 12> upright{1, 0, 0, 20, 0, 1, 0, 1, 0, 0, 1, 9};
  for (std::size_t k = 0; k < upright.size(); ++k)
    EXPECT_NEAR(farm().transform[k], upright[k], 1e-5);
  world.queue(Pin{.biome = "sand", .at = Cell{20, 9}});
  shown.follow(world);
  EXPECT_EQ(shown.variants(Kind::cell_models).size(), sand.size() + 1);

  shown.scene.set_overlays({.fog_player = 0});
  for (const Cell seen : {Cell{20, 9}, Cell{2, 2}}) {
    world.set_visible_cells(0, std::vector{seen});
    shown.follow(world);
  }
  EXPECT_EQ(shown.variants(Kind::cell_models).size(), 2U);
  EXPECT_FLOAT_EQ(farm().tint[0], 0.55F);
}

TEST(SceneModels, AreChecked) {
  const World world = kit_world();
  const auto start = [&](SceneModels models) {
    return Shown(world, std::move(models)).has(Kind::ground);
  };
  EXPECT_ERROR(start({.cells = {{"", "send"}}}), "did you mean 'sand'?");
  EXPECT_ERROR(start({.cells = {{"side", "farm"}}}), "did you mean 'site'?");
  EXPECT_ERROR(start({.cells = {{"site", "form"}}}), "did you mean 'farm'?");
  EXPECT_ERROR(start({.scatter_variants = {{1}, {1}}}), "the recipe has 1");
  for (const std::vector<double>& weights : {std::vector<double>{0, 0}, {2, -1}, {1, NAN}})
    EXPECT_ERROR(start({.scatter_variants = {weights}}), "the weights of variants");
}

}  // namespace
}  // namespace ecotone::test
