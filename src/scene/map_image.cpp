#include "ecotone/map_image.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/look.hpp"
#include "grid/clip.hpp"
#include "scene/drawn_world.hpp"
#include "scene/map_tile.hpp"
#include "scene/staleness.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

void check_map_region(const Grid& grid, Region region) {
  if (region.width <= 0 || region.height <= 0 ||
      std::cmp_greater(region.area(), limits::map_cells)) {
    fail(ErrorKind::argument, "an image shows from 1 to {} cells, not {} x {}", limits::map_cells,
         region.width, region.height);
  }
  // Tiles read some cells around them, which must be within the range of a `Cell` too.
  const Region room = with_margin(Grid(), region, scene_chunk_side);
  if (with_margin(grid, region, 0) != region || room.width != region.width + 2 * scene_chunk_side ||
      room.height != region.height + 2 * scene_chunk_side) {
    fail(ErrorKind::argument, "the {} x {} cells from ({}, {}) are not all on the map",
         region.width, region.height, region.x, region.y);
  }
}

std::int32_t map_image_side(double length, double pixels_per_cell) {
  if (!(pixels_per_cell > 0)) {
    fail(ErrorKind::argument, "pixels_per_cell must be above 0, not {}", pixels_per_cell);
  }
  const double side = std::max(std::round(length * pixels_per_cell), 1.0);
  if (side > max_map_image_side) {
    fail(ErrorKind::limit, "a side of {} pixels is past an image's limit of {}", side,
         max_map_image_side);
  }
  return static_cast<std::int32_t>(side);
}

/// Some columns or rows of cells, and those of the pixels over them.
struct MapStrip {
  std::int32_t first_cell;
  std::int32_t cells;
  std::int32_t first_pixel;
  std::int32_t pixels;
};

/// Cuts at multiples of a chunk's side, and leaves out strips that are too thin to have a pixel.
std::vector<MapStrip> map_strips(std::int32_t first, std::int32_t cells, std::int32_t pixels) {
  const auto pixel_at = [&](std::int64_t cell) {
    return static_cast<std::int32_t>((2 * (cell - first) * pixels + cells) / (2 * cells));
  };
  std::vector<MapStrip> strips;
  for (std::int32_t from = first, to = 0; from < first + cells; from = to) {
    to = std::min((from & -scene_chunk_side) + scene_chunk_side, first + cells);
    const std::int32_t count = pixel_at(to) - pixel_at(from);
    if (count > 0) strips.push_back({from, to - from, pixel_at(from), count});
  }
  return strips;
}

}  // namespace
}  // namespace detail::scene

struct MapImage::Parts {
  /// Throws, and changes nothing, if the world cannot give the overlays.
  void show(const WorldView& next) {
    Snapshot moment = next.snapshot();
    SceneOverlays usable{.territory = options.territory,
                         .fog_player = moment.known_by().value_or(options.fog_player),
                         .show_live_land = options.show_live_land || moment.known_by()};
    if (!usable.territory.empty()) static_cast<void>(moment.owner(usable.territory, {}));
    if (usable.fog_player != nobody) static_cast<void>(moment.visibility(usable.fog_player, {}));
    auto drawn = std::make_unique<detail::scene::DrawnWorld>(std::move(moment), usable);
    if (world == nullptr || usable.fog_player != overlays.fog_player ||
        usable.show_live_land != overlays.show_live_land) {
      mark([](Region) { return true; });
    } else {
      const detail::scene::Staleness staleness(world->drawn(), drawn->drawn(), usable);
      mark([&](Region cells) { return staleness.parts_of(cells) != 0; });
    }
    world = std::move(drawn);
    overlays = std::move(usable);
  }

  template <class IsStale>
  void mark(IsStale is_stale) {
    waits.resize(tiles.size());
    for (std::size_t k = 0; k < tiles.size(); ++k) {
      if (waits[k] || !is_stale(tiles[k].cells)) continue;
      waits[k] = true;
      queue.push_back(k);
    }
  }

  /// Returns whether any pixel differs.
  bool copy(const std::vector<std::uint8_t>& painted, Region pixels) {
    const std::size_t length = std::size_t{4} * pixels.width;
    bool differs = false;
    for (std::int32_t y = 0; y < pixels.height; ++y) {
      const std::span row(&painted[y * length], length);
      const std::size_t first = static_cast<std::size_t>(pixels.y + y) * size.width + pixels.x;
      differs = differs || !std::equal(row.begin(), row.end(), &rgba[4 * first]);
      std::ranges::copy(row, &rgba[4 * first]);
    }
    return differs;
  }

  MapImageOptions options;
  SceneOverlays overlays;
  std::unique_ptr<detail::scene::DrawnWorld> world;
  detail::scene::MapFrame frame;
  Size size;
  std::vector<std::uint8_t> rgba;
  std::vector<detail::scene::MapTile> tiles;
  /// The stale tiles, and for each tile whether it is among them.
  std::deque<std::size_t> queue;
  std::vector<bool> waits;
};

MapImage::MapImage(const WorldView& world, Region region, MapImageOptions options)
    : parts_(std::make_unique<Parts>()) {
  namespace scene = detail::scene;
  const Grid grid = world.grid();
  scene::check_map_region(grid, region);
  const Point spacing = grid.spacing();
  const Point extent{region.width * spacing.x, region.height * spacing.y};
  const Size size{scene::map_image_side(extent.x, options.pixels_per_cell),
                  scene::map_image_side(extent.y, options.pixels_per_cell)};
  // Every other row or column of hexes is shifted by half a cell, and the frame by half of that.
  const double left = region.x - (grid.shape() == GridShape::hex ? 0.25 : 0.5);
  const double top = region.y - (grid.shape() == GridShape::hex_flat ? 0.25 : 0.5);
  parts_->frame = {{left * spacing.x, top * spacing.y},
                   {size.width / extent.x, size.height / extent.y}};
  parts_->size = size;
  const auto columns = scene::map_strips(region.x, region.width, size.width);
  for (const scene::MapStrip& y : scene::map_strips(region.y, region.height, size.height)) {
    for (const scene::MapStrip& x : columns) {
      parts_->tiles.push_back({{x.first_cell, y.first_cell, x.cells, y.cells},
                               {x.first_pixel, y.first_pixel, x.pixels, y.pixels}});
    }
  }
  if (options.owner_colors.empty())
    options.owner_colors.assign(faction_colors.begin(), faction_colors.end());
  parts_->options = std::move(options);
  parts_->show(world);
  parts_->rgba.resize(std::size_t{4} * size.width * size.height);
}

MapImage::MapImage(MapImage&&) noexcept = default;
MapImage& MapImage::operator=(MapImage&&) noexcept = default;
MapImage::~MapImage() = default;

void MapImage::set_world(const WorldView& world) {
  if (world.grid() != parts_->world->live().grid()) {
    detail::fail(ErrorKind::argument, "an image's world must keep its grid");
  }
  parts_->show(world);
}

std::vector<Region> MapImage::paint(std::size_t max_tiles) {
  Parts& parts = *parts_;
  MapImageOptions options = parts.options;
  options.fog_player = parts.overlays.fog_player;
  std::vector<Region> changed;
  for (; max_tiles > 0 && !parts.queue.empty(); --max_tiles) {
    const detail::scene::MapTile& tile = parts.tiles[parts.queue.front()];
    // In bands, since a pixel takes over ten times its own size while it is painted.
    const std::int32_t rows = (1 << 18) / tile.pixels.width;
    bool differs = false;
    for (std::int32_t y = 0; y < tile.pixels.height; y += rows) {
      const Region band{tile.pixels.x, tile.pixels.y + y, tile.pixels.width,
                        std::min(rows, tile.pixels.height - y)};
      const auto painted = detail::scene::paint_map_tile(parts.world->drawn(), {tile.cells, band},
                                                         parts.frame, options);
      differs = parts.copy(painted, band) || differs;
    }
    if (differs) changed.push_back(tile.pixels);
    parts.waits[parts.queue.front()] = false;
    parts.queue.pop_front();
  }
  return changed;
}

std::size_t MapImage::stale_tiles() const { return parts_->queue.size(); }
Size MapImage::size() const { return parts_->size; }
std::span<const std::uint8_t> MapImage::rgba() const { return parts_->rgba; }
Point MapImage::pixel_of(Point position) const { return parts_->frame.pixel_of(position); }

}  // namespace ecotone
