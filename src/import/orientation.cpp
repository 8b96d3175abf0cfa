#include "import/orientation.hpp"

#include "import/bytes.hpp"

namespace ecotone::detail::importing {

Orientation as_orientation(std::uint32_t number) {
  return number >= 1 && number <= 8 ? static_cast<Orientation>(number) : Orientation::top_left;
}

Orientation exif_orientation(std::string_view exif) {
  constexpr std::string_view label("Exif\0\0", 6);
  constexpr std::uint32_t orientation_tag = 274;
  constexpr std::uint64_t entry_bytes = 12;
  if (exif.starts_with(label)) exif.remove_prefix(label.size());
  const ByteOrder order = exif.starts_with("MM") ? ByteOrder::big : ByteOrder::little;
  const std::uint64_t directory = number_at(exif, 4, 4, order);
  for (std::uint32_t i = 0; i < number_at(exif, directory, 2, order); ++i) {
    const std::uint64_t entry = directory + 2 + entry_bytes * i;
    if (number_at(exif, entry, 2, order) == orientation_tag) {
      return as_orientation(number_at(exif, entry + 8, 2, order));
    }
  }
  return Orientation::top_left;
}

ImagePlane upright(ImagePlane stored, Orientation orientation) {
  using enum Orientation;
  if (orientation == top_left) return stored;
  const bool transposed = orientation >= left_top;
  const bool from_right = orientation == top_right || orientation == bottom_right ||
                          orientation == right_top || orientation == right_bottom;
  const bool from_bottom = orientation == bottom_right || orientation == bottom_left ||
                           orientation == right_bottom || orientation == left_bottom;
  const auto [columns, rows] = stored.size;
  ImagePlane shown = transposed ? blank_image(rows, columns) : blank_image(columns, rows);
  const Region bounds{0, 0, shown.size.width, shown.size.height};
  const float* next = stored.pixels.data();
  for (std::int32_t row = 0; row < rows; ++row) {
    for (std::int32_t column = 0; column < columns; ++column) {
      Cell place = transposed ? Cell{row, column} : Cell{column, row};
      if (from_right) place.x = bounds.width - 1 - place.x;
      if (from_bottom) place.y = bounds.height - 1 - place.y;
      shown.pixels[bounds.index(place)] = *next++;
    }
  }
  return shown;
}

}  // namespace ecotone::detail::importing
