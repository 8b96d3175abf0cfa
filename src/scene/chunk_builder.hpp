#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "ecotone/scene.hpp"
#include "scene/data_texture.hpp"
#include "scene/drawn_world.hpp"
#include "scene/instances.hpp"
#include "scene/lod.hpp"
#include "scene/water_motion.hpp"

namespace ecotone::detail::scene {

/// An update, with what the scene must know of it after its buffers have been converted.
struct QueuedUpdate {
  SceneUpdate update{};
  std::size_t vertices = 0;
  /// A texture has new material weights or rivers.
  bool new_ground = false;
  bool is_converted = false;

  [[nodiscard]] bool is_drawn() const { return update.kind != SceneUpdateKind::remove_chunk; }
  /// Only the first call does anything.
  void convert(const SceneOptions& options) {
    if (options.convert && !std::exchange(is_converted, true))
      update.converted = options.convert(update);
  }
};

struct BuildRequest {
  std::shared_ptr<const DrawnWorld> world;
  std::shared_ptr<const SceneOverlays> overlays;
  /// Bits of `part`.
  unsigned parts = 0;
  ChunkLod lod{};
  bool clockwise = false;
  FadeClock clock{};
  std::shared_ptr<const WaterMotion> water{};
  double water_clock = 0;
};

/// One of the map's straight, open borders, as a vertical plane.
struct Rim {
  Vec3 outward;
  float distance;

  [[nodiscard]] float distance_of(Vec3 at) const { return at.x * outward.x + at.z * outward.z; }
};

/// Builds what is drawn of one chunk, and leaves out the parts that equal what it sent before.
class ChunkBuilder {
 public:
  /// `models` must outlive it.
  ChunkBuilder(const Grid& grid, Region chunk, const SceneModels& models);

  /// Appends to `out`, so that a failure loses none of the parts that were finished.
  void build(const BuildRequest& request, std::vector<QueuedUpdate>& out);
  /// An update for this chunk, with empty buffers.
  [[nodiscard]] QueuedUpdate blank(SceneUpdateKind kind, std::size_t index = 0) const;
  /// If so, the scatter needs another build after the fade, to remove them.
  [[nodiscard]] bool has_shrinking_instances() const { return instances_.any_shrinking(); }

 private:
  using Updates = std::vector<QueuedUpdate>;

  /// Returns whether the rivers have changed.
  bool build_texture(const BuildRequest& request, Updates& out);
  void build_scatter(const BuildRequest& request, Updates& out);
  /// Walls, fences, bridges and cell models, which are drawn as far as the ground is.
  void build_structures(const BuildRequest& request, Updates& out);
  void send_if_new(QueuedUpdate entry, Updates& out);

  Region chunk_;
  Point origin_;
  const SceneModels& models_;
  /// Found with the ground's mesh, which is built before the water's.
  std::vector<Rim> rims_;
  /// Traced once for the texture and the scatter.
  std::vector<surface::RiverSegment> rivers_;
  DataTexture texture_;
  Instances instances_;
  /// Hashes of the buffers that were sent, by kind and index.
  std::map<std::pair<SceneUpdateKind, std::size_t>, std::uint64_t> sent_;
};

}  // namespace ecotone::detail::scene
