#include <fmt/format.h>

#include <pugixml.hpp>

#include "base/float_mode.hpp"
#include "export/picture/marks.hpp"
#include "export/plans.hpp"
#include "export/region.hpp"
#include "export/tiled/tiled_map.hpp"

namespace ecotone {
namespace detail::exporting::tiled {
namespace {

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

void encode_tmj(const Json& json, AtomicFile& file) { file.write(json_text(json) + '\n'); }

void write_tiled_map(const WorldView& world, const std::filesystem::path& file,
                     const ExportOptions& options, void (*encode)(const Json&, AtomicFile&)) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Paths paths = plan_tiled_map(moment.recipe(), file, options);
  FileSet files(paths);
  const Tileset tileset(moment.recipe(), options.pixels_per_cell);
  encode(tiled_map(moment, options, tileset, relative_name(paths[1])), files[0]);
  if (options.progress) options.progress("laying tiles", 0.5);
  tileset.write(moment, region_to_write(moment.grid(), options.region), files[1]);
  if (options.progress) options.progress("laying tiles", 1);
  files.commit();
}

}  // namespace
}  // namespace detail::exporting::tiled

namespace detail::exporting {

using namespace tiled;

Paths plan_tiled_map(const Recipe& recipe, const std::filesystem::path& file,
                     const ExportOptions& options) {
  const Grid& grid = recipe.grid();
  require_cells(region_to_write(grid, options.region), limits::tiled_cells, "Tiled map");
  picture::check_plans(grid, options);
  static_cast<void>(Tileset(recipe, options.pixels_per_cell));
  static_cast<void>(relative_name(file));
  return {file, with_suffix(file, ".png")};
}

}  // namespace detail::exporting

using namespace detail::exporting;

void write_tmj(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  tiled::write_tiled_map(world, file, options, tiled::encode_tmj);
}

void write_tmx(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  tiled::write_tiled_map(world, file, options, tiled::encode_tmx);
}

}  // namespace ecotone
