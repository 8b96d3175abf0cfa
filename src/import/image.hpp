#pragma once

#include <array>
#include <bit>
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
using recipe::ImportSettings;
using recipe::PaintedColor;
using recipe::SampleType;

enum class ImageChannel { grey, red, green, blue, alpha };

/// Empty for any other name, such as that of an EXR's custom channel.
[[nodiscard]] std::optional<ImageChannel> standard_channel(std::string_view name);

/// One number for each pixel, row by row from the top.
struct ImagePlane {
  Size size{};
  std::vector<float> pixels{};
};

/// Refuses a size past the limits.
[[nodiscard]] Size checked_size(std::int64_t width, std::int64_t height);
/// All zeros. Refuses a size past the limits.
[[nodiscard]] ImagePlane blank_image(std::int64_t width, std::int64_t height);

[[noreturn]] void refuse_damaged(std::string_view format, std::string_view damage);
inline constexpr const char* ends_too_soon = "it ends too soon";

/// By the weights of Rec. 709. Three equal channels give exactly their value.
inline double brightness(double red, double green, double blue) {
  return (2126 * red + 7152 * green + 722 * blue) / 10'000;
}

/// Notes which of red, green and blue are ever other than 0. Engines save a texture of one channel
/// by leaving the other two at 0.
class ColorUse {
 public:
  void add(double red, double green, double blue) {
    used_ |= (red != 0 ? 1U : 0U) | (green != 0 ? 2U : 0U) | (blue != 0 ? 4U : 0U);
  }
  [[nodiscard]] bool none() const { return used_ == 0; }
  /// 0 for red, 1 for green or 2 for blue, if the other two are unused.
  [[nodiscard]] std::optional<std::size_t> only() const {
    if (!std::has_single_bit(used_)) return std::nullopt;
    return std::countr_zero(used_);
  }

 private:
  unsigned used_ = 0;
};

enum class PixelMeaning {
  /// From 0 for black to 1 for white.
  share,
  /// Any number, with no conventions.
  value,
  /// A height, or one of the numbers by which elevation tools mark missing data.
  elevation,
};

struct DecodedImage {
  ImagePlane plane{};
  PixelMeaning meaning = PixelMeaning::share;
  /// The number that the file says marks missing data.
  std::optional<double> no_data{};
  /// A height is its pixel times `scale`, plus `offset`.
  double scale = 1;
  double offset = 0;
};

/// One channel, with its values as stored. An empty name gives the brightness, unless only one of
/// red, green and blue is used; then it gives that one.
[[nodiscard]] ImagePlane decode_exr(std::string_view bytes, std::string_view channel);
[[nodiscard]] DecodedImage decode_tiff(std::string_view bytes, const ImportSettings& settings);
/// Whether the bytes begin like an Esri ASCII grid.
[[nodiscard]] bool is_asc(std::string_view bytes);
[[nodiscard]] DecodedImage decode_asc(std::string_view bytes);

/// What is known of a file of heights with no header. What is not known is inferred.
struct RawLayout {
  std::optional<Size> size{};
  std::optional<ByteOrder> byte_order{};
  SampleType type = SampleType::uint16;
  /// Whether it may have 8 bits a pixel instead.
  bool allows_bytes = false;
};

/// Throws if the heights show that the inferred size or byte order is wrong.
[[nodiscard]] DecodedImage decode_raw(std::string_view bytes, const RawLayout& layout, Size map);
/// An SRTM tile.
[[nodiscard]] DecodedImage decode_hgt(std::string_view bytes, std::optional<Size> size);

/// Finite values for all pixels. Those with no data are filled, or else it throws.
[[nodiscard]] ImagePlane without_gaps(DecodedImage image, const ImportSettings& settings);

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
