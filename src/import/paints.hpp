#pragma once

#include <cstdint>
#include <vector>

#include "import/picture.hpp"

namespace ecotone::detail::importing {

/// Gives each pixel of a painted image the value of one of the listed colours, its paints.
class PaintedImage {
 public:
  /// `paints` must outlive it.
  PaintedImage(Size size, const std::vector<PaintedColor>& paints);

  void set(std::size_t index, Rgba16 color);
  /// Once every pixel is set. A pixel takes the nearest paint, but one that blends two paints takes
  /// the nearer of those two. One that is mostly transparent gets 0.
  void read_values(std::vector<float>& values);

 private:
  enum class Kind : std::uint8_t {
    transparent,
    /// It has the colour of its nearest paint.
    paint,
    /// It has another colour, and so have the pixels beside it.
    flat,
    /// Any other, such as one on an anti-aliased edge.
    blend,
  };

  struct Pixel {
    Color color{};
    std::uint8_t nearest = 0;
    Kind kind = Kind::transparent;
  };

  [[nodiscard]] const Pixel* at(Cell place) const;
  [[nodiscard]] bool is_flat(Cell place) const;
  [[nodiscard]] bool matches_by_chance(Cell place) const;
  void find_areas_around(Cell place, std::vector<Pixel>& areas) const;
  [[nodiscard]] std::size_t paint_of_blend(const Pixel& blend,
                                           const std::vector<Pixel>& areas) const;

  Region bounds_;
  const std::vector<PaintedColor>& paints_;
  std::vector<Pixel> pixels_;
  /// Painted maps are mostly runs of one colour.
  Rgba16 last_color_{};
  Pixel last_pixel_{};
};

}  // namespace ecotone::detail::importing
