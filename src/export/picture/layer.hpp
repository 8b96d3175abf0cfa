#pragma once

#include <string>
#include <vector>

#include "ecotone/map_picture.hpp"
#include "export/layer_values.hpp"
#include "export/picture/font.hpp"
#include "export/picture/layout.hpp"

namespace ecotone::detail::exporting::picture {

/// One value of the world as flat colours, with the legend that explains them.
class Layer {
 public:
  /// Throws if the world has no such value.
  Layer(const WorldView& world, const Layout& layout, std::string name);

  /// The legend lies under the map, and may be wider.
  [[nodiscard]] int legend_width() const { return legend_width_; }
  [[nodiscard]] int legend_height() const { return legend_height_; }

  /// Fixes the ends of the colour ramp. Call it before the methods below.
  void fit_scale(const WorldView& world, Region cells);

  [[nodiscard]] Legend legend() const;
  /// Keeps a reference to the window.
  [[nodiscard]] Painter cell_painter(const WorldView& world, const Window& window) const;
  /// The canvas's rows count from the top of the legend.
  void paint_legend(Canvas& canvas) const;

 private:
  struct Key {
    Rgb color;
    Lettering name;
    Vec at;
  };

  [[nodiscard]] std::vector<Rgb> read_colors(const WorldView& world, Region cells) const;
  void lay_out_keys();
  void paint_ramp(Canvas& canvas) const;

  const Layout& layout_;
  LayerValues values_;
  float text_height_;
  int legend_width_;
  int legend_height_;
  std::vector<Key> keys_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace ecotone::detail::exporting::picture
