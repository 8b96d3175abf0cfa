#pragma once

#include <array>
#include <cstddef>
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
  explicit TileReader(const WorldView& world);

  [[nodiscard]] const Snapshot& world() const { return world_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// The tile that has this patch of the map. It stays valid for as long as this reader
  /// is asked only for tiles of the same `group_of`.
  [[nodiscard]] const SurfaceTile& tile_at(std::int64_t u, std::int64_t v);
  /// Tiles are cached in groups, so that an army takes few searches of the cache.
  [[nodiscard]] static Chunk group_of(std::int64_t u, std::int64_t v) {
    return {.y = static_cast<std::int32_t>(v >> (SurfaceTile::shift + group_shift)),
            .x = static_cast<std::int32_t>(u >> (SurfaceTile::shift + group_shift))};
  }
  /// Nothing past the rim of the map.
  [[nodiscard]] std::optional<SurfacePoint> surface_at(Point point);

 private:
  static constexpr int group_shift = 2;
  static constexpr int group_side = 1 << group_shift;

  struct Entry {
    std::shared_ptr<const SurfaceTile> tile{};
    std::uint64_t version = 0;
  };
  using Group = std::array<Entry, std::size_t{group_side} * group_side>;

  [[nodiscard]] state::PlaneKey key_of(Chunk group) const;
  void renew(std::size_t index, const Block& patches, std::uint64_t version);
  [[nodiscard]] std::uint64_t version_of(const Block& patches);
  [[nodiscard]] std::uint64_t version_of(Chunk chunk);

  Snapshot world_;
  std::shared_ptr<const state::State> state_;
  Layout layout_;
  std::shared_ptr<const Group> group_;
  Chunk group_place_;
  /// A bit for each of its tiles that is right for this moment.
  unsigned checked_ = 0;
  std::unordered_map<Chunk, std::uint64_t, ChunkHash> versions_;
};

}  // namespace ecotone::detail::surface
