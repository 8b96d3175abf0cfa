#include "export/raster/godot_import.hpp"

#include <array>
#include <string_view>

#include "base/file.hpp"

namespace ecotone::detail::exporting::raster {
namespace {

constexpr std::size_t most_import_bytes = std::size_t{1} << 20;

/// Godot fills in the rest when it imports the image.
constexpr std::string_view new_import = R"([remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
)";

/// By default Godot overwrites the colour of nearly transparent pixels, and compresses a texture
/// with loss once a 3D material uses it.
constexpr std::array<std::string_view, 2> data_settings{"\nprocess/fix_alpha_border=false",
                                                        "\ndetect_3d/compress_to=0"};

}  // namespace

std::string godot_import_for_data(const std::filesystem::path& file) {
  std::error_code missing;
  std::string text = is_regular_file(file, missing) ? read_file(file, most_import_bytes) : "";
  if (text.find("importer=") == std::string::npos) text = new_import;
  // Godot writes the params section last, and omits it for a file that it does not import.
  if (text.find("[params]") == std::string::npos) return text;
  for (const std::string_view setting : data_settings) {
    const std::size_t start = text.find(setting.substr(0, setting.find('=') + 1));
    if (start == std::string::npos) {
      text.insert(text.find_last_not_of("\r\n") + 1, setting);
    } else {
      text.replace(start, text.find_first_of("\r\n", start + 1) - start, setting);
    }
  }
  return text;
}

}  // namespace ecotone::detail::exporting::raster
