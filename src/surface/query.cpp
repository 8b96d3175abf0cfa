// The surface under points.
#include <cstddef>
#include <functional>
#include <limits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/mesh.hpp"
#include "surface/tile_reader.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

namespace {

/// Gives `read(tile, point, spot)` for each point on the map. It goes group by group, so that each
/// tile is found or built once, however small the cache is.
template <class Result, class Read>
std::vector<std::optional<Result>> read_points(const WorldView& world,
                                               std::span<const Point> points, Read read) {
  const StandardFloats floats;
  TileReader tiles(world);
  std::vector<Spot> spots(points.size());
  // The points of each group are a list, which `next` links.
  constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> next(points.size());
  std::unordered_map<Chunk, std::size_t, ChunkHash> firsts;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::optional<Spot> spot = Spot::of(tiles.layout(), points[k]);
    if (!spot) continue;
    spots[k] = *spot;
    const Chunk group = TileReader::group_of(spot->u, spot->v);
    next[k] = std::exchange(firsts.try_emplace(group, none).first->second, k);
  }

  std::vector<std::optional<Result>> found(points.size());
  for (const auto& [group, first] : firsts) {
    // A scattered army's time goes on waiting for memory, so many loads are started together.
    constexpr int batch = 32;
    for (std::size_t start = first, end = none; start != none; start = end) {
      const auto for_each = [&](auto visit) {
        end = start;
        for (int count = 0; count < batch && end != none; ++count, end = next[end])
          visit(tiles.tile_at(spots[end].u, spots[end].v), end);
      };
      for_each([](const SurfaceTile& /*tile*/, std::size_t /*k*/) {});
      for_each([&](const SurfaceTile& tile, std::size_t k) { tile.prefetch(spots[k]); });
      for_each([&](const SurfaceTile& tile, std::size_t k) {
        found[k] = read(tile, points[k], spots[k]);
      });
    }
  }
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
