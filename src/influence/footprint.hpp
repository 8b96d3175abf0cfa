#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "ecotone/recipe_info.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::influence {

/// Weights over a rectangle of one chunk.
struct FootprintSlice {
  /// SIMD loads may read this many floats past the last row, so that much padding is required.
  static constexpr std::size_t overrun = 8;

  Chunk chunk;
  /// In the chunk's own columns and rows.
  Region cells;
  const float* weights = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] bool has_weight() const;
};

/// The weights with which one source acts on one layer. Its slices cover every cell whose
/// resistance or barriers it depends on.
struct Footprint {
  std::vector<FootprintSlice> slices;
  std::shared_ptr<const std::vector<float>> weights;

  [[nodiscard]] float weight_at(Cell cell) const;
};

struct Reach {
  double radius = 0;
  Falloff falloff = Falloff::linear;
};

/// What a flood meets in one chunk. The planes must stay valid until the flood returns.
struct Terrain {
  /// 0 where blocked.
  const float* resistances = nullptr;
  /// The masks of the edges that it cannot cross; null if there are none.
  const float* barriers = nullptr;
};
using TerrainOf = std::function<Terrain(Chunk)>;

/// Floods outward from all the origins at once.
[[nodiscard]] Footprint flood(const Grid& grid, std::span<const Cell> origins, Reach reach,
                              const TerrainOf& terrain_of);

/// Caches footprints on uniform resistance, where all sources of equal reach have the same shape.
class UniformFootprints {
 public:
  /// What `flood` would give, or nothing if the shape is huge or would wrap onto itself.
  [[nodiscard]] std::optional<Footprint> footprint(const Grid& grid, Cell origin, Reach reach,
                                                   float resistance) const;

 private:
  using Key = std::tuple<double, Falloff, float, int>;

  mutable std::mutex mutex_;
  mutable std::map<Key, std::shared_ptr<const std::vector<float>>> shapes_;
};

/// The cells of straight lines between waypoints.
[[nodiscard]] std::vector<Cell> route_cells(const Grid& grid, std::span<const Cell> waypoints);

}  // namespace ecotone::detail::influence
