#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/float_mode.hpp"
#include "export/covers.hpp"
#include "export/known_land.hpp"
#include "export/plans.hpp"
#include "export/png_encoder.hpp"
#include "export/raster/raster.hpp"

namespace ecotone {
namespace detail::exporting::raster {
namespace {

constexpr std::size_t splat_channels = 4;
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

/// The text for an image's `.import` file, with which Godot leaves every pixel as it is. If `file`
/// exists, its other settings are kept, and so is the id by which scenes refer to the image.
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

/// Calls `add(cover, amount)` with whole amounts that sum to exactly 255.
template <class Add>
void quantize_weights(std::span<const MaterialMix> cells, const Raster::Sample& sample,
                      const Add& add) {
  CoverTally<12> tally;
  for (std::size_t i = 0; i < 4; ++i) tally.add(cells[sample.cells[i]], sample.shares[i]);
  // Rounding the running sum keeps each amount within one step of its weight.
  double sum = 0;
  int given = 0;
  for (const auto& [cover, weight] : tally.entries()) {
    sum += weight;
    const auto due = static_cast<int>(std::lround(255 * sum));
    add(cover, static_cast<std::uint8_t>(due - std::exchange(given, due)));
  }
}

std::size_t count_maps(const Recipe& recipe) {
  return (covers_of(recipe).size() + splat_channels - 1) / splat_channels;
}

Json describe_splat(const Raster& raster, const Recipe& recipe, const Paths& paths) {
  Json json = raster.description();
  for (std::size_t i = 0; const MaterialInfo& cover : covers_of(recipe)) {
    Json& map = json["maps"][i / splat_channels];
    map["file"] = relative_name(paths[i++ / splat_channels]);
    map["materials"].push_back(cover.name);
  }
  return json;
}

}  // namespace

Paths plan_splat(const Request& request) {
  const std::filesystem::path& file = request.file;
  static_cast<void>(Raster(request.recipe.grid(), request.options));
  static_cast<void>(relative_name(file));
  Paths paths{file};
  const std::size_t maps = count_maps(request.recipe);
  while (paths.size() < maps) {
    std::filesystem::path next = file.parent_path() / file.stem();
    next += fmt::format("_{}", paths.size() + 1);
    paths.push_back(next += file.extension());
  }
  paths.push_back(with_suffix(file, ".json"));
  for (std::size_t i = 0; i < maps; ++i) paths.push_back(with_suffix(paths[i], ".import"));
  return paths;
}

}  // namespace detail::exporting::raster

void write_splat(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options) {
  using namespace detail::exporting;
  using namespace detail::exporting::raster;
  const detail::StandardFloats floats;
  const Snapshot moment = KnownLand(world, options).view();
  const Paths paths = plan_splat({moment.recipe(), file, options});
  const Raster raster(moment.grid(), options);
  FileSet files(paths);
  const std::size_t count = count_maps(moment.recipe());
  for (std::size_t i = count + 1; i < paths.size(); ++i) {
    files[i].write(godot_import_for_data(paths[i]));
    files[i].finish();
  }
  std::deque<PngEncoder> maps;
  while (maps.size() < count) {
    maps.emplace_back(files[maps.size()], raster.width(), raster.height(),
                      PngEncoder::Pixels::rgba);
  }
  raster.for_each_band([&](const Raster::Band& band) {
    const std::vector<MaterialMix> cells = read_cover_mixes(moment, band.cells);
    const std::size_t plane = splat_channels * raster.width() * (band.bottom - band.top);
    std::vector<std::uint8_t> bytes(plane * maps.size());
    raster.for_each_sample(*moment.executor(), band, [&](std::size_t pixel, const auto& sample) {
      quantize_weights(cells, sample, [&](std::size_t cover, std::uint8_t amount) {
        bytes[cover / splat_channels * plane + pixel * splat_channels + cover % splat_channels] =
            amount;
      });
    });
    for (std::size_t i = 0; i < maps.size(); ++i)
      maps[i].add_rows(std::span(&bytes[i * plane], plane));
  });
  files[count].write(json_text(describe_splat(raster, moment.recipe(), paths), 2) + '\n');
  files.commit();
}

}  // namespace ecotone
