#include "export/picture/picture.hpp"

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "export/picture/marks.hpp"
#include "export/picture/terrain.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr int pixels_per_band = 1 << 21;
constexpr int rows_per_task = 16;

void paint_fog(Canvas& canvas, const Layout& layout, const Window& window,
               std::span<const Visibility> fog) {
  for (int y = canvas.top(); y < canvas.bottom(); ++y) {
    for (int x = 0; x < layout.width(); ++x) {
      const Visibility cell = fog[window.cell_index(layout.nearest(layout.position(x, y)))];
      if (cell == Visibility::visible) continue;
      canvas.at(x, y) = cell == Visibility::unseen ? night : mix(canvas.at(x, y), night, 0.55F);
    }
  }
}

}  // namespace

void require_fit(std::int64_t width, std::int64_t height, const PictureFormat& format) {
  if (std::max(width, height) <= format.most_side && width * height <= format.most_pixels) return;
  fail(ErrorKind::limit,
       "a {} of {}x{} pixels is past the limit of {} a side or {} in all; choose a smaller region "
       "or fewer pixels per cell",
       format.name, width, height, format.most_side, format.most_pixels);
}

void require_fit(const Grid& grid, const ExportOptions& options, const PictureFormat& format) {
  const Layout layout(grid, options, format.usual_side);
  require_fit(layout.width(), layout.height(), format);
}

Picture::Picture(const WorldView& world, ExportOptions options, const PictureFormat& format)
    : look_(format.look),
      options_(std::move(options)),
      layout_(world.grid(), options_, format.usual_side) {
  require_fit(layout_.width(), layout_.height(), format);
  width_ = static_cast<int>(layout_.width());
  height_ = static_cast<int>(layout_.height());
  if (!options_.layer.empty()) {
    layer_.emplace(world, layout_, options_.layer);
    width_ = layer_->legend_width();
    height_ += layer_->legend_height();
    require_fit(width_, height_, format);
  }
  static_cast<void>(Marks(world, layout_, options_));
  if (options_.fog_player) static_cast<void>(world.read_fog(*options_.fog_player, {}));
}

void Picture::draw(const WorldView& world, const RowSink& sink) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  if (moment.grid() != layout_.grid()) {
    fail(ErrorKind::argument, "all frames of an animation must be on the same grid");
  }
  const std::shared_ptr<Executor> executor = moment.executor();
  if (!layer_ && !texture_) texture_.emplace(layout_);
  if (layer_ && !std::exchange(layer_has_scale_, true)) layer_->fit_scale(moment);
  const Marks marks(moment, layout_, options_);

  const auto map_height = static_cast<int>(layout_.height());
  // The margins are counted, because they are most of the cells in a very narrow picture.
  const int band =
      std::max(1, pixels_per_band / (width_ + 4 * Layout::margin) / rows_per_task) * rows_per_task;
  for (int top = 0; top < map_height; top += band) {
    const int bottom = std::min(top + band, map_height);
    const Window window(layout_, top, bottom);
    const std::vector<Rgb> colors =
        layer_ ? layer_->read(moment, window.cells()) : std::vector<Rgb>{};
    std::vector<Visibility> fog;
    if (options_.fog_player) fog = moment.read_fog(*options_.fog_player, window.cells());
    std::optional<Terrain> terrain;
    if (!layer_) terrain.emplace(moment, layout_, window, *texture_, sprites_, look_);
    const auto paint = [&](Canvas& canvas) {
      terrain ? terrain->paint(canvas) : layer_->paint_cells(canvas, window, colors);
      if (look_ == Look::bare) return;
      marks.paint_world(canvas);
      if (!fog.empty()) paint_fog(canvas, layout_, window, fog);
      marks.paint_plans(canvas);
    };
    draw_band(*executor, top, bottom, paint, sink);
    if (options_.progress) options_.progress("drawing", static_cast<double>(bottom) / map_height);
  }
  for (int top = 0; top < height_ - map_height; top += band) {
    draw_band(
        *executor, top, std::min(top + band, height_ - map_height),
        [&](Canvas& canvas) { layer_->paint_legend(canvas); }, sink);
  }
}

void Picture::draw_band(Executor& executor, int top, int bottom,
                        const std::function<void(Canvas&)>& paint, const RowSink& sink) const {
  const std::size_t row_bytes = 3 * static_cast<std::size_t>(width_);
  std::vector<std::uint8_t> bytes(row_bytes * static_cast<std::size_t>(bottom - top));
  parallel_for(executor, (bottom - top + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
    const int first = top + static_cast<int>(task) * rows_per_task;
    Canvas canvas(width_, first, std::min(first + rows_per_task, bottom));
    paint(canvas);
    std::uint8_t* out = &bytes[task * rows_per_task * row_bytes];
    for (const Rgb color : canvas.pixels()) {
      *out++ = to_byte(color.r);
      *out++ = to_byte(color.g);
      *out++ = to_byte(color.b);
    }
  });
  sink(bytes);
}

}  // namespace ecotone::detail::exporting::picture
