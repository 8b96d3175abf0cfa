#include "scene/data_texture.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "grid/row_order.hpp"
#include "scene/look_math.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

/// A plane has one RGBA texel for each cell of the window.
constexpr std::size_t plane_bytes = window_cells * 4;
constexpr int planes_per_row = 4;
constexpr int texture_width = planes_per_row * window_side;

constexpr int river_texels_per_cell = 4;
/// In cells.
constexpr int river_field_margin = 2;
constexpr int river_field_side =
    (scene_chunk_side + 2 * river_field_margin) * river_texels_per_cell;
static_assert(river_field_side <= texture_width);
/// The field records banks up to this many cells away.
constexpr float max_bank_distance = 0.5F;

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

struct NearestRiver {
  float x = 0;
  float y = 0;
  float bank = max_bank_distance;
  float half_width = 0;
};

float centre_of_texel(int texel) {
  return (static_cast<float>(texel) + 0.5F) / river_texels_per_cell - river_field_margin;
}

int texel_at(float position) {
  const float texel = (position + river_field_margin) * river_texels_per_cell;
  return std::clamp(static_cast<int>(texel), 0, river_field_side - 1);
}

void draw_segment(std::vector<NearestRiver>& field, Point origin, const RiverPoint& from,
                  const RiverPoint& to) {
  const auto ax = static_cast<float>(from.position.x - origin.x);
  const auto ay = static_cast<float>(from.position.y - origin.y);
  const auto dx = static_cast<float>(to.position.x - from.position.x);
  const auto dy = static_cast<float>(to.position.y - from.position.y);
  const float around = std::max(from.width, to.width) / 2 + max_bank_distance;
  const float squared = std::max(dx * dx + dy * dy, 1e-12F);
  const int left = texel_at(ax + std::min(dx, 0.0F) - around);
  const int right = texel_at(ax + std::max(dx, 0.0F) + around);
  const int bottom = texel_at(ay + std::max(dy, 0.0F) + around);
  for (int row = texel_at(ay + std::min(dy, 0.0F) - around); row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      const float x = centre_of_texel(column) - ax;
      const float y = centre_of_texel(row) - ay;
      const float t = std::clamp((x * dx + y * dy) / squared, 0.0F, 1.0F);
      NearestRiver found{dx * t - x, dy * t - y, 0, (from.width + (to.width - from.width) * t) / 2};
      found.bank = std::sqrt(found.x * found.x + found.y * found.y) - found.half_width;
      NearestRiver& known = field[row * river_field_side + column];
      if (found.bank < known.bank) known = found;
    }
  }
}

std::vector<NearestRiver> empty_field() {
  return std::vector<NearestRiver>(std::size_t{river_field_side} * river_field_side);
}

std::vector<std::uint8_t> texels_of(const std::vector<NearestRiver>& field) {
  std::vector<std::uint8_t> texels;
  texels.reserve(field.size() * 4);
  for (const auto& [x, y, bank, half_width] : field) {
    texels.insert(texels.end(), {to_byte(x / 2 + 0.5F), to_byte(y / 2 + 0.5F),
                                 to_byte(bank + max_bank_distance), to_byte(half_width * 2)});
  }
  return texels;
}

/// The RGBA distance field from which a shader draws the rivers of the chunk at `origin`; empty if
/// there are none. Each texel holds the vector to the nearest river's middle. That changes linearly
/// across a river, so filtering keeps a river whole even where it is narrower than a texel.
std::vector<std::uint8_t> river_field(std::span<const RiverReach> rivers, Point origin) {
  if (rivers.empty()) return {};
  std::vector<NearestRiver> field = empty_field();
  for (const RiverReach& river : rivers) {
    for (std::size_t k = 1; k < river.points.size(); ++k) {
      draw_segment(field, origin, river.points[k - 1], river.points[k]);
    }
  }
  return texels_of(field);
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
  overlays_.swap(texels);
  return overlays_ != texels;
}

bool DataTexture::update_ground(const WorldView* world, const std::vector<RiverReach>* rivers,
                                Point origin, bool fades) {
  auto planes = world != nullptr ? read_weight_planes(*world, window_of(chunk_)) : weights_;
  auto field = rivers != nullptr ? river_field(*rivers, origin) : rivers_;
  if (planes == weights_ && field == rivers_) return false;
  old_rivers_.reset();
  if (fades && !empty() && field != rivers_) old_rivers_ = std::move(rivers_);
  rivers_ = std::move(field);
  old_weights_ = weights_.size() == planes.size() ? weights_ : planes;
  weights_ = std::move(planes);
  return true;
}

SceneTexture DataTexture::pack() const {
  SceneTexture texture{.weight_planes = static_cast<int>(weights_.size() / plane_bytes),
                       .has_rivers = !rivers_.empty() || old_rivers_.has_value(),
                       .has_old_rivers = old_rivers_.has_value()};
  const int planes = 1 + 2 * texture.weight_planes;
  const int plane_rows = (planes + planes_per_row - 1) / planes_per_row * window_side;
  const int fields = int{texture.has_rivers} + int{texture.has_old_rivers};
  texture.size = {texture_width, plane_rows + fields * river_field_side};
  texture.rgba.resize(std::size_t{4} * texture_width * texture.size.height);

  std::size_t plane = 0;
  for (const auto* group : {&overlays_, &weights_, &old_weights_}) {
    for (std::size_t first = 0; first < group->size(); first += plane_bytes, ++plane) {
      copy_square(group->data() + first, window_side, texture, plane % planes_per_row * window_side,
                  plane / planes_per_row * window_side);
    }
  }
  const auto copy_field = [&](const std::vector<std::uint8_t>& field, int row) {
    static const std::vector<std::uint8_t> no_rivers = texels_of(empty_field());
    copy_square((field.empty() ? no_rivers : field).data(), river_field_side, texture, 0, row);
  };
  if (old_rivers_) copy_field(*old_rivers_, plane_rows);
  if (texture.has_rivers) copy_field(rivers_, texture.size.height - river_field_side);
  return texture;
}

}  // namespace ecotone::detail::scene
