#pragma once

#include <vector>

#include "ecotone/world_view.hpp"
#include "terrain/piece.hpp"

namespace ecotone::godot {

/// Which parts of which pieces have to be built again.
class Staleness {
 public:
  explicit Staleness(const Grid& grid) : grid_(grid) {}
  /// What differs between two moments of a world.
  Staleness(const WorldView& before, const WorldView& after, const Overlays& overlays);

  /// The pieces that read these cells need these parts.
  void add(Region cells, unsigned parts);
  void add_everywhere(unsigned parts) { everywhere_ |= parts; }
  /// A piece may lie past a wrapped border.
  [[nodiscard]] unsigned parts_of(Region piece) const;

 private:
  struct Entry {
    Region cells;
    unsigned parts;
  };

  void add_formula(const WorldView& before, const WorldView& after, const std::string& formula,
                   unsigned parts);

  Grid grid_;
  std::vector<Entry> entries_;
  unsigned everywhere_ = 0;
};

}  // namespace ecotone::godot
