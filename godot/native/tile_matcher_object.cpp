#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "describe.hpp"
#include "ecotone/tiles.hpp"
#include "objects.hpp"
#include "view_method.hpp"

namespace ecotone::godot {
namespace {

struct TileMatcherObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeTileMatcher";

  [[nodiscard]] const TileMatcher& get() const {
    if (!matcher) refuse("the tile matcher has not been set up");
    return *matcher;
  }

  std::optional<TileMatcher> matcher;
};

TileTerrain read_tile_terrain(const Dictionary& terrain) {
  const int mode = terrain.get("mode").as<int>();
  if (mode < 0 || mode > 2) refuse(std::to_string(mode) + " is not a TileSet.TerrainMode");
  return {.name = terrain.get("name").as<std::string>(),
          .set = terrain.get("set").as<int>(),
          .mode = static_cast<TerrainMode>(mode)};
}

TileSetTile read_tile_set_tile(const Dictionary& entries) {
  TileSetTile tile{.name = entries.get("name").as<std::string>(),
                   .probability = entries.get("probability").as<double>(),
                   .terrain = entries.get("terrain").as<int>()};
  const auto bits = entries.get("peering_bits").as<std::vector<std::int32_t>>();
  if (bits.size() > tile.peering_bits.size()) refuse("a tile has at most 12 peering bits");
  std::ranges::copy(bits, tile.peering_bits.begin());
  return tile;
}

const Declaration tile_matcher_declaration([] {
  using Self = const TileMatcherObject&;
  Class<TileMatcherObject> matcher("Chooses the tiles of an [EcotoneTileMap]. For internal use.");
  matcher.method(
      "set_up(view, terrains, tiles, content, cell_class, edge_kind)",
      "Each terrain has a name, set and mode. Each tile has a name, probability, terrain and "
      "peering_bits.",
      [](TileMatcherObject& self, View view, const std::vector<Dictionary>& terrains,
         const std::vector<Dictionary>& tiles, TileContent content, Text cell_class,
         Text edge_kind) {
        const TileSetInfo tile_set{collect(terrains, read_tile_terrain),
                                   collect(tiles, read_tile_set_tile)};
        self.matcher = TileMatcher(view.get().recipe(), tile_set, {content, cell_class, edge_kind});
      });
  matcher.method(
      "read(view, region)", "For each cell, the index of its tile, or -1.",
      [](Self self, View view, Region region) { return self.get().read(view.get(), region); });
  matcher.method("get_stale(changes, area)",
                 "The parts of the area to read again, as an [code]Array[Rect2i][/code]; null if "
                 "all of it may have changed.",
                 [](Self self, const ChangesObject& changes, Region area) {
                   return self.get().stale(changes.changes, area);
                 });
  matcher.method("get_missing_names()", "The names that neither a tile nor a terrain has.",
                 [](Self self) { return self.get().missing_names(); });
});

}  // namespace
}  // namespace ecotone::godot
