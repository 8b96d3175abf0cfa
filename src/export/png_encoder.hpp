#pragma once

#include <png.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <span>

#include "base/file.hpp"

namespace ecotone::detail::exporting {

/// Streams rows of pixels through libpng.
class PngEncoder {
 public:
  /// `flat_rgb` is `rgb` with areas of one colour. `grey16` has its high byte first.
  enum class Pixels { rgb, flat_rgb, rgba, grey16 };
  using Sink = std::function<void(std::span<const std::byte>)>;

  PngEncoder(Sink sink, int width, int height, Pixels pixels);
  PngEncoder(AtomicFile& file, int width, int height, Pixels pixels)
      : PngEncoder([&file](auto bytes) { file.write(bytes); }, width, height, pixels) {}
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder();

  /// Whole rows, from the top down. The last one ends the image.
  template <class Rows>
  void add_rows(const Rows& rows) {
    add_bytes(std::as_bytes(std::span(rows)));
  }

 private:
  explicit PngEncoder(Sink sink);

  void add_bytes(std::span<const std::byte> rows);
  template <class Call>
  void guarded(const Call& call);
  static void write(png_structp png, png_bytep bytes, std::size_t count);

  Sink sink_;
  png_structp png_;
  png_infop info_;
  int rows_left_ = 0;
  std::exception_ptr write_error_;
};

}  // namespace ecotone::detail::exporting
