#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "ecotone/export.hpp"
#include "export/readers.hpp"

namespace ecotone::test {
namespace {

class ExportedScatter : public ExportTest {};

TEST_F(ExportedScatter, AModelHasThePlacedItemsOnTheirMeshes) {
  // Two chunks wide, so that an item between them could be lost or doubled.
  const World world(Recipe::parse(R"toml(
    world.size = [70, 8]
    noise.n.wavelength = 9
    biome.only = {}
    scatter.pine = { density = 1, shape = "conifer" }
    surface = { height = "1 + 4 * n", cliff_height = 1.6, river = "0.7 * (y == 3)", downstream_x = "x + 1" }
  )toml"));
  write_glb(world, folder / "map.glb", {.pixels_per_cell = 1, .mesh_level = 2});
  tinygltf::Model model;
  std::string error;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &error,
                                                      (folder / "map.glb").string()));

  std::vector<PlacedItem> placed = place_scatter(world, world.grid().bounds());
  ASSERT_GT(placed.size(), 100U);
  ASSERT_LT(placed.size() + 100, world.read_scatter(world.grid().bounds()).size());
  for (const tinygltf::Node& node : model.nodes) {
    if (!node.name.starts_with("pine item ")) continue;
    const auto item = std::ranges::find_if(placed, [&](const PlacedItem& other) {
      return std::hypot(other.at.x - node.translation[0], other.at.y - node.translation[2]) < 1e-4;
    });
    ASSERT_TRUE(item != placed.end()) << node.name;
    EXPECT_NEAR(node.translation[1], item->height, 1e-6);
    EXPECT_NEAR(node.scale[0], item->item.scale, 1e-6);
    EXPECT_NEAR(node.scale[1], item->vertical_scale, 1e-6);
    EXPECT_NEAR(2 * std::atan2(node.rotation[1], node.rotation[3]), item->item.rotation, 1e-5);
    EXPECT_EQ(model.accessors[model.meshes[node.mesh].primitives[0].indices].count,
              scatter_mesh(ScatterShape::conifer, {}).indices.size());
    placed.erase(item);
  }
  EXPECT_EQ(placed.size(), 0U);
}

TEST_F(ExportedScatter, APictureShowsNoItemUnderWater) {
  const auto draw = [&](const std::string& keys) {
    write_png(World(Recipe::parse("world.size = [8, 8]\nbiome.g = {}\n" + keys)),
              folder / "map.png", {.pixels_per_cell = 8});
    return read_png(folder / "map.png");
  };
  EXPECT_TRUE(draw("surface.height = -2") == draw("surface.height = -2\nscatter.tree.density = 2"));
  EXPECT_FALSE(draw("surface.height = 2") == draw("surface.height = 2\nscatter.tree.density = 2"));
}

}  // namespace
}  // namespace ecotone::test
