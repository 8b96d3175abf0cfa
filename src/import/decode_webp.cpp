#include <webp/decode.h>

#include <memory>

#include "base/fail.hpp"
#include "import/bytes.hpp"
#include "import/picture.hpp"

namespace ecotone::detail::importing {
namespace {

Orientation webp_orientation(std::string_view bytes) {
  for (std::uint64_t chunk = 12; chunk + 8 <= bytes.size();) {
    const std::string_view rest = bytes.substr(static_cast<std::size_t>(chunk));
    const std::uint32_t size = number_at(rest, 4, 4);
    if (rest.starts_with("EXIF")) return exif_orientation(rest.substr(8, size));
    chunk += std::uint64_t{size} + size % 2 + 8;
  }
  return Orientation::top_left;
}

}  // namespace

void decode_webp(std::string_view bytes, PictureSink& sink) {
  if (std::uint64_t{number_at(bytes, 4, 4)} + 8 > bytes.size())
    refuse_damaged("WebP", ends_too_soon);
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) {
    refuse_damaged("WebP", "its header is not valid");
  }
  if (features.has_animation != 0)
    fail(ErrorKind::data, "it is an animation; save one frame of it");
  const PictureInfo info{checked_size(features.width, features.height), features.has_alpha != 0,
                         webp_orientation(bytes)};
  const std::unique_ptr<std::uint8_t, void (*)(void*)> rgba(
      WebPDecodeRGBA(data, bytes.size(), nullptr, nullptr), WebPFree);
  if (!rgba) refuse_damaged("WebP", "its pixels do not unpack");
  put_rgba8(info, rgba.get(), sink);
}

}  // namespace ecotone::detail::importing
