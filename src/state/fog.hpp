#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "base/shared_map.hpp"
#include "ecotone/world_view.hpp"
#include "grid/plane.hpp"
#include "recipe/remembered.hpp"
#include "state/remembered_plane.hpp"

namespace ecotone::detail::state {

/// What a player last saw of one value, at the cells where that was not as generated. An edge is
/// held only by the cell from which it leads in the first half of the directions, so its two ends
/// cannot disagree. That cell may be unseen.
struct Memory {
  recipe::MemoryId id{};
  std::shared_ptr<const RememberedPlane> plane{};
};

struct FogChunk {
  Chunk chunk{};
  /// Explored or visible.
  CellMask seen{};
  CellMask visible{};
  /// Sorted by id. It is out of date at visible cells, and is not read there.
  std::vector<Memory> memories{};
  /// Identifies the contents. `PlayerFog::put` sets it.
  std::uint64_t serial = 0;

  /// Null if all is remembered as generated.
  [[nodiscard]] const RememberedPlane* memory(recipe::MemoryId id) const;
  void set_memory(recipe::MemoryId id, std::shared_ptr<const RememberedPlane> plane);

  /// Each cell's `Visibility`.
  [[nodiscard]] SharedPlane<std::uint8_t> visibilities() const;
  void set_visibilities(const SharedPlane<std::uint8_t>& cells);
};

/// What one player sees and remembers. Copies share their unchanged chunks.
class PlayerFog {
 public:
  /// An empty one if the player knows nothing of the chunk. Its `chunk` is then not set.
  [[nodiscard]] const FogChunk& at(Chunk chunk) const;
  /// A copy to change and `put` back.
  [[nodiscard]] FogChunk copy_of(Chunk chunk) const;
  void put(FogChunk chunk);

  [[nodiscard]] Visibility visibility(Cell wrapped) const;
  [[nodiscard]] const SharedMap<FogChunk>& chunks() const { return chunks_; }
  /// The places of all chunks, row by row.
  [[nodiscard]] std::vector<Chunk> places() const;
  /// The chunks that have a visible cell, row by row.
  [[nodiscard]] const std::vector<Chunk>& in_sight() const { return in_sight_; }

 private:
  SharedMap<FogChunk> chunks_;
  std::vector<Chunk> in_sight_;
};

/// Throws unless a player can have this number.
void check_player(int player);

/// The fog of all players. It belongs to a state whose plan has every edited value that the states
/// which it remembers had.
class Fog {
 public:
  using Players = std::map<int, std::shared_ptr<const PlayerFog>>;

  /// Never null. Throws unless a player can have this number.
  [[nodiscard]] const std::shared_ptr<const PlayerFog>& of(int player) const;
  void set(int player, std::shared_ptr<const PlayerFog> fog);
  /// Those who have seen anything.
  [[nodiscard]] const Players& players() const { return players_; }

 private:
  Players players_;
};

/// What the state of a known view has in place of chunks, sources and variables.
struct Knowledge {
  int player = 0;
  std::shared_ptr<const PlayerFog> fog{};
  std::shared_ptr<const State> truth{};
  /// For whole-map functions: changes whenever anything that the player knows does.
  LazyHash version{};
};

}  // namespace ecotone::detail::state
