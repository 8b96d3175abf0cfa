#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>
#include <vector>

// libjpeg's headers need <cstdio> first, and then this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "base/fail.hpp"
#include "import/picture.hpp"

namespace ecotone::detail::importing {
namespace {

/// Each scan of a progressive file passes over the whole image, however few bytes it has. Encoders
/// write about ten.
constexpr int most_scans = 100;
constexpr int exif_marker = JPEG_APP0 + 1;

class JpegDecoder {
 public:
  JpegDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = stop;
    errors_.emit_message = on_warning;
    progress_.progress_monitor = on_progress;
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  PictureInfo read_header(std::string_view bytes) {
    guarded([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_.progress = &progress_;
      jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()),
                   static_cast<unsigned long>(bytes.size()));
      jpeg_save_markers(&jpeg_, exif_marker, 0xffff);
      jpeg_read_header(&jpeg_, TRUE);
    });
    PictureInfo info{checked_size(jpeg_.image_width, jpeg_.image_height)};
    for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr;
         marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (!data.starts_with("Exif")) continue;
      info.orientation = exif_orientation(data);
      break;
    }
    return info;
  }

  /// Once the header is read.
  void read_pixels(PictureSink& sink) {
    const bool inks = jpeg_.num_components == 4;
    jpeg_.out_color_space = inks ? JCS_CMYK : JCS_RGB;
    // The exact integer transform gives the same bits with and without vector instructions.
    jpeg_.dct_method = JDCT_ISLOW;
    jpeg_.do_block_smoothing = FALSE;
    guarded([&] { jpeg_start_decompress(&jpeg_); });
    const std::size_t stride = inks ? 4 : 3;
    std::vector<Rgba16> row(jpeg_.output_width);
    std::vector<JSAMPLE> samples(stride * row.size());
    for (std::size_t y = 0; y < jpeg_.output_height; ++y) {
      JSAMPROW line = samples.data();
      guarded([&] { jpeg_read_scanlines(&jpeg_, &line, 1); });
      for (std::size_t x = 0; x < row.size(); ++x) {
        Rgba16 pixel{0, 0, 0, 0xffff};
        for (std::size_t i = 0; i < stride; ++i) {
          // Inks are stored as Photoshop does it, with 0 for full cover.
          const int sample = samples[stride * x + i];
          pixel[i] = static_cast<std::uint16_t>(257 * (inks ? 255 - sample : sample));
        }
        row[x] = inks ? color_of_inks(pixel) : pixel;
      }
      sink.put(y * row.size(), 1, row);
    }
    guarded([&] { jpeg_finish_decompress(&jpeg_); });
  }

 private:
  /// libjpeg's errors leave by longjmp, which skips destructors, so `call` may only call libjpeg.
  template <class Call>
  void guarded(const Call& call) {
    if (setjmp(exit_) == 0) return call();
    if (jpeg_.input_scan_number > most_scans) {
      fail(ErrorKind::limit, "it has more progressive scans than the limit of {}", most_scans);
    }
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (errors_.msg_code == JWRN_JPEG_EOF) refuse_damaged("JPEG", ends_too_soon);
    if (errors_.msg_code == JERR_BAD_PRECISION || errors_.msg_code == JERR_SOF_UNSUPPORTED) {
      fail(ErrorKind::data, "it is a 12-bit or lossless JPEG; save it as a PNG or a TIFF");
    }
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
    refuse_damaged("JPEG", message.data());
  }

  static JpegDecoder& owner(j_common_ptr jpeg) {
    return *static_cast<JpegDecoder*>(jpeg->client_data);
  }

  [[noreturn]] static void stop(j_common_ptr jpeg) { std::longjmp(owner(jpeg).exit_, 1); }

  /// libjpeg only warns of pixels that are missing or garbled, and goes on with grey.
  static void on_warning(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool in_header = owner(jpeg).jpeg_.input_scan_number == 0;
    const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                          code == JWRN_NOT_SEQUENTIAL ||
                          (code == JWRN_EXTRANEOUS_DATA && (in_header || is_padding(jpeg)));
    if (level < 0 && !harmless) stop(jpeg);
  }

  /// Cameras leave a few spare bytes after the pixels. More mean that decoding went astray.
  static bool is_padding(j_common_ptr jpeg) { return jpeg->err->msg_parm.i[0] <= 16; }

  static void on_progress(j_common_ptr jpeg) {
    if (owner(jpeg).jpeg_.input_scan_number > most_scans) stop(jpeg);
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf exit_{};
};

}  // namespace

void decode_jpeg(std::string_view bytes, PictureSink& sink) {
  JpegDecoder jpeg;
  sink.start(jpeg.read_header(bytes));
  jpeg.read_pixels(sink);
}

}  // namespace ecotone::detail::importing
