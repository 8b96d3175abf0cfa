#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "scene/renderer.hpp"

namespace ecotone::test {
namespace {

/// A bowl on the corner of four chunks, with rough sides. Its deepest cell is at 0.
constexpr const char* bowl = R"toml(
[fields]
lift = 0
level = 0
stream = 0
bowl = "0.2 * (abs(x - 32) + abs(y - 32)) * (1 + 0.3 * random(1))"
[biome.land]
[scatter.tree]
density = "x == 33 and y == 32"
[surface]
height = "min(bowl, 2) + lift"
water_level = "level"
river = "stream"
downstream_x = "x + 1"
)toml";

constexpr Cell deepest{32, 32};

float rise_to_come(const SceneMesh& mesh, std::size_t vertex, double clock) {
  if (mesh.water_moves.empty()) return 0;
  double sum = 0;
  for (const auto& [start, seconds, rise] : mesh.water_moves.at(vertex)) {
    if (rise != 0) sum += rise * (1 - std::clamp((clock - start) / seconds, 0.0, 1.0));
  }
  return static_cast<float>(sum);
}

/// Plays a scene frame by frame, and looks at its water as a shader draws it.
class MovingWater : public testing::TestWithParam<const char*> {
 protected:
  struct Vertex {
    float height;
    float depth;
  };
  /// By position, in hundredths of a cell.
  using Surface = std::map<std::pair<long, long>, Vertex>;

  MovingWater()
      : world(Recipe::parse(
            fmt::format("[world]\ngrid = '{}'\nsize = [44, 44]\n{}", GetParam(), bowl), "bowl")),
        scene(world, {.threads = 0}) {
    renderer.run(scene, view);
  }

  void edit(const char* name, Cell at, double radius, float amount) {
    world.queue(Edit{.name = name, .at = at, .radius = radius, .amount = amount});
    world.step(0);
    scene.set_world(world);
  }

  /// Uploads no more than `uploads` updates.
  void frame(double seconds, int uploads = 1000) {
    scene.set_view(view, renderer.seconds += seconds);
    while (scene.work()) continue;
    for (int k = 0; k < uploads; ++k) {
      if (auto update = scene.take()) renderer.apply(std::move(*update));
    }
  }

  /// Fails at a crack between chunks, and where an edge of the water hangs in the air.
  [[nodiscard]] Surface surface() const {
    Surface vertices;
    std::map<std::pair<Surface::key_type, Surface::key_type>, int> edges;
    for (const auto& [key, update] : renderer.held) {
      if (update.kind != Kind::water) continue;
      const SceneMesh& mesh = update.mesh;
      std::vector<Surface::key_type> places;
      for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
        const Vec3 at = mesh.positions[k];
        const float to_come = rise_to_come(mesh, k, scene.water_clock());
        // The offset keeps halves and other short fractions from rounding either way.
        places.emplace_back(std::lround((at.x + update.origin.x) * 100 + 0.013),
                            std::lround((at.z + update.origin.y) * 100 + 0.013));
        const Vertex vertex{at.y - to_come, mesh.uvs[k][0] - to_come};
        const Vertex& other = vertices.try_emplace(places.back(), vertex).first->second;
        if (std::max(other.depth, vertex.depth) > 0) {
          EXPECT_NEAR(other.height, vertex.height, 1e-4) << "a crack";
        }
      }
      for (std::size_t k = 0; k < mesh.indices.size(); ++k) {
        ++edges[std::minmax(places[mesh.indices[k]],
                            places[mesh.indices[k % 3 == 2 ? k - 2 : k + 1]])];
      }
    }
    for (const auto& [edge, triangles] : edges) {
      if (triangles == 2) continue;
      EXPECT_LT(std::max(vertices.at(edge.first).depth, vertices.at(edge.second).depth), 1e-4)
          << "water in mid air";
    }
    return vertices;
  }

  /// The height of all the water that shows, which must be level; 0 if there is none.
  [[nodiscard]] float level() const {
    std::vector<float> heights;
    for (const auto& [place, vertex] : surface()) {
      if (vertex.depth > 1e-4) heights.push_back(vertex.height);
    }
    if (heights.empty()) return 0;
    EXPECT_NEAR(std::ranges::min(heights), std::ranges::max(heights), 1e-4);
    return heights.front();
  }

  void expect_rest() {
    for (int k = 0; k < 4; ++k) frame(3);
    EXPECT_TRUE(scene.idle());
    EXPECT_TRUE(renderer.shows_the_same(render(world, view)));
  }

  SceneView view{.detail_distance = 20, .scatter_distance = 0, .water_seconds = 2};
  World world;
  TerrainScene scene;
  Renderer renderer;
};
INSTANTIATE_TEST_SUITE_P(Grids, MovingWater, testing::Values("hex", "hex-flat", "square"));

TEST_P(MovingWater, ALakeFillsFromItsBottomAndDrainsToIt) {
  for (const float target : {1.0F, 0.0F}) {
    edit("level", deepest, 9, target);
    frame(0.5);
    for (int step = 0; step <= 4; ++step, frame(0.5)) {
      const float done = static_cast<float>(step) / 4;
      EXPECT_NEAR(level(), target > 0 ? done : 1 - done, 1e-4);
      EXPECT_EQ(scene.idle(), step == 4);
    }
    expect_rest();
  }
}

TEST_P(MovingWater, ChangesInMidMoveGoOnFromWhatIsShownHoweverSlowTheUploads) {
  // By frame. Some come before the change before them has started.
  const std::map<int, float> levels{{0, 1},     {45, 0.9F},  {48, 0.1F}, {51, 1},
                                    {80, 0.0F}, {110, 0.7F}, {112, 0.6F}};
  float shown = 0;
  float highest = 0;
  for (int k = 0; k < 150; ++k) {
    if (levels.contains(k)) edit("level", deepest, 9, levels.at(k));
    frame(0.05, k % 2);
    const float before = std::exchange(shown, level());
    ASSERT_NEAR(shown, before, 0.05 / view.water_seconds + 2e-4) << "frame " << k;
    highest = std::max(highest, shown);
  }
  EXPECT_GT(highest, 0.5);
  expect_rest();
}

TEST_P(MovingWater, NoWaterHangsInTheAirWhereTheGroundMoves) {
  std::mt19937 random(7);
  const auto nearby = [&] {
    return Cell{28 + static_cast<int>(random() % 9), 28 + static_cast<int>(random() % 9)};
  };
  edit("level", deepest, 5, 1);
  for (int k = 0; k < 24 && !HasFailure(); ++k) {
    const float amount = static_cast<float>(random() % 9) / 4;
    if (k % 3 == 0) edit("level", nearby(), 3, amount);
    if (k % 3 != 0) edit("lift", nearby(), 2, amount - 1.25F);
    for (const double seconds : {0.3, 0.05, 0.1 * static_cast<double>(random() % 8)}) {
      frame(seconds);
      static_cast<void>(surface());
    }
  }
  expect_rest();
}

TEST_P(MovingWater, WaterUnderGroundThatThawsIsThereAtOnce) {
  edit("lift", deepest, 9, 1);
  edit("level", deepest, 9, 0.8F);
  expect_rest();
  edit("lift", deepest, 9, 0);
  frame(0.1);
  EXPECT_EQ(level(), 0.8F);
}

TEST_P(MovingWater, NothingMovesWithoutTimeOrBetweenWorlds) {
  view.water_seconds = 0;
  edit("level", deepest, 9, 1);
  frame(0.1);
  EXPECT_TRUE(renderer.shows_the_same(render(world, view)));

  view.water_seconds = 2;
  edit("level", deepest, 9, 0.5F);
  frame(0.1);
  const World other(world.recipe(), {.seed = 9});
  scene.set_world(other);
  frame(0.1);
  EXPECT_TRUE(scene.idle());
  EXPECT_TRUE(renderer.shows_the_same(render(other, view)));
}

TEST_P(MovingWater, RiversFadeAndWhatDrownsShrinks) {
  view = {.detail_distance = 20, .fade_seconds = 1};
  frame(2);
  edit("stream", {8, 8}, 1, 0.5F);
  edit("level", deepest, 9, 1);
  frame(2);
  EXPECT_EQ(renderer.at(deepest, Kind::scatter).scatter.instances.at(0).growth, -1);

  // The rows of the new field, or of the old one above it.
  const auto field = [](const SceneTexture& texture, bool old) {
    constexpr std::ptrdiff_t bytes = std::ptrdiff_t{144} * 152 * 4;
    const auto end = texture.rgba.end() - (old ? bytes : 0);
    return std::vector(end - bytes, end);
  };
  const SceneTexture first = renderer.at({0, 0}, Kind::texture).texture;
  edit("stream", {8, 8}, 1, 0);
  frame(0.5);
  EXPECT_EQ(renderer.at({0, 0}, Kind::texture).texture, first) << "it waits for the first fade";
  frame(1);
  const SceneUpdate& second = renderer.at({0, 0}, Kind::texture);
  ASSERT_TRUE(second.fades && first.has_old_rivers && second.texture.has_old_rivers);
  EXPECT_EQ(field(second.texture, true), field(first, false));
  EXPECT_EQ(field(second.texture, false), field(first, true));
  EXPECT_NE(field(first, true), field(first, false));
  EXPECT_FALSE(renderer.held.contains({32, 32, Kind::scatter, 0}));
}

TEST_P(MovingWater, RiversMoveWhileTheGroundKeepsMoving) {
  view = {.view_distance = 4, .fade_seconds = 1};
  frame(2);
  for (int k = 1; k <= 5; ++k) {
    edit("lift", {8, 8}, 1, 0.1F * static_cast<float>(k));
    if (k == 2) edit("stream", {8, 8}, 1, 0.5F);
    frame(0.3);
  }
  EXPECT_TRUE(renderer.at({0, 0}, Kind::texture).texture.has_rivers);
}

}  // namespace
}  // namespace ecotone::test
