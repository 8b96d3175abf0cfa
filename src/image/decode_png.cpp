#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>
#include <new>

#include "base/fail.hpp"
#include "image/image.hpp"

namespace ecotone::detail {
namespace {

using Rgba16 = std::array<std::uint16_t, 4>;

/// Reads any PNG as rows of 16-bit RGBA. Gamma and colour profiles are ignored: these are data.
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, give_up,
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
  [[nodiscard]] bool interlaced() const {
    return png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
  }
  [[nodiscard]] bool has_alpha() const {
    return (png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 ||
           png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
  }

  void begin_rows() {
    guarded([&] {
      png_set_expand_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
      png_set_swap(png_);
      png_read_update_info(png_, info_);
    });
  }
  void read_row(std::vector<Rgba16>& row) {
    guarded([&] { png_read_row(png_, reinterpret_cast<png_bytep>(row.data()), nullptr); });
  }
  void end() {
    guarded([&] { png_read_end(png_, nullptr); });
  }

 private:
  /// libpng fails by a jump, which must pass no destructor: `call` may only call libpng.
  template <class Call>
  void guarded(const Call& call) {
    if (setjmp(png_jmpbuf(png_)) == 0) return call();
    fail(ErrorKind::data, "it is a damaged PNG: {}", complaint_.data());
  }

  static void give_up(png_structp png, png_const_charp complaint) {
    auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(png))->complaint_;
    std::string_view(complaint).copy(kept.data(), kept.size() - 1);
    png_longjmp(png, 1);
  }

  static void read(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "it ends too soon");
    std::memcpy(into, unread.data(), count);
    unread.remove_prefix(count);
  }

  std::string_view unread_;
  std::array<char, 200> complaint_{};
  png_structp png_;
  png_infop info_;
};

constexpr double white = 0xffff;

float channel_of(Rgba16 pixel, ImageChannel channel) {
  if (channel != ImageChannel::grey) {
    return static_cast<float>(pixel[static_cast<std::size_t>(channel) - 1] / white);
  }
  // Over black: paint programs leave any colour behind what is erased.
  return static_cast<float>(brightness(pixel[0], pixel[1], pixel[2]) / white * (pixel[3] / white));
}

float value_of_nearest(Rgba16 pixel, const std::vector<PaintedColor>& colors) {
  if (pixel[3] < white / 2) return 0;
  const auto distance = [&](const PaintedColor& painted) {
    const auto squared = [](std::int64_t wide, std::int64_t narrow) {
      return (wide - 0x101 * narrow) * (wide - 0x101 * narrow);
    };
    return squared(pixel[0], painted.color.r) + squared(pixel[1], painted.color.g) +
           squared(pixel[2], painted.color.b);
  };
  return std::ranges::min_element(colors, {}, distance)->value;
}

/// The pixels that one pass over the file holds: all, or one of the seven of Adam7.
struct PngPass {
  std::size_t left = 0;
  std::size_t top = 0;
  std::size_t across = 1;
  std::size_t down = 1;
};

std::vector<PngPass> passes_of(const PngDecoder& png) {
  if (!png.interlaced()) return {PngPass{}};
  return {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
          {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
}

}  // namespace

ImagePlane decode_png(std::string_view bytes, ImageChannel channel,
                      const std::vector<PaintedColor>& colors) {
  PngDecoder png(bytes);
  png.read_header();
  if (channel == ImageChannel::alpha && !png.has_alpha()) {
    fail(ErrorKind::data, "it has no alpha channel");
  }
  const std::size_t width = png.width();
  const std::size_t height = png.height();
  ImagePlane image = blank_image(png.width(), png.height());

  png.begin_rows();
  std::vector<Rgba16> row(width);
  // Painted maps are mostly runs. Transparent black is 0 however it is read.
  Rgba16 last{};
  float value = 0;
  for (const PngPass& pass : passes_of(png)) {
    for (std::size_t y = pass.top; y < height && pass.left < width; y += pass.down) {
      png.read_row(row);
      for (std::size_t x = pass.left, i = 0; x < width; x += pass.across, ++i) {
        if (row[i] != last) {
          last = row[i];
          value = colors.empty() ? channel_of(last, channel) : value_of_nearest(last, colors);
        }
        image.pixels[y * width + x] = value;
      }
    }
  }
  png.end();
  return image;
}

}  // namespace ecotone::detail
