#include <algorithm>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "import/image.hpp"
#include "recipe/image_import.hpp"

namespace ecotone::detail::importing {
namespace {

using recipe::ImageFile;
using recipe::ImportSettings;

enum class ImageFormat { png, exr, r16, raw };

ImageFormat format_of(const ImageFile& file) {
  std::string extension = file.name.substr(std::min(file.name.rfind('.'), file.name.size()));
  for (char& c : extension) c = static_cast<char>(c | 0x20);
  const std::string_view bytes = file.bytes;
  if (bytes.empty()) fail(ErrorKind::data, "it is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    fail(ErrorKind::data, "it is a Git LFS pointer; fetch the image with 'git lfs pull'");
  }
  if (bytes.starts_with("\x89PNG")) return ImageFormat::png;
  // The extension comes first, since two raw heights can equal EXR's four-byte signature.
  if (extension == ".r16") return ImageFormat::r16;
  if (extension == ".raw") return ImageFormat::raw;
  if (bytes.starts_with("\x76\x2f\x31\x01")) return ImageFormat::exr;
  fail(ErrorKind::data, "it is {}; save it as a PNG, an EXR or an R16",
       bytes.starts_with("\xff\xd8\xff") ? "a JPEG" : "damaged, or in a format that is not read");
}

ImagePlane decode(const ImageFile& file, ImageFormat format, const ImportSettings& settings,
                  const ImageSidecar& sidecar, Size map) {
  if (format == ImageFormat::png || format == ImageFormat::exr) {
    if (settings.size) fail(ErrorKind::data, "it knows its own size; 'size' is for R16 files");
    if (settings.byte_order) {
      fail(ErrorKind::data, "it knows its own byte order; 'byte_order' is for R16 files");
    }
  }
  if (!settings.colors.empty()) {
    if (format != ImageFormat::png) fail(ErrorKind::data, "only a PNG has 'colors'");
    return decode_painted_png(file.bytes, settings.colors);
  }
  if (format == ImageFormat::png) return decode_png(file.bytes, settings.channel);
  if (format == ImageFormat::exr) return decode_exr(file.bytes, settings.channel);
  if (!settings.channel.empty() && standard_channel(settings.channel) != ImageChannel::grey) {
    fail(ErrorKind::data, "an R16 has only grey");
  }
  RawLayout layout{settings.size ? settings.size : sidecar.size, settings.byte_order,
                   format == ImageFormat::raw};
  if (!layout.byte_order && sidecar.from_export) layout.byte_order = ByteOrder::little;
  return decode_raw(file.bytes, layout, map);
}

void spread_over(std::array<double, 2> range, std::vector<float>& cells) {
  constexpr double largest = std::numeric_limits<float>::max();
  for (float& cell : cells) {
    const double share = cell;
    // In this form black and white give the ends exactly.
    const double value = range[0] * (1 - share) + range[1] * share;
    cell = static_cast<float>(std::clamp(value, -largest, largest));
  }
}

}  // namespace

std::optional<ImageChannel> standard_channel(std::string_view name) {
  if (name == "grey" || name == "gray") return ImageChannel::grey;
  if (name == "red") return ImageChannel::red;
  if (name == "green") return ImageChannel::green;
  if (name == "blue") return ImageChannel::blue;
  if (name == "alpha") return ImageChannel::alpha;
  return std::nullopt;
}

ImagePlane blank_image(std::int64_t width, std::int64_t height) {
  if (width > limits::map_side || height > limits::map_side ||
      width * height > limits::image_pixels) {
    fail(ErrorKind::limit, "it has {} x {} pixels; the limit is {} a side and {} in all", width,
         height, limits::map_side, limits::image_pixels);
  }
  return {{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)},
          std::vector<float>(static_cast<std::size_t>(width * height))};
}

}  // namespace ecotone::detail::importing

std::vector<float> ecotone::detail::recipe::import_image(const ImageFile& file,
                                                         const ImportSettings& settings,
                                                         const Grid& grid) {
  using namespace importing;
  const StandardFloats floats;
  const ImageFormat format = format_of(file);
  const ImageSidecar sidecar = file.sidecar ? read_sidecar(*file.sidecar) : ImageSidecar{};
  ImagePlane image = decode(file, format, settings, sidecar, grid.size());
  const bool resized_since = sidecar.size != image.size;
  // A blend of two paints' values, or of two biomes' indices, would look like a third paint or
  // biome.
  const bool categories = !settings.colors.empty() || sidecar.holds_biomes;
  const ImageFilter filter =
      settings.filter.value_or(categories ? ImageFilter::nearest : ImageFilter::smooth);
  std::vector<float> cells =
      resample(std::move(image), grid, filter, resized_since ? std::nullopt : sidecar.placement);
  // An EXR holds the values themselves, and its sidecar only describes them.
  const bool scaled = format != ImageFormat::exr && settings.colors.empty();
  if (settings.range) {
    spread_over(*settings.range, cells);
  } else if (sidecar.range && scaled) {
    spread_over(*sidecar.range, cells);
  }
  return cells;
}
