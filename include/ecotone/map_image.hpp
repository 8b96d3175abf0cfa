#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/world_view.hpp"

/// A region of a running world as pixels, for minimaps and thumbnails. `docs/godot-minimap.md` has
/// an example.
namespace ecotone {

inline constexpr std::int32_t max_map_image_side = 8192;

struct MapImageOptions {
  /// Pixels between the centres of neighbouring cells. It may be less than 1.
  double pixels_per_cell = 4;
  /// A layer with owners, whose land is tinted and outlined. Empty for none.
  std::string territory{};
  /// By owner, starting again past the last. Empty for `faction_colors`.
  std::vector<Color> owner_colors{};
  /// Unseen land is hidden from this player, and explored land is dimmed and as it was last seen.
  /// An image of a known view always has that view's player.
  int fog_player = nobody;
  /// Shows explored land as it is now.
  bool show_live_land = false;
  Color fog_color{0x16, 0x1b, 0x24};
};

/// Shows materials, water, relief, forests, rivers, roads, walls, owners and fog. After a change it
/// paints only the tiles of 32 x 32 cells that are stale. Use it from one thread at a time.
class MapImage {
 public:
  /// Paints nothing yet: all pixels are transparent. The region may cross a wrapped border.
  MapImage(const WorldView& world, Region region, MapImageOptions options = {});
  MapImage(MapImage&&) noexcept;
  MapImage& operator=(MapImage&&) noexcept;
  ~MapImage();

  /// Shows another moment, or another world with the same grid.
  void set_world(const WorldView& world);
  /// Paints up to this many stale tiles, those that have waited longest first. Returns the
  /// rectangles of pixels that now differ.
  std::vector<Region> paint(std::size_t max_tiles = std::numeric_limits<std::size_t>::max());
  [[nodiscard]] std::size_t stale_tiles() const;

  [[nodiscard]] Size size() const;
  /// sRGB, row by row.
  [[nodiscard]] std::span<const std::uint8_t> rgba() const;
  /// Where a position on the map lies, from the image's top left corner. It does not wrap.
  [[nodiscard]] Point pixel_of(Point position) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ecotone
