#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"

/// Navigation meshes for an engine's own agents, in the coordinates of `mesh.hpp`.
/// `docs/real-time.md` describes them.
namespace ecotone {

struct NavigationOptions {
  /// Positions are measured from here. Chunks with the same origin share vertices to the bit.
  Point origin{};
  /// Flat ground gets larger triangles while cell centres stay about this near to them, in cells.
  float height_error = 0.25F;
  /// Where water covers the ground, the mesh lies on the water.
  bool on_water = true;
  /// Front faces wind clockwise, as in Godot.
  bool clockwise = false;
};

/// A step over a gap in the mesh, from one cell's centre to another's. It leads one way.
struct NavigationLink {
  Vec3 from{};
  Vec3 to{};

  friend bool operator==(const NavigationLink&, const NavigationLink&) = default;
};

struct NavigationMesh {
  std::vector<Vec3> positions{};
  /// Three for each triangle. Triangles that a unit can walk between share a whole edge.
  std::vector<std::uint32_t> indices{};
  std::vector<NavigationLink> links{};

  friend bool operator==(const NavigationMesh&, const NavigationMesh&) = default;
};

/// No two vertices of a navigation mesh are nearer than this, seen from above. An engine that welds
/// vertices must weld within less.
inline constexpr double navigation_vertex_spacing = 0.08;

/// Where a movement can go, with gaps at blocked cells, walls and cliffs. It holds no costs.
/// Regions that tile the map give meshes that join. A region has up to `max_mesh_side` cells a
/// side.
[[nodiscard]] NavigationMesh navigation_mesh(const WorldView& world, std::string_view movement,
                                             Region region, const NavigationOptions& options = {});
[[nodiscard]] NavigationMesh navigation_mesh(const WorldView& world, const MovementInfo& movement,
                                             Region region, const NavigationOptions& options = {});

/// Those of the `chunks` to bake again: in or beside them, the ground or the water has moved, or a
/// step has become possible or impossible. A change of costs alone lists none.
[[nodiscard]] std::vector<Region> stale_navigation(const WorldView& before, const WorldView& after,
                                                   std::string_view movement,
                                                   std::span<const Region> chunks);
[[nodiscard]] std::vector<Region> stale_navigation(const WorldView& before, const WorldView& after,
                                                   const MovementInfo& movement,
                                                   std::span<const Region> chunks);

}  // namespace ecotone
