#include <cstring>
#include <set>

#include "capi/twins.hpp"
#include "ecotone_scene.h"

namespace ecotone::test {
namespace {

template <class T>
bool same_buffer(const void* c, const std::vector<T>& cpp) {
  if (cpp.empty()) return c == nullptr;
  return c != nullptr && std::memcmp(c, cpp.data(), cpp.size() * sizeof(T)) == 0;
}

/// One scene, made through the C API and through the C++ one.
class Scenes : public testing::Test, protected Twins {
 protected:
  explicit Scenes(const std::string& text = small_living)
      : Twins(text), cpp_scene(cpp, {.threads = 0, .clockwise = true}) {
    auto options = sized<ecotone_scene_options>();
    options.clockwise = 1;
    options.has_threads = 1;
    c_scene = made(ecotone_scene_free, ecotone_scene_create, c, &options);
  }

  void set_view(double focus_x, double collision_distance, double seconds) {
    const ecotone_scene_view view{sizeof view,        {3, 50}, 9, {focus_x, 20}, 12, 20, 60,
                                  collision_distance, 0.5,     2};
    ok(ecotone_scene_set_view(c_scene.get(), &view, seconds));
    cpp_scene.set_view({{3, 50}, 9, {focus_x, 20}, 12, 20, 60, collision_distance, 0.5, 2},
                       seconds);
    EXPECT_EQ(got<double>(ecotone_scene_get_water_clock, c_scene.get()), cpp_scene.water_clock());
  }

  void compare_updates() {
    for (bool worked = true; worked;) {
      worked = cpp_scene.work();
      ASSERT_EQ(got<ecotone_bool>(ecotone_scene_work, c_scene.get()), worked);
      for (const std::size_t limit : {5U, 0U}) {
        while (compare(got<ecotone_scene_update*>(ecotone_scene_take, c_scene.get(), limit),
                       limit == 0 ? cpp_scene.take() : cpp_scene.take(limit))) {
        }
      }
      while (compare(got<ecotone_scene_update*>(ecotone_scene_take_collider, c_scene.get()),
                     cpp_scene.take_collider())) {
      }
      ASSERT_EQ(got<ecotone_bool>(ecotone_scene_is_idle, c_scene.get()), cpp_scene.idle());
    }
  }

  /// Returns how many updates came.
  std::size_t compare_required(Point at, double radius, double seconds) {
    std::vector<ecotone_scene_update*> received;
    const ecotone_point point{at.x, at.y};
    const auto receive = [](void* list, ecotone_scene_update* update) {
      static_cast<decltype(received)*>(list)->push_back(update);
    };
    ok(ecotone_scene_require_colliders(c_scene.get(), &point, 1, radius, seconds, receive,
                                       &received));
    const CollisionArea area{at, radius, seconds};
    const std::vector<SceneUpdate> expected = cpp_scene.require_colliders({&area, 1});
    EXPECT_EQ(received.size(), expected.size());
    for (std::size_t k = 0; k < received.size(); ++k) compare(received[k], expected.at(k));
    return received.size();
  }

  std::shared_ptr<ecotone_scene> c_scene;
  TerrainScene cpp_scene;
  std::set<std::int32_t> kinds;
  int fades = 0;
  int moving_waters = 0;
  int moving_rivers = 0;

 private:
  bool compare(ecotone_scene_update* update, const std::optional<SceneUpdate>& theirs) {
    const std::shared_ptr<ecotone_scene_update> owner(update, ecotone_scene_update_free);
    EXPECT_EQ(update != nullptr, theirs.has_value());
    if (update == nullptr || !theirs) return false;
    auto ours = sized<ecotone_scene_buffers>();
    ok(ecotone_scene_update_get(update, &ours));
    kinds.insert(ours.kind);
    fades += ours.fades;
    moving_waters += ours.water_moves != nullptr ? 1 : 0;
    moving_rivers += ours.has_old_rivers;
    EXPECT_EQ(ours.kind, static_cast<int>(theirs->kind));
    EXPECT_EQ(ours.index, static_cast<int>(theirs->index));
    EXPECT_EQ(ours.fades != 0, theirs->fades);
    EXPECT_TRUE(same(ours.chunk, theirs->chunk) && same(ours.origin, theirs->origin));

    const SceneMesh& mesh = theirs->mesh;
    EXPECT_EQ(ours.vertex_count, mesh.positions.size());
    EXPECT_EQ(ours.index_count, mesh.indices.size());
    EXPECT_TRUE(same_buffer(ours.positions, mesh.positions) &&
                same_buffer(ours.normals, mesh.normals) && same_buffer(ours.uvs, mesh.uvs) &&
                same_buffer(ours.indices, mesh.indices) && same_buffer(ours.colors, mesh.colors) &&
                same_buffer(ours.water_moves, mesh.water_moves));

    const SceneTexture& texture = theirs->texture;
    EXPECT_EQ((Size{ours.width, ours.height}), texture.size);
    EXPECT_EQ(ours.material_bits, texture.material_bits);
    EXPECT_EQ(ours.has_edges != 0, texture.has_edges);
    EXPECT_EQ(ours.has_rivers != 0, texture.has_rivers);
    EXPECT_EQ(ours.has_old_rivers != 0, texture.has_old_rivers);
    EXPECT_TRUE(same_buffer(ours.rgba, texture.rgba));

    const SceneScatter& scatter = theirs->scatter;
    EXPECT_EQ(ours.max_scale, scatter.max_scale);
    EXPECT_TRUE(same(ours.bounds_min, scatter.bounds_min) &&
                same(ours.bounds_max, scatter.bounds_max));
    const auto same_instance = [](const ecotone_scene_instance& a, const SceneInstance& b) {
      return SceneInstance{std::to_array(a.transform), std::to_array(a.tint), a.snow, a.growth,
                           a.fade_start} == b;
    };
    EXPECT_TRUE(std::ranges::equal(std::span(ours.instances, ours.instance_count),
                                   scatter.instances, same_instance));
    return true;
  }
};

class WalledScenes : public Scenes {
 protected:
  WalledScenes()
      : Scenes(R"toml(
    world.size = [32, 32]
    biome.only = {}
    edge.wall = { look = "wall", when = "x == 28 and y == 20" }
  )toml") {}
};

TEST_F(WalledScenes, StructuresAreTheLibrarys) {
  set_view(30, 0, 0);
  compare_updates();
  EXPECT_TRUE(kinds.contains(ECOTONE_SCENE_STRUCTURES));
}

TEST_F(Scenes, UpdatesAreTheLibrarys) {
  set_view(30, 4, 0);
  compare_updates();

  ecotone_event add = event(ECOTONE_EVENT_ADD, "fortress", {30, 22});
  add.has_owner = 1;
  ok(ecotone_queue_event(c, &add, nullptr, 0));
  cpp.add_source("fortress", {30, 22}, {.owner = 0});
  ok(ecotone_step(c, 20, nullptr));
  cpp.step(20);
  const ecotone_cell seen[] = {{30, 22}, {31, 23}};
  ok(ecotone_set_visible_cells(c, 1, seen, 2));
  cpp.set_visible_cells(1, std::vector<Cell>{{30, 22}, {31, 23}});
  ok(ecotone_scene_set_world(c_scene.get(), c));
  cpp_scene.set_world(cpp);
  const ecotone_scene_overlays overlays{
      sizeof overlays, "civilization", 0, 0, "civilization", 1, 1, seen, 1, 0, 0};
  ok(ecotone_scene_set_overlays(c_scene.get(), &overlays));
  cpp_scene.set_overlays({.heat = "civilization",
                          .territory = "civilization",
                          .fog_player = 1,
                          .highlighted = {{30, 22}}});
  set_view(30, 0, 1);
  compare_updates();
  auto live = sized<ecotone_scene_overlays>();
  live.has_fog_player = 1;
  live.fog_player = 1;
  live.show_live_land = 1;
  ok(ecotone_scene_set_overlays(c_scene.get(), &live));
  cpp_scene.set_overlays({.fog_player = 1, .show_live_land = true});
  set_view(30, 0, 1.5);
  compare_updates();
  EXPECT_GT(compare_required({5, 9}, 3, 0.2), 1U);
  compare_updates();
  set_view(70, 0, 2);
  compare_updates();
  EXPECT_GT(fades, 0);
  EXPECT_THAT(kinds, testing::IsSupersetOf<int>({ECOTONE_SCENE_TEXTURE, ECOTONE_SCENE_GROUND,
                                                 ECOTONE_SCENE_SCATTER, ECOTONE_SCENE_COLLIDER,
                                                 ECOTONE_SCENE_REMOVE_COLLIDERS,
                                                 ECOTONE_SCENE_REMOVE_CHUNK}));
}

class Floods : public Scenes {
 protected:
  Floods()
      : Scenes(R"toml(
world.size = [40, 30]
fields.flood = 0
biome.land = {}
[surface]
height = "x / 40"
water_level = "flood"
river = "flood * (y == 20)"
downstream_x = "x + 1"
)toml") {}
};

TEST_F(Floods, MovingWaterIsTheLibrarys) {
  set_view(30, 0, 0);
  compare_updates();
  ecotone_event edit = event(ECOTONE_EVENT_EDIT, "flood", {10, 20});
  edit.amount = 0.5F;
  ok(ecotone_queue_event(c, &edit, nullptr, 0));
  cpp.queue(Edit{.name = "flood", .at = {10, 20}, .amount = 0.5F});
  const auto changes = made(ecotone_changes_free, ecotone_step, c, 0);
  const ecotone_region loaded[] = {{0, 0, 32, 30}};
  EXPECT_SAME(
      listed<ecotone_region>(ecotone_get_stale_meshes_among, c, changes.get(), loaded, 1U, nullptr),
      stale_meshes(cpp, cpp.step(0), std::vector<Region>{{0, 0, 32, 30}}));

  ok(ecotone_scene_set_world(c_scene.get(), c));
  cpp_scene.set_world(cpp);
  for (const double seconds : {1, 2}) {
    set_view(30, 0, seconds);
    compare_updates();
  }
  EXPECT_EQ(cpp_scene.water_clock(), 1);
  EXPECT_GT(moving_waters, 0);
  EXPECT_GT(moving_rivers, 0);
}

TEST_F(Scenes, MistakesAreRefused) {
  const auto refused = [](ecotone_status status, const char* cause) {
    EXPECT_NE(status, ECOTONE_OK) << cause;
    EXPECT_THAT(ecotone_error_message(), testing::HasSubstr(cause));
  };
  refused(ecotone_scene_set_view(c_scene.get(), nullptr, 0), "view is null");
  refused(ecotone_scene_take(c_scene.get(), 0, nullptr), "update is null");
  refused(ecotone_scene_set_world(nullptr, c), "scene is null");
  auto buffers = sized<ecotone_scene_buffers>();
  refused(
      ecotone_scene_update_get(reinterpret_cast<ecotone_scene_update*>(c_scene.get()), &buffers),
      "wrong kind of handle");

  auto overlays = sized<ecotone_scene_overlays>();
  overlays.heat = "civilisation";
  refused(ecotone_scene_set_overlays(c_scene.get(), &overlays), "did you mean 'civilization'");
  overlays.fog_player = 1;
  refused(ecotone_scene_set_overlays(c_scene.get(), &overlays), "has_fog_player is not");
  ok(ecotone_scene_set_overlays(c_scene.get(), nullptr));

  auto options = sized<ecotone_scene_options>();
  options.has_threads = 1;
  options.threads = SIZE_MAX;
  ecotone_scene* scene = c_scene.get();
  refused(ecotone_scene_create(c, &options, &scene), "limit of 64");
  EXPECT_EQ(scene, nullptr);
}

}  // namespace
}  // namespace ecotone::test
