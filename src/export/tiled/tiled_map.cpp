#include "export/tiled/tiled_map.hpp"

#include "ecotone/placement.hpp"
#include "ecotone/rivers.hpp"
#include "export/region.hpp"

namespace ecotone::detail::exporting::tiled {
namespace {

/// Tiled counts a map's tiles from 1, and 0 is an empty cell.
constexpr int first_gid = 1;

Json to_json(const Data& data) {
  return std::visit(
      []<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, Data::Table>) {
          Json table = Json::object();
          for (const auto& [key, entry] : value) table[key] = to_json(entry);
          return table;
        } else if constexpr (std::is_same_v<Value, Data::Array>) {
          Json array = Json::array();
          for (const Data& entry : value) array.push_back(to_json(entry));
          return array;
        } else if constexpr (std::is_same_v<Value, double>) {
          return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value));
        } else {
          return Json(value);
        }
      },
      data.value);
}

/// Values that Tiled has no type for, including integers over 32 bits, become JSON text.
Json property(const std::string& name, const Json& value) {
  const auto typed = [&](const char* type, const Json& held) {
    return Json{{"name", name}, {"type", type}, {"value", held}};
  };
  if (value.is_boolean()) return typed("bool", value);
  if (value.is_number_float()) return typed("float", value);
  if (value.is_number_integer() && std::in_range<std::int32_t>(value.get<std::int64_t>())) {
    return typed("int", value);
  }
  return typed("string", value.is_string() ? value : Json(json_text(value)));
}

Json properties(const Json& table) {
  Json list = Json::array();
  for (const auto& [name, value] : table.items()) list.push_back(property(name, value));
  return list;
}

Json tile_properties(const BiomeInfo& biome, const std::string& tile) {
  Json table{{"biome", biome.name}, {"tile", tile}};
  const Json data = to_json(biome.data);
  for (const auto& [key, value] : data.items()) {
    std::string name = key;
    while (table.contains(name) || (name != key && data.contains(name))) name.insert(0, "data.");
    table[name] = value;
  }
  return properties(table);
}

Json describe_tileset(const Recipe& recipe, const Tileset& tileset, const std::string& image) {
  Json tiles = Json::array();
  for (const BiomeInfo& biome : recipe.biomes()) {
    for (const TileInfo& tile :
         biome.tiles.empty() ? std::vector{TileInfo{biome.name}} : biome.tiles) {
      tiles.push_back({{"id", tiles.size()},
                       {"type", biome.name},
                       {"probability", tile.weight},
                       {"properties", tile_properties(biome, tile.name)}});
    }
  }
  const TileShape& shape = tileset.shape();
  return {{"firstgid", first_gid},
          {"name", "Terrain"},
          {"tilewidth", shape.width},
          {"tileheight", shape.height},
          {"margin", 0},
          {"spacing", 0},
          {"columns", Tileset::columns},
          {"tilecount", Tileset::columns * tileset.rows()},
          {"image", image},
          {"imagewidth", Tileset::columns * shape.width},
          {"imageheight", tileset.rows() * shape.height},
          {"tiles", std::move(tiles)}};
}

class TiledLayers {
 public:
  TiledLayers(const WorldView& world, const ExportOptions& options, const Tileset& tileset)
      : world_(world),
        tileset_(tileset),
        layout_(world.grid(), {.region = options.region}, 0),
        region_(layout_.region()) {
    add_biomes();
    add_rivers();
    add_resources();
    add_sources();
    add_path(options.path);
    add_starts(options.starts);
  }

  void move_into(Json& map) && {
    map["nextlayerid"] = layers_.size() + 1;
    map["nextobjectid"] = objects_ + 1;
    map["layers"] = std::move(layers_);
  }

 private:
  Json& add_layer(const char* name, const char* type) {
    return layers_.emplace_back(Json{{"id", layers_.size() + 1},
                                     {"name", name},
                                     {"type", type},
                                     {"x", 0},
                                     {"y", 0},
                                     {"opacity", 1},
                                     {"visible", true}});
  }

  void add_tile_layer(const char* name, const std::vector<std::uint32_t>& gids) {
    Json& layer = add_layer(name, "tilelayer");
    layer["width"] = region_.width;
    layer["height"] = region_.height;
    layer["data"] = gids;
  }

  /// Makes a layer of the objects added since the previous one, unless there are none.
  void add_object_layer(const char* name, const char* color) {
    if (pending_.empty()) return;
    Json& layer = add_layer(name, "objectgroup");
    layer["color"] = color;
    layer["draworder"] = "topdown";
    layer["objects"] = std::exchange(pending_, Json::array());
  }

  /// The centre of a cell's tile, in pixels.
  [[nodiscard]] Json pixel_of(picture::LocalCell local) const {
    const TileShape& shape = tileset_.shape();
    const picture::LocalCell first = layout_.to_local({region_.x, region_.y});
    double x = local.column - first.column;
    double y = local.row - first.row;
    if (shape.grid == GridShape::hex) {
      x += 0.5 * (local.row & 1);
      y *= 0.75;
    } else if (shape.grid == GridShape::hex_flat) {
      x *= 0.75;
      y += 0.5 * (local.column & 1);
    }
    return {{"x", (x + 0.5) * shape.width}, {"y", (y + 0.5) * shape.height}};
  }

  [[nodiscard]] std::vector<picture::LocalCell> places_in_region(Cell cell) const {
    std::vector<picture::LocalCell> copies = layout_.copies_of(cell);
    std::erase_if(copies, [&](picture::LocalCell local) { return !layout_.in_region(local); });
    return copies;
  }

  Json& add_object(const std::string& name, const char* type, const Json& pixel) {
    Json object{{"id", ++objects_}, {"name", name},  {"type", type},   {"width", 0},
                {"height", 0},      {"rotation", 0}, {"visible", true}};
    object.update(pixel);
    return pending_.emplace_back(std::move(object));
  }

  void add_point(const std::string& name, const char* type, Cell cell, Json facts) {
    facts["cell_x"] = cell.x;
    facts["cell_y"] = cell.y;
    for (const picture::LocalCell local : places_in_region(cell)) {
      Json& object = add_object(name, type, pixel_of(local));
      object["properties"] = properties(facts);
      object["point"] = true;
    }
  }

  void add_biomes() {
    const std::vector<std::uint8_t> biomes = world_.read_biomes(region_);
    std::vector<std::uint32_t> gids(region_.area());
    world_.read_tiles(region_, gids);
    for (std::size_t i = 0; i < gids.size(); ++i) {
      gids[i] += first_gid + tileset_.first_of(biomes[i]);
    }
    add_tile_layer("Biomes", gids);
  }

  void add_rivers() {
    const Grid& grid = layout_.grid();
    std::vector<std::uint32_t> gids(region_.area());
    bool any = false;
    for (const RiverReach& reach : trace_rivers(world_, region_)) {
      if (reach.downstream == reach.cell || !region_.contains(reach.cell)) continue;
      const Point here = grid.position(reach.cell);
      for (const Cell other : {reach.upstream, reach.downstream}) {
        if (other == reach.cell) continue;
        const Point there = grid.position(other);
        gids[region_.index(reach.cell)] |= tileset_.way_bit(
            {static_cast<float>(there.x - here.x), static_cast<float>(there.y - here.y)});
      }
      any = true;
    }
    for (std::uint32_t& ways : gids) ways = ways == 0 ? 0 : first_gid + tileset_.river(ways);
    if (any) add_tile_layer("Rivers", gids);
  }

  void add_resources() {
    const Recipe recipe = world_.recipe();
    for (const auto& [cell, kind] : resources(world_)) {
      const std::string& name = recipe.resources()[kind].name;
      add_point(name, "resource", cell, {{"kind", name}});
    }
    add_object_layer("Resources", "#fcd632");
  }

  void add_sources() {
    for (const auto& [kind, route, options] : world_.sources()) {
      for (const Cell cell : route) {
        add_point(options.id, "source", cell, {{"kind", kind}, {"owner", options.owner}});
      }
    }
    add_object_layer("Sources", "#a850de");
  }

  /// A line for each stretch that stays in the region, and does not cross a wrap.
  void add_path(std::span<const Cell> cells) {
    std::optional<picture::LocalCell> last;
    for (const Cell cell : cells) {
      const std::vector<picture::LocalCell> copies = places_in_region(cell);
      if (copies.empty()) {
        last.reset();
        continue;
      }
      const picture::LocalCell local = copies.front();
      const Json pixel = pixel_of(local);
      if (!last || std::abs(local.column - last->column) > 1 ||
          std::abs(local.row - last->row) > 1) {
        add_object("Path", "path", pixel);
      }
      Json& line = pending_.back();
      const auto offset = [&](const char* axis) {
        return pixel[axis].get<double>() - line[axis].get<double>();
      };
      Json point{{"x", offset("x")}, {"y", offset("y")}};
      line["polyline"].push_back(std::move(point));
      last = local;
    }
    add_object_layer("Path", "#e83a30");
  }

  void add_starts(std::span<const Cell> cells) {
    for (std::size_t player = 0; const Cell cell : cells) {
      add_point(fmt::format("Start {}", player + 1), "start", cell, {{"player", player}});
      ++player;
    }
    add_object_layer("Starts", "#e23834");
  }

  const WorldView& world_;
  const Tileset& tileset_;
  picture::Layout layout_;
  Region region_;
  Json layers_ = Json::array();
  Json pending_ = Json::array();
  int objects_ = 0;
};

}  // namespace

Json tiled_map(const WorldView& world, const ExportOptions& options, const Tileset& tileset,
               const std::string& image) {
  const Region region = region_to_write(world.grid(), options.region);
  const TileShape& shape = tileset.shape();
  Json map{{"type", "map"},
           {"version", "1.8"},
           {"orientation", shape.grid == GridShape::square ? "orthogonal" : "hexagonal"},
           {"renderorder", "right-down"},
           {"infinite", false},
           {"width", region.width},
           {"height", region.height},
           {"tilewidth", shape.width},
           {"tileheight", shape.height}};
  if (shape.grid != GridShape::square) {
    const bool pointy = shape.grid == GridShape::hex;
    map["hexsidelength"] = std::max(shape.width, shape.height) / 2;
    map["staggeraxis"] = pointy ? "y" : "x";
    // Tiled counts rows and columns from the region's corner, so its odd ones may be the map's even
    // ones.
    map["staggerindex"] = ((pointy ? region.y : region.x) & 1) == 0 ? "odd" : "even";
  }
  map["properties"] = properties({{"region_x", region.x},
                                  {"region_y", region.y},
                                  {"seed", std::to_string(world.seed())},
                                  {"tick", std::to_string(world.tick())}});
  map["tilesets"].push_back(describe_tileset(world.recipe(), tileset, image));
  TiledLayers(world, options, tileset).move_into(map);
  return map;
}

}  // namespace ecotone::detail::exporting::tiled
