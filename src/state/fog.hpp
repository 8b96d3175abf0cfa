#pragma once

#include <span>

#include "base/shared_map.hpp"
#include "ecotone/world_view.hpp"
#include "grid/plane.hpp"

namespace ecotone::detail::state {

struct FogChunk {
  int player = 0;
  Chunk chunk{};
  /// Each cell's `Visibility`.
  SharedPlane<std::uint8_t> cells{};
  bool any_visible = false;
};

/// What each player has seen. Copies share their unchanged chunks.
class Fog {
 public:
  [[nodiscard]] SharedPlane<std::uint8_t> plane(int player, Chunk chunk) const;
  void put(int player, Chunk chunk, SharedPlane<std::uint8_t> cells);

  /// Lowers all of a player's cells to at most `ceiling`, then raises these to at least `level`.
  void change(const Grid& grid, int player, Visibility ceiling, std::span<const Cell> cells,
              Visibility level);

  [[nodiscard]] const SharedMap<FogChunk>& chunks() const { return chunks_; }

 private:
  SharedMap<FogChunk> chunks_;
};

}  // namespace ecotone::detail::state
