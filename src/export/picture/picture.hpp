#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "ecotone/export.hpp"
#include "export/picture/layer.hpp"
#include "export/picture/terrain.hpp"
#include "export/plans.hpp"

namespace ecotone::detail::exporting::picture {

/// A file format's size limits and default size.
struct PictureFormat {
  std::string_view name;
  int usual_side = 0;
  std::int64_t most_side = 0;
  std::int64_t most_pixels = 0;
  Look look = Look::map;
  /// The names of sources, and a layer's legend.
  bool has_text = true;
};

/// Throws if the format cannot hold that many pixels.
void require_fit(std::int64_t width, std::int64_t height, const PictureFormat& format);
/// The same for the map that the options ask for, without its legend.
void require_fit(const Grid& grid, const ExportOptions& options, const PictureFormat& format);

/// `plan_export` for a format that is one picture.
Paths plan_picture(const Request& request, const PictureFormat& format);

/// Draws worlds on one grid, all at the same size and on the same colour scale.
class Picture {
 public:
  /// Takes whole rows, from the top down.
  using RowSink = std::function<void(std::span<const Color> rows)>;

  /// Checks the options, and does no long work.
  Picture(const WorldView& world, ExportOptions options, const PictureFormat& format);
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  /// Works in bands, so that memory does not grow with the picture.
  void draw(const WorldView& world, const RowSink& sink) { draw_rows(world, 0, height_, sink); }
  void draw_rows(const WorldView& world, int first, int end, const RowSink& sink);

  /// Gives a layer the colours and the scale of this world, in place of those of the first.
  void refit_layer(const WorldView& world);
  [[nodiscard]] std::optional<Legend> legend() const;

 private:
  void set_layer(Layer layer);
  /// The cells whose values a layer's ramp spans.
  [[nodiscard]] Region cells_for_scale() const;
  /// The world, or what the player under fog knows of it.
  [[nodiscard]] Snapshot moment_to_draw(const WorldView& world) const;
  /// From the back to the front.
  [[nodiscard]] std::vector<Painter> map_painters(const WorldView& world, const Window& window);
  [[nodiscard]] std::vector<Color> paint_rows(Executor& executor, int top, int bottom,
                                              std::span<const Painter> painters) const;

  PictureFormat format_;
  ExportOptions options_;
  Layout layout_;
  int width_ = 0;
  int height_ = 0;
  std::optional<Layer> layer_;
  bool layer_has_scale_ = false;
  std::optional<Texture> texture_;
  /// These two are for the band that is being drawn.
  Sprites sprites_;
  std::vector<EdgeStrokes> edges_;
  Painter path_;
};

}  // namespace ecotone::detail::exporting::picture
