#pragma once

#include <cstdint>
#include <string_view>

#include "import/image.hpp"

namespace ecotone::detail::importing {

/// Where the first stored row and the first stored column belong, numbered as in TIFF and EXIF.
enum class Orientation : std::uint16_t {
  top_left = 1,
  top_right,
  bottom_right,
  bottom_left,
  left_top,
  right_top,
  right_bottom,
  left_bottom,
};

/// As in viewers, an unknown number counts as upright.
[[nodiscard]] Orientation as_orientation(std::uint32_t number);
/// From a block of EXIF data. A block that is empty or damaged counts as upright.
[[nodiscard]] Orientation exif_orientation(std::string_view exif);
/// The image as a viewer shows it.
[[nodiscard]] ImagePlane upright(ImagePlane stored, Orientation orientation);

}  // namespace ecotone::detail::importing
