#include "export/picture/marks.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "ecotone/look.hpp"
#include "ecotone/placement.hpp"
#include "export/picture/font.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// More names than this would hide the map.
constexpr std::size_t most_labels = 24;
constexpr Rgb path_red{232, 58, 48};
constexpr Rgb stone{206, 200, 188};

/// This and the structs below are in pixels.
struct Segment {
  Vec from;
  Vec to;
};

struct Pin {
  Vec at;
  Rgb color;
  bool owned = false;
};

struct Label {
  Vec at;
  std::string text;
};

/// A cell's size, but never too small to see.
float mark_size(const Layout& layout) { return std::max(layout.scale(), 8.0F); }

/// Where a cell shows in the region.
std::vector<Vec> pixels_of(const Layout& layout, Cell cell) {
  std::vector<Vec> pixels;
  for (const LocalCell local : layout.copies_in_region(cell)) {
    pixels.push_back(layout.to_pixel(layout.centre(local)));
  }
  return pixels;
}

void add_segments(const Layout& layout, std::span<const Cell> cells,
                  std::vector<Segment>& segments) {
  const Grid& grid = layout.grid();
  const auto shortest = [](std::int64_t step, bool wraps, std::int64_t side) {
    if (!wraps) return step;
    step = floor_mod(step, side);
    return 2 * step > side ? step - side : step;
  };
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const auto across =
        shortest(std::int64_t{cells[i].x} - cells[i - 1].x, grid.wraps_x(), grid.size().width);
    const auto down =
        shortest(std::int64_t{cells[i].y} - cells[i - 1].y, grid.wraps_y(), grid.size().height);
    if (std::abs(across) > 1 || std::abs(down) > 1) {
      fail(ErrorKind::argument, "the path's cells {},{} and {},{} do not touch", cells[i - 1].x,
           cells[i - 1].y, cells[i].x, cells[i].y);
    }
    for (const LocalCell from : layout.copies_of(cells[i - 1])) {
      const LocalCell to{from.column + static_cast<int>(across), from.row + static_cast<int>(down)};
      segments.push_back(
          {layout.to_pixel(layout.centre(from)), layout.to_pixel(layout.centre(to))});
    }
  }
}

/// A route is a road on land. On water it is only dashes, which leaves a canal in sight.
void add_roads(const WorldView& world, const Layout& layout, std::span<const Cell> cells,
               std::vector<Segment>& roads) {
  const Recipe recipe = world.recipe();
  const auto under_water = [&](Cell cell) {
    return !layout.copies_of(cell).empty() &&
           world.value(recipe.surface().water_level, cell) > world.height(cell);
  };
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (under_water(cells[i - 1]) || under_water(cells[i])) continue;
    add_segments(layout, cells.subspan(i - 1, 2), roads);
  }
}

Rgb source_color(const SourceInfo& source) {
  static constexpr std::array<Rgb, 6> by_layer{{{70, 180, 250},
                                                {255, 140, 60},
                                                {150, 240, 245},
                                                {250, 210, 80},
                                                {186, 100, 240},
                                                {214, 150, 96}}};
  const auto strongest = std::ranges::max_element(source.emits, {}, &Emission::amount);
  return strongest == source.emits.end() ? paper : by_layer[strongest->layer % by_layer.size()];
}

void require_on_map(const Grid& grid, std::span<const Cell> cells, std::string_view what) {
  for (const Cell cell : cells) {
    if (!grid.wrapped(cell))
      fail(ErrorKind::argument, "{} {},{} is off the map", what, cell.x, cell.y);
  }
}

void draw_tower(const Pen& pen, Rgb banner) {
  pen.shadow({0.3F, 0.3F}, {0.85F, 0.3F}, 0.45F);
  pen.line({0, -0.6F}, {0, -1.3F}, 0.04F, Ink{night});
  pen.polygon(std::array<Vec, 3>{{{0, -1.38F}, {0.68F, -1.13F}, {0, -0.88F}}}, Ink{banner});
  for (const float rim : {0.08F, 0.0F}) {
    const auto wall = [&](Vec point) {
      return Ink{rim > 0 ? night : lit(stone, std::clamp(-1.3F * point.x, -0.45F, 0.3F))};
    };
    const Vec grow{rim, rim};
    pen.box(Vec{-0.42F, -0.45F} - grow, Vec{0.42F, 0.35F} + grow, wall);
    for (const float left : {-0.5F, -0.12F, 0.26F}) {
      pen.box(Vec{left, -0.7F} - grow, Vec{left + 0.24F, -0.35F} + grow, wall);
    }
  }
  pen.line({0, 0.28F}, {0, 0.02F}, 0.12F, Ink{night});
}

void draw_gem(const Pen& pen, Rgb color) {
  const auto diamond = [](float size) {
    return std::array<Vec, 4>{
        {{0, -0.3F - size}, {0.68F * size, -0.3F}, {0, -0.3F + size}, {-0.68F * size, -0.3F}}};
  };
  pen.shadow({0.2F, 0.3F}, {0.6F, 0.22F}, 0.45F);
  pen.polygon(diamond(0.8F), Ink{night});
  pen.polygon(diamond(0.62F), [&](Vec point) {
    return Ink{lit(color, (point.x < 0 ? 0.2F : -0.2F) + (point.y < -0.3F ? 0.15F : -0.15F))};
  });
}

void paint_pin(Canvas& canvas, const Pin& pin, float size) {
  if (!canvas.touches(pin.at.y - 2 * size, pin.at.y + size)) return;
  if (pin.owned) {
    draw_tower(Pen(canvas, pin.at, 1.25F * size), pin.color);
  } else {
    draw_gem(Pen(canvas, pin.at, 1.1F * size), pin.color);
  }
}

void paint_label(Canvas& canvas, const Label& label, float size) {
  const float height = std::clamp(0.7F * size, 8.0F, 20.0F);
  const float y = label.at.y + 0.9F * size + height;
  if (!canvas.touches(y - 2 * height, y + 2 * height)) return;
  const Lettering text(label.text, height);
  const float last_start = static_cast<float>(canvas.width()) - text.width() - 4;
  const Vec start{std::max(4.0F, std::min(label.at.x - text.width() / 2, last_start)), y};
  Pen(canvas).line(start, start + Vec{text.width(), 0}, 0.95F * height, Ink{night, 0.72F});
  text.draw(canvas, start, Ink{paper});
}

void paint_start(Canvas& canvas, const Label& start, float size) {
  const float radius = std::clamp(1.8F * size, 14.0F, 32.0F);
  const Pen pen(canvas, start.at, radius);
  pen.shadow({0.15F, 0.2F}, {1.3F, 1.3F}, 0.5F);
  pen.disc({}, 1, Ink{paper});
  pen.disc({}, 0.84F, Ink{lit(path_red, -0.2F)});
  const Lettering number(start.text,
                         radius * std::min(0.9F, 1.5F / static_cast<float>(start.text.size())));
  number.draw(canvas, start.at - Vec{number.width() / 2, 0}, Ink{paper}, 0.02F * radius);
}

}  // namespace

Rgb owner_color(int owner) {
  // Each time that the colours start again, they are darker.
  const auto index = static_cast<std::size_t>(owner);
  return lit(to_rgb(faction_colors[index % faction_colors.size()]),
             -0.25F * static_cast<float>(index / faction_colors.size() % 4));
}

void check_path_and_starts(const Grid& grid, const ExportOptions& options) {
  require_on_map(grid, options.path, "the path's cell");
  require_on_map(grid, options.starts, "the start");
}

Painter resource_painter(const WorldView& world, const Layout& layout) {
  const Recipe recipe = world.recipe();
  std::vector<Pin> tokens;
  for (const auto& [cell, kind] : resources(world)) {
    for (const Vec at : pixels_of(layout, cell)) {
      tokens.push_back({at, to_rgb(recipe.resources()[kind].color)});
    }
  }
  return [tokens, size = mark_size(layout)](Canvas& canvas) {
    for (const Pin& token : tokens) {
      if (!canvas.touches(token.at.y - size, token.at.y + size)) continue;
      const Pen pen(canvas, token.at, std::clamp(0.75F * size, 6.0F, std::max(12.0F, 0.4F * size)));
      pen.disc({}, 1.1F, Ink{night, 0.6F});
      pen.disc({}, 0.95F, Ink{paper});
      pen.disc({}, 0.72F, Ink{token.color});
    }
  };
}

Painter source_painter(const WorldView& world, const Layout& layout, bool named) {
  const Recipe recipe = world.recipe();
  std::vector<Segment> routes;
  std::vector<Segment> roads;
  std::vector<Pin> pins;
  std::vector<Label> labels;
  for (const AddSource& source : world.sources()) {
    Cell middle = source.route.front();
    for (std::size_t i = 1; i < source.route.size(); ++i) {
      const std::vector<Cell> leg = layout.grid().line(source.route[i - 1], source.route[i]);
      add_segments(layout, leg, routes);
      add_roads(world, layout, leg, roads);
      if (i == (source.route.size() + 1) / 2) middle = leg[leg.size() / 2];
    }
    std::string name = source.kind;
    std::ranges::replace(name, '_', ' ');
    const bool owned = source.options.owner != nobody;
    const Rgb color =
        owned ? owner_color(source.options.owner)
              : source_color(
                    recipe.source_kinds()[index_of(recipe.source_kinds(), "source", source.kind)]);
    for (const Vec at : pixels_of(layout, middle)) {
      if (source.route.size() == 1) pins.push_back({at, color, owned});
      if (named && labels.size() <= most_labels) labels.push_back({at, name});
    }
  }
  if (labels.size() > most_labels) labels.clear();
  std::ranges::stable_sort(pins, {}, [](const Pin& pin) { return pin.at.y; });

  const float size = mark_size(layout);
  // A pin is wider than its cell, and would hide the walls and roads there.
  const float pin_size =
      recipe.edges().empty() ? size : std::max(0.55F * size, std::min(size, 12.0F));
  return [routes, roads, pins, labels, size, pin_size](Canvas& canvas) {
    const Pen pen(canvas);
    for (const auto& [from, to] : roads) pen.line(from, to, 0.17F * size, Ink{{104, 72, 46}});
    for (const auto& [from, to] : routes) {
      pen.line(mix(from, to, 0.28F), mix(from, to, 0.72F), 0.07F * size, Ink{paper});
    }
    for (const Pin& pin : pins) paint_pin(canvas, pin, pin_size);
    for (const Label& label : labels) paint_label(canvas, label, size);
  };
}

Painter path_painter(const Layout& layout, const ExportOptions& options) {
  check_path_and_starts(layout.grid(), options);
  std::vector<Segment> path;
  add_segments(layout, options.path, path);
  std::vector<Vec> ends;
  if (!options.path.empty()) {
    for (const Cell end : {options.path.front(), options.path.back()}) {
      std::ranges::copy(pixels_of(layout, end), std::back_inserter(ends));
    }
  }
  std::vector<Label> starts;
  for (std::size_t i = 0; i < options.starts.size(); ++i) {
    for (const Vec at : pixels_of(layout, options.starts[i])) {
      starts.push_back({at, std::to_string(i + 1)});
    }
  }

  return [path, ends, starts, size = mark_size(layout)](Canvas& canvas) {
    const Pen pen(canvas);
    for (const float rim : {0.12F * size, 0.0F}) {
      const Ink ink{rim > 0 ? paper : path_red};
      for (const auto& [from, to] : path) pen.line(from, to, 0.17F * size + rim, ink);
      for (const Vec end : ends) pen.disc(end, 0.45F * size + rim, ink);
    }
    for (const Label& start : starts) paint_start(canvas, start, size);
  };
}

}  // namespace ecotone::detail::exporting::picture
