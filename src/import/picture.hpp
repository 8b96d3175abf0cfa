#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "import/image.hpp"
#include "import/orientation.hpp"

/// A picture is an image of colours. Each format's decoder gives its pixels to a sink, and the
/// channels and paints are then read in the same way for all of them.
namespace ecotone::detail::importing {

using Rgba16 = std::array<std::uint16_t, 4>;

struct PictureInfo {
  /// As stored, and within the limits.
  Size size{};
  bool has_alpha = false;
  Orientation orientation = Orientation::top_left;
};

class PictureSink {
 public:
  virtual void start(const PictureInfo& info) = 0;
  /// The pixels whose indices are `first`, `first + step` and so on.
  virtual void put(std::size_t first, std::size_t step, std::span<const Rgba16> pixels) = 0;

 protected:
  ~PictureSink() = default;
};

void decode_png(std::string_view bytes, PictureSink& sink);
void decode_jpeg(std::string_view bytes, PictureSink& sink);
void decode_webp(std::string_view bytes, PictureSink& sink);
void decode_bmp(std::string_view bytes, PictureSink& sink);
void decode_tga(std::string_view bytes, PictureSink& sink);

/// Gives the sink a whole picture of 8-bit RGBA.
void put_rgba8(const PictureInfo& info, const std::uint8_t* rgba, PictureSink& sink);

/// The colour that inks leave of white paper. Each runs from 0 to 65,535 for full cover.
[[nodiscard]] Rgba16 color_of_inks(const std::array<std::uint16_t, 4>& cmyk);

/// The value of each pixel's paint if the settings have `colors`, and otherwise one channel from 0
/// to 1. With no `channel` that is the brightness, unless only one of red, green and blue is used;
/// then it is that one. It may call `decode` twice.
[[nodiscard]] ImagePlane read_picture(const std::function<void(PictureSink&)>& decode,
                                      const ImportSettings& settings);

/// For `colors` on a file that is not a picture.
[[noreturn]] void refuse_colors();

}  // namespace ecotone::detail::importing
