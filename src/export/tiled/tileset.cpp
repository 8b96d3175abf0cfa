#include "export/tiled/tileset.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>

#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "export/covers.hpp"
#include "export/picture/picture.hpp"
#include "export/picture/sprites.hpp"
#include "export/picture/texture.hpp"
#include "export/png_encoder.hpp"
#include "export/region.hpp"

namespace ecotone::detail::exporting::tiled {

using namespace picture;

namespace {

constexpr PictureFormat tileset_format{"tileset", 0, limits::picture_side, limits::picture_pixels};
constexpr int usual_square_tile = 32;
/// With a length of 44, this is within 0.3% of a regular hexagon.
constexpr int usual_hex_tile = 38;

/// Sums over the cells of one biome, or of one member of a class.
struct TileTotals {
  double cells = 0;
  double wet = 0;
  /// The cells that show it alone, because all other classes are at their fallbacks. Only these
  /// count below, so that the trees of a class's forest are not drawn on every grassland tile.
  double plain_cells = 0;
  std::array<double, enum_names<Pattern>.size()> patterns{};
  std::array<double, limits::scatters> items{};
  /// The dry cells on which `[surface] mountains` raises one.
  double mountains = 0;
};

/// The biomes, then the members of each class.
std::vector<TileTotals> total_by_choice(const WorldView& world, Region region) {
  constexpr std::size_t several = SIZE_MAX;
  const Recipe recipe = world.recipe();
  const std::vector<MaterialInfo> covers = covers_of(recipe);
  std::size_t count = recipe.biomes().size();
  for (const ClassInfo& info : recipe.classes()) count += info.members.size();
  std::vector<TileTotals> all(count);
  for_each_piece(region, 1 << 18, [&](Region piece) {
    const std::vector<std::uint8_t> biomes = world.read_biomes(piece);
    const std::vector<MaterialMix> mixes = read_cover_mixes(world, piece);
    const std::vector<float> heights = world.read_heights(piece);
    const std::vector<float> levels = world.read_values(recipe.surface().water_level, piece);
    const std::vector<float> mountains = world.read_values(recipe.surface().mountains, piece);
    std::vector<std::size_t> shown(biomes.begin(), biomes.end());
    for (std::size_t first = recipe.biomes().size(); const ClassInfo& info : recipe.classes()) {
      const std::vector<std::uint8_t> members = world.read_class(info.name, piece);
      for (std::size_t i = 0; i < members.size(); ++i) {
        if (!info.members[members[i]].when.empty())
          shown[i] = shown[i] == biomes[i] ? first + members[i] : several;
      }
      first += info.members.size();
    }
    for (std::size_t i = 0; i < biomes.size(); ++i) {
      ++all[biomes[i]].cells;
      if (levels[i] > heights[i]) ++all[biomes[i]].wet;
      if (shown[i] == several) continue;
      ++all[shown[i]].plain_cells;
      if (mountains[i] > 0 && levels[i] <= heights[i]) ++all[shown[i]].mountains;
      ++all[shown[i]].patterns[static_cast<std::size_t>(covers[mixes[i].materials[0]].pattern)];
    }
    for (const ScatterItem& item : world.read_scatter(piece)) {
      const std::size_t choice = shown[piece.index(item.cell)];
      if (choice != several) ++all[choice].items[item.scatter];
    }
  });
  return all;
}

void draw_waves(const Pen& pen, Rgb water) {
  for (const Vec at : {Vec{-0.3F, -0.17F}, Vec{0.04F, 0.2F}}) {
    for (const float step : {0.0F, 1.0F, 2.0F, 3.0F}) {
      const auto point = [&](float t) {
        return at + Vec{0.065F * t, 0.016F * (2 * std::fmod(t, 2.0F) - 1)};
      };
      pen.line(point(step), point(step + 1), 0.012F, Ink{lit(water, 0.5F), 0.3F});
    }
  }
}

/// Items stand around the centre, which shows the biome's own colour. Only a mountain covers it.
std::vector<SpriteItem> arrange(std::vector<SpriteItem> items, int variant, Vec centre,
                                float scale) {
  static constexpr std::array<Vec, 3> feet{{{-0.25F, 0.22F}, {0.24F, 0.3F}, {0.06F, -0.11F}}};
  const float side = variant % 2 == 0 ? 1 : -1;
  for (std::size_t i = 0; i < items.size(); ++i) {
    SpriteItem& item = items[i];
    item.rotation = static_cast<float>((variant + 2 * i) % 6) * 1.05F;
    const bool mountain = item.shape == ScatterShape::mountain;
    const bool low = item.shape == ScatterShape::bush || item.shape == ScatterShape::rock;
    item.foot = centre + (mountain ? Vec{0, 0.12F} : Vec{side * feet[i].x, feet[i].y}) * scale;
    item.size = scale * (mountain || low ? 0.75F : 0.56F);
    if (mountain) return {item};
  }
  return items;
}

struct TileLook {
  Rgb color;
  Pattern pattern = Pattern::plain;
  bool wet = false;
  std::vector<SpriteItem> items;
};

/// The biomes, then the members of each class.
std::vector<TileLook> tile_looks(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  std::vector<TileLook> looks;
  std::vector<Color> colors;
  for (const BiomeInfo& biome : recipe.biomes()) colors.push_back(biome.color);
  for (const ClassInfo& info : recipe.classes()) {
    for (const BiomeInfo& member : info.members) colors.push_back(member.color);
  }
  for (TileTotals& totals : total_by_choice(world, region)) {
    const auto pattern = std::ranges::max_element(totals.patterns) - totals.patterns.begin();
    TileLook look{to_rgb(colors[looks.size()]),
                  static_cast<Pattern>(pattern),
                  2 * totals.wet > totals.cells,
                  {}};
    if (2 * totals.mountains > totals.plain_cells) {
      look.items.push_back(
          {.shape = ScatterShape::mountain, .color = bare_rock_of(recipe).color, .snow = 0.25F});
    }
    // A tile shows about three times the items of a cell, since they are drawn small.
    while (look.items.size() < 3) {
      const auto most = std::ranges::max_element(totals.items);
      if (*most <= 0.1 * totals.plain_cells) break;
      *most -= totals.plain_cells / 3;
      const ScatterInfo& scatter = recipe.scatters()[most - totals.items.begin()];
      const bool snowy = look.pattern == Pattern::snow || scatter.shape == ScatterShape::mountain;
      look.items.push_back(
          {.shape = scatter.shape, .color = scatter.color, .snow = snowy ? 0.25F : 0});
    }
    looks.push_back(std::move(look));
  }
  return looks;
}

/// The side of the pattern that tiles are cut from, in pixels.
int pattern_side(const TileShape& shape) {
  return std::min(512, 4 * std::min(shape.width, shape.height));
}

/// `paint(x, y, point)` gives an `Ink`; `point` is measured from the centre.
template <class Paint>
std::vector<Rgba> tile_pixels(const TileShape& shape, const Paint& paint) {
  std::vector<Rgba> pixels;
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      const Vec point{static_cast<float>(2 * x + 1 - shape.width) / 2,
                      static_cast<float>(2 * y + 1 - shape.height) / 2};
      const auto [color, alpha] = paint(x, y, point);
      pixels.push_back(to_rgba(color, alpha));
    }
  }
  return pixels;
}

std::vector<Rgba> draw_biome(const TileShape& shape, const TileLook& look, int variant,
                             std::span<const PatternSample> pattern, Executor& executor) {
  const auto scale = static_cast<float>(std::min(shape.width, shape.height));
  const Vec centre{static_cast<float>(shape.width) / 2, static_cast<float>(shape.height) / 2};
  const auto from = static_cast<int>(hash_of(variant) % static_cast<std::uint64_t>(2 * scale));
  Canvas canvas(shape.width, 0, shape.height);
  canvas.for_each_pixel({}, centre * 2, [&](int x, int y, Vec pixel) {
    const Vec point = pixel - centre;
    const int side = pattern_side(shape);
    const PatternSample& sample = pattern[(from + y) % side * side + (from + x) % side];
    const float strength = look.wet ? 0 : saturate(8 * (length(point) - 2) / scale);
    const float rim = saturate(1 - shape.inset(point)) * saturate(scale / 8 - 1);
    canvas.at(x, y) =
        lit(mix(look.color, sample.on(look.color), strength), (look.wet ? -0.07F : -0.13F) * rim);
  });
  const Pen pen(canvas, centre, scale);
  if (scale >= 16 && look.wet && look.items.empty()) draw_waves(pen, look.color);
  Sprites sprites;
  if (scale >= 16) sprites.set_items(arrange(look.items, variant, centre, scale), executor);
  sprites.paint(canvas);
  // A pixel that lies on the outline is in both tiles, so that no gap shows.
  return tile_pixels(shape, [&](int x, int y, Vec point) {
    return Ink{canvas.at(x, y), shape.inset(point) > -0.01F ? 1.0F : 0.0F};
  });
}

/// The member's scatter, on a clear tile. Sprites paint only on a solid canvas, so their opacity is
/// the difference between two backgrounds.
std::vector<Rgba> draw_items(const TileShape& shape, const TileLook& look, int variant,
                             Executor& executor) {
  const auto scale = static_cast<float>(std::min(shape.width, shape.height));
  const Vec centre{static_cast<float>(shape.width) / 2, static_cast<float>(shape.height) / 2};
  Sprites sprites;
  sprites.set_items(arrange(look.items, variant, centre, scale), executor);
  const auto painted_on = [&](float grey) {
    Canvas canvas(shape.width, 0, shape.height);
    canvas.for_each_pixel({}, centre * 2,
                          [&](int x, int y, Vec) { canvas.at(x, y) = {grey, grey, grey}; });
    sprites.paint(canvas);
    return canvas;
  };
  Canvas black = painted_on(0);
  Canvas white = painted_on(255);
  return tile_pixels(shape, [&](int x, int y, Vec) {
    const float alpha = saturate(1 - (white.at(x, y).g - black.at(x, y).g) / 255);
    return Ink{black.at(x, y) * (1 / std::max(alpha, 0.004F)), alpha};
  });
}

/// Each class has its own place in the tile, so that its dots hide no other's.
std::vector<Rgba> draw_dot(const TileShape& shape, Ink ink, std::size_t cell_class,
                           std::size_t classes) {
  std::size_t side = 2;
  while (side * side < classes) ++side;
  const float pitch =
      0.62F * static_cast<float>(std::min(shape.width, shape.height)) / static_cast<float>(side);
  const auto place = [&](std::size_t step) {
    return pitch * (static_cast<float>(step) - static_cast<float>(side - 1) / 2);
  };
  const Vec centre{place(cell_class % side), place(cell_class / side)};
  return tile_pixels(shape, [&](int, int, Vec point) {
    const float inside = 0.46F * pitch - length(point - centre);
    return Ink{mix(lit(ink.color, -0.5F), ink.color, saturate(inside - 0.5F)),
               ink.alpha * saturate(inside + 0.5F)};
  });
}

std::vector<Rgba> draw_river(const TileShape& shape, std::span<const Vec> neighbours, unsigned ways,
                             Rgb water) {
  std::vector<Vec> ends;
  Vec sum;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    if ((ways >> i & 1) == 0) continue;
    ends.push_back(shape.to_pixels(neighbours[i] * 0.5F));
    sum = sum + ends.back();
  }
  // Each arm meets its edge at a right angle, and two arms form one parabola.
  const Vec hub = ends.size() > 1 ? sum * (0.5F / static_cast<float>(ends.size())) : Vec{};
  const float radius = std::max(0.6F, 0.085F * shape.per_unit.x);
  return tile_pixels(shape, [&](int, int, Vec point) {
    float nearest = std::numeric_limits<float>::max();
    for (const Vec end : ends) {
      const auto along = [&](float t) {
        return mix(mix(end, end * 0.5F, t), mix(end * 0.5F, hub, t), t);
      };
      for (const float t : {0.0F, 0.25F, 0.5F, 0.75F}) {
        nearest = std::min(nearest, distance_to_segment(point, along(t), along(t + 0.25F)));
      }
    }
    return Ink{mix(water, lit(water, -0.5F), saturate(nearest - radius + 0.7F)),
               saturate(radius + 1 - nearest)};
  });
}

}  // namespace

TileShape::TileShape(GridShape grid_shape, int pixels_per_cell) : grid(grid_shape) {
  check_pixels_per_cell(pixels_per_cell);
  if (grid == GridShape::square) {
    width = height = pixels_per_cell > 0 ? pixels_per_cell : usual_square_tile;
    per_unit = {static_cast<float>(width), static_cast<float>(width)};
    return;
  }
  constexpr float root = std::numbers::sqrt3_v<float>;
  width = pixels_per_cell > 0 ? std::max(4, pixels_per_cell + pixels_per_cell % 2) : usual_hex_tile;
  height = 4 * static_cast<int>(std::lround(static_cast<float>(width) / (2 * root)));
  per_unit = {static_cast<float>(width), static_cast<float>(height) * root / 2};
  if (grid == GridShape::hex) return;
  std::swap(width, height);
  std::swap(per_unit.x, per_unit.y);
}

float TileShape::inset(Vec point) const {
  Vec way{std::abs(point.x) / per_unit.x, std::abs(point.y) / per_unit.y};
  if (grid == GridShape::hex_flat) std::swap(way.x, way.y);
  const float other = grid == GridShape::square ? way.y : dot(way, {0.5F, 0.8660254F});
  return (0.5F - std::max(way.x, other)) * static_cast<float>(std::min(width, height));
}

Tileset::Tileset(const Recipe& recipe, int pixels_per_cell)
    : shape_(recipe.grid().shape(), pixels_per_cell) {
  for (const BiomeInfo& biome : recipe.biomes()) {
    firsts_.push_back(firsts_.back() + std::max(1, static_cast<int>(biome.tiles.size())));
  }
  const Grid grid(shape_.grid);
  for (const Cell cell : grid.range({0, 0}, 1.5)) {
    if (cell != Cell{}) ways_.push_back(offset({}, grid.position(cell)));
  }
  if (recipe.surface().river != SurfaceInfo{}.river) rivers_ = (1 << ways_.size()) - 1;
  count_ = first_river() + rivers_;
  for (const ClassInfo& info : recipe.classes()) {
    std::vector<int>& firsts = member_firsts_.emplace_back();
    for (const BiomeInfo& member : info.members) {
      firsts.push_back(count_);
      count_ += std::max(1, static_cast<int>(member.tiles.size()));
    }
  }
  require_fit(std::int64_t{columns} * shape_.width, std::int64_t{rows()} * shape_.height,
              tileset_format);
}

unsigned Tileset::way_bit(Vec way) const {
  const auto nearest =
      std::ranges::min_element(ways_, {}, [&](Vec other) { return length(other - way); });
  return 1U << (nearest - ways_.begin());
}

void Tileset::write(const WorldView& world, Region region, AtomicFile& file) const {
  const std::vector<TileLook> looks = tile_looks(world, region);
  std::map<Pattern, std::vector<PatternSample>> patterns;
  const Rgb water = to_rgb(world.recipe().surface().shallow_color);
  const Recipe recipe = world.recipe();
  const auto draw_member = [&](int tile) {
    std::size_t index = 0;
    std::size_t first_look = recipe.biomes().size();
    while (index + 1 < member_firsts_.size() && member_firsts_[index + 1].front() <= tile)
      first_look += member_firsts_[index++].size();
    const std::vector<int>& firsts = member_firsts_[index];
    const auto member = std::ranges::upper_bound(firsts, tile) - firsts.begin() - 1;
    const TileLook& look = looks[first_look + member];
    if (!look.items.empty() && std::min(shape_.width, shape_.height) >= 16)
      return draw_items(shape_, look, tile - firsts[member], *world.executor());
    const bool is_fallback = recipe.classes()[index].members[member].when.empty();
    return draw_dot(shape_, {look.color, is_fallback ? 0.0F : 1.0F}, index, member_firsts_.size());
  };
  const auto draw = [&](int tile) {
    if (tile >= first_river() + rivers_) return draw_member(tile);
    if (tile >= first_river()) return draw_river(shape_, ways_, tile - first_river() + 1, water);
    const auto biome = std::ranges::upper_bound(firsts_, tile) - firsts_.begin() - 1;
    std::vector<PatternSample>& pattern = patterns[looks[biome].pattern];
    if (pattern.empty()) pattern = sample_pattern(looks[biome].pattern, pattern_side(shape_));
    return draw_biome(shape_, looks[biome], tile - firsts_[biome], pattern, *world.executor());
  };

  const auto width = static_cast<std::size_t>(shape_.width);
  PngEncoder png(file, columns * shape_.width, rows() * shape_.height, PngEncoder::Pixels::rgba);
  for (int first = 0; first < rows() * columns; first += columns) {
    std::vector<Rgba> strip(columns * width * shape_.height);
    for (int tile = first; tile < std::min(first + columns, count_); ++tile) {
      const std::vector<Rgba> pixels = draw(tile);
      for (int y = 0; y < shape_.height; ++y) {
        std::copy_n(&pixels[y * width], width, &strip[(y * columns + tile - first) * width]);
      }
    }
    png.add_rows(strip);
  }
}

}  // namespace ecotone::detail::exporting::tiled
