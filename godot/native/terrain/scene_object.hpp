#pragma once

#include <optional>
#include <utility>

#include "ecotone/scene.hpp"
#include "objects.hpp"
#include "time_share.hpp"

namespace ecotone::godot {

/// What the native halves of the 3D and the 2D terrain have in common.
class SceneObject : public Object {
 public:
  void start(const Snapshot& world, SceneOptions options) {
    if (!has_threads()) options.threads = 0;
    scene_.emplace(world, std::move(options));
    grid_ = world.grid();
  }

  /// Without threads, builds for its share of a frame.
  void work() {
    if (!has_threads()) share_.run([this](auto /*budget*/) { return get().work(); });
  }

  [[nodiscard]] TerrainScene& get() {
    if (!scene_) refuse("the terrain has no world");
    return *scene_;
  }
  [[nodiscard]] const Grid& grid() const { return grid_; }

 private:
  std::optional<TerrainScene> scene_;
  Grid grid_;
  TimeShare share_;
};

}  // namespace ecotone::godot
