#include "ecotone/scene.hpp"

#include <utility>

#include "scene/streamer.hpp"

namespace ecotone {

TerrainScene::TerrainScene(const WorldView& world, SceneOptions options)
    : streamer_(std::make_unique<detail::scene::Streamer>(world.snapshot(), std::move(options))) {}
TerrainScene::TerrainScene(TerrainScene&&) noexcept = default;
TerrainScene& TerrainScene::operator=(TerrainScene&&) noexcept = default;
TerrainScene::~TerrainScene() = default;

void TerrainScene::set_world(const WorldView& world) { streamer_->set_world(world.snapshot()); }
void TerrainScene::set_overlays(SceneOverlays overlays) {
  streamer_->set_overlays(std::move(overlays));
}
void TerrainScene::set_view(const SceneView& view, double seconds) {
  streamer_->set_view(view, seconds);
}
std::optional<SceneUpdate> TerrainScene::take(std::size_t max_vertices) {
  return streamer_->take(false, max_vertices);
}
std::optional<SceneUpdate> TerrainScene::take_collider() { return streamer_->take(true, 0); }
bool TerrainScene::work() { return streamer_->work(); }
bool TerrainScene::idle() const { return streamer_->idle(); }

}  // namespace ecotone
