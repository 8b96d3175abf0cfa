#include <algorithm>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "import/formats.hpp"
#include "import/image.hpp"
#include "import/picture.hpp"
#include "recipe/image_import.hpp"

namespace ecotone::detail::importing {
namespace {

void refuse_unused_keys(ImageFormat format, const ImportSettings& settings) {
  using enum ImageFormat;
  if (format != raw) {
    if (settings.size && format != hgt) {
      fail(ErrorKind::data, "it knows its own size; 'size' is for raw files");
    }
    if (settings.byte_order) {
      fail(ErrorKind::data, "it knows its own byte order; 'byte_order' is for raw files");
    }
    if (settings.sample_type) {
      fail(ErrorKind::data, "it knows its own type of numbers; 'sample_type' is for raw files");
    }
  }
  const bool only_heights = format == raw || format == hgt || format == asc;
  if (!settings.colors.empty() && (only_heights || format == exr)) refuse_colors();
  if (only_heights && !settings.channel.empty() &&
      standard_channel(settings.channel) != ImageChannel::grey) {
    fail(ErrorKind::data, "it has only grey");
  }
}

RawLayout raw_layout(const recipe::ImageFile& file, const ImportSettings& settings,
                     const ImageSidecar& sidecar) {
  const std::string extension = extension_of(file.name);
  RawLayout layout{settings.size ? settings.size : sidecar.size, settings.byte_order,
                   settings.sample_type ? *settings.sample_type : *raw_type_of(extension),
                   extension == ".raw" && !settings.sample_type};
  if (!layout.byte_order && sidecar.from_export) layout.byte_order = ByteOrder::little;
  return layout;
}

DecodedImage decode(const recipe::ImageFile& file, ImageFormat format,
                    const ImportSettings& settings, const ImageSidecar& sidecar, Size map) {
  const std::string_view bytes = file.bytes;
  const auto picture = [&](void (*decoder)(std::string_view, PictureSink&)) {
    return DecodedImage{read_picture([&](PictureSink& sink) { decoder(bytes, sink); }, settings)};
  };
  switch (format) {
    case ImageFormat::png: return picture(decode_png);
    case ImageFormat::jpeg: return picture(decode_jpeg);
    case ImageFormat::webp: return picture(decode_webp);
    case ImageFormat::bmp: return picture(decode_bmp);
    case ImageFormat::tga: return picture(decode_tga);
    case ImageFormat::tiff: return decode_tiff(bytes, settings);
    case ImageFormat::exr: return {decode_exr(bytes, settings.channel), PixelMeaning::value};
    case ImageFormat::hgt: return decode_hgt(bytes, settings.size);
    case ImageFormat::asc: return decode_asc(bytes);
    case ImageFormat::raw: break;
  }
  return decode_raw(bytes, raw_layout(file, settings, sidecar), map);
}

/// Released recipes keep their worlds, so the kinds of file that they could name stay smooth.
ImageFilter default_filter(ImageFormat format, PixelMeaning meaning) {
  const bool smooth = format == ImageFormat::png || format == ImageFormat::exr ||
                      (format == ImageFormat::raw && meaning == PixelMeaning::share);
  return smooth ? ImageFilter::smooth : ImageFilter::average;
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

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) fail(ErrorKind::data, "it is damaged: it has no pixels");
  if (width > limits::map_side || height > limits::map_side ||
      width * height > limits::image_pixels) {
    fail(ErrorKind::limit, "it has {} x {} pixels; the limit is {} a side and {} in all", width,
         height, limits::map_side, limits::image_pixels);
  }
  return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
}

ImagePlane blank_image(std::int64_t width, std::int64_t height) {
  const Size size = checked_size(width, height);
  return {size, std::vector<float>(static_cast<std::size_t>(width * height))};
}

void refuse_damaged(std::string_view format, std::string_view damage) {
  fail(ErrorKind::data, "it is a damaged {}: {}", format, damage);
}

}  // namespace ecotone::detail::importing

std::vector<float> ecotone::detail::recipe::import_image(const ImageFile& file,
                                                         const ImportSettings& settings,
                                                         const Grid& grid) {
  using namespace importing;
  const StandardFloats floats;
  const ImageFormat format = format_of(file, settings);
  refuse_unused_keys(format, settings);
  const ImageSidecar sidecar = file.sidecar ? read_sidecar(*file.sidecar) : ImageSidecar{};
  DecodedImage decoded = decode(file, format, settings, sidecar, grid.size());
  const PixelMeaning meaning = decoded.meaning;
  ImagePlane image = without_gaps(std::move(decoded), settings);
  const bool resized_since = sidecar.size != image.size;
  // A blend of two paints' values, or of two biomes' indices, would look like a third paint or
  // biome.
  const bool categories = !settings.colors.empty() || sidecar.holds_biomes;
  const ImageFilter filter =
      settings.filter.value_or(categories ? ImageFilter::nearest : default_filter(format, meaning));
  std::vector<float> cells =
      resample(std::move(image), grid, filter, resized_since ? std::nullopt : sidecar.placement);
  // Where a file holds the values themselves, its sidecar only describes them.
  const bool scaled = meaning == PixelMeaning::share && settings.colors.empty();
  if (settings.range) {
    spread_over(*settings.range, cells);
  } else if (sidecar.range && scaled) {
    spread_over(*sidecar.range, cells);
  }
  return cells;
}
