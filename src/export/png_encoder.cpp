#include "export/png_encoder.hpp"

#include <zlib.h>

#include <csetjmp>

#include "base/fail.hpp"

namespace ecotone::detail::exporting {

/// libpng reports errors with `longjmp`, which skips destructors, so `call` may only call libpng.
template <class Call>
void PngEncoder::guarded(const Call& call) {
  if (setjmp(png_jmpbuf(png_)) == 0) return call();
  if (write_error_) std::rethrow_exception(write_error_);
  fail(ErrorKind::file, "libpng could not encode the picture");
}

PngEncoder::PngEncoder(Sink sink)
    : sink_(std::move(sink)),
      png_(png_create_write_struct(
          PNG_LIBPNG_VER_STRING, nullptr,
          [](png_structp png, png_const_charp) { png_longjmp(png, 1); },
          [](png_structp, png_const_charp) {})),
      info_(png_create_info_struct(png_)) {}

// Delegates, so that the destructor runs if the body throws.
PngEncoder::PngEncoder(Sink sink, int width, int height, Pixels pixels)
    : PngEncoder(std::move(sink)) {
  if (info_ == nullptr) throw std::bad_alloc();
  rows_left_ = height;
  const bool grey = pixels == Pixels::grey16;
  const int colored = pixels == Pixels::rgba ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB;
  guarded([&] {
    png_set_write_fn(png_, this, write, [](png_structp) {});
    png_set_IHDR(png_, info_, width, height, grey ? 16 : 8, grey ? PNG_COLOR_TYPE_GRAY : colored,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Higher levels take several times as long, and save little.
    png_set_compression_level(png_, 4);
    if (pixels == Pixels::rgb) {
      // On textured ground, searching for repeats and for each row's best filter gains little.
      png_set_compression_strategy(png_, Z_RLE);
      png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_AVG);
    }
    png_write_info(png_, info_);
  });
}

PngEncoder::~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

void PngEncoder::add_bytes(std::span<const std::byte> rows) {
  const std::size_t row_bytes = png_get_rowbytes(png_, info_);
  for (std::size_t start = 0; start < rows.size(); start += row_bytes) {
    guarded([&] {
      png_write_row(png_, reinterpret_cast<png_const_bytep>(&rows[start]));
      if (--rows_left_ == 0) png_write_end(png_, nullptr);
    });
  }
}

void PngEncoder::write(png_structp png, png_bytep bytes, std::size_t count) {
  auto& self = *static_cast<PngEncoder*>(png_get_io_ptr(png));
  try {
    self.sink_(std::as_bytes(std::span(bytes, count)));
  } catch (...) {
    self.write_error_ = std::current_exception();
  }
  if (self.write_error_) png_error(png, "write failed");
}

}  // namespace ecotone::detail::exporting
