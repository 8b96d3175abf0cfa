#include "scene/scatter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "ecotone/edges.hpp"
#include "grid/checks.hpp"
#include "grid/clip.hpp"
#include "grid/corners.hpp"
#include "scene/cell_cover.hpp"
#include "scene/cell_outline.hpp"
#include "scene/look_math.hpp"
#include "scene/scatter_room.hpp"
#include "scene/shapes.hpp"
#include "state/access.hpp"
#include "state/state.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

/// The least y of the ground's normal on which anything stands: a slope of 52°.
constexpr float least_normal_y = 0.62F;
/// The bare strip on each side of a river, a road or a wall, in cells. Items on a board are
/// smaller.
constexpr double natural_verge = 0.14;
constexpr double board_verge = 0.09;
/// From a side of a cell on a board, so that a wall there hides nothing.
constexpr double room_for_wall = edge_style(EdgeLook::wall).width / 2 + board_verge + 0.005;
/// A plant beside a cell without its scatter shrinks no further than to this radius.
constexpr double least_plant_radius = 0.14;
/// Below this density, trees that left a board's centres in view would not look like a forest.
constexpr float thin_wood = 2.5F;

bool is_plant(ScatterShape shape) { return shape <= ScatterShape::cactus; }

/// A number in [-1, 1] that is fixed for an item. Different salts give unrelated numbers.
float variation_of(const ScatterItem& item, float salt) {
  const float turns = item.rotation * salt;
  return 2 * (turns - std::floor(turns)) - 1;
}

std::array<float, 3> tint_of(const ScatterItem& item, ScatterShape shape) {
  const float light = 1 + 0.13F * variation_of(item, 97);
  const float warmth = (is_plant(shape) ? 0.08F : 0.04F) * variation_of(item, 31);
  return {light * (1 + warmth), light, light * (1 - warmth)};
}

/// A unit vector from the centre of an item's cell. The first slots go towards the corners, where
/// there is most room and no road, and the next go between those.
Point bearing_of(const state::Generator& generator, const ScatterItem& item) {
  const Grid& grid = generator.spec.grid;
  const MapSymmetry& symmetry = generator.spec.symmetry;
  const Cell cell = checked_cell(grid, item.cell);
  const int part = symmetry.any() ? symmetry.part_to_first(cell) : 0;
  const std::uint64_t stream =
      hash_text(generator.spec.scatters[item.scatter].name, generator.seed);
  const std::uint64_t bits = cell_bits(stream, part == 0 ? cell : symmetry.image(part, cell));
  const int corners = side_count(grid.shape());
  // Every other corner first, so that a few items spread evenly too.
  const int place = item.slot % corners;
  const int corner = static_cast<int>(bits % 12) + 2 * place + (2 * place < corners ? 0 : 1);
  const bool halfway = (item.slot / corners % 2 == 1) == (grid.shape() == GridShape::hex_flat);
  const float steps =
      static_cast<float>(corner) + (halfway ? 0.5F : 0) + 0.13F * variation_of(item, 41);
  const float angle = tau * steps / static_cast<float>(corners);
  return symmetry.vector_before(part, {cosine(angle), sine(angle)});
}

/// Moves an item to where it neither hides its cell's centre nor reaches over a side, and scales it
/// down until there is such a place.
ScatterItem fit_in_cell(ScatterItem item, const state::Generator& generator,
                        const CellOutline& outline, ScatterRoom& room) {
  const ScatterInfo& info = generator.spec.scatters[item.scatter];
  Footprint footprint = footprint_of(info.shape);
  if (info.shape <= ScatterShape::conifer && room.density_at(item) < thin_wood)
    footprint.hidden = footprint.radius / 4;
  const Point outward = bearing_of(generator, item);
  double to_side = 0;
  for (int direction = 0; direction < outline.directions(); ++direction) {
    if (outline.has_side(direction))
      to_side = std::max(to_side, dot_product(outward, outline.way(direction)));
  }
  const double largest = 0.5 / (footprint.radius + footprint.hidden * to_side);
  // Later items are smaller and stand further in, so that a forest is not a ring.
  const bool is_later = item.slot >= side_count(generator.spec.grid.shape());
  item.scale *= static_cast<float>(std::min(1.0, (is_later ? 0.75 : 1) * largest / info.max_scale));
  const double inner = footprint.hidden * item.scale;
  const double to_rim = std::max<double>(footprint.radius * item.scale, room_for_wall);
  const double outer = std::max((0.5 - to_rim) / to_side, inner);
  const double share = (1 + variation_of(item, 71)) / 4 + (is_later ? 0 : 0.5);
  const Point moved = outward * (inner + (outer - inner) * (is_later ? share / 2 : share));
  item.offset_x = static_cast<float>(moved.x);
  item.offset_y = static_cast<float>(moved.y);
  return item;
}

}  // namespace

std::vector<Placement> place_items(const WorldView& world, Region cells,
                                   std::span<const ScatterItem> items,
                                   std::span<const surface::RiverSegment> rivers) {
  if (items.empty()) return {};
  const StandardFloats floats;
  const Recipe recipe = world.recipe();
  const Grid grid = world.grid();
  const bool natural = recipe.surface().style == SurfaceStyle::natural;
  const auto is_centred = [&](const ScatterItem& item) {
    return item.slot == 0 && recipe.scatters()[item.scatter].centered;
  };
  const auto state = Access::state(world);
  const CellOutline outline(grid.shape());
  ScatterRoom room(world, cells, rivers);
  std::vector<Placement> placements(items.size());
  std::vector<Point> points;
  points.reserve(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) {
    ScatterItem& item = placements[k].placed.item = items[k];
    if (!natural && !is_centred(item)) item = fit_in_cell(item, *state->generator, outline, room);
    points.push_back(grid.position(item.cell) + Point{item.offset_x, item.offset_y});
  }
  const auto grounds = surface_at(world, points);
  const std::vector<float> snow = read_snow_cover(world, cells);

  for (std::size_t k = 0; k < items.size(); ++k) {
    ScatterItem item = placements[k].placed.item;
    const std::optional<SurfacePoint>& ground = grounds[k];
    const ScatterShape shape = recipe.scatters()[item.scatter].shape;
    // A mountain is part of the ground.
    if (!ground || shape == ScatterShape::mountain) continue;
    const bool centred = is_centred(item);
    double gap = room.gap_to_rivers(points[k]);
    // Roads lead to the building at a cell's centre.
    if (!centred || is_plant(shape)) gap = std::min(gap, room.gap_to_edges(item));
    const double verge = natural ? natural_verge : board_verge;
    placements[k].drawn =
        !ground->cliff && ground->normal.y >= least_normal_y && !ground->water && gap >= verge;
    if (is_plant(shape) && !centred) {
      if (natural) gap = std::min(gap, std::max(room.gap_to_bare_cells(item), least_plant_radius));
      // In steps, so that rounding cannot give the copies of a wrapped map different sizes.
      const auto radius = static_cast<float>(std::floor(std::max(gap, verge) * 256) / 256);
      if (gap < ScatterRoom::plenty)
        item.scale = std::min(item.scale, radius / footprint_of(shape).radius);
    }
    placements[k].placed = {
        .item = item,
        .at = points[k],
        .height = ground->height,
        .vertical_scale =
            item.scale * (centred ? 1 : 1 + height_variation * variation_of(item, 53)),
        .tint = centred ? std::array{1.0F, 1.0F, 1.0F} : tint_of(item, shape),
        .snow = snow[cells.index(item.cell)]};
  }
  return placements;
}

}  // namespace detail::scene

std::vector<PlacedItem> place_scatter(const WorldView& world, Region region) {
  using namespace detail::scene;
  const Snapshot moment = world.snapshot();
  const std::vector<ScatterItem> items = moment.read_scatter(region);

  // Each square of the region that has items is one task.
  struct Square {
    Region cells;
    std::vector<std::size_t> indices{};
  };
  std::vector<Square> squares;
  std::map<std::pair<std::int32_t, std::int32_t>, std::size_t> square_at;
  for (std::size_t k = 0; k < items.size(); ++k) {
    const std::int32_t x = (items[k].cell.x - region.x) / chunk_side * chunk_side;
    const std::int32_t y = (items[k].cell.y - region.y) / chunk_side * chunk_side;
    const auto [entry, added] = square_at.try_emplace({y, x}, squares.size());
    if (added) {
      squares.push_back({{region.x + x, region.y + y, std::min(chunk_side, region.width - x),
                          std::min(chunk_side, region.height - y)}});
    }
    squares[entry->second].indices.push_back(k);
  }

  std::vector<PlacedItem> placed(items.size(), {.vertical_scale = 0});
  detail::parallel_for(*moment.executor(), squares.size(), [&](std::size_t task) {
    const Square& square = squares[task];
    std::vector<ScatterItem> own;
    own.reserve(square.indices.size());
    for (const std::size_t k : square.indices) own.push_back(items[k]);
    const auto rivers = detail::surface::river_segments(
        moment, detail::with_margin(moment.grid(), square.cells, 2));
    const auto found = place_items(moment, square.cells, own, rivers);
    for (std::size_t k = 0; k < found.size(); ++k) {
      if (found[k].drawn) placed[square.indices[k]] = found[k].placed;
    }
  });
  // An item that is drawn always has a size.
  std::erase_if(placed, [](const PlacedItem& item) { return item.vertical_scale == 0; });
  return placed;
}

}  // namespace ecotone
