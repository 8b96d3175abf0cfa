#pragma once

#include <any>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/world_view.hpp"

/// Streams the terrain around a camera to any renderer, as plain buffers. Axes and units are those
/// of `mesh.hpp`. `docs/scene.md` has an example and the layout of the texture.
namespace ecotone {

namespace detail::scene {
class Streamer;
}

/// A scene cuts the map into square chunks of this many cells a side.
inline constexpr std::int32_t scene_chunk_side = 32;

/// Where the camera is, and how much to build around it. Distances are in cells, and are clamped
/// to between 0, which turns the feature off, and 1,024.
struct SceneView {
  Point eye{};
  double eye_height = 0;
  /// The ground that the camera looks at.
  Point focus{};
  /// From the focus.
  double view_distance = 256;
  /// From the eye. Meshes are finest within this, and coarsest past twice this.
  double detail_distance = 56;
  /// From the eye.
  double scatter_distance = 150;
  /// From the focus.
  double collision_distance = 0;
  /// How long the renderer takes to cross-fade materials and rivers, and to grow or shrink an
  /// instance.
  double fade_seconds = 0;
  /// How long lakes and seas take to reach a new level, if the renderer applies `water_moves`.
  double water_seconds = 0;

  friend bool operator==(const SceneView&, const SceneView&) = default;
};

/// Where a game needs colliders at once, as under a body or along a ray.
struct CollisionArea {
  Point at{};
  /// In cells, up to `max_collision_radius`.
  double radius = 0;
  /// For this long they are kept and follow the ground, and those around are made in the
  /// background.
  double seconds = 2;
};

inline constexpr double max_collision_radius = 64;

/// Game state to write into the chunks' textures. An empty name turns an overlay off.
struct SceneOverlays {
  /// A formula, and its values at the two ends of the heat map.
  std::string heat{};
  float heat_min = 0;
  float heat_max = 1;
  /// A layer with owners.
  std::string territory{};
  /// Whose fog of war to show. Everything but the colliders is then built from that player's
  /// `known_view`, and cells that the player has not seen have no scatter.
  int fog_player = nobody;
  std::vector<Cell> highlighted{};
  /// Shows the land under the fog as it is now, and not as the player last saw it.
  bool show_live_land = false;
  /// Darkens the scatter, structures and models of explored cells. Turn it off if you draw the fog
  /// over them.
  bool dim_explored = true;
};

/// A vertex of water rises at a steady speed, in the time of `TerrainScene::water_clock`. Draw it
/// below its position by the part of `rise` that is still to come.
struct SceneWaterMove {
  double start = 0;
  /// Above 0, unless `rise` is 0.
  float seconds = 0;
  /// Negative if it falls.
  float rise = 0;

  friend bool operator==(const SceneWaterMove&, const SceneWaterMove&) = default;
};

/// The rest of the move that a change has interrupted, and the move to the new level.
using SceneWaterMoves = std::array<SceneWaterMove, 2>;

struct SceneMesh {
  std::vector<Vec3> positions{};
  /// Only the ground and structures have normals.
  std::vector<Vec3> normals{};
  /// Ground: how much bare rock shows, from 0 to 1, and the height above the surrounding land.
  /// Water: the depth, and 0.
  std::vector<std::array<float, 2>> uvs{};
  std::vector<std::uint32_t> indices{};
  /// For each vertex of water that is rising or falling; empty for a mesh at rest.
  std::vector<SceneWaterMoves> water_moves{};
  /// For each vertex of ground that has mountains, as in `GroundMesh`.
  std::vector<float> peaks{};
  /// For each vertex of structures.
  std::vector<Color> colors{};

  friend bool operator==(const SceneMesh&, const SceneMesh&) = default;
};

/// A chunk's overlays, materials, roads and rivers, in one linear RGBA8 image.
struct SceneTexture {
  Size size{};
  std::vector<std::uint8_t> rgba{};
  /// The size of a material's index in a cell's texel.
  int material_bits = 0;
  /// Some road or line is near.
  bool has_edges = false;
  bool has_rivers = false;
  /// It also holds the rivers as they were before the last change.
  bool has_old_rivers = false;

  friend bool operator==(const SceneTexture&, const SceneTexture&) = default;
};

struct SceneInstance {
  /// The three rows of a 3 x 4 matrix. The last column is the position.
  std::array<float, 12> transform{};
  /// Multiplies the mesh's sRGB colour and alpha.
  std::array<float, 4> tint{};
  /// The share of its cell that is under snow.
  float snow = 0;
  /// From `fade_start`, in the seconds given to `set_view`: 1 grows, -1 shrinks, 0 stays full size.
  float growth = 0;
  double fade_start = 0;

  friend bool operator==(const SceneInstance&, const SceneInstance&) = default;
};

struct SceneScatter {
  std::vector<SceneInstance> instances{};
  /// For culling: the box around the instances' positions, and their largest scale.
  Vec3 bounds_min{};
  Vec3 bounds_max{};
  float max_scale = 0;
  /// If it has variants, `instances` has those of the first, then those of the second, and so on.
  /// This counts each.
  std::vector<std::uint32_t> variant_counts{};

  friend bool operator==(const SceneScatter&, const SceneScatter&) = default;
};

enum class SceneUpdateKind {
  texture,           ///< Fills `texture`. A chunk's first texture comes before its meshes.
  ground,            ///< Fills `mesh`.
  water,             ///< Fills `mesh`.
  scatter,           ///< Fills `scatter`. `index` is into `Recipe::scatters()`.
  collider,          ///< Fills `mesh`. `index` numbers the chunk's small collision meshes.
  remove_colliders,  ///< Free all of the chunk's colliders.
  remove_chunk,      ///< Free all that the chunk has, which may be nothing yet.
  structures,        ///< Fills `mesh`, as `structure_mesh` does, but hidden and dimmed by fog.
  cell_models,       ///< Fills `scatter`. `index` is into `SceneModels::cells`.
};

/// Replaces the earlier update with the same chunk, kind and index. Empty buffers remove it.
struct SceneUpdate {
  SceneUpdateKind kind = SceneUpdateKind::remove_chunk;
  /// The chunk's first cell. On a map that wraps it may lie past the border, in another copy.
  Cell chunk{};
  /// The centre of that cell. Positions in the buffers are measured from here.
  Point origin{};
  std::size_t index = 0;
  /// A cross-fade of the texture should start now, or some instance is growing or shrinking.
  bool fades = false;
  SceneMesh mesh{};
  SceneTexture texture{};
  SceneScatter scatter{};
  /// What `SceneOptions::convert` returned.
  std::any converted{};
};

/// Asks for an instance on each cell of one biome, or of one member of a class. It stands unturned
/// at the cell's centre, on the ground or on the water over it.
struct SceneCellModel {
  /// Empty for a biome.
  std::string cell_class{};
  std::string member{};
  /// The weight of each variant; empty for none.
  std::vector<double> variants{};
};

/// What the renderer has models for. An instance's variant follows from the seed, its name, cell
/// and slot, and the weights, so it is the same on every peer.
struct SceneModels {
  /// By scatter, the weight of each variant. Empty or missing for one that has none.
  std::vector<std::vector<double>> scatter_variants{};
  std::vector<SceneCellModel> cells{};
};

struct SceneOptions {
  /// Background threads; by default half the cores, from 1 to 4. With 0, call `work` yourself.
  std::optional<unsigned> threads{};
  /// As in `MeshOptions`.
  bool clockwise = false;
  /// Turns each update into your engine's format on the thread that built it, and may move its
  /// buffers away. Several threads may call it at once.
  std::function<std::any(SceneUpdate&)> convert{};
  SceneModels models{};
};

/// Decides which chunks are in range and which are stale, and builds them, nearest first. It reads
/// only snapshots, so the world may step meanwhile. Every call is safe from any thread.
class TerrainScene {
 public:
  explicit TerrainScene(const WorldView& world, SceneOptions options = {});
  TerrainScene(TerrainScene&&) noexcept;
  TerrainScene& operator=(TerrainScene&&) noexcept;
  /// Waits for the chunks that its threads are building.
  ~TerrainScene();

  /// Shows another moment, or another world with the same grid and number of scatters. Turns off
  /// overlays that a new recipe cannot give.
  void set_world(const WorldView& world);
  void set_overlays(SceneOverlays overlays);
  /// Call it every frame, with the real time since the start. Nothing is built before the first.
  void set_view(const SceneView& view, double seconds);
  /// The time at which to draw `water_moves`, after `set_view`. It runs only while water moves, and
  /// waits for meshes that you have not taken yet, so that neighbouring chunks always agree.
  [[nodiscard]] double water_clock() const;

  /// The next update for the renderer. A mesh with more vertices stays first in the queue.
  /// Neither `take` waits for another thread, and both throw if a build has failed.
  [[nodiscard]] std::optional<SceneUpdate> take(
      std::size_t max_vertices = std::numeric_limits<std::size_t>::max());
  /// The next update for physics, nearest to the focus first. `remove_chunk` may come from either.
  [[nodiscard]] std::optional<SceneUpdate> take_collider();
  /// The updates that physics still lacks for its colliders in these areas to match the latest
  /// world. It builds on this thread what is not ready. Call it every frame for areas that move.
  [[nodiscard]] std::vector<SceneUpdate> require_colliders(std::span<const CollisionArea> areas);
  /// Does one background job on this thread. Returns false if none can be done now.
  bool work();
  /// Whether everything in range is built, up to date and taken, and the water is at rest.
  [[nodiscard]] bool idle() const;

 private:
  std::unique_ptr<detail::scene::Streamer> streamer_;
};

}  // namespace ecotone
