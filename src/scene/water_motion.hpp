#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ecotone/scene.hpp"
#include "surface/layout.hpp"

namespace ecotone::detail::scene {

/// When a change of the water shows, in seconds of the water's clock.
struct WaterTiming {
  /// The clock's present reading. What happens before it no longer matters.
  double now = 0;
  /// Until then the water carries on as before, so that old and new meshes agree while they are
  /// being uploaded. The previous change must have the same start, or one no later than `now`.
  double start = 0;
  double duration = 0;
};

/// The water's surface over the centre of one cell.
struct WaterNode {
  /// Where it comes to rest.
  float level = 0;
  float ground = 0;
  /// False if it ends under dry land, where the mesh at rest has no vertex.
  bool stays = false;
  /// When its whole body of water is at rest.
  double end = 0;
  SceneWaterMoves moves{};

  [[nodiscard]] float height_at(double time) const;
};

/// The water that is on its way to a new level, in all of a scene's chunks. Chunks that share a
/// vertex read the same node here, so no crack opens between them. Copies share their memory.
class WaterMotion {
 public:
  /// Nodes are kept in squares of this many a side, in the coordinates of `surface::Layout`.
  static constexpr int tile_side = 32;
  /// Its first u and v, over `tile_side`.
  using TileKey = std::pair<std::int64_t, std::int64_t>;
  struct Tile {
    std::array<WaterNode, std::size_t{tile_side} * tile_side> nodes{};
    /// The last `end` of its nodes.
    double end = 0;
  };

  /// Sends the water of some chunks from where it will be at `timing.start` to its levels in
  /// `after`. Each connected body moves as a level surface, from its bottom or down to it.
  void retarget(const WorldView& before, const WorldView& after, std::span<const Region> chunks,
                const WaterTiming& timing);
  /// Forgets the tiles that have come to rest.
  void settle(double now);
  [[nodiscard]] bool any_at_rest(double now) const;

  [[nodiscard]] bool empty() const { return tiles_.empty(); }
  [[nodiscard]] std::size_t tile_count() const { return tiles_.size(); }
  /// Whether a chunk's water mesh is the same with both.
  [[nodiscard]] bool same_in(const Grid& grid, Region chunk, const WaterMotion& other) const;
  /// Null if nothing moves there.
  [[nodiscard]] const Tile* tile(TileKey key) const;
  /// Null for a node that is at rest by then.
  [[nodiscard]] const WaterNode* find(std::int64_t u, std::int64_t v, double now) const;

  /// Whether one is an unchanged copy of the other.
  friend bool operator==(const WaterMotion&, const WaterMotion&) = default;

 private:
  std::map<TileKey, std::shared_ptr<const Tile>> tiles_;
};

struct MovingWater {
  /// At the levels where it comes to rest.
  WaterMesh mesh{};
  /// For each vertex; empty if none moves.
  std::vector<SceneWaterMoves> moves{};
};

/// A chunk's `water_mesh`, extended over all the ground that is wet at some time from `now` on.
[[nodiscard]] MovingWater moving_water(const WorldView& world, Region chunk, bool clockwise,
                                       const WaterMotion& motion, double now);

}  // namespace ecotone::detail::scene
