#pragma once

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

}  // namespace ecotone::detail::importing
