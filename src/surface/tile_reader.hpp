#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>

#include "state/state.hpp"
#include "surface/surface_tile.hpp"

namespace ecotone::detail::surface {

/// Finds the surface of one moment in the world's cache, and builds the tiles that are missing. A
/// tile outlasts every change that leaves its own shape alone. Make one for each job, and use it on
/// one thread under `StandardFloats`.
class TileReader {
 public:
  /// A tile is this many patches a side, unless the map's rim cuts it short.
  static constexpr int tile_shift = 4;
  static constexpr int tile_side = 1 << tile_shift;

  explicit TileReader(const WorldView& world);

  [[nodiscard]] const Snapshot& world() const { return world_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// The tile that has this patch of the map. It stays valid until the next call.
  [[nodiscard]] const SurfaceTile& tile_at(std::int64_t u, std::int64_t v);
  /// Nothing past the rim of the map.
  [[nodiscard]] std::optional<SurfacePoint> surface_at(Point point);

 private:
  [[nodiscard]] std::uint64_t version_of(const Block& patches);
  [[nodiscard]] std::uint64_t version_of(Chunk chunk);

  Snapshot world_;
  std::shared_ptr<const state::State> state_;
  Layout layout_;
  std::shared_ptr<const SurfaceTile> last_;
  std::unordered_map<Chunk, std::uint64_t, ChunkHash> versions_;
};

}  // namespace ecotone::detail::surface
