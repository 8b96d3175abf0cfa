#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "ecotone/changes.hpp"
#include "ecotone/grid.hpp"
#include "ecotone/world_view.hpp"

/// The world in three dimensions. x is the map's x, y is up, and z is the map's y; one unit is the
/// distance between neighbouring cells. `docs/meshes.md` describes the surface.
namespace ecotone {

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(Vec3, Vec3) = default;
};

/// The most columns, and the most rows, in one mesh.
inline constexpr std::int32_t max_mesh_side = 1024;
inline constexpr int coarsest_mesh_level = 2;

struct MeshOptions {
  /// From 0, the finest, to `coarsest_mesh_level`. Meshes of any two levels meet without a crack.
  int level = 0;
  /// Fills `GroundMesh::materials`.
  bool materials = false;
  /// Front faces wind clockwise, as in Godot and Direct3D, and not as in glTF and OpenGL.
  bool clockwise = false;
};

struct GroundMesh {
  /// Positions are measured from here: the centre of the region's first cell.
  Point origin{};
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  /// 1 for the vertices of a cliff's face, else 0. No triangle has both kinds.
  std::vector<std::uint8_t> cliffs{};
  /// Neighbouring vertices may list different materials: merge by id before you interpolate.
  std::vector<MaterialMix> materials{};
  std::vector<std::uint32_t> indices{};
  /// How much bare rock shows, from 0 to 1: on cliffs, at their lips and on mountains.
  std::vector<float> rock{};
  /// From 0 at a mountain's foot to about 1 at its summit. Empty if the mesh has no mountain.
  std::vector<float> peaks{};

  friend bool operator==(const GroundMesh&, const GroundMesh&) = default;
};

/// Lakes and seas. The surface continues under the shore, where the ground hides it.
struct WaterMesh {
  Point origin{};
  std::vector<Vec3> positions{};
  /// How far the ground lies below each vertex: zero or less past the shoreline.
  std::vector<float> depths{};
  std::vector<std::uint32_t> indices{};

  friend bool operator==(const WaterMesh&, const WaterMesh&) = default;
};

/// Regions that tile the map give meshes that tile it. A mesh runs from the centres of its region's
/// first row and column to those of the next region's, and out to the rim at an open border.
[[nodiscard]] GroundMesh ground_mesh(const WorldView& world, Region region,
                                     const MeshOptions& options = {});
/// The same at every level.
[[nodiscard]] WaterMesh water_mesh(const WorldView& world, Region region,
                                   const MeshOptions& options = {});

/// A mesh depends on the cells up to this many columns and rows outside its region.
inline constexpr std::int32_t mesh_reach = 3;

/// The chunks whose meshes may have changed, row by row, on a map that is cut into squares of
/// `side` cells from cell (0, 0). Pass the options that you build with: meshes without `materials`
/// go stale less often. Throws if `changes.everything` is set, or if `changes.everywhere` reaches
/// the meshes.
[[nodiscard]] std::vector<Region> stale_meshes(const WorldView& world, const Changes& changes,
                                               std::int32_t side,
                                               const MeshOptions& options = {.materials = true});
/// Those of the `loaded` chunks whose meshes may have changed. It takes any changes, also
/// `everything` and `everywhere`, so it suits infinite worlds with variables.
[[nodiscard]] std::vector<Region> stale_meshes(const WorldView& world, const Changes& changes,
                                               std::span<const Region> loaded,
                                               const MeshOptions& options = {.materials = true});

/// A point on the meshes of level 0.
struct SurfacePoint {
  Point at{};
  /// Of the ground, also where water covers it.
  float height = 0;
  /// The ground's vertex normals, interpolated.
  Vec3 normal{};
  bool cliff = false;
  /// The height of the water's surface, where it is above the ground.
  std::optional<float> water{};
  /// The nearest cell, in wrapped coordinates.
  Cell cell{};
  /// As in `GroundMesh`.
  float rock = 0;
  float peak = 0;
};

/// Nothing past the rim of the map.
[[nodiscard]] std::optional<SurfacePoint> surface_at(const WorldView& world, Point at);
/// Faster than one call for each.
[[nodiscard]] std::vector<std::optional<SurfacePoint>> surface_at(const WorldView& world,
                                                                  std::span<const Point> points);
/// Only the `height` of each point, or with `on_water` its `water` if it has any. Faster still.
[[nodiscard]] std::vector<std::optional<float>> heights_at(const WorldView& world,
                                                           std::span<const Point> points,
                                                           bool on_water = true);

struct Ray {
  Point from{};
  double height = 0;
  /// Of any length but zero.
  Vec3 direction{0, -1, 0};
  /// How far to look.
  double length = std::numeric_limits<double>::infinity();
  bool stops_at_water = true;
};

/// Where a ray first meets the surface from above, however far away it starts. `docs/meshes.md`
/// says when a ray that never leaves a wrapped or infinite map counts as a miss.
[[nodiscard]] std::optional<SurfacePoint> pick(const WorldView& world, const Ray& ray);

}  // namespace ecotone
