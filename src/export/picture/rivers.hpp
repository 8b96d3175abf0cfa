#pragma once

#include <span>
#include <vector>

#include "export/picture/edge_strokes.hpp"

namespace ecotone::detail::exporting::picture {

struct RiverPixel {
  /// Above 0.5 in a river, and from 0 to 0.5 on its bank.
  float cover = 0;
  Rgb water;
};

/// The rivers under a window, through cells and along edges, where the surface has their beds.
class Rivers {
 public:
  Rivers(const WorldView& world, const Layout& layout, const Window& window,
         std::span<const EdgeStrokes> edges);

  /// One for each of the canvas's pixels.
  [[nodiscard]] std::vector<RiverPixel> pixels(const Canvas& canvas) const;

 private:
  struct Channel {
    Stroke stroke;
    Rgb water;
  };

  std::vector<Channel> channels_;
  /// In fords.
  std::vector<Stroke> stones_;
};

}  // namespace ecotone::detail::exporting::picture
