#include "scene/data_texture.hpp"

#include <algorithm>
#include <utility>

#include "scene/river_field.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

/// A plane has one RGBA texel for each cell of the window.
constexpr std::size_t plane_bytes = window_cells * 4;
constexpr int planes_per_row = 4;
constexpr int texture_width = planes_per_row * window_side;
static_assert(river_field_side <= texture_width);

constexpr std::uint8_t highlighted_flag = 1;
constexpr std::uint8_t owned_flag = 2;

std::uint8_t darkness_of(Visibility visibility) {
  if (visibility == Visibility::visible) return 0;
  return visibility == Visibility::explored ? 128 : 255;
}

/// Every material's weight in every cell. A recipe without materials shows its biomes.
std::vector<std::uint8_t> read_weight_planes(const WorldView& world, Region window) {
  const Recipe recipe = world.recipe();
  const bool biomes = recipe.materials().empty();
  const std::size_t count = biomes ? recipe.biomes().size() : recipe.materials().size();
  std::vector<std::uint8_t> planes((count + 3) / 4 * plane_bytes);
  const auto weight = [&](std::size_t cell, std::size_t material) -> std::uint8_t& {
    return planes[material / 4 * plane_bytes + cell * 4 + material % 4];
  };
  if (biomes) {
    const auto cells =
        read_window(world.grid(), window, [&](Region area) { return world.read_biomes(area); });
    for (std::size_t cell = 0; cell < window_cells; ++cell) weight(cell, cells[cell]) = 255;
    return planes;
  }
  const auto mixes =
      read_window(world.grid(), window, [&](Region area) { return world.read_materials(area); });
  for (std::size_t cell = 0; cell < window_cells; ++cell) {
    // Strongest last, because unused places repeat it with no weight.
    for (std::size_t k = 3; k-- > 0;) {
      weight(cell, mixes[cell].materials[k]) = to_byte(mixes[cell].weights[k]);
    }
  }
  return planes;
}

/// Copies a square of texels into the texture, with its corner at a column and a row.
void copy_square(const std::uint8_t* square, std::size_t side, SceneTexture& texture, std::size_t x,
                 std::size_t y) {
  for (std::size_t row = 0; row < side; ++row) {
    std::copy_n(square + row * side * 4, side * 4,
                &texture.rgba[((y + row) * texture_width + x) * 4]);
  }
}

}  // namespace

// Each texel holds darkness, flags, owner and heat.
bool DataTexture::update_overlays(const WorldView& world, const SceneOverlays& overlays) {
  const Grid grid = world.grid();
  const Region window = window_of(chunk_);
  std::vector<std::uint8_t> texels(plane_bytes);
  const auto fog = read_window(
      grid, window, [&](Region area) { return read_visibility(world, overlays.fog_player, area); });
  for (std::size_t k = 0; k < window_cells; ++k) texels[k * 4] = darkness_of(fog[k]);
  if (!overlays.highlighted.empty()) {
    for (std::size_t k = 0; k < window_cells; ++k) {
      const auto cell = grid.wrapped(window.cell(k));
      if (cell && std::ranges::binary_search(overlays.highlighted, *cell, row_order)) {
        texels[k * 4 + 1] = highlighted_flag;
      }
    }
  }
  if (!overlays.territory.empty()) {
    const auto owners = read_window(
        grid, window, [&](Region area) { return world.read_owners(overlays.territory, area); });
    for (std::size_t k = 0; k < window_cells; ++k) {
      if (owners[k] == nobody) continue;
      texels[k * 4 + 1] |= owned_flag;
      texels[k * 4 + 2] = static_cast<std::uint8_t>(owners[k]);
    }
  }
  if (!overlays.heat.empty()) {
    const auto values = read_window(
        grid, window, [&](Region area) { return world.read_values(overlays.heat, area); });
    const float range = overlays.heat_max - overlays.heat_min;
    for (std::size_t k = 0; k < window_cells; ++k) {
      texels[k * 4 + 3] = to_byte((values[k] - overlays.heat_min) / range);
    }
  }
  const bool changed = texels != overlays_;
  overlays_ = std::move(texels);
  return changed;
}

bool DataTexture::update_weights(const WorldView& world) {
  std::vector<std::uint8_t> planes = read_weight_planes(world, window_of(chunk_));
  if (planes == weights_) return false;
  old_weights_ = weights_.size() == planes.size() ? weights_ : planes;
  weights_ = std::move(planes);
  return true;
}

bool DataTexture::update_rivers(std::span<const RiverReach> rivers, Point origin) {
  std::vector<std::uint8_t> field = river_field(rivers, origin);
  const bool changed = field != rivers_;
  rivers_ = std::move(field);
  return changed;
}

SceneTexture DataTexture::pack() const {
  SceneTexture texture{.weight_planes = static_cast<int>(weights_.size() / plane_bytes),
                       .has_rivers = !rivers_.empty()};
  const int planes = 1 + 2 * texture.weight_planes;
  const int plane_rows = (planes + planes_per_row - 1) / planes_per_row * window_side;
  const int river_rows = texture.has_rivers ? river_field_side : 0;
  texture.size = {texture_width, plane_rows + river_rows};
  texture.rgba.resize(std::size_t{4} * texture_width * texture.size.height);

  std::size_t plane = 0;
  for (const auto* group : {&overlays_, &weights_, &old_weights_}) {
    for (std::size_t first = 0; first < group->size(); first += plane_bytes, ++plane) {
      copy_square(group->data() + first, window_side, texture, plane % planes_per_row * window_side,
                  plane / planes_per_row * window_side);
    }
  }
  copy_square(rivers_.data(), river_rows, texture, 0, plane_rows);
  return texture;
}

}  // namespace ecotone::detail::scene
