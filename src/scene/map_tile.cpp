#include "scene/map_tile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>

#include "base/float_mode.hpp"
#include "ecotone/edges.hpp"
#include "grid/steps.hpp"
#include "scene/cell_outline.hpp"
#include "scene/look_math.hpp"
#include "scene/window.hpp"
#include "surface/cells.hpp"
#include "surface/cliffs.hpp"
#include "surface/river_segments.hpp"

namespace ecotone::detail::scene {
namespace map_painting {
namespace {

/// sRGB from 0 to 1.
struct Paint {
  float r = 0;
  float g = 0;
  float b = 0;

  friend Paint operator+(Paint p, Paint q) { return {p.r + q.r, p.g + q.g, p.b + q.b}; }
  friend Paint operator*(Paint p, float times) { return {p.r * times, p.g * times, p.b * times}; }
};

Paint paint_of(Color color) { return {color.r / 255.0F, color.g / 255.0F, color.b / 255.0F}; }
/// Anything that is not above 0, such as NaN, gives 0.
float share_of(double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; }
Paint laid_over(Paint under, Paint over, float cover) { return under * (1 - cover) + over * cover; }

struct MapCell {
  Paint color{};
  bool wet = false;
  /// How strongly its hill or mountain is shaded, up to 1.
  float relief = 0;
  int owner = nobody;
  Visibility visibility = Visibility::visible;
};

/// Reads the colours of a window's cells.
class CellPainter {
 public:
  CellPainter(const WorldView& world, Region window)
      : world_(world), recipe_(world.recipe()), window_(window), cells_(window.area()) {}

  [[nodiscard]] std::vector<MapCell> paint(const MapImageOptions& options) && {
    paint_ground();
    paint_scatter();
    add_relief(surface::read_hills, 1.6F, 0.4F);
    add_relief(surface::read_mountains, 1.5F, 1);
    paint_water_and_slopes();
    const auto fog =
        read([&](Region area) { return read_visibility(world_, options.fog_player, area); });
    for (std::size_t k = 0; k < cells_.size(); ++k) cells_[k].visibility = fog[k];
    if (!options.territory.empty()) {
      const auto owners =
          read([&](Region area) { return world_.read_owners(options.territory, area); });
      for (std::size_t k = 0; k < cells_.size(); ++k) cells_[k].owner = owners[k];
    }
    return std::move(cells_);
  }

 private:
  template <class Read>
  [[nodiscard]] auto read(Read of_area) const -> decltype(of_area(Region{})) {
    return read_window(recipe_.grid(), window_, of_area);
  }
  [[nodiscard]] std::vector<float> values(const std::string& formula) const {
    return read([&](Region area) { return world_.read_values(formula, area); });
  }

  void paint_ground() {
    const auto materials = recipe_.materials();
    if (materials.empty()) {
      const auto biomes = read([&](Region area) { return world_.read_biomes(area); });
      for (std::size_t k = 0; k < cells_.size(); ++k) {
        cells_[k].color = paint_of(recipe_.biomes()[biomes[k]].color);
      }
      return;
    }
    const bool prisms = recipe_.surface().style == SurfaceStyle::prism;
    const auto mixes = read([&](Region area) { return world_.read_materials(area); });
    for (std::size_t k = 0; k < cells_.size(); ++k) {
      const std::array weights = prisms ? std::array{1.0F, 0.0F, 0.0F} : mixes[k].weights;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        const Paint color = paint_of(materials[mixes[k].materials[i]].color);
        cells_[k].color = cells_[k].color + color * weights[i];
      }
    }
  }

  /// Items are too small to draw, so they tint the ground by how much of it they cover.
  void paint_scatter() {
    const std::vector<float> cleared = values(recipe_.surface().clear_scatter);
    for (const ScatterInfo& scatter : recipe_.scatters()) {
      const bool mountain = scatter.shape == ScatterShape::mountain;
      const bool large =
          mountain || scatter.shape <= ScatterShape::palm || scatter.shape == ScatterShape::house;
      const Paint color = paint_of(scatter.color) * (mountain ? 1 : 0.85F);
      const std::vector<float> densities = values(scatter.density);
      for (std::size_t k = 0; k < cells_.size(); ++k) {
        if (cleared[k] != 0) continue;
        const float cover = 0.75F * share_of(densities[k] * (large ? 0.3 : 0.06));
        cells_[k].color = laid_over(cells_[k].color, color, cover);
      }
    }
  }

  void add_relief(std::vector<float> (*read_heights)(const WorldView&, Region), float gain,
                  float most) {
    const auto heights = read([&](Region area) { return read_heights(world_, area); });
    for (std::size_t k = 0; k < cells_.size(); ++k) {
      cells_[k].relief = std::max(cells_[k].relief, std::min(share_of(heights[k] * gain), most));
    }
  }

  /// The light comes from the north-west. The outermost cells are never drawn.
  void paint_water_and_slopes() {
    const auto levels = read([&](Region area) { return surface::read_drawn_levels(world_, area); });
    const auto top = [&](std::size_t k) {
      return std::max(levels[k].height, levels[k].water_level);
    };
    const Paint shallow = paint_of(recipe_.surface().shallow_color);
    const Paint deep = paint_of(recipe_.surface().deep_color);
    const Grid grid = recipe_.grid();
    const auto row = static_cast<std::size_t>(window_.width);
    for (std::size_t k = row; k + row < cells_.size(); ++k) {
      MapCell& cell = cells_[k];
      const float depth = levels[k].water_level - levels[k].height;
      cell.wet = depth > 0;
      if (cell.wet) {
        cell.color = laid_over(deep, shallow, 1 / (1 + depth * (1.8F + 2.5F * depth)));
        cell.relief = 0;
      } else {
        const float rise = top(k + 1) - top(k - 1) + top(k + row) - top(k - row);
        // Crags differ from cell to cell, and are the same in each copy of a map that wraps.
        const Cell at = grid.wrapped(window_.cell(k)).value_or(Cell{});
        const float crags =
            random_unit(static_cast<std::uint32_t>(at.x), static_cast<std::uint32_t>(at.y));
        cell.color = cell.color * (1 + 0.4F * rise / (1.5F + std::abs(rise))) *
                     (1 - 0.3F * cell.relief * crags);
      }
    }
  }

  const WorldView& world_;
  Recipe recipe_;
  Region window_;
  std::vector<MapCell> cells_;
};

/// What a pixel takes from the cells around it.
struct Pixel {
  Paint color{};
  const MapCell* own = nullptr;
  float water = 0;
  /// How much of it is in sight, and how much has ever been seen.
  float visible = 0;
  float seen = 0;
  /// In cells, to the nearest cell with another owner.
  float to_border = 9;
};

class TilePainter {
 public:
  TilePainter(const WorldView& world, const MapTile& tile, const MapFrame& frame,
              const MapImageOptions& options)
      : plane_(world.grid().shape()),
        outline_(plane_.shape()),
        style_(world.recipe().surface().style),
        area_(tile.pixels),
        window_{tile.cells.x - window_margin, tile.cells.y - window_margin,
                tile.cells.width + 2 * window_margin, tile.cells.height + 2 * window_margin},
        frame_(frame),
        cells_(CellPainter(world, window_).paint(options)) {
    pixels_.reserve(area_.area());
    for (std::size_t k = 0; k < area_.area(); ++k)
      pixels_.push_back(blend(frame.centre_of(area_.cell(k))));
  }

  /// Adds a straight part to the next `paint_strokes`. It is at least about a pixel wide.
  void add_stroke(Point from, Point to, float width) {
    covers_.resize(pixels_.size());
    const Point a = frame_.pixel_of(from);
    const Point b = frame_.pixel_of(to);
    const double reach = std::max(width * frame_.scale.x, 1.0) / 2 + 0.5;
    const Point way{b.x - a.x, b.y - a.y};
    const double squared = std::max(way.x * way.x + way.y * way.y, 1e-12);
    const auto span = [&](double p, double q, int first, int count) {
      return std::array{std::max(static_cast<int>(std::min(p, q) - reach), first),
                        std::min(static_cast<int>(std::max(p, q) + reach) + 1, first + count)};
    };
    const auto [left, right] = span(a.x, b.x, area_.x, area_.width);
    const auto [top, bottom] = span(a.y, b.y, area_.y, area_.height);
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        Point gap{x + 0.5 - a.x, y + 0.5 - a.y};
        const float along = share_of((gap.x * way.x + gap.y * way.y) / squared);
        gap = {gap.x - way.x * along, gap.y - way.y * along};
        float& cover = covers_[area_.index({x, y})];
        cover = std::max(cover, share_of(reach - std::sqrt(gap.x * gap.x + gap.y * gap.y)));
      }
    }
  }

  /// Lines fade where a cell is so small that they would cover it.
  void paint_strokes(Paint color, bool over_water) {
    const float strength = share_of(0.1 + 0.25 * frame_.scale.x);
    for (std::size_t k = 0; k < covers_.size(); ++k) {
      const float cover = covers_[k] * strength * (over_water ? 1 : 1 - pixels_[k].water);
      pixels_[k].color = laid_over(pixels_[k].color, color, cover);
    }
    covers_.clear();
  }

  /// Adds owners and fog.
  [[nodiscard]] std::vector<std::uint8_t> finish(const MapImageOptions& options) const {
    const double border = std::max(0.1 * frame_.scale.x, 1.0);
    std::vector<std::uint8_t> rgba;
    rgba.reserve(4 * pixels_.size());
    for (const Pixel& pixel : pixels_) {
      Paint color = pixel.color;
      if (pixel.own->owner != nobody) {
        const auto owner = static_cast<std::size_t>(pixel.own->owner);
        const float line = share_of(border + 0.5 - pixel.to_border * frame_.scale.x);
        const Color faction = options.owner_colors[owner % options.owner_colors.size()];
        color = laid_over(color, paint_of(faction), 0.45F + 0.55F * line);
      }
      color = color * (0.6F + 0.4F * smoothstep(0.25F, 0.75F, pixel.visible));
      // Nothing of an unseen cell shows, so the soft edge lies on the side that has been seen.
      const bool unseen = pixel.own->visibility == Visibility::unseen;
      color = laid_over(paint_of(options.fog_color), color,
                        unseen ? 0 : smoothstep(0.45F, 0.85F, pixel.seen));
      rgba.insert(rgba.end(), {to_byte(color.r), to_byte(color.g), to_byte(color.b), 255});
    }
    return rgba;
  }

 private:
  /// How much a cell counts at this squared distance from its centre.
  [[nodiscard]] float weight_at(float squared, bool own) const {
    if (style_ == SurfaceStyle::prism) return own ? 1 : 0;
    const float near = std::max(1 - squared, 0.0F);
    const float soft = near * near;
    return style_ == SurfaceStyle::board ? soft * soft * soft : soft;
  }

  [[nodiscard]] Pixel blend(Point point) const {
    const Cell home = plane_.cell_at(point);
    const Point centre = plane_.position(home);
    const Point offset{point.x - centre.x, point.y - centre.y};
    const auto from_home = static_cast<float>(offset.x * offset.x + offset.y * offset.y);
    Pixel pixel{.own = &cells_[window_.index(home)]};
    // Land and water are blended apart, so that the shore stays crisp.
    std::array<Paint, 2> sums{};
    std::array<float, 2> weights{1e-9F, 1e-9F};
    // A hill has a lit side and a dark one, once there are the pixels to show that.
    const double facets = share_of((frame_.scale.x - 4) / 6);
    const auto add = [&](const MapCell& cell, Point away, bool own) {
      const auto squared = static_cast<float>(away.x * away.x + away.y * away.y);
      const float weight = weight_at(squared, own);
      if (cell.owner != pixel.own->owner)
        pixel.to_border = std::min(pixel.to_border, (squared - from_home) / 2);
      if (weight == 0) return;
      const float lit = std::clamp(static_cast<float>(-9 * away.x), -1.0F, 1.0F) *
                        share_of(facets * (1 - 2.5 * squared));
      sums[cell.wet] = sums[cell.wet] + cell.color * (weight * (1 + 0.3F * cell.relief * lit));
      weights[cell.wet] += weight;
      pixel.visible += cell.visibility == Visibility::visible ? weight : 0;
      pixel.seen += cell.visibility != Visibility::unseen ? weight : 0;
    };
    add(*pixel.own, offset, true);
    const std::span<const Step> steps = directions_from(plane_.shape(), home);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Point way = outline_.way(static_cast<int>(i));
      add(cells_[window_.index({home.x + steps[i].x, home.y + steps[i].y})],
          {offset.x - way.x, offset.y - way.y}, false);
    }
    const float total = weights[0] + weights[1];
    const double sharpness =
        std::max(frame_.scale.x / (style_ == SurfaceStyle::board ? 4 : 1.5), 1.1);
    pixel.water = share_of(0.5 + (weights[1] / total - 0.5) * sharpness);
    pixel.color = laid_over(sums[0] * (1 / weights[0]), sums[1] * (1 / weights[1]), pixel.water);
    pixel.visible /= total;
    pixel.seen /= total;
    return pixel;
  }

  /// The map's grid without borders or wraps.
  Grid plane_;
  CellOutline outline_;
  SurfaceStyle style_;
  Region area_;
  Region window_;
  MapFrame frame_;
  std::vector<MapCell> cells_;
  std::vector<Pixel> pixels_;
  std::vector<float> covers_;
};

}  // namespace
}  // namespace map_painting

std::vector<std::uint8_t> paint_map_tile(const WorldView& world, const MapTile& tile,
                                         const MapFrame& frame, const MapImageOptions& options) {
  using map_painting::paint_of;
  const StandardFloats floats;
  const Recipe recipe = world.recipe();
  map_painting::TilePainter painter(world, tile, frame, options);
  const Region around = with_margin(recipe.grid(), tile.cells, window_margin);
  for (const auto& [from, to] : surface::river_segments(world, around)) {
    painter.add_stroke(from.at, to.at, to.width);
  }
  const SurfaceInfo& surface = recipe.surface();
  painter.paint_strokes(
      map_painting::laid_over(paint_of(surface.shallow_color), paint_of(surface.deep_color), 0.3F),
      false);
  for (const EdgeInfo& kind : recipe.edges()) {
    if (kind.look == EdgeLook::river || kind.look == EdgeLook::none) continue;
    for (const EdgeLine& line : trace_edges(world, kind.name, around)) {
      for (std::size_t i = 0; i < line.edges.size(); ++i) {
        painter.add_stroke(line.points[i], line.points[(i + 1) % line.points.size()],
                           line.widths[i]);
      }
    }
    // Darker than on the ground, since a thin line has no verge to set it off.
    painter.paint_strokes(paint_of(kind.color) * 0.7F, true);
  }
  return painter.finish(options);
}

}  // namespace ecotone::detail::scene
