#include "scene/cell_planes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "grid/row_order.hpp"
#include "scene/look_math.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr std::size_t plane_bytes = window_cells * 4;

constexpr std::uint8_t highlighted_flag = 1;
constexpr std::uint8_t owned_flag = 2;
/// Saves a shader from reading the cells around all the others.
constexpr std::uint8_t border_flag = 4;

std::uint8_t darkness_of(Visibility visibility) {
  if (visibility == Visibility::visible) return 0;
  return visibility == Visibility::explored ? 128 : 255;
}

/// Among the three by three cells around one of a window.
bool has_other_owner_near(const std::vector<int>& owners, std::size_t cell) {
  const Region window{0, 0, window_side, window_side};
  const Cell middle = window.cell(cell);
  for (int k = 0; k < 9; ++k) {
    const Cell other{middle.x + k % 3 - 1, middle.y + k / 3 - 1};
    if (window.contains(other) && owners[window.index(other)] != owners[cell]) return true;
  }
  return false;
}

std::vector<MaterialMix> read_mixes(const WorldView& world, Region window) {
  if (!world.recipe().materials().empty()) {
    return read_window(world.grid(), window,
                       [&](Region area) { return world.read_materials(area); });
  }
  std::vector<MaterialMix> mixes;
  for (const std::uint8_t biome :
       read_window(world.grid(), window, [&](Region area) { return world.read_biomes(area); })) {
    mixes.push_back({{biome, biome, biome}, {1, 0, 0}});
  }
  return mixes;
}

/// Three indices, and in the bits that are left the second weight, which is at most a half, and the
/// third, which is at most a third.
std::uint32_t pack_mix(const MaterialMix& mix, int bits) {
  const int weight_bits = std::min((32 - 3 * bits) / 2, 8);
  const auto most = static_cast<float>((1 << weight_bits) - 1);
  const auto rounded = [&](float share) {
    return static_cast<std::uint32_t>(std::floor(std::min(share, 1.0F) * most + 0.5F));
  };
  const std::uint32_t second = rounded(mix.weights[1] * 2);
  const std::uint32_t third = second > 0 ? rounded(mix.weights[2] * 3) : 0;
  std::uint32_t packed = third << weight_bits | second;
  packed = packed << bits | mix.materials[third > 0 ? 2 : 0];
  packed = packed << bits | mix.materials[second > 0 ? 1 : 0];
  return packed << bits | mix.materials[0];
}

/// On squares a border has a bit for each of four sides.
std::uint8_t side_bits(unsigned directions) {
  unsigned sides = 0;
  for (unsigned side = 0; side < 4; ++side) sides |= (directions >> 2 * side & 1U) << side;
  return static_cast<std::uint8_t>(sides);
}

/// A diagonal link cuts a corner off the two cells that it passes between.
void mark_passed_corners(const std::vector<std::uint8_t>& masks, std::uint8_t kind, Plane& plane) {
  constexpr unsigned south_east = 2;
  constexpr unsigned south_west = 8;
  const auto mark = [&](std::size_t cell, unsigned corner) {
    plane[cell * 4 + 1] |= static_cast<std::uint8_t>(16U << corner);
    if (plane[cell * 4] == 0) plane[cell * 4 + 2] = kind;
  };
  for (std::size_t k = 0; k + window_side < window_cells; ++k) {
    const std::size_t column = k % window_side;
    if ((masks[k] & south_east) != 0 && column + 1 < window_side) {
      mark(k + 1, 1);
      mark(k + window_side, 3);
    }
    if ((masks[k] & south_west) != 0 && column > 0) {
      mark(k - 1, 0);
      mark(k + window_side, 2);
    }
  }
}

}  // namespace

Plane overlay_plane(const WorldView& world, Region window, const SceneOverlays& overlays) {
  const Grid grid = world.grid();
  Plane texels(plane_bytes);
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
      if (has_other_owner_near(owners, k)) texels[k * 4 + 1] |= border_flag;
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
  return texels;
}

int material_bits(const Recipe& recipe) {
  const std::size_t count =
      recipe.materials().empty() ? recipe.biomes().size() : recipe.materials().size();
  return std::max(static_cast<int>(std::bit_width(count - 1)), 1);
}

Plane material_plane(const WorldView& world, Region window) {
  const int bits = material_bits(world.recipe());
  std::vector<std::uint32_t> packed;
  for (const MaterialMix& mix : read_mixes(world, window)) packed.push_back(pack_mix(mix, bits));
  Plane plane(plane_bytes);
  for (std::size_t k = 0; k < window_cells; ++k) {
    // A shader stops at this texel if it has one material, and so have the cells right and below.
    // Any other second index tells it to go on.
    std::uint32_t texel = packed[k];
    const auto same = [&](std::size_t step) {
      return k + step >= window_cells || packed[k + step] == packed[k];
    };
    const bool pure = texel >> 3 * bits == 0;
    if (pure && !(same(1) && same(window_side) && same(window_side + 1))) texel ^= 1U << bits;
    std::memcpy(&plane[k * 4], &texel, sizeof texel);
  }
  return plane;
}

Plane edge_plane(const WorldView& world, Region window) {
  const Recipe recipe = world.recipe();
  const bool squares = recipe.grid().shape() == GridShape::square;
  const Region on_map = with_margin(recipe.grid(), window, 0);
  Plane plane;
  for (std::size_t index = 0; index < recipe.edges().size(); ++index) {
    const EdgeInfo& info = recipe.edges()[index];
    if (info.look != EdgeLook::road && info.look != EdgeLook::line) continue;
    const std::vector<std::uint8_t> read = world.read_edge_masks(info.name, on_map);
    if (std::ranges::all_of(read, [](std::uint8_t mask) { return mask == 0; })) continue;
    std::vector<std::uint8_t> masks(window_cells);
    for (std::size_t k = 0; k < read.size(); ++k) masks[window.index(on_map.cell(k))] = read[k];

    plane.resize(plane_bytes);
    const bool link = info.shape == EdgeShape::link;
    const auto kind = static_cast<std::uint8_t>(index);
    for (std::size_t k = 0; k < window_cells; ++k) {
      if (masks[k] == 0) continue;
      plane[k * 4 + (link ? 0 : 1)] |= squares && !link ? side_bits(masks[k]) : masks[k];
      plane[k * 4 + (link ? 2 : 3)] = kind;
    }
    if (squares && link) mark_passed_corners(masks, kind, plane);
  }
  return plane;
}

}  // namespace ecotone::detail::scene
