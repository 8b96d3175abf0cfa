#include "export/picture/layer.hpp"

#include <fmt/format.h>

#include <tuple>

#include "world/value_bounds.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr int least_legend_width = 420;

/// Grows steadily lighter, so that it works in greyscale and for colour-blind readers. It has few
/// enough colours for a GIF.
Rgb ramp(double share) {
  static constexpr std::array<Rgb, 6> stops{{{44, 30, 92},
                                             {48, 84, 150},
                                             {34, 140, 150},
                                             {92, 184, 116},
                                             {204, 214, 92},
                                             {254, 244, 190}}};
  constexpr double steps = 200;
  const double along = std::round(std::clamp(share, 0.0, 1.0) * steps) / steps * (stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  return mix(stops[stop], stops[stop + 1], static_cast<float>(along - static_cast<double>(stop)));
}

/// Formats with the fewest digits that distinguish it from a number `step` away.
std::string short_number(double value, double step) {
  int digits = 3;
  for (double size = std::abs(value); size > 10 * step && digits < 10; size /= 10) ++digits;
  return fmt::format("{:.{}g}", std::abs(value) < step * 1e-3 ? 0 : value, digits);
}

}  // namespace

Layer::Layer(const WorldView& world, const Layout& layout, std::string name)
    : layout_(layout),
      values_(world.recipe(), std::move(name)),
      text_height_(std::clamp(std::floor(static_cast<float>(layout.width()) / 100), 8.0F, 64.0F)),
      legend_width_(std::max(static_cast<int>(layout.width()), least_legend_width)),
      legend_height_(static_cast<int>(9 * text_height_)) {
  if (values_.is_choice()) {
    lay_out_keys();
  } else if (!values_.formula().empty()) {
    values_.check(world, layout.region());
  }
}

void Layer::lay_out_keys() {
  float widest = 0;
  for (const BiomeInfo& biome : values_.choices()) {
    Lettering name(biome.name, text_height_);
    // Its position in the recipe distinguishes names that the font cannot show.
    if (!name.whole()) name = {fmt::format("#{} {}", keys_.size() + 1, biome.name), text_height_};
    widest = std::max(widest, name.width());
    keys_.push_back({to_rgb(biome.color), name, {}});
  }
  const float pitch = widest + 5 * text_height_;
  legend_width_ = std::max(legend_width_, static_cast<int>(pitch));
  const auto columns =
      std::max<std::size_t>(1, static_cast<std::size_t>(static_cast<float>(legend_width_) / pitch));
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const std::size_t row = i / columns;
    keys_[i].at = {std::floor(1.5F * text_height_ + static_cast<float>(i % columns) * pitch),
                   std::floor((2.2F + 2.4F * static_cast<float>(row)) * text_height_)};
  }
  legend_height_ = static_cast<int>(keys_.back().at.y + 2.2F * text_height_);
}

void Layer::fit_scale(const WorldView& world, Region cells) {
  if (values_.is_choice()) return;
  const Recipe recipe = world.recipe();
  const auto layer = std::ranges::find(recipe.layers(), values_.name(), &LayerInfo::name);
  if (layer != recipe.layers().end()) {
    low_ = layer->min;
    high_ = layer->max;
  } else {
    std::tie(low_, high_) = values_.minmax(world, cells, {}, world.known_by());
  }
  // A formula over influence is flat at first, but the later frames of an animation are not.
  if (high_ == low_) {
    if (const auto bounds = world::value_bounds(world, values_.formula())) {
      low_ = bounds->low;
      high_ = bounds->high;
    }
  }
  if (high_ == low_) high_ = low_ + std::max(1.0, std::abs(low_));
}

Legend Layer::legend() const {
  Legend legend;
  for (const BiomeInfo& biome : values_.choices()) legend.keys.push_back({biome.name, biome.color});
  if (values_.is_choice()) return legend;
  constexpr int steps = 20;
  for (int step = 0; step <= steps; ++step)
    legend.ramp.push_back(to_color(ramp(1.0 * step / steps)));
  legend.range = {low_, high_};
  return legend;
}

std::vector<Rgb> Layer::read_colors(const WorldView& world, Region cells) const {
  const std::span<const BiomeInfo> choices = values_.choices();
  std::vector<Rgb> colors;
  colors.reserve(cells.area());
  for (const float value : values_.read(world, cells)) {
    colors.push_back(choices.empty() ? ramp((value - low_) / (high_ - low_))
                                     : to_rgb(choices[static_cast<std::size_t>(value)].color));
  }
  return colors;
}

Painter Layer::cell_painter(const WorldView& world, const Window& window) const {
  return [this, &window, colors = read_colors(world, window.cells())](Canvas& canvas) {
    for (int y = canvas.top(); y < canvas.bottom(); ++y) {
      for (int x = 0; x < layout_.width(); ++x) {
        const LocalCell local = layout_.nearest(layout_.position(x, y));
        if (layout_.in_region(local)) canvas.at(x, y) = colors[window.cell_index(local)];
      }
    }
  };
}

void Layer::paint_legend(Canvas& canvas) const {
  if (!values_.is_choice()) return paint_ramp(canvas);
  const float half = std::floor(0.8F * text_height_);
  for (const Key& key : keys_) {
    const Pen pen(canvas, key.at);
    pen.box({-1, -half - 1}, {2 * half + 1, half + 1}, Ink{paper, 0.5F});
    pen.box({0, -half}, {2 * half, half}, Ink{key.color});
    key.name.draw(canvas, key.at + Vec{2.5F * text_height_, 0}, Ink{paper});
  }
}

void Layer::paint_ramp(Canvas& canvas) const {
  const float unit = text_height_;
  const float left = 2 * unit;
  const float width = std::min(static_cast<float>(legend_width_) - 2 * left, 60 * unit);
  const Pen pen(canvas, {left, 0});
  Lettering(values_.name(), unit).draw(canvas, {left, 1.8F * unit}, Ink{paper});
  pen.box({0, 3 * unit}, {width, 5 * unit}, [&](Vec point) { return Ink{ramp(point.x / width)}; });
  for (const float share : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    const float x = std::floor(share * (width - 1));
    pen.box({x, 5 * unit}, {x + 1, 6 * unit}, Ink{paper});
    const Lettering number(short_number(low_ + share * (high_ - low_), (high_ - low_) / 4), unit);
    const float start = std::min(std::max(x - number.width() / 2, 0.0F), width - number.width());
    number.draw(canvas, {left + start, 7.2F * unit}, Ink{paper});
  }
}

}  // namespace ecotone::detail::exporting::picture
