#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "recipe/image_import.hpp"

/// Decodes painted maps and elevation files. Error messages call the file "it", as the caller
/// puts its name before them.
namespace ecotone::detail::importing {

using recipe::ByteOrder;
using recipe::ImageFilter;
using recipe::PaintedColor;

enum class ImageChannel { grey, red, green, blue, alpha };

/// Empty for any other name, such as that of an EXR's custom channel.
[[nodiscard]] std::optional<ImageChannel> standard_channel(std::string_view name);

/// One number for each pixel, row by row from the top.
struct ImagePlane {
  Size size{};
  std::vector<float> pixels{};
};

/// All zeros. Refuses a size past the limits.
[[nodiscard]] ImagePlane blank_image(std::int64_t width, std::int64_t height);

/// By the weights of Rec. 709. Three equal channels give exactly their value.
inline double brightness(double red, double green, double blue) {
  return (2126 * red + 7152 * green + 722 * blue) / 10'000;
}

/// One channel, from 0 to 1. An empty name gives the brightness, unless only one of red, green and
/// blue is ever above 0; then it gives that one.
[[nodiscard]] ImagePlane decode_png(std::string_view bytes, std::string_view channel);
/// The value of each pixel's paint.
[[nodiscard]] ImagePlane decode_painted_png(std::string_view bytes,
                                            const std::vector<PaintedColor>& colors);
/// One channel, with its values as stored. An empty name works as for a PNG.
[[nodiscard]] ImagePlane decode_exr(std::string_view bytes, std::string_view channel);

/// What is known of a file of heights with no header. What is not known is inferred.
struct RawLayout {
  std::optional<Size> size{};
  std::optional<ByteOrder> byte_order{};
  /// Whether it may have 8 bits a pixel, and not only 16.
  bool allows_bytes = false;
};

/// Heights from 0 to 1. Throws if the heights show that the inferred size or byte order is wrong.
[[nodiscard]] ImagePlane decode_raw(std::string_view bytes, const RawLayout& layout, Size map);

/// Where an image's pixels lie on the map.
struct ImagePlacement {
  /// The centre of the first pixel.
  Point origin{};
  /// Between columns, and between rows.
  Point spacing{};
};

/// What `IMAGE.json` says of the image beside it.
struct ImageSidecar {
  std::optional<Size> size{};
  /// The values of black and of white.
  std::optional<std::array<double, 2>> range{};
  std::optional<ImagePlacement> placement{};
  /// Whether one of our exports wrote it.
  bool from_export = false;
  /// Whether the pixels are biomes' indices.
  bool holds_biomes = false;
};

/// Ignores unknown keys, which another program may have written.
[[nodiscard]] ImageSidecar read_sidecar(std::string_view json);

/// Samples the image at each cell's centre, or copies it if the sizes match. The image is stretched
/// over the map, unless `placement` lays it over a map of this size.
[[nodiscard]] std::vector<float> resample(ImagePlane image, const Grid& grid, ImageFilter filter,
                                          const std::optional<ImagePlacement>& placement);

}  // namespace ecotone::detail::importing
