#include <array>
#include <cmath>
#include <cstring>
#include <set>

#include "ecotone/look.hpp"
#include "ecotone/rivers.hpp"
#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

class Buffers : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Grids, Buffers, testing::Values("hex", "hex-flat", "square"));

TEST_P(Buffers, TheTextureHoldsWhatThePlayerKnows) {
  World world(hills_recipe(GetParam(), "[40, 14]", "x"));
  world.add_source("fortress", {0, 5}, {.owner = 1});
  world.step(2);
  world.set_visible_cells(3, world.grid().range({1, 6}, 3));
  world.set_visible_cells(3, world.grid().range({3, 6}, 2));
  const SceneOverlays overlays{"hills", -2, 2, "civilization", 3, {{-1, 4}, {6, 13}}};
  const Renderer renderer = render(world, {.view_distance = 9}, overlays);
  const Snapshot known = world.known_view(3);

  for (const Cell chunk : {Cell{0, 0}, Cell{-32, 0}}) {
    const SceneTexture& texture = renderer.at(chunk, Kind::texture).texture;
    ASSERT_EQ(texture.material_bits, 3);
    ASSERT_EQ(texture.size, (Size{152, 38 + 72 + 144}));
    const Region window{-3, -3, 38, 38};
    for (std::size_t k = 0; k < window.area(); k += 3) {
      const Cell local = window.cell(k);
      const Cell cell = *world.grid().wrapped({chunk.x + local.x, std::clamp(local.y, 0, 13)});
      const std::uint8_t* texel = texel_of(texture, 0, local);
      const int owner = known.owner("civilization", cell);
      const bool lit = local.y == cell.y && (cell == Cell{39, 4} || cell == Cell{6, 13});
      const int darkness[] = {255, 128, 0};
      EXPECT_EQ(texel[0], darkness[static_cast<int>(world.visibility(3, cell))]);
      EXPECT_EQ(texel[1] & 3, (lit ? 1 : 0) + (owner != nobody ? 2 : 0));
      if (local.y == cell.y && Region{-2, -2, 36, 36}.contains(local)) {
        for (const Cell next : world.grid().neighbours(cell))
          EXPECT_TRUE(texel[1] >= 4 || known.owner("civilization", next) == owner);
      }
      EXPECT_EQ(texel[2], std::max(owner, 0));
      EXPECT_NEAR(texel[3], (known.value("hills", cell) + 2) / 4 * 255, 0.51);

      const MaterialMix mix = known.materials(cell);
      std::vector<float> weights(8);
      for (std::size_t i = 0; i < 3; ++i) weights[mix.materials[i]] += mix.weights[i];
      std::uint32_t bits = 0;
      std::memcpy(&bits, texel_of(texture, 1, local), sizeof bits);
      const double second = (bits >> 9 & 255) / 510.0;
      const double third = (bits >> 17 & 255) / 765.0;
      std::vector<double> stored(8);
      stored[bits & 7] += 1 - second - third;
      stored[bits >> 3 & 7] += second;
      stored[bits >> 6 & 7] += third;
      for (int i = 0; i < 8; ++i) EXPECT_NEAR(stored[i] * 255, weights[i] * 255, 0.51);
    }
  }
}

TEST_P(Buffers, TheRiverFieldLeadsToTheNearestRiver) {
  const World world(hills_recipe(GetParam(), "[30, 14]"));
  const SceneTexture texture = render(world, {}).at({0, 0}, Kind::texture).texture;
  ASSERT_TRUE(texture.has_rivers);
  const auto rivers = trace_rivers(world, world.grid().bounds());
  int near_a_river = 0;
  for (int k = 0; k < 144 * 144; k += 7) {
    const int column = k % 144;
    const int row = k / 144;
    const std::uint8_t* texel =
        &texture.rgba[((texture.size.height - 144 + row) * 152 + column) * 4];
    const Point at{(column + 0.5) / 4 - 2, (row + 0.5) / 4 - 2};
    const Point middle{at.x + texel[0] / 127.5 - 1, at.y + texel[1] / 127.5 - 1};
    double bank = 0.5;
    double from_middle = 9;
    for (const RiverReach& reach : rivers) {
      for (const auto& [point, width] : reach.points) {
        bank = std::min(bank, std::hypot(point.x - at.x, point.y - at.y) - width / 2);
        from_middle = std::min(from_middle, std::hypot(point.x - middle.x, point.y - middle.y));
      }
    }
    // The river's points are about an eighth of a cell apart.
    EXPECT_NEAR(texel[2] / 255.0 - 0.5, bank, 0.1);
    if (bank > 0.4) continue;
    ++near_a_river;
    EXPECT_LT(from_middle, 0.12);
  }
  EXPECT_GT(near_a_river, 40);
}

/// The volume between a mesh and a level plane, by the divergence theorem. It is the same for
/// every choice of `centre` only if the mesh and the plane enclose it.
double volume_under(const SceneMesh& mesh, Vec3 centre) {
  double sum = 0;
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    const auto corner = [&](std::size_t i) {
      const Vec3 at = mesh.positions[mesh.indices[k + i]];
      return std::array<double, 3>{at.x - centre.x, at.y - centre.y, at.z - centre.z};
    };
    const auto a = corner(0);
    const auto b = corner(1);
    const auto c = corner(2);
    sum += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
  }
  return sum / 6;
}

TEST_P(Buffers, MeshesAreTheLibrarysWithASkirtThatClosesThem) {
  const World world(hills_recipe(GetParam(), "[14, 12]"));
  for (const int level : {0, 1, 2}) {
    const bool clockwise = level == 1;
    const Renderer renderer =
        render(world, {.eye_height = 5 + level * 10.0, .detail_distance = 10}, {}, clockwise);
    const SceneMesh& mesh = renderer.at({0, 0}, Kind::ground).mesh;
    const GroundMesh ground =
        ground_mesh(world, {0, 0, 14, 12}, {.level = level, .clockwise = clockwise});
    ASSERT_GT(mesh.indices.size(), ground.indices.size());
    EXPECT_TRUE(std::equal(ground.indices.begin(), ground.indices.end(), mesh.indices.begin()));
    for (std::size_t k = 0; k < ground.positions.size(); ++k) {
      EXPECT_TRUE(mesh.positions[k] == ground.positions[k] && mesh.normals[k] == ground.normals[k]);
      EXPECT_EQ(mesh.uvs[k][0] == 1, ground.cliffs[k] != 0);
    }
    const double volume = volume_under(mesh, {0, -2.5F, 0});
    EXPECT_EQ(volume < 0, clockwise);
    EXPECT_NEAR(volume_under(mesh, {40, -2.5F, -70}), volume, 0.01);

    const SceneMesh& water = renderer.at({0, 0}, Kind::water).mesh;
    const std::vector<float> depths =
        water_mesh(world, {0, 0, 14, 12}, {.clockwise = clockwise}).depths;
    for (std::size_t k = 0; k < depths.size(); ++k) EXPECT_EQ(water.uvs.at(k)[0], depths[k]);
  }
}

TEST_P(Buffers, CollidersHaveTheTrianglesOfTheFinestMesh) {
  World world(hills_recipe(GetParam(), "[43, 9]", "none", {"surface.mountains=x < 9 or lift > 0"}));
  const SceneView view{.view_distance = 0, .collision_distance = 99};
  TerrainScene scene(world, {.threads = 0});
  Renderer renderer;
  // A range comes and goes, so that some cells need fewer meshes than before.
  for (const float amount : {1.0F, 0.0F}) {
    world.queue(Edit{.name = "lift", .at = {20, 4}, .radius = 4, .amount = amount});
    world.step(0);
    scene.set_world(world);
    renderer.run(scene, view);
  }
  using Triangles = std::multiset<std::vector<long>>;
  // Vertices lie on a lattice of 2,048ths of a column and a row.
  const Point step{world.grid().spacing().x / 2048, world.grid().spacing().y / 2048};
  const auto add = [step](Triangles& triangles, const auto& mesh, Point origin) {
    for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
      std::vector<long> corners;
      for (std::size_t i = k; i < k + 3; ++i) {
        const Vec3 at = mesh.positions[mesh.indices[i]];
        corners.insert(corners.end(),
                       {std::lround((at.x + origin.x) / step.x), std::lround(at.y * 1e6),
                        std::lround((at.z + origin.y) / step.y)});
      }
      triangles.insert(corners);
    }
  };
  Triangles colliders;
  for (const auto& [key, update] : renderer.held) {
    add(colliders, update.mesh, update.origin);
    EXPECT_LE(update.mesh.indices.size(), 3U * 900);
  }
  Triangles whole;
  add(whole, ground_mesh(world, world.grid().bounds()), {});
  EXPECT_TRUE(colliders == whole);
}

TEST_P(Buffers, InstancesAreThePlacedScatterThatThePlayerHasSeen) {
  World world(hills_recipe(GetParam(), "[50, 14]"));
  world.set_visible_cells(0, world.grid().range({40, 8}, 7));
  world.set_visible_cells(0, world.grid().range({43, 8}, 4));
  const SceneUpdate update = render(world, {}, {.fog_player = 0}).at({32, 0}, Kind::scatter);
  std::vector<PlacedItem> placed = place_scatter(world, {32, 0, 18, 14});
  std::erase_if(placed, [&](const PlacedItem& item) {
    return world.visibility(0, item.item.cell) == Visibility::unseen;
  });
  ASSERT_EQ(update.scatter.instances.size(), placed.size());
  EXPECT_GT(placed.size(), 5U);
  for (std::size_t k = 0; k < placed.size(); ++k) {
    const SceneInstance& instance = update.scatter.instances[k];
    const auto& [item, at, height, vertical_scale, tint, snow] = placed[k];
    const double c = std::cos(item.rotation) * item.scale;
    const double s = std::sin(item.rotation) * item.scale;
    const double transform[] = {c,  0, s, at.x - update.origin.x, 0, vertical_scale, 0, height,
                                -s, 0, c, at.y - update.origin.y};
    for (std::size_t i = 0; i < 12; ++i) EXPECT_NEAR(instance.transform[i], transform[i], 1e-4);
    const bool visible = world.visibility(0, item.cell) == Visibility::visible;
    EXPECT_FLOAT_EQ(instance.tint[2], tint[2] * (visible ? 1 : 0.55F));
    EXPECT_EQ(instance.snow, snow);
    EXPECT_TRUE(height >= update.scatter.bounds_min.y && height <= update.scatter.bounds_max.y);
    EXPECT_LE(vertical_scale, update.scatter.max_scale);
  }
}

TEST(Fades, ItemsGrowInAndShrinkAwayOnGroundThatMoves) {
  World world(hills_recipe("square", "[6, 6]", "none",
                           {"surface.height=1 + lift", "scatter.tree.density=woods"}));
  TerrainScene scene(world, {.threads = 0});
  Renderer renderer;
  const auto run_after = [&](const char* name, float amount) {
    world.queue(Edit{.name = name,
                     .at = {2, 2},
                     .radius = name == std::string("lift") ? 9.0 : 0.0,
                     .amount = amount});
    world.step(0);
    scene.set_world(world);
    renderer.run(scene, {.fade_seconds = 2.5});
  };
  const auto tree = [&] {
    const SceneInstance instance = renderer.at({0, 0}, Kind::scatter).scatter.instances.at(0);
    return std::tuple(instance.growth, instance.fade_start, instance.transform[7]);
  };
  run_after("woods", 0);
  renderer.seconds = 9;
  run_after("woods", 1);
  EXPECT_EQ(tree(), std::tuple(1.0F, 10.0, 1.0F));
  EXPECT_TRUE(renderer.at({0, 0}, Kind::scatter).fades);

  run_after("woods", 0);
  EXPECT_TRUE(renderer.log.empty()) << "a change waits for the fade before it";
  // At 12 the tree has four fifths of its size, so it starts a fifth of the way into shrinking.
  run_after("lift", 2);
  EXPECT_EQ(tree(), std::tuple(-1.0F, 11.5, 3.0F));
  EXPECT_FALSE(scene.idle());
  renderer.seconds = 19;
  renderer.run(scene, {.fade_seconds = 2.5});
  EXPECT_FALSE(renderer.held.contains({0, 0, Kind::scatter, 0}));
  EXPECT_TRUE(scene.idle());
}

}  // namespace
}  // namespace ecotone::test
