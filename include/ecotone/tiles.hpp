#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/changes.hpp"
#include "ecotone/grid.hpp"
#include "ecotone/names.hpp"
#include "ecotone/recipe.hpp"
#include "ecotone/world_view.hpp"

/// Chooses the tiles of a 2D tile map, with transitions between terrains. The terms are those of
/// Godot's `TileSet`; Tiled calls the same thing a Wang set. `docs/godot-tiles.md` has the rules.
namespace ecotone {

inline constexpr int no_terrain = -1;
inline constexpr std::int32_t no_tile = -1;

/// Where tiles must match their neighbours.
enum class TerrainMode { corners_and_sides, corners, sides };

struct TileTerrain {
  std::string name{};
  /// Terrains meet only those of their own set, which must all have the same mode.
  int set = 0;
  TerrainMode mode = TerrainMode::corners_and_sides;
};

/// The terrain at each side and corner of a tile, clockwise. Entry `2 * i` is the side towards
/// neighbour `i` of `Grid::neighbours`, and the next is the corner after it. Squares use eight.
using PeeringBits = std::array<int, 12>;
inline constexpr PeeringBits no_peering_bits{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

/// Terrains are indices into `TileSetInfo::terrains`.
struct TileSetTile {
  /// May be empty, and may be shared.
  std::string name{};
  /// Its weight among the tiles that fit a cell equally well.
  double probability = 1;
  /// At its centre.
  int terrain = no_terrain;
  PeeringBits peering_bits = no_peering_bits;
};

struct TileSetInfo {
  std::vector<TileTerrain> terrains{};
  std::vector<TileSetTile> tiles{};
};

/// What a layer shows, and so which name each cell asks for.
enum class TileContent {
  biomes,   ///< The biome's name.
  tiles,    ///< One of the biome's `tiles`; if the tile set lacks that, the biome's name.
  scatter,  ///< The first scatter on the cell that the tile set has.
  edges,    ///< The name of a kind of edge.
  rivers,   ///< "river", for the rivers of `[surface]`.
};
template <>
inline constexpr auto enum_names<TileContent> =
    name_list("biomes", "tiles", "scatter", "edges", "rivers");

struct TileLayerOptions {
  TileContent content = TileContent::tiles;
  /// For `biomes` and `tiles`: a class whose members are shown in place of the biomes.
  std::string cell_class{};
  /// For `edges`.
  std::string edge_kind{};
};

/// A name stands for the tiles that have it, or else for the tiles of the terrain that has it.
/// A cell's tile depends only on the cells around it, never on the region or on earlier reads.
/// Copies are cheap, and any number of threads may use one.
class TileMatcher {
 public:
  /// Throws if the recipe lacks the class or kind of edge, or a tile's terrains are not in one set.
  TileMatcher(const Recipe& recipe, const TileSetInfo& tile_set, const TileLayerOptions& layer);

  /// For each cell, an index into `TileSetInfo::tiles`, or `no_tile`. The world must have the
  /// matcher's recipe.
  [[nodiscard]] std::vector<std::int32_t> read(const WorldView& world, Region region) const;

  /// The parts of `area` to read again, which may overlap; nothing if all of it may have changed.
  /// They are in the area's coordinates, so a change shows in each copy of a wrapping map.
  [[nodiscard]] std::optional<std::vector<Region>> stale(const Changes& changes, Region area) const;

  /// The names that cells may ask for in vain. A class's fallback is not listed.
  [[nodiscard]] const std::vector<std::string>& missing_names() const;

 private:
  class Layer;
  std::shared_ptr<const Layer> layer_;
};

}  // namespace ecotone
