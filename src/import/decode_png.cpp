#include <png.h>

#include <array>
#include <csetjmp>
#include <cstring>
#include <new>

#include "import/picture.hpp"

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

  /// Once the header is read.
  void read_pixels(PictureSink& sink) {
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
        const std::size_t count = (columns - pass.left - 1) / pass.across + 1;
        sink.put(y * columns + pass.left, pass.across, std::span(row).first(count));
      }
    }
    guarded([&] { png_read_end(png_, nullptr); });
  }

 private:
  /// libpng reports errors with longjmp, which skips destructors, so `call` may only call libpng.
  template <class Call>
  void guarded(const Call& call) {
    if (setjmp(png_jmpbuf(png_)) == 0) return call();
    refuse_damaged("PNG", message_.data());
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(png))->message_;
    std::string_view(message).copy(kept.data(), kept.size() - 1);
    png_longjmp(png, 1);
  }

  static void read(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, ends_too_soon);
    std::memcpy(into, unread.data(), count);
    unread.remove_prefix(count);
  }

  std::string_view unread_;
  std::array<char, 200> message_{};
  png_structp png_;
  png_infop info_;
};

}  // namespace

void decode_png(std::string_view bytes, PictureSink& sink) {
  PngDecoder png(bytes);
  png.read_header();
  sink.start({checked_size(png.width(), png.height()), png.has_alpha()});
  png.read_pixels(sink);
}

}  // namespace ecotone::detail::importing
