#include "recipe/images.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "recipe/named_files.hpp"
#include "recipe/section.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {
namespace {

/// The two items of a key's list, if the key is there.
const TomlNode* take_pair(Section& section, std::string_view key, std::string_view wanted) {
  const TomlNode* node = section.take(key);
  if (node == nullptr) return nullptr;
  if (!node->is_array() || node->children.size() != 2) refuse_type(*node, key, wanted);
  return node->children.data();
}

std::vector<PaintedColor> as_painted_colors(const TomlNode& table) {
  if (!table.is_table() || table.children.empty()) {
    refuse_type(table, "colors", R"(a table like { "#2050c0" = 0, "#40a040" = 1 })");
  }
  if (table.children.size() > limits::image_colors) {
    throw Error(ErrorKind::limit,
                fmt::format("more colours than the limit of {}", limits::image_colors),
                table.where());
  }
  std::vector<PaintedColor> colors;
  for (const TomlNode& entry : table.children) {
    const std::optional<Color> color = parse_color(entry.key);
    if (!color) refuse_key(entry, fmt::format(R"('{}' is not a colour like "#7d7870")", entry.key));
    if (std::ranges::find(colors, *color, &PaintedColor::color) != colors.end()) {
      refuse_key(entry, fmt::format("the colour '{}' is listed twice", entry.key));
    }
    colors.push_back({*color, static_cast<float>(as_number(entry, entry.key))});
  }
  return colors;
}

/// These stay out of the fingerprint: the state hash covers the cells that they lead to.
ImportSettings read_settings(Section& section) {
  ImportSettings settings;
  if (const TomlNode* channel = section.take("channel")) {
    settings.channel = as_text(*channel, R"(a name, such as "red")");
  }
  if (const TomlNode* ends = take_pair(section, "range", "[value of black, value of white]")) {
    settings.range = {as_number(ends[0], "range"), as_number(ends[1], "range")};
  }
  if (const TomlNode* colors = section.take("colors")) {
    settings.colors = as_painted_colors(*colors);
    for (const char* other : {"channel", "range"}) {
      if (const TomlNode* node = section.table().find(other)) {
        refuse_key(*node, fmt::format("'colors' gives the values, so '{}' has no use", other));
      }
    }
  }
  if (const TomlNode* filter = section.take("filter")) {
    settings.filter = static_cast<ImageFilter>(as_choice(*filter, "filter", {"smooth", "nearest"}));
  }
  if (const TomlNode* sides = take_pair(section, "size", "[width, height]")) {
    const auto side = [](const TomlNode& node) {
      return static_cast<std::int32_t>(
          as_whole(node, "size", {1, limits::map_side, ErrorKind::limit}));
    };
    settings.size = {side(sides[0]), side(sides[1])};
  }
  if (const TomlNode* order = section.take("byte_order")) {
    settings.byte_order =
        static_cast<ByteOrder>(as_choice(*order, "byte order", {"little", "big"}));
  }
  return settings;
}

std::shared_ptr<const ImageFile> read_image(const std::string& path, const RecipeOptions& options) {
  auto file = std::make_shared<ImageFile>(
      ImageFile{path, read_named_file(path, limits::image_bytes, options)});
  try {
    file->sidecar = read_named_file(path + ".json", limits::recipe_bytes, options);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::file) throw;
  }
  return file;
}

std::vector<float> cells_from(const ImageInput& image, const Grid& grid) {
  if (!image.file) {
    fail(ErrorKind::text,
         "a save holds the cells of the input '{0}', but not its image; to read that again, set "
         "input.{0}.file too",
         image.name);
  }
  try {
    return import_image(*image.file, image.settings, grid);
  } catch (const Error& error) {
    fail(error.kind(), "cannot import '{}': {}", image.file->name, error.cause());
  }
}

}  // namespace

void read_input_keys(Section& section, Spec& spec) {
  const TomlNode& table = section.table();
  const TomlNode* file = section.take("file");
  ImportSettings settings = read_settings(section);
  section.refuse_unknown_keys();
  if (file == nullptr) {
    if (table.children.empty()) return;
    const TomlNode& key = table.children.front();
    refuse_key(key, fmt::format("'{}' is about an image, but the input has no 'file'", key.key));
  }
  if (spec.images.size() == limits::images) {
    throw Error(ErrorKind::limit, fmt::format("more images than the limit of {}", limits::images),
                file->where());
  }
  spec.images.push_back({.name = table.key,
                         .path = path_named_by(*file, "the name of an image"),
                         .is_override = file->origin->is_override,
                         .where = file->where(),
                         .settings = std::move(settings)});
}

void reuse_image(ImageInput& image, const ImageInput& before, const Grid& grid, bool same_grid) {
  image.file = before.file;
  image.cells = same_grid && before.settings == image.settings
                    ? before.cells
                    : std::make_shared<std::vector<float>>(cells_from(image, grid));
}

void import_images(Spec& spec, const RecipeOptions& options, const Spec* earlier) {
  for (auto image = spec.images.begin(); image != spec.images.end(); ++image) {
    if (image->cells) continue;
    const ImageInput* before =
        earlier != nullptr && !image->is_override ? image_of(*earlier, image->name) : nullptr;
    try {
      if (before != nullptr) {
        reuse_image(*image, *before, spec.grid, earlier->grid == spec.grid);
      } else {
        // Several inputs often take the channels of one image.
        const auto twin =
            std::ranges::find(spec.images.begin(), image, image->path, &ImageInput::path);
        const bool shared = twin != image && earlier == nullptr;
        image->file = shared ? twin->file : read_image(image->path, options);
        image->cells = std::make_shared<std::vector<float>>(cells_from(*image, spec.grid));
      }
    } catch (const Error& error) {
      throw Error(error.kind(), error.cause(), before != nullptr ? Location{} : image->where);
    }
  }
}

const ImageInput* image_of(const Spec& spec, const std::string& input) {
  const auto found = std::ranges::find(spec.images, input, &ImageInput::name);
  return found == spec.images.end() ? nullptr : &*found;
}

}  // namespace ecotone::detail::recipe
