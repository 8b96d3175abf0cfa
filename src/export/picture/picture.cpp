#include "export/picture/picture.hpp"

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "export/known_land.hpp"
#include "export/picture/edges.hpp"
#include "export/picture/marks.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr int pixels_per_band = 1 << 21;
constexpr int rows_per_task = 16;

Painter fog_painter(const WorldView& world, const Layout& layout, const Window& window,
                    int player) {
  return [&layout, &window, fog = world.read_fog(player, window.cells())](Canvas& canvas) {
    for (int y = canvas.top(); y < canvas.bottom(); ++y) {
      for (int x = 0; x < layout.width(); ++x) {
        const Visibility cell = fog[window.cell_index(layout.nearest(layout.position(x, y)))];
        if (cell == Visibility::visible) continue;
        canvas.at(x, y) = cell == Visibility::unseen ? night : mix(canvas.at(x, y), night, 0.55F);
      }
    }
  };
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

Paths plan_picture(const Request& request, const PictureFormat& format) {
  require_fit(request.recipe.grid(), request.options, format);
  if (request.world != nullptr) static_cast<void>(Picture(*request.world, request.options, format));
  return {request.file};
}

Picture::Picture(const WorldView& world, ExportOptions options, const PictureFormat& format)
    : format_(format),
      options_(std::move(options)),
      layout_(world.grid(), options_, format.usual_side) {
  require_fit(layout_.width(), layout_.height(), format);
  width_ = static_cast<int>(layout_.width());
  height_ = static_cast<int>(layout_.height());
  if (!options_.layer.empty()) set_layer({world, layout_, options_.layer});
  const StandardFloats floats;
  path_ = path_painter(layout_, options_);
  if (options_.fog_player) static_cast<void>(world.read_fog(*options_.fog_player, {}));
}

void Picture::set_layer(Layer layer) {
  if (format_.has_text) {
    const std::int64_t height = layout_.height() + layer.legend_height();
    require_fit(layer.legend_width(), height, format_);
    width_ = layer.legend_width();
    height_ = static_cast<int>(height);
  }
  layer_.emplace(std::move(layer));
}

Region Picture::cells_for_scale() const {
  const Grid& grid = layout_.grid();
  const bool whole = !format_.has_text && grid.finite() && grid.bounds().area() <= 1 << 20;
  return whole ? grid.bounds() : layout_.region();
}

void Picture::refit_layer(const WorldView& world) {
  if (!layer_) return;
  const StandardFloats floats;
  Layer layer(world, layout_, options_.layer);
  layer.fit_scale(moment_to_draw(world), cells_for_scale());
  set_layer(std::move(layer));
  layer_has_scale_ = true;
}

std::optional<Legend> Picture::legend() const {
  return layer_ ? std::optional(layer_->legend()) : std::nullopt;
}

Snapshot Picture::moment_to_draw(const WorldView& world) const {
  return KnownLand(world, options_).view();
}

void Picture::draw_rows(const WorldView& world, int first, int end, const RowSink& sink) {
  const StandardFloats floats;
  const Snapshot moment = moment_to_draw(world);
  if (moment.grid() != layout_.grid()) {
    fail(ErrorKind::argument, "all frames of an animation must be on the same grid");
  }
  const std::shared_ptr<Executor> executor = moment.executor();
  if (!layer_ && !texture_) texture_.emplace(layout_);
  if (layer_ && !std::exchange(layer_has_scale_, true))
    layer_->fit_scale(moment, cells_for_scale());
  std::vector<Painter> marks;
  if (options_.resources) marks.push_back(resource_painter(moment, layout_));
  if (!layer_ && format_.look == Look::map) {
    marks.push_back(source_painter(moment, layout_, format_.has_text));
  }

  const auto map_height = static_cast<int>(layout_.height());
  // The margins are counted, because they are most of the cells in a very narrow picture.
  const int band =
      std::max(1, pixels_per_band / (width_ + 4 * Layout::margin) / rows_per_task) * rows_per_task;
  for (int top = first; top < std::min(end, map_height); top += band) {
    const int bottom = std::min({top + band, end, map_height});
    const Window window(layout_, top, bottom);
    std::vector<Painter> painters = map_painters(moment, window);
    for (const Painter& mark : marks) painters.emplace_back(std::cref(mark));
    // Fog hides the world's marks, but not the path and the starts.
    if (const auto player = options_.fog_player) {
      painters.push_back(fog_painter(moment, layout_, window, *player));
    }
    painters.emplace_back(std::cref(path_));
    sink(paint_rows(*executor, top, bottom, painters));
    if (options_.progress) options_.progress("drawing", static_cast<double>(bottom) / map_height);
  }
  const Painter legend = [&](Canvas& canvas) { layer_->paint_legend(canvas); };
  for (int top = std::max(first - map_height, 0); top < end - map_height; top += band) {
    sink(paint_rows(*executor, top, std::min(top + band, end - map_height), {&legend, 1}));
  }
}

std::vector<Painter> Picture::map_painters(const WorldView& world, const Window& window) {
  if (layer_) return {layer_->cell_painter(world, window)};
  edges_ = read_edge_strokes(world, layout_, window);
  std::vector<Painter> painters;
  painters.push_back(ground_painter(world, layout_, window, edges_, *texture_, format_.look));
  if (format_.look == Look::map) painters.push_back(outline_painter(world, layout_, window));
  painters.push_back(road_painter(world, layout_, window, edges_, format_.look));
  if (format_.look == Look::bare) return painters;
  painters.push_back(scatter_painter(world, layout_, window, edges_, sprites_));
  painters.push_back(wall_painter(layout_, edges_));
  return painters;
}

std::vector<Color> Picture::paint_rows(Executor& executor, int top, int bottom,
                                       std::span<const Painter> painters) const {
  std::vector<Color> pixels(static_cast<std::size_t>(width_) * (bottom - top));
  parallel_for(executor, (bottom - top + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
    const int first = top + static_cast<int>(task) * rows_per_task;
    Canvas canvas(width_, first, std::min(first + rows_per_task, bottom));
    for (const Painter& paint : painters) paint(canvas);
    Color* out = &pixels[task * rows_per_task * width_];
    for (const Rgb color : canvas.pixels()) *out++ = to_color(color);
  });
  return pixels;
}

}  // namespace ecotone::detail::exporting::picture
