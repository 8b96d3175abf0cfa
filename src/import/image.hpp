#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "recipe/image_import.hpp"

/// Decodes painted maps and elevation files. Errors say what is wrong with "it", the file.
namespace ecotone::detail::importing {

using recipe::ByteOrder;
using recipe::ImageFilter;
using recipe::PaintedColor;

enum class ImageChannel { grey, red, green, blue, alpha };

/// Nothing for a name that is none of the five, as those of an EXR's own channels may be.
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

/// A channel from 0 to 1. With no name, the brightness, or the one colour that holds anything.
[[nodiscard]] ImagePlane decode_png(std::string_view bytes, std::string_view channel);
/// The value of each pixel's paint.
[[nodiscard]] ImagePlane decode_painted_png(std::string_view bytes,
                                            const std::vector<PaintedColor>& colors);
/// A channel as it is stored. With no name, the brightness, or the one of R, G and B that holds
/// anything.
[[nodiscard]] ImagePlane decode_exr(std::string_view bytes, std::string_view channel);

}  // namespace ecotone::detail::importing
