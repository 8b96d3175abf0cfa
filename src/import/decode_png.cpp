#include <png.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <csetjmp>
#include <cstring>
#include <new>

#include "base/fail.hpp"
#include "import/image.hpp"
#include "import/paints.hpp"

namespace ecotone::detail::importing {
namespace {

/// The pixels that one pass over the file holds: all, or one of the seven of Adam7.
struct PngPass {
  std::size_t left = 0;
  std::size_t top = 0;
  std::size_t across = 1;
  std::size_t down = 1;
};

std::vector<PngPass> passes_of(bool interlaced) {
  if (!interlaced) return {PngPass{}};
  return {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
          {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
}

/// Reads any PNG as rows of 16-bit RGBA. Gamma and colour profiles are ignored: these are data.
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  void read_header() {
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([&] {
      png_set_read_fn(png_, this, read);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png_, info_);
    });
  }
  [[nodiscard]] std::uint32_t width() const { return png_get_image_width(png_, info_); }
  [[nodiscard]] std::uint32_t height() const { return png_get_image_height(png_, info_); }
  [[nodiscard]] bool has_alpha() const {
    return (png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 ||
           png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
  }

  /// Calls `visit(index, pixel)`, once the header is read.
  template <class Visit>
  void for_each_pixel(const Visit& visit) {
    guarded([&] {
      png_set_expand_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
      png_set_swap(png_);
      png_read_update_info(png_, info_);
    });
    const std::size_t columns = width();
    const std::size_t rows = height();
    std::vector<Rgba16> row(columns);
    const bool interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
    for (const PngPass& pass : passes_of(interlaced)) {
      for (std::size_t y = pass.top; y < rows && pass.left < columns; y += pass.down) {
        guarded([&] { png_read_row(png_, reinterpret_cast<png_bytep>(row.data()), nullptr); });
        for (std::size_t x = pass.left, i = 0; x < columns; x += pass.across, ++i) {
          visit(y * columns + x, row[i]);
        }
      }
    }
    guarded([&] { png_read_end(png_, nullptr); });
  }

 private:
  /// libpng reports errors with longjmp, which skips destructors, so `call` may only call libpng.
  template <class Call>
  void guarded(const Call& call) {
    if (setjmp(png_jmpbuf(png_)) == 0) return call();
    fail(ErrorKind::data, "it is a damaged PNG: {}", message_.data());
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(png))->message_;
    std::string_view(message).copy(kept.data(), kept.size() - 1);
    png_longjmp(png, 1);
  }

  static void read(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "it ends too soon");
    std::memcpy(into, unread.data(), count);
    unread.remove_prefix(count);
  }

  std::string_view unread_;
  std::array<char, 200> message_{};
  png_structp png_;
  png_infop info_;
};

constexpr double white = 0xffff;

float channel_of(Rgba16 pixel, ImageChannel channel) {
  if (channel != ImageChannel::grey) {
    return static_cast<float>(pixel[static_cast<std::size_t>(channel) - 1] / white);
  }
  // Blended over black, because paint programs leave arbitrary colours in erased pixels.
  return static_cast<float>(brightness(pixel[0], pixel[1], pixel[2]) / white * (pixel[3] / white));
}

/// Calls `value_of(pixel)` once for each run of equal pixels.
template <class ValueOf>
ImagePlane read_png(std::string_view bytes, bool needs_alpha, const ValueOf& value_of) {
  PngDecoder png(bytes);
  png.read_header();
  if (needs_alpha && !png.has_alpha()) fail(ErrorKind::data, "it has no alpha channel");
  ImagePlane image = blank_image(png.width(), png.height());
  std::optional<Rgba16> last;
  float value = 0;
  png.for_each_pixel([&](std::size_t index, Rgba16 pixel) {
    if (pixel != last) value = value_of(last.emplace(pixel));
    image.pixels[index] = value;
  });
  return image;
}

ImagePlane read_default_channel(std::string_view bytes) {
  std::bitset<3> used;
  std::uint16_t least_alpha = 0xffff;
  std::uint16_t most_alpha = 0;
  ImagePlane image = read_png(bytes, false, [&](Rgba16 pixel) {
    const std::uint16_t alpha = pixel[3];
    for (std::size_t i = 0; i < used.size(); ++i)
      used[i] = used[i] || (alpha != 0 && pixel[i] != 0);
    least_alpha = std::min(least_alpha, alpha);
    most_alpha = std::max(most_alpha, alpha);
    return channel_of(pixel, ImageChannel::grey);
  });
  if (used.count() > 1) return image;
  if (used.any()) {
    // This is how engines save a texture of one channel.
    image = {};
    return read_png(bytes, false, [](Rgba16 pixel) {
      const std::uint16_t only = std::max({pixel[0], pixel[1], pixel[2]});
      return channel_of({only, only, only, pixel[3]}, ImageChannel::grey);
    });
  }
  if (least_alpha != most_alpha) {
    fail(ErrorKind::data,
         R"(it is all black, and only its transparency varies; give the input channel = "alpha")");
  }
  return image;
}

}  // namespace

ImagePlane decode_png(std::string_view bytes, std::string_view channel) {
  if (channel.empty()) return read_default_channel(bytes);
  const std::optional<ImageChannel> wanted = standard_channel(channel);
  if (!wanted) {
    const std::array<std::string, 5> names{"grey", "red", "green", "blue", "alpha"};
    fail(ErrorKind::text, "{}", unknown("channel", channel, names));
  }
  return read_png(bytes, wanted == ImageChannel::alpha,
                  [of = *wanted](Rgba16 pixel) { return channel_of(pixel, of); });
}

ImagePlane decode_painted_png(std::string_view bytes, const std::vector<PaintedColor>& colors) {
  PngDecoder png(bytes);
  png.read_header();
  ImagePlane image = blank_image(png.width(), png.height());
  PaintedImage painted(image.size, colors);
  png.for_each_pixel([&](std::size_t index, Rgba16 pixel) { painted.set(index, pixel); });
  painted.read_values(image.pixels);
  return image;
}

}  // namespace ecotone::detail::importing
