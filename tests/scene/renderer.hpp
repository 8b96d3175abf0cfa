#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ecotone/scene.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {

using Kind = SceneUpdateKind;

/// Edits of `lift`, `stream` and `woods`, a pinned mesa and a fortress each change something drawn.
inline constexpr const char* hills = R"toml(
[noise.hills]
wavelength = 10
[fields]
lift = 0
stream = 0
woods = 0
[influence.civilization]
rise = 1
fade = 1
owners = 2
[source.fortress]
radius = 3
emits = { civilization = 1 }
[biome.wild]
[biome.mesa]
when = "random(2) > 0.97"
cliff = true
[material.grass]
weight = "1 - civilization"
[material.crops]
weight = "civilization"
[material.sand]
weight = "0.3 * random(3)"
[material.rock]
weight = "is(mesa)"
[material.snow]
weight = "hills + lift"
pattern = "snow"
[scatter.tree]
density = "0.3 + woods"
[scatter.house]
density = "civilization"
shape = "house"
[surface]
height = "0.3 + hills + lift"
cliff_height = 0.7
river = "if(y == 9, 0.4, stream)"
downstream_x = "x + 1"
)toml";

inline Recipe hills_recipe(const std::string& grid, const std::string& size,
                           const std::string& wrap = "none",
                           const std::vector<std::string>& set = {}) {
  const std::string head =
      fmt::format("[world]\ngrid = '{}'\nsize = {}\nwrap = '{}'\n", grid, size, wrap);
  return Recipe::parse(head + hills, "hills", {.set = set});
}

/// Reads a texel of a plane, by the layout in `docs/scene.md`. `cell` counts from the chunk's
/// first.
inline const std::uint8_t* texel_of(const SceneTexture& texture, int plane, Cell cell) {
  const int x = plane % 4 * 38 + cell.x + 3;
  const int y = plane / 4 * 38 + cell.y + 3;
  return &texture.rgba.at(static_cast<std::size_t>(y * texture.size.width + x) * 4);
}

/// Keeps a scene's updates as an engine would, and checks the promises about their order.
class Renderer {
 public:
  /// The chunk's x and y, the kind and the index.
  using Key = std::tuple<int, int, Kind, std::size_t>;

  void apply(SceneUpdate update) {
    const auto [x, y] = update.chunk;
    const Key key{x, y, update.kind, update.index};
    log.push_back(key);
    if (update.kind == Kind::remove_chunk || update.kind == Kind::remove_colliders) {
      std::erase_if(held, [&](const auto& entry) {
        return entry.second.chunk == update.chunk &&
               (update.kind == Kind::remove_chunk || entry.second.kind == Kind::collider);
      });
      return;
    }
    if (update.kind == Kind::ground || update.kind == Kind::water) {
      EXPECT_TRUE(held.contains({x, y, Kind::texture, 0})) << "a mesh came before its texture";
    }
    EXPECT_FALSE(held.contains(key) && same_buffers(held.at(key), update)) << "sent twice";
    if (same_buffers(update, {})) {
      EXPECT_EQ(held.erase(key), 1U) << "nothing to remove";
    } else {
      held[key] = std::move(update);
    }
  }

  void take_all(TerrainScene& scene) {
    while (auto update = scene.take_collider()) apply(std::move(*update));
    while (auto update = scene.take()) apply(std::move(*update));
  }

  /// One second passes, in which a scene without threads does all that it can.
  void run(TerrainScene& scene, const SceneView& view) {
    log.clear();
    scene.set_view(view, ++seconds);
    do take_all(scene);
    while (scene.work());
  }

  [[nodiscard]] const SceneUpdate& at(Cell chunk, Kind kind, std::size_t index = 0) const {
    return held.at({chunk.x, chunk.y, kind, index});
  }

  /// Compares all but the weights that a texture fades from, which depend on its past.
  [[nodiscard]] testing::AssertionResult shows_the_same(const Renderer& other) const {
    if (held.size() != other.held.size()) {
      return testing::AssertionFailure() << held.size() << " buffers, not " << other.held.size();
    }
    for (const auto& [key, update] : held) {
      const auto found = other.held.find(key);
      if (found != other.held.end() && same_buffers(settled(update), settled(found->second))) {
        continue;
      }
      return testing::AssertionFailure()
             << "kind " << static_cast<int>(update.kind) << " differs at " << update.chunk.x << ", "
             << update.chunk.y;
    }
    return testing::AssertionSuccess();
  }

  std::map<Key, SceneUpdate> held;
  /// What the last `run` brought.
  std::vector<Key> log;
  double seconds = 0;

 private:
  static bool same_buffers(const SceneUpdate& a, const SceneUpdate& b) {
    return a.mesh == b.mesh && a.texture == b.texture && a.scatter == b.scatter;
  }

  static SceneUpdate settled(SceneUpdate update) {
    SceneTexture& texture = update.texture;
    for (int y = -3; y < 35 && !texture.rgba.empty(); ++y) {
      const auto first = texel_of(texture, 2, {-3, y}) - texture.rgba.data();
      std::fill_n(texture.rgba.begin() + first, 38 * 4, 0);
    }
    return update;
  }
};

/// What a new scene shows of a world.
inline Renderer render(const WorldView& world, const SceneView& view,
                       const SceneOverlays& overlays = {}, bool clockwise = false) {
  TerrainScene scene(world, {.threads = 0, .clockwise = clockwise});
  scene.set_overlays(overlays);
  Renderer renderer;
  renderer.run(scene, view);
  EXPECT_TRUE(scene.idle());
  return renderer;
}

}  // namespace ecotone::test
