#include "recipe/input_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "recipe/key_rows.hpp"

namespace ecotone {
template <>
inline constexpr auto enum_names<detail::recipe::ImageFilter> =
    name_list("smooth", "nearest", "average");
template <>
inline constexpr auto enum_names<detail::recipe::ByteOrder> = name_list("little", "big");
template <>
inline constexpr auto enum_names<detail::recipe::SampleType> =
    name_list("uint8", "int8", "uint16", "int16", "uint32", "int32", "float32");
}  // namespace ecotone

namespace ecotone::detail::recipe::key_rows {
namespace {

void read_channel(const KeyInput& input, ImportSettings& settings) {
  settings.channel = as_text(input.node, R"(in quotes, such as "red" or "2")");
}

void read_range(const KeyInput& input, ImportSettings& settings) {
  const auto ends = as_pair(input.node, "[value of black, value of white]");
  settings.range = {as_number(ends[0], input.key.name), as_number(ends[1], input.key.name)};
}

void read_colors(const KeyInput& input, ImportSettings& settings) {
  const TomlNode& table = input.node;
  if (!table.is_table() || table.children.empty()) {
    refuse_type(table, table.key, R"(a table like { "#2050c0" = 0, "#40a040" = 1 })");
  }
  check_limit(table.children.size(), limits::image_colors, "colours", table.where());
  for (const TomlNode& entry : table.children) {
    const std::optional<Color> paint = parse_color(entry.key);
    if (!paint) refuse_key(entry, fmt::format(R"('{}' is not a colour like "#7d7870")", entry.key));
    if (std::ranges::count(settings.colors, *paint, &PaintedColor::color) != 0) {
      refuse_key(entry, fmt::format("the colour '{}' is listed twice", entry.key));
    }
    settings.colors.push_back({*paint, static_cast<float>(as_number(entry, entry.key))});
  }
  for (const char* other : {"channel", "range"}) {
    if (const TomlNode* node = input.section.table().find(other)) {
      refuse_key(*node, fmt::format("'colors' gives the values, so '{}' has no use", other));
    }
  }
}

void read_size(const KeyInput& input, ImportSettings& settings) {
  settings.size = as_size(input.node, "[width, height]");
}

void read_no_data(const KeyInput& input, ImportSettings& settings) {
  settings.no_data = as_number(input.node, input.key.name);
}

void read_fill(const KeyInput& input, ImportSettings& settings) {
  using enum GapFill::Method;
  if (input.node.text() == nullptr) {
    settings.fill = {constant, static_cast<float>(as_number(input.node, input.key.name))};
  } else if (const std::string& word = input.node.characters;
             word == "smooth" || word == "refuse") {
    settings.fill = {word == "smooth" ? smooth : refuse};
  } else {
    refuse_value(input.node, R"('fill' must be a number, "smooth" or "refuse")");
  }
}

constexpr std::string_view file_schema = R"("allOf": [{"$ref": "#/definitions/name"}])";
constexpr std::string_view channel_schema =
    R"("anyOf": [{"enum": ["grey", "red", "green", "blue", "alpha", "gray", false]}, )"
    R"({"type": "string", "minLength": 1}])";
constexpr std::string_view range_schema =
    R"("type": ["array", "boolean"], "minItems": 2, "maxItems": 2, "items": {"type": "number"})";
constexpr std::string_view colors_schema =
    R"("type": ["object", "boolean"], "additionalProperties": false, "patternProperties": )"
    R"({"$color": {"type": ["number", "boolean"], "not": {"enum": [true]}}})";
constexpr std::string_view no_data_schema = R"("type": ["number", "boolean"])";
constexpr std::string_view fill_schema =
    R"("anyOf": [{"enum": ["smooth", "refuse", false]}, {"type": "number"}])";
constexpr std::string_view raw_size_schema =
    R"("type": ["array", "boolean"], "minItems": 2, "maxItems": 2, )"
    R"("items": {"type": "number", "multipleOf": 1$bounds})";

/// None joins the fingerprint: the state hash covers the cells that they produce.
constexpr Key<ImportSettings> input_keys[] = {
    {"file", read_last<ImportSettings>(file_schema),
     "A PNG, JPEG, WebP, BMP, TGA, TIFF, GeoTIFF, EXR, .hgt, .asc or raw file, relative to this "
     "recipe."},
    {"channel", custom<read_channel>(channel_schema),
     "What to read: grey (brightness), red, green, blue, alpha, the name of an EXR channel, or the "
     "number of a GeoTIFF's band. The default is grey, or the only channel that holds data."},
    {"range", custom<read_range>(range_schema),
     "The values of black and of white, or of 0 and 1 in a file of heights. The default is the "
     "sidecar's, or [0, 1]."},
    {"colors", custom<read_colors>(colors_schema),
     R"(A value for each painted colour: { "#2050c0" = 0, "#40a040" = 1 }. A pixel takes the )"
     "value of the nearest colour, or of the nearer side on a soft edge."},
    {"filter", choice<&ImportSettings::filter>,
     "How an image of another size is sampled. The default is nearest with 'colors', smooth for "
     "PNG, EXR and unsigned raw files, and otherwise average.",
     unhashed},
    {"size", custom<read_size>(raw_size_schema, side_bounds),
     "[width, height] of a raw file that has no sidecar."},
    {"byte_order", choice<&ImportSettings::byte_order>,
     "For a raw file. Without this key, a file that is clearly big-endian is refused.", unhashed},
    {"sample_type", choice<&ImportSettings::sample_type>,
     "The numbers in a raw file. Unsigned ones run from 0 to 1, and the others keep their values.",
     unhashed},
    {"no_data", custom<read_no_data>(no_data_schema),
     "The number that marks pixels with no data, in a file of heights that does not name it."},
    {"fill", custom<read_fill>(fill_schema),
     R"(For pixels with no data: a height, "smooth" to fill them from their surroundings, or "refuse". By default gaps are filled smoothly, unless large ones reach the edge.)"},
};

}  // namespace

SectionLayout input_layout() {
  // `finish_input` drops the image again if the input has no file.
  const auto add = [](Spec& spec, const std::string& name) -> void* {
    spec.inputs.push_back(name);
    return &spec.images.emplace_back(ImageInput{.name = name}).settings;
  };
  const auto entries = [](const Spec& spec) {
    std::vector<SectionLayout::Entry> all;
    all.reserve(spec.inputs.size());
    for (const std::string& name : spec.inputs) all.push_back({name, nullptr});
    return all;
  };
  return {SectionShape::tables, {std::begin(input_keys), std::end(input_keys)}, add, entries};
}

void finish_input(Section& section, Spec& spec) {
  const TomlNode& table = section.table();
  if (!spec.grid.finite()) refuse_key(table, "an infinite world cannot have inputs");
  if (table.children.empty()) {
    spec.images.pop_back();
    return;
  }
  const TomlNode* file = table.find("file");
  if (file == nullptr) {
    const TomlNode& key = table.children.front();
    refuse_key(key, fmt::format("'{}' is about an image, but the input has no 'file'", key.key));
  }
  check_limit(spec.images.size(), limits::images, "images", file->where());
  ImageInput& image = spec.images.back();
  image.path = as_path(*file, "the name of an image");
  image.is_override = file->origin->is_override;
  image.where = file->where();
}

}  // namespace ecotone::detail::recipe::key_rows
