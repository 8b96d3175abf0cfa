#include "export/tiled/tileset.hpp"

#include <map>
#include <numbers>

#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "export/covers.hpp"
#include "export/picture/picture.hpp"
#include "export/png_encoder.hpp"
#include "export/region.hpp"

namespace ecotone::detail::exporting::tiled {

using namespace picture;

namespace {

constexpr PictureFormat tileset_format{"tileset", 0, limits::picture_side, limits::picture_pixels};
constexpr int usual_square_tile = 32;
/// With a length of 44, this is within 0.3% of a regular hexagon.
constexpr int usual_hex_tile = 38;

/// Sums over the cells of one biome.
struct BiomeTotals {
  double cells = 0;
  double wet = 0;
  std::array<double, enum_names<Pattern>.size()> patterns{};
  std::array<double, limits::scatters> items{};
};

std::vector<BiomeTotals> total_by_biome(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  const std::vector<MaterialInfo> covers = covers_of(recipe);
  std::vector<BiomeTotals> all(recipe.biomes().size());
  for_each_piece(region, 1 << 18, [&](Region piece) {
    const std::vector<std::uint8_t> biomes = world.read_biomes(piece);
    const std::vector<MaterialMix> mixes = read_cover_mixes(world, piece);
    const std::vector<float> heights = world.read_heights(piece);
    const std::vector<float> levels = world.read_values(recipe.surface().water_level, piece);
    for (std::size_t i = 0; i < biomes.size(); ++i) {
      BiomeTotals& totals = all[biomes[i]];
      ++totals.cells;
      if (levels[i] > heights[i]) ++totals.wet;
      ++totals.patterns[static_cast<std::size_t>(covers[mixes[i].materials[0]].pattern)];
    }
    for (const ScatterItem& item : world.read_scatter(piece)) {
      ++all[biomes[piece.index(item.cell)]].items[item.scatter];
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
    const Point way = grid.position(cell);
    if (cell != Cell{}) ways_.push_back({static_cast<float>(way.x), static_cast<float>(way.y)});
  }
  if (recipe.surface().river != SurfaceInfo{}.river) rivers_ = (1 << ways_.size()) - 1;
  require_fit(std::int64_t{columns} * shape_.width, std::int64_t{rows()} * shape_.height,
              tileset_format);
}

unsigned Tileset::way_bit(Vec way) const {
  const auto nearest =
      std::ranges::min_element(ways_, {}, [&](Vec other) { return length(other - way); });
  return 1U << (nearest - ways_.begin());
}

std::vector<Tileset::BiomeLook> Tileset::biome_looks(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  std::vector<BiomeLook> looks;
  for (BiomeTotals& totals : total_by_biome(world, region)) {
    const auto pattern = std::ranges::max_element(totals.patterns) - totals.patterns.begin();
    BiomeLook look{to_rgb(recipe.biomes()[looks.size()].color),
                   static_cast<Pattern>(pattern),
                   2 * totals.wet > totals.cells,
                   {}};
    // A tile shows about three times the items of a cell, since they are drawn small.
    while (look.items.size() < 3) {
      const auto most = std::ranges::max_element(totals.items);
      if (*most <= 0.1 * totals.cells) break;
      *most -= totals.cells / 3;
      const ScatterInfo& scatter = recipe.scatters()[most - totals.items.begin()];
      const bool snowy = look.pattern == Pattern::snow || scatter.shape == ScatterShape::mountain;
      look.items.push_back(
          {.shape = scatter.shape, .color = scatter.color, .snow = snowy ? 0.25F : 0});
    }
    looks.push_back(std::move(look));
  }
  return looks;
}

template <class Paint>
std::vector<Tileset::Pixel> Tileset::tile_pixels(const Paint& paint) const {
  std::vector<Pixel> pixels;
  for (int y = 0; y < shape_.height; ++y) {
    for (int x = 0; x < shape_.width; ++x) {
      const Vec point{static_cast<float>(2 * x + 1 - shape_.width) / 2,
                      static_cast<float>(2 * y + 1 - shape_.height) / 2};
      const auto [color, alpha] = paint(x, y, point);
      pixels.push_back(
          {to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(255 * alpha)});
    }
  }
  return pixels;
}

std::vector<Tileset::Pixel> Tileset::draw_biome(const BiomeLook& look, int variant,
                                                std::span<const PatternSample> pattern,
                                                Executor& executor) const {
  const auto scale = static_cast<float>(std::min(shape_.width, shape_.height));
  const Vec centre{static_cast<float>(shape_.width) / 2, static_cast<float>(shape_.height) / 2};
  const auto from = static_cast<int>(hash_of(variant) % static_cast<std::uint64_t>(2 * scale));
  Canvas canvas(shape_.width, 0, shape_.height);
  canvas.for_each_pixel({}, centre * 2, [&](int x, int y, Vec pixel) {
    const Vec point = pixel - centre;
    const int side = pattern_side();
    const PatternSample& sample = pattern[(from + y) % side * side + (from + x) % side];
    const float strength = look.wet ? 0 : saturate(8 * (length(point) - 2) / scale);
    const float rim = saturate(1 - shape_.inset(point)) * saturate(scale / 8 - 1);
    canvas.at(x, y) =
        lit(mix(look.color, sample.on(look.color), strength), (look.wet ? -0.07F : -0.13F) * rim);
  });
  const Pen pen(canvas, centre, scale);
  if (scale >= 16 && look.wet && look.items.empty()) draw_waves(pen, look.color);
  Sprites sprites;
  if (scale >= 16) sprites.set_items(arrange(look.items, variant, centre, scale), executor);
  sprites.paint(canvas);
  // A pixel that lies on the outline is in both tiles, so that no gap shows.
  return tile_pixels([&](int x, int y, Vec point) {
    return Ink{canvas.at(x, y), shape_.inset(point) > -0.01F ? 1.0F : 0.0F};
  });
}

std::vector<Tileset::Pixel> Tileset::draw_river(unsigned ways, Rgb water) const {
  std::vector<Vec> ends;
  Vec sum;
  for (std::size_t i = 0; i < ways_.size(); ++i) {
    if ((ways >> i & 1) == 0) continue;
    ends.push_back(shape_.to_pixels(ways_[i] * 0.5F));
    sum = sum + ends.back();
  }
  // Each arm meets its edge at a right angle, and two arms form one parabola.
  const Vec hub = ends.size() > 1 ? sum * (0.5F / static_cast<float>(ends.size())) : Vec{};
  const float radius = std::max(0.6F, 0.085F * shape_.per_unit.x);
  return tile_pixels([&](int, int, Vec point) {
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

void Tileset::write(const WorldView& world, Region region, AtomicFile& file) const {
  const std::vector<BiomeLook> looks = biome_looks(world, region);
  std::map<Pattern, std::vector<PatternSample>> patterns;
  const Rgb water = to_rgb(world.recipe().surface().shallow_color);
  const auto draw = [&](int tile) {
    if (tile >= first_river()) return draw_river(tile - first_river() + 1, water);
    const auto biome = std::ranges::upper_bound(firsts_, tile) - firsts_.begin() - 1;
    std::vector<PatternSample>& pattern = patterns[looks[biome].pattern];
    if (pattern.empty()) pattern = sample_pattern(looks[biome].pattern, pattern_side());
    return draw_biome(looks[biome], tile - firsts_[biome], pattern, *world.executor());
  };

  const auto width = static_cast<std::size_t>(shape_.width);
  PngEncoder png(file, columns * shape_.width, rows() * shape_.height, PngEncoder::Pixels::rgba);
  for (int first = 0; first < rows() * columns; first += columns) {
    std::vector<std::uint8_t> strip(sizeof(Pixel) * columns * width * shape_.height);
    for (int tile = first; tile < std::min(first + columns, first_river() + rivers_); ++tile) {
      for (std::size_t i = 0; const Pixel& pixel : draw(tile)) {
        const std::size_t at = (i / width * columns + (tile - first)) * width + i % width;
        std::ranges::copy(pixel, &strip[sizeof(Pixel) * at]);
        ++i;
      }
    }
    png.add_rows(strip);
  }
}

}  // namespace ecotone::detail::exporting::tiled
