#pragma once

#include <vector>

#include "ecotone/scene.hpp"
#include "scene/drawn_world.hpp"

namespace ecotone::detail::scene {

/// The parts of a chunk that can be rebuilt on their own, as bits.
namespace part {
inline constexpr unsigned overlays = 1;
inline constexpr unsigned weights = 2;
inline constexpr unsigned rivers = 4;
inline constexpr unsigned ground = 8;
inline constexpr unsigned scatter = 16;
inline constexpr unsigned water = 32;
inline constexpr unsigned all = 63;
}  // namespace part

/// Which parts of which chunks a change makes stale.
class Staleness {
 public:
  Staleness(const WorldView& before, const WorldView& after, const SceneOverlays& overlays);
  /// The highlighted cells of both must be in row order.
  Staleness(const Grid& grid, const SceneOverlays& before, const SceneOverlays& after);

  /// The chunk may lie past a wrapped border.
  [[nodiscard]] unsigned parts_of(Region chunk) const;
  /// The two worlds have another recipe, seed or viewer, so nothing moves from one to the other.
  [[nodiscard]] bool unrelated() const { return unrelated_; }

 private:
  /// The chunks that read these cells need these parts.
  struct Entry {
    Region cells;
    unsigned parts;
  };

  void add(Cell cell, unsigned parts);
  void add(const std::vector<Region>& regions, unsigned parts);

  Grid grid_;
  std::vector<Entry> entries_;
  unsigned everywhere_ = 0;
  bool unrelated_ = false;
};

}  // namespace ecotone::detail::scene
