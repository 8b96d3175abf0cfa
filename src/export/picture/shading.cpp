#include "export/picture/shading.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace ecotone::detail::exporting::picture {

CellShading::CellShading(const WorldView& world, const Layout& layout, const Window& window,
                         Look look)
    : layout_(layout),
      window_(window),
      style_(world.recipe().surface().style),
      levels_(read_cell_levels(world, window.cells())),
      cells_(window.size()) {
  const bool natural = style_ == SurfaceStyle::natural;
  const bool coarse = layout_.scale() < ReliefImage::least_scale;
  // What is too small for its shape to be rendered is shaded as higher, rougher ground.
  const float hills = ReliefImage::shows_hills(layout_, style_) ? 0 : 1;
  const float mountains = coarse ? 1 : 0;
  const auto height = [&](LocalCell local) {
    const CellLevel& cell = level(local);
    return top(local) + 0.6F * std::max(hills * cell.hill, mountains * cell.mountain);
  };
  const auto edges = static_cast<float>(layout_.edges());
  // A pattern with fewer pixels has gentler slopes, so it needs more weight.
  const float roughness = natural ? std::min(1.1F, 3.4F / std::sqrt(layout_.scale())) : 0;
  // Level tops keep some of the shading, which shows how the land lies from afar.
  const float strength = natural || coarse ? 1 : 0.35F;

  const int inner_rows = window_.end_row() - window_.first_row() - 2;
  parallel_for(*world.executor(), inner_rows, [&](std::size_t i) {
    for (LocalCell local{1, window_.first_row() + 1 + static_cast<int>(i)};
         local.column + 1 < window_.columns(); ++local.column) {
      const CellLevel& own = level(local);
      const float own_height = height(local);
      Vec slope;
      float hollow = 0;
      bool uneven = false;
      for (const Step& step : layout_.steps(local).first(layout_.edges())) {
        const float rise = height(local + step) - own_height;
        slope = slope + step.way * (2 * rise / edges);
        hollow += rise / edges;
        uneven = uneven || rise != 0;
      }
      const float depth = own.water_level - own.height;
      const float size = natural ? 0.7F + 0.3F * saturate(std::abs(depth) * 8) : 1;
      ShadedCell& cell = cells_[window_.index(local)];
      cell.has_sides = uneven && !natural && !coarse && look == Look::map;
      cell.open_water = depth > 0 && look == Look::map &&
                        std::ranges::all_of(layout_.steps(local), [&](const Step& step) {
                          return level(local + step).water_level > level(local + step).height;
                        });
      Shading& shading = cell.shading;
      shading.wet = depth > 0 ? size : -size;
      shading.depth = depth > 0 ? depth / (depth + 0.8F) : 0;
      shading.rough = roughness * saturate(2.2F * length(slope) + 3 * hills * own.hill - 0.1F);
      shading.light =
          depth > 0 ? 0 : strength * sunlight_on(look == Look::bare ? Vec{} : slope, hollow);
      shading.mountain = mountains * saturate(2 * own.mountain);
    }
  });
}

float CellShading::light_at_sides(LocalCell home, Vec from_home) const {
  const bool prism = style_ == SurfaceStyle::prism;
  const float blur = prism ? 1 / layout_.scale() : std::max(0.07F, 1 / layout_.scale());
  float darkest = 0;
  float lightest = 0;
  for (const Step& step : layout_.steps(home).first(layout_.edges())) {
    const float to_side = 0.5F - dot(from_home, step.way);
    if (to_side > 0.35F) continue;
    const float rise = top(home + step) - top(home);
    const float away_from_sun = dot(step.way, sunlight);
    const bool faces_south = step.way.y > 0.1F;
    float width = std::min(0.3F, 0.55F * rise) * -away_from_sun;
    float light = away_from_sun < 0 ? -0.4F : 0;
    if (rise < 0) {
      width = faces_south ? std::min(0.15F, 0.03F - 0.25F * rise) : 0.045F;
      light = faces_south ? -0.5F - 0.3F * step.way.x : -0.45F * away_from_sun;
    }
    light *= saturate(0.5F + (width - to_side) / blur) * saturate(std::abs(rise) * 12);
    darkest = std::min(darkest, light);
    lightest = std::max(lightest, light);
  }
  return (prism ? 1 : 0.55F) * (darkest < 0 ? darkest : lightest);
}

}  // namespace ecotone::detail::exporting::picture
