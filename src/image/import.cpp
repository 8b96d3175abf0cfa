#include "image/import.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "image/sidecar.hpp"

namespace ecotone::detail {
namespace {

enum class ImageFormat { png, exr, r16 };

ImageFormat format_of(const ImageFile& file) {
  std::string extension = file.name.substr(std::min(file.name.rfind('.'), file.name.size()));
  for (char& c : extension) c = static_cast<char>(c | 0x20);
  const std::string_view bytes = file.bytes;
  if (bytes.empty()) fail(ErrorKind::data, "it is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    fail(ErrorKind::data, "it is a Git LFS pointer; fetch the image with 'git lfs pull'");
  }
  if (bytes.starts_with("\x89PNG")) return ImageFormat::png;
  // Two heights can spell EXR's short mark.
  if (extension == ".r16" || extension == ".raw") return ImageFormat::r16;
  if (bytes.starts_with("\x76\x2f\x31\x01")) return ImageFormat::exr;
  fail(ErrorKind::data, "it is {}; save it as a PNG, an EXR or an R16",
       bytes.starts_with("\xff\xd8\xff") ? "a JPEG" : "damaged, or in a format that is not read");
}

Size r16_size(std::size_t bytes, std::optional<Size> stated, Size map) {
  const auto fits = [&](Size size) {
    return Region{0, 0, size.width, size.height}.area() * 2 == bytes;
  };
  if (stated) {
    if (fits(*stated)) return *stated;
    fail(ErrorKind::data, "it has {} bytes, but {} x {} heights of 16 bits take {}", bytes,
         stated->width, stated->height, std::int64_t{2} * stated->width * stated->height);
  }
  const auto side = static_cast<std::int32_t>(std::sqrt(static_cast<double>(bytes) / 2));
  const Size square{side, side};
  if (fits(map) != fits(square) || map == square) {
    if (fits(map)) return map;
    if (fits(square)) return square;
  }
  fail(ErrorKind::data, "its {} bytes do not tell its size; give the input size = [width, height]",
       bytes);
}

ImagePlane decode_r16(std::string_view bytes, Size size) {
  ImagePlane image = blank_image(size.width, size.height);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const int height = (bytes[2 * i] & 0xff) | (bytes[2 * i + 1] & 0xff) << 8;
    image.pixels[i] = static_cast<float>(height / 65'535.0);
  }
  return image;
}

ImagePlane decode(const ImageFile& file, ImageFormat format, const ImportSettings& settings,
                  const ImageSidecar& sidecar, Size map) {
  if (settings.size && format != ImageFormat::r16) {
    fail(ErrorKind::data, "it knows its own size; 'size' is for R16 files");
  }
  if (format == ImageFormat::png) return decode_png(file.bytes, settings.channel, settings.colors);
  if (!settings.colors.empty()) fail(ErrorKind::data, "only a PNG has 'colors'");
  if (format == ImageFormat::exr) return decode_exr(file.bytes, settings.channel);
  if (settings.channel != ImageChannel::grey) fail(ErrorKind::data, "an R16 has only grey");
  return decode_r16(file.bytes,
                    r16_size(file.bytes.size(), settings.size ? settings.size : sidecar.size, map));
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

std::vector<float> import_image(const ImageFile& file, const ImportSettings& settings,
                                const Grid& grid) {
  const StandardFloats floats;
  const ImageFormat format = format_of(file);
  const ImageSidecar sidecar = file.sidecar ? read_sidecar(*file.sidecar) : ImageSidecar{};
  ImagePlane image = decode(file, format, settings, sidecar, grid.size());
  const bool resized_since = sidecar.size != image.size;
  std::vector<float> cells = resample(std::move(image), grid, settings.filter,
                                      resized_since ? std::nullopt : sidecar.placement);
  // An EXR holds the values themselves, and its sidecar only describes them.
  const bool scaled = format != ImageFormat::exr && settings.colors.empty();
  if (settings.range) {
    spread_over(*settings.range, cells);
  } else if (sidecar.range && scaled) {
    spread_over(*sidecar.range, cells);
  }
  return cells;
}

}  // namespace ecotone::detail
