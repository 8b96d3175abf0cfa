// The surface under points.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/mesh.hpp"
#include "surface/tile_reader.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

namespace {

/// Gives `read(tile, point, spot)` for each point on the map. It goes tile by tile, so that each is
/// found or built once, however small the cache is.
template <class Result, class Read>
std::vector<std::optional<Result>> read_points(const WorldView& world,
                                               std::span<const Point> points, Read read) {
  const StandardFloats floats;
  TileReader tiles(world);
  std::vector<Spot> spots(points.size());
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  order.reserve(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::optional<Spot> spot = Spot::of(tiles.layout(), points[k]);
    if (!spot) continue;
    spots[k] = *spot;
    const auto column = static_cast<std::uint32_t>(spot->u >> TileReader::tile_shift);
    const auto row = static_cast<std::uint32_t>(spot->v >> TileReader::tile_shift);
    order.emplace_back(std::uint64_t{row} << 32 | column, k);
  }
  std::ranges::sort(order, {}, [](const auto& entry) { return entry.first; });

  std::vector<std::optional<Result>> found(points.size());
  for (const auto& [tile, k] : order)
    found[k] = read(tiles.tile_at(spots[k].u, spots[k].v), points[k], spots[k]);
  return found;
}

}  // namespace

std::optional<SurfacePoint> surface_at(const WorldView& world, Point at) {
  const StandardFloats floats;
  return TileReader(world).surface_at(at);
}

std::vector<std::optional<SurfacePoint>> surface_at(const WorldView& world,
                                                    std::span<const Point> points) {
  return read_points<SurfacePoint>(world, points, std::mem_fn(&SurfaceTile::at));
}

std::vector<std::optional<float>> heights_at(const WorldView& world, std::span<const Point> points,
                                             bool on_water) {
  return read_points<float>(world, points, [&](const SurfaceTile& tile, Point, const Spot& spot) {
    return tile.height(spot, on_water);
  });
}

}  // namespace ecotone
