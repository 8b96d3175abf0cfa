// A system that starts no threads, as WebAssembly without pthreads does.
#include <gtest/gtest.h>
#include <pthread.h>

#include <cstddef>
#include <limits>
#include <system_error>
#include <thread>

#include "scene/renderer.hpp"

#ifdef __GLIBC__
namespace ecotone::test {
namespace {

/// Makes the stack of a new thread too large to allocate.
class RefusedThreads : public testing::Test {
 protected:
  void SetUp() override {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, std::numeric_limits<std::size_t>::max() / 16 + 1);
    pthread_setattr_default_np(&huge);
    pthread_attr_destroy(&huge);
    ASSERT_THROW(std::thread([] {}).join(), std::system_error);
  }

  void TearDown() override {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_{};
};

TEST_F(RefusedThreads, AWorldWorksOnTheCallersThread) {
  const auto hash_with = [](unsigned threads) {
    World world(hills_recipe("hex", "[80, 40]"), {.runtime = {.threads = threads}});
    world.add_source("fortress", {32, 32});
    world.step(3);
    return world.state_hash();
  };
  EXPECT_EQ(hash_with(4), hash_with(1));
}

TEST_F(RefusedThreads, ASceneBuildsAsItsUpdatesAreTaken) {
  const World world(hills_recipe("hex", "[80, 14]"));
  const SceneView view{.focus = {20, 5}, .view_distance = 50, .collision_distance = 4};
  TerrainScene by_hand(world, {.threads = 0});
  Renderer expected;
  expected.run(by_hand, view);

  TerrainScene scene(world);
  Renderer renderer;
  scene.set_view(view, 1);
  for (int frame = 0; frame < 1000 && !scene.idle(); ++frame) renderer.take_all(scene);
  EXPECT_TRUE(scene.idle());
  EXPECT_FALSE(renderer.held.empty());
  EXPECT_TRUE(renderer.shows_the_same(expected));
}

}  // namespace
}  // namespace ecotone::test
#endif
