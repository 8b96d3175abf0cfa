#include "export/picture/texture.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "ecotone/look.hpp"
#include "scene/tiling_noise.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr double noise_tile_pixels = 320;

/// A map is seen from further off than a 3D scene, so its patterns are drawn larger than there.
double pattern_cells(double scale) {
  return std::ceil(std::min(40 / std::sqrt(scale), noise_tile_pixels / scale));
}

int rounded_count(double count) { return std::max(1, static_cast<int>(std::lround(count))); }

}  // namespace

std::vector<PatternSample> sample_pattern(Pattern pattern, int side) {
  if (pattern == Pattern::plain)
    return std::vector<PatternSample>(static_cast<std::size_t>(side) * side);
  constexpr std::uint8_t grey = 160;
  // Calmer than in 3D, so that items and markers stand out.
  constexpr float contrast = 0.65F;
  const auto [albedo, normal] = pattern_textures(pattern, {grey, grey, grey}, side);
  std::vector<PatternSample> samples;
  samples.reserve(albedo.size() / 4);
  for (std::size_t k = 0; k < albedo.size(); k += 4) {
    // The normal's y points north.
    const auto towards_sun = static_cast<float>((normal[k + 1] - 128) - 2 * (normal[k] - 128));
    samples.push_back(
        {mix(Rgb{1, 1, 1}, to_rgb({albedo[k], albedo[k + 1], albedo[k + 2]}) * (1.0F / grey),
             contrast),
         std::clamp(towards_sun / 330, -0.8F, 0.8F)});
  }
  return samples;
}

Texture::Tile::Tile(const Layout& layout, double about_cells, bool square) {
  const Grid& grid = layout.grid();
  const auto fitted = [&](bool wraps, double period) {
    return wraps ? period / rounded_count(period / about_cells) : about_cells;
  };
  cells = {fitted(grid.wraps_x(), grid.size().width * grid.spacing().x),
           fitted(grid.wraps_y(), grid.size().height * grid.spacing().y)};
  texels.width = rounded_count(cells.x * layout.scale());
  texels.height = square ? texels.width : rounded_count(cells.y * layout.scale());

  const auto texel_at = [](double tiles, int count) {
    return static_cast<std::size_t>((tiles - std::floor(tiles)) * count) % count;
  };
  const Point origin = layout.origin();
  for (int x = 0; x < layout.width(); ++x) {
    columns.push_back(texel_at((origin.x + layout.position(x, 0).x) / cells.x, texels.width));
  }
  for (int y = 0; y < layout.height(); ++y) {
    rows.push_back(texel_at((origin.y + layout.position(0, y).y) / cells.y, texels.height) *
                   texels.width);
  }
}

Texture::Texture(const Layout& layout)
    : noise_tile_(layout, std::ceil(noise_tile_pixels / layout.scale()), false),
      pattern_tile_(layout, pattern_cells(layout.scale()), true) {}

void Texture::draw_noise(std::size_t plane) {
  const Size waves{rounded_count(0.7 * noise_tile_.cells.x),
                   rounded_count(0.7 * noise_tile_.cells.y)};
  const bool warp = plane < 2;
  noise_[plane] = scene::tiling_noise(noise_tile_.texels, static_cast<std::uint32_t>(40 + plane),
                                      waves, 4, warp ? 0.55F : 0.85F);
  if (!warp) return;
  for (float& offset : noise_[plane]) offset = std::clamp(0.25F * offset, -0.3F, 0.3F);
}

void Texture::prepare(Patterns needed, Executor& executor) {
  parallel_for(executor, patterns_.size() + noise_.size(), [&](std::size_t k) {
    if (k >= patterns_.size()) {
      if (noise_[k - patterns_.size()].empty()) draw_noise(k - patterns_.size());
    } else if (patterns_[k].empty() && needed[k]) {
      patterns_[k] = sample_pattern(static_cast<Pattern>(k), pattern_tile_.texels.width);
    }
  });
}

}  // namespace ecotone::detail::exporting::picture
