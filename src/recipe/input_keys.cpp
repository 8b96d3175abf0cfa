#include "recipe/input_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ecotone/limits.hpp"
#include "recipe/key_rows.hpp"
#include "recipe/named_files.hpp"

namespace ecotone {
template <>
inline constexpr auto enum_names<detail::recipe::ImageFilter> = name_list("smooth", "nearest");
template <>
inline constexpr auto enum_names<detail::recipe::ByteOrder> = name_list("little", "big");
}  // namespace ecotone

namespace ecotone::detail::recipe {
namespace key_rows {
namespace {

void read_channel(const KeyInput& input, ImportSettings& settings) {
  settings.channel = as_text(input.node, R"(a name, such as "red")");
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
  if (table.children.size() > limits::image_colors) {
    throw Error(ErrorKind::limit,
                fmt::format("more colours than the limit of {}", limits::image_colors),
                table.where());
  }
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

constexpr std::string_view file_schema = R"("allOf": [{"$ref": "#/definitions/name"}])";
constexpr std::string_view channel_schema =
    R"("anyOf": [{"enum": ["grey", "red", "green", "blue", "alpha", "gray", false]}, )"
    R"({"type": "string", "minLength": 1}])";
constexpr std::string_view range_schema =
    R"("type": ["array", "boolean"], "minItems": 2, "maxItems": 2, "items": {"type": "number"})";
constexpr std::string_view colors_schema =
    R"("type": ["object", "boolean"], "additionalProperties": false, "patternProperties": )"
    R"({"$color": {"type": ["number", "boolean"], "not": {"enum": [true]}}})";
constexpr std::string_view raw_size_schema =
    R"("type": ["array", "boolean"], "minItems": 2, "maxItems": 2, )"
    R"("items": {"type": "number", "multipleOf": 1$bounds})";

/// None joins the fingerprint: the state hash covers the cells that they produce.
constexpr auto input_keys = keys_of<ImportSettings>({
    {"file", read_last<ImportSettings>(file_schema),
     "A PNG, EXR, R16 or RAW file, relative to this recipe."},
    {"channel", custom<read_channel>(channel_schema),
     "What to read: grey (brightness), red, green, blue, alpha, or the name of an EXR channel. The "
     "default is grey, or the only channel that holds data."},
    {"range", custom<read_range>(range_schema),
     "The values of black and of white. The default is the sidecar's, or [0, 1]."},
    {"colors", custom<read_colors>(colors_schema),
     R"(A value for each painted colour: { "#2050c0" = 0, "#40a040" = 1 }. A pixel takes the )"
     "value of the nearest colour, or of the nearer side on a soft edge."},
    {"filter", choice<&ImportSettings::filter>,
     "How an image of another size is sampled. The default is smooth, or nearest with 'colors'.",
     unhashed},
    {"size", custom<read_size>(raw_size_schema, side_bounds),
     "[width, height] of an R16 or RAW file that has no sidecar."},
    {"byte_order", choice<&ImportSettings::byte_order>,
     "For an R16 or RAW file. Without this key, a file that is clearly big-endian is refused.",
     unhashed},
});

}  // namespace
}  // namespace key_rows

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
  return {SectionLayout::Shape::tables, key_rows::input_keys, add, entries};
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
  if (spec.images.size() > limits::images) {
    throw Error(ErrorKind::limit, fmt::format("more images than the limit of {}", limits::images),
                file->where());
  }
  ImageInput& image = spec.images.back();
  image.path = path_named_by(*file, "the name of an image");
  image.is_override = file->origin->is_override;
  image.where = file->where();
}

}  // namespace ecotone::detail::recipe
