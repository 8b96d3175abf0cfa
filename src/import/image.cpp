#include "import/image.hpp"

#include "base/fail.hpp"
#include "ecotone/limits.hpp"

namespace ecotone::detail::importing {

std::optional<ImageChannel> standard_channel(std::string_view name) {
  if (name == "grey" || name == "gray") return ImageChannel::grey;
  if (name == "red") return ImageChannel::red;
  if (name == "green") return ImageChannel::green;
  if (name == "blue") return ImageChannel::blue;
  if (name == "alpha") return ImageChannel::alpha;
  return std::nullopt;
}

ImagePlane blank_image(std::int64_t width, std::int64_t height) {
  if (width > limits::map_side || height > limits::map_side ||
      width * height > limits::image_pixels) {
    fail(ErrorKind::limit, "it has {} x {} pixels; the limit is {} a side and {} in all", width,
         height, limits::map_side, limits::image_pixels);
  }
  return {{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)},
          std::vector<float>(static_cast<std::size_t>(width * height))};
}

}  // namespace ecotone::detail::importing
