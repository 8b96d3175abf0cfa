#include <fmt/format.h>

#include <cmath>
#include <pugixml.hpp>
#include <utility>

#include "base/float_mode.hpp"
#include "ecotone/edges.hpp"
#include "ecotone/placement.hpp"
#include "ecotone/rivers.hpp"
#include "export/files.hpp"
#include "export/known_land.hpp"
#include "export/picture/marks.hpp"
#include "export/plans.hpp"
#include "export/region.hpp"
#include "export/tiled/tileset.hpp"

namespace ecotone {
namespace detail::exporting::tiled {
namespace {

using picture::LocalCell;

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

/// `table` says what the tile is, and gains the `data` of its biome or member.
Json tile_properties(const BiomeInfo& biome, Json table) {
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
  const auto add_tiles = [&](const BiomeInfo& biome, int id, Json table) {
    for (const TileInfo& tile :
         biome.tiles.empty() ? std::vector{TileInfo{biome.name}} : biome.tiles) {
      table["tile"] = tile.name;
      tiles.push_back({{"id", id++},
                       {"type", biome.name},
                       {"probability", tile.weight},
                       {"properties", tile_properties(biome, table)}});
    }
  };
  for (std::size_t index = 0; const BiomeInfo& biome : recipe.biomes())
    add_tiles(biome, tileset.first_of(index++), {{"biome", biome.name}});
  for (std::size_t index = 0; index < recipe.classes().size(); ++index) {
    const ClassInfo& info = recipe.classes()[index];
    for (std::size_t place = 0; const BiomeInfo& member : info.members)
      add_tiles(member, tileset.first_of(index, place++),
                {{"class", info.name}, {"member", member.name}});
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
  TiledLayers(const KnownLand& land, const ExportOptions& options, const Tileset& tileset)
      : land_(land),
        world_(land.view()),
        tileset_(tileset),
        layout_(world_.grid(), {.region = options.region}, 0),
        region_(layout_.region()),
        fog_(land.read(region_)) {
    add_biomes();
    add_rivers();
    add_classes();
    add_edges();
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
  Json& add_layer(const std::string& name, const char* type) {
    return layers_.emplace_back(Json{{"id", layers_.size() + 1},
                                     {"name", name},
                                     {"type", type},
                                     {"x", 0},
                                     {"y", 0},
                                     {"opacity", 1},
                                     {"visible", true}});
  }

  void add_tile_layer(const std::string& name, std::vector<std::uint32_t> gids) {
    for (std::size_t i = 0; i < gids.size(); ++i) {
      if (fog_[i] == Visibility::unseen) gids[i] = 0;
    }
    Json& layer = add_layer(name, "tilelayer");
    layer["width"] = region_.width;
    layer["height"] = region_.height;
    layer["data"] = gids;
  }

  /// Makes a layer of the objects added since the previous one, unless there are none.
  void add_object_layer(const std::string& name, const std::string& color) {
    if (pending_.empty()) return;
    Json& layer = add_layer(name, "objectgroup");
    layer["color"] = color;
    layer["draworder"] = "topdown";
    layer["objects"] = std::exchange(pending_, Json::array());
  }

  /// The centre of a cell's tile, in pixels.
  [[nodiscard]] Json pixel_of(LocalCell local) const {
    const TileShape& shape = tileset_.shape();
    const LocalCell first = layout_.to_local({region_.x, region_.y});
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

  Json& add_object(const std::string& name, const char* type, const Json& pixel) {
    Json object{{"id", ++objects_}, {"name", name},  {"type", type},   {"width", 0},
                {"height", 0},      {"rotation", 0}, {"visible", true}};
    object.update(pixel);
    return pending_.emplace_back(std::move(object));
  }

  void add_point(const std::string& name, const char* type, Cell cell, Json facts) {
    facts["cell_x"] = cell.x;
    facts["cell_y"] = cell.y;
    for (const LocalCell local : layout_.copies_in_region(cell)) {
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
    add_tile_layer("Biomes", std::move(gids));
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
        gids[region_.index(reach.cell)] |=
            tileset_.way_bit(picture::offset(here, grid.position(other)));
      }
      any = any || fog_[region_.index(reach.cell)] != Visibility::unseen;
    }
    for (std::uint32_t& ways : gids) ways = ways == 0 ? 0 : first_gid + tileset_.river(ways);
    if (any) add_tile_layer("Rivers", std::move(gids));
  }

  void add_classes() {
    const Recipe recipe = world_.recipe();
    for (std::size_t index = 0; index < recipe.classes().size(); ++index) {
      const std::string& name = recipe.classes()[index].name;
      const std::vector<std::uint8_t> members = world_.read_class(name, region_);
      std::vector<std::uint32_t> gids = world_.read_class_tiles(name, region_);
      for (std::size_t i = 0; i < gids.size(); ++i)
        gids[i] += first_gid + tileset_.first_of(index, members[i]);
      add_tile_layer(name, std::move(gids));
    }
  }

  void add_edges() {
    const Recipe recipe = world_.recipe();
    for (const EdgeInfo& kind : recipe.edges()) {
      for (const EdgeLine& line : trace_edges(world_, kind.name, region_))
        add_edge_line(kind.name, line);
      add_object_layer(
          kind.name, fmt::format("#{:02x}{:02x}{:02x}", kind.color.r, kind.color.g, kind.color.b));
    }
  }

  /// An object for each stretch that the fog does not hide.
  void add_edge_line(const std::string& kind, const EdgeLine& line) {
    const Cell corner{region_.x, region_.y};
    const Point origin = layout_.grid().position(corner);
    const Json corner_pixel = pixel_of(layout_.to_local(corner));
    const Vec per_unit = tileset_.shape().per_unit;
    const auto pixels = [&](Point from, Point to) {
      const auto rounded = [](double value) { return std::round(value * 100) / 100 + 0.0; };
      return Json{{"x", rounded((to.x - from.x) * per_unit.x)},
                  {"y", rounded((to.y - from.y) * per_unit.y)}};
    };
    const Point first_pixel{origin.x - corner_pixel["x"].get<double>() / per_unit.x,
                            origin.y - corner_pixel["y"].get<double>() / per_unit.y};
    const Point* start = nullptr;
    for (std::size_t i = 0; i < line.edges.size(); ++i) {
      if (!land_.knows(line.edges[i])) {
        start = nullptr;
        continue;
      }
      if (start == nullptr) {
        start = &line.points[i];
        add_object(kind, "edge", pixels(first_pixel, *start))["polyline"].push_back(
            pixels(*start, *start));
      }
      pending_.back()["polyline"].push_back(
          pixels(*start, line.points[(i + 1) % line.points.size()]));
    }
  }

  void add_resources() {
    const Recipe recipe = world_.recipe();
    for (const auto& [cell, kind] : resources(world_)) {
      const std::string& name = recipe.resources()[kind].name;
      if (land_.knows(cell)) add_point(name, "resource", cell, {{"kind", name}});
    }
    add_object_layer("Resources", "#fcd632");
  }

  void add_sources() {
    for (const auto& [kind, route, options] : world_.sources()) {
      for (const Cell cell : route) {
        if (land_.at(cell) != Visibility::visible) continue;
        add_point(options.id, "source", cell, {{"kind", kind}, {"owner", options.owner}});
      }
    }
    add_object_layer("Sources", "#a850de");
  }

  /// A line for each stretch that stays in the region, and does not cross a wrap.
  void add_path(std::span<const Cell> cells) {
    LocalCell last{};
    bool broken = true;
    for (const Cell cell : cells) {
      const std::vector<LocalCell> copies = layout_.copies_in_region(cell);
      if (copies.empty()) {
        broken = true;
        continue;
      }
      const LocalCell local = copies.front();
      const Json pixel = pixel_of(local);
      if (std::exchange(broken, false) || std::abs(local.column - last.column) > 1 ||
          std::abs(local.row - last.row) > 1) {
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

  const KnownLand& land_;
  const WorldView& world_;
  const Tileset& tileset_;
  picture::Layout layout_;
  Region region_;
  std::vector<Visibility> fog_;
  Json layers_ = Json::array();
  Json pending_ = Json::array();
  int objects_ = 0;
};

/// A region in Tiled's JSON map format. `image` is the name of the tileset's file.
Json tiled_map(const KnownLand& land, const ExportOptions& options, const Tileset& tileset,
               const std::string& image) {
  const Snapshot& world = land.view();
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
  TiledLayers(land, options, tileset).move_into(map);
  return map;
}

/// XML has no way to write most control characters, U+FFFE or U+FFFF: they become U+FFFD.
std::string xml_text(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "1" : "0";
  if (!value.is_string()) return json_text(value);
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  const auto valid = Json::parse(json_text(value)).get<std::string>();
  std::string text;
  for (const char c : valid) {
    const bool control = static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n' && c != '\r';
    text += control ? replacement : std::string_view(&c, 1);
    if (text.ends_with("\xEF\xBF\xBE") || text.ends_with("\xEF\xBF\xBF"))
      text.back() = replacement[2];
  }
  return text;
}

/// pugixml reports a failed allocation with an empty node or `false`.
template <class Result>
Result made(Result result) {
  if (!result) throw std::bad_alloc();
  return result;
}

void set(pugi::xml_node element, const char* name, const std::string& text) {
  made(element.append_attribute(name).set_value(text.c_str()));
}

/// Tiled's JSON and XML formats use the same names. Each plain JSON value becomes an XML attribute,
/// except those in `skipped`.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, const Json& json,
                           std::initializer_list<std::string_view> skipped = {}) {
  pugi::xml_node element = made(parent.append_child(name));
  for (const auto& [key, value] : json.items()) {
    if (value.is_primitive() && std::ranges::count(skipped, key) == 0) {
      set(element, key.c_str(), xml_text(value));
    }
  }
  if (!json.contains("properties")) return element;
  pugi::xml_node list = made(element.append_child("properties"));
  for (const Json& entry : json["properties"]) {
    const Json& value = entry["value"];
    pugi::xml_node property = made(list.append_child("property"));
    set(property, "name", xml_text(entry["name"]));
    set(property, "type", xml_text(entry["type"]));
    set(property, "value", value.is_boolean() ? json_text(value) : xml_text(value));
  }
  return element;
}

void add_tileset(pugi::xml_node map, const Json& json) {
  const pugi::xml_node tileset =
      add_element(map, "tileset", json, {"image", "imagewidth", "imageheight"});
  add_element(
      tileset, "image",
      {{"source", json["image"]}, {"width", json["imagewidth"]}, {"height", json["imageheight"]}});
  for (const Json& tile : json["tiles"]) add_element(tileset, "tile", tile);
}

void add_tile_layer(pugi::xml_node map, const Json& json) {
  const auto width = json["width"].get<std::size_t>();
  std::string csv;
  for (std::size_t i = 0; const Json& gid : json["data"]) {
    if (i++ % width == 0) csv += '\n';
    csv.append(fmt::format_int(gid.get<int>()).c_str()).push_back(',');
  }
  csv.back() = '\n';
  const pugi::xml_node layer = add_element(map, "layer", json, {"type"});
  made(add_element(layer, "data", {{"encoding", "csv"}}).text().set(csv.c_str()));
}

void add_object_layer(pugi::xml_node map, const Json& json) {
  const pugi::xml_node layer = add_element(map, "objectgroup", json, {"type"});
  for (const Json& object : json["objects"]) {
    pugi::xml_node element = add_element(layer, "object", object, {"point"});
    if (object.contains("point")) made(element.append_child("point"));
    if (!object.contains("polyline")) continue;
    std::string points;
    for (const Json& point : object["polyline"]) {
      points += fmt::format(" {},{}", point["x"].get<double>(), point["y"].get<double>());
    }
    add_element(element, "polyline", {{"points", points.substr(1)}});
  }
}

void encode_tmx(const Json& json, AtomicFile& file) {
  pugi::xml_document document;
  const pugi::xml_node map = add_element(document.root(), "map", json, {"type"});
  for (const Json& tileset : json["tilesets"]) add_tileset(map, tileset);
  for (const Json& layer : json["layers"]) {
    layer.contains("data") ? add_tile_layer(map, layer) : add_object_layer(map, layer);
  }
  struct Writer final : pugi::xml_writer {
    explicit Writer(AtomicFile& to) : out(to) {}
    void write(const void* bytes, std::size_t count) override {
      out.write({static_cast<const std::byte*>(bytes), count});
    }
    AtomicFile& out;
  } writer(file);
  document.save(writer, " ");
}

void write_map(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options, ExportFormat format) {
  const StandardFloats floats;
  const KnownLand land(world, options);
  const Snapshot& moment = land.view();
  const Paths paths = plan_map({moment.recipe(), file, options});
  FileSet files(paths);
  const Tileset tileset(moment.recipe(), options.pixels_per_cell);
  const Json map = tiled_map(land, options, tileset, relative_name(paths[1]));
  format == ExportFormat::tmx ? encode_tmx(map, files[0]) : files[0].write(json_text(map) + '\n');
  if (options.progress) options.progress("laying tiles", 0.5);
  tileset.write(moment, region_to_write(moment.grid(), options.region), files[1]);
  if (options.progress) options.progress("laying tiles", 1);
  files.commit();
}

}  // namespace

Paths plan_map(const Request& request) {
  const auto& [recipe, file, options, world] = request;
  const Grid& grid = recipe.grid();
  require_cells(region_to_write(grid, options.region), limits::tiled_cells, "Tiled map");
  picture::check_path_and_starts(grid, options);
  static_cast<void>(Tileset(recipe, options.pixels_per_cell));
  static_cast<void>(relative_name(file));
  return {file, with_suffix(file, ".png")};
}

}  // namespace detail::exporting::tiled

void write_tmj(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  detail::exporting::tiled::write_map(world, file, options, ExportFormat::tmj);
}

void write_tmx(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  detail::exporting::tiled::write_map(world, file, options, ExportFormat::tmx);
}

}  // namespace ecotone
