// BMP and TGA. This copy of stb_image is private, so a game can have its own.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_ASSERT(condition)
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "import/bytes.hpp"
#include "import/picture.hpp"
#include "import/plain_bmp.hpp"

namespace ecotone::detail::importing {
namespace {

/// stb_image reads zeros past the end of a file without a word, so this notes when it does.
class BitmapSource {
 public:
  explicit BitmapSource(std::string_view bytes) : unread_(bytes) {}

  [[nodiscard]] bool ran_out() const { return ran_out_; }

  static int read(void* source, char* into, int count) {
    BitmapSource& self = *static_cast<BitmapSource*>(source);
    if (self.buffer_ == nullptr) self.buffer_ = into;
    const std::size_t given = self.unread_.copy(into, static_cast<std::size_t>(count));
    self.unread_.remove_prefix(given);
    // It fills its own buffer ahead of need. Any other read is for bytes that it must have.
    const std::size_t needed = into == self.buffer_ ? 1 : static_cast<std::size_t>(count);
    self.ran_out_ = self.ran_out_ || given < needed;
    return static_cast<int>(given);
  }
  static void skip(void* source, int count) {
    std::string_view& unread = static_cast<BitmapSource*>(source)->unread_;
    unread.remove_prefix(std::min(static_cast<std::size_t>(count), unread.size()));
  }
  static int at_end(void* source) {
    return static_cast<BitmapSource*>(source)->unread_.empty() ? 1 : 0;
  }

 private:
  std::string_view unread_;
  const char* buffer_ = nullptr;
  bool ran_out_ = false;
};

void decode_bitmap(std::string_view bytes, std::string_view format, Orientation orientation,
                   PictureSink& sink) {
  const stbi_io_callbacks callbacks{BitmapSource::read, BitmapSource::skip, BitmapSource::at_end};
  BitmapSource source(bytes);
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
      stbi_load_from_callbacks(&callbacks, &source, &size.width, &size.height, &channels, 4),
      stbi_image_free);
  if (source.ran_out()) refuse_damaged(format, ends_too_soon);
  if (!rgba) refuse_damaged(format, "its header is not valid");

  // Many programs write four bytes a pixel, and leave the fourth at 0.
  const std::span samples(rgba.get(), 4 * Region{0, 0, size.width, size.height}.area());
  bool shows = false;
  for (std::size_t i = 3; i < samples.size(); i += 4) shows = shows || samples[i] != 0;
  for (std::size_t i = 3; !shows && i < samples.size(); i += 4) samples[i] = 255;
  put_rgba8({size, shows && channels % 2 == 0, orientation}, rgba.get(), sink);
}

}  // namespace

void decode_bmp(std::string_view bytes, PictureSink& sink) {
  decode_bitmap(plain_bmp(bytes), "BMP", Orientation::top_left, sink);
}

void decode_tga(std::string_view bytes, PictureSink& sink) {
  constexpr std::size_t header_bytes = 18;
  constexpr std::size_t most_pixels_per_byte = 64;
  constexpr std::uint32_t from_right = 0x10;
  if (bytes.size() < header_bytes) refuse_damaged("TGA", ends_too_soon);
  // The format has no signature, so this is all that tells it from any other file.
  const std::uint32_t kind = number_at(bytes, 2, 1) & ~8U;
  if (number_at(bytes, 1, 1) > 1 || kind < 1 || kind > 3) {
    refuse_damaged("TGA", "its header is not valid");
  }
  const Size size = checked_size(number_at(bytes, 12, 2), number_at(bytes, 14, 2));
  if (Region{0, 0, size.width, size.height}.area() / most_pixels_per_byte > bytes.size()) {
    refuse_damaged("TGA", ends_too_soon);
  }
  const bool mirrored = (number_at(bytes, 17, 1) & from_right) != 0;
  decode_bitmap(bytes, "TGA", mirrored ? Orientation::top_right : Orientation::top_left, sink);
}

}  // namespace ecotone::detail::importing
