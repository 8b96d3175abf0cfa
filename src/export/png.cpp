#include <png.h>

#include <csetjmp>
#include <exception>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/export.hpp"
#include "export/picture.hpp"

namespace ecotone {
namespace {

namespace drawing = detail::drawing;

constexpr drawing::PictureFormat png_format{"picture", 2560, limits::picture_side,
                                            limits::picture_pixels};

/// Streams 8-bit RGB rows through libpng.
class PngEncoder {
 public:
  explicit PngEncoder(detail::AtomicFile& file)
      : file_(file),
        png_(png_create_write_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp png, png_const_charp) { png_longjmp(png, 1); },
            [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

  void begin(int width, int height) {
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([&] {
      png_set_write_fn(png_, this, write, [](png_structp) {});
      png_set_IHDR(png_, info_, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                   PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      // Higher levels take several times as long on textured ground, and save little.
      png_set_compression_level(png_, 4);
      png_write_info(png_, info_);
    });
  }
  void add_row(const std::uint8_t* row) {
    guarded([&] { png_write_row(png_, row); });
  }
  void end() {
    guarded([&] { png_write_end(png_, nullptr); });
  }

 private:
  /// libpng fails by a jump, which must pass no destructor: `call` may only call libpng.
  template <class Call>
  void guarded(const Call& call) {
    if (setjmp(png_jmpbuf(png_)) == 0) return call();
    if (write_error_) std::rethrow_exception(write_error_);
    detail::fail(ErrorKind::file, "libpng could not encode the picture");
  }

  static void write(png_structp png, png_bytep bytes, std::size_t count) {
    auto& self = *static_cast<PngEncoder*>(png_get_io_ptr(png));
    try {
      self.file_.write(std::as_bytes(std::span(bytes, count)));
    } catch (...) {
      self.write_error_ = std::current_exception();
    }
    if (self.write_error_) png_error(png, "write failed");
  }

  detail::AtomicFile& file_;
  png_structp png_;
  png_infop info_;
  std::exception_ptr write_error_;
};

}  // namespace

void check_picture(const WorldView& world, const ExportOptions& options) {
  static_cast<void>(drawing::Picture(world, options, png_format));
}

void write_png(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  const Snapshot moment = world.snapshot();
  drawing::Picture picture(moment, options, png_format);
  detail::AtomicFile out(file);
  PngEncoder encoder(out);
  encoder.begin(picture.width(), picture.height());
  const std::size_t row_bytes = 3 * static_cast<std::size_t>(picture.width());
  picture.draw(moment, [&](std::span<const std::uint8_t> rows) {
    for (std::size_t start = 0; start < rows.size(); start += row_bytes)
      encoder.add_row(&rows[start]);
  });
  encoder.end();
  out.commit();
}

}  // namespace ecotone
