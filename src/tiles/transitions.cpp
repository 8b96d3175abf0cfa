#include "tiles/transitions.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>

namespace ecotone::detail::tiles {
namespace {

/// A side or corner, as seen from the first of its cells. To it, plain tiles and the terrains of
/// other sets are empty cells.
class Meeting {
 public:
  Meeting(const Sharers& sharers, std::span<const TileGroup* const> groups)
      : sharers_(sharers), groups_(groups), own_(*groups[sharers.cells[0].index]) {}

  [[nodiscard]] int terrain(const std::set<std::pair<int, int>>& drawn) const {
    // Godot outlines a map where tiles allow it. Otherwise the land runs on past the border.
    if (sharers_.at_border && all_can_show(no_terrain)) return no_terrain;
    const auto alike = [&](Sharer cell) { return terrain_of(cell) == own_.terrain(); };
    if (std::ranges::all_of(sharers_.all(), alike)) return own_.terrain();
    const std::optional<int> seamless = agreed();
    return seamless ? *seamless : without_agreement(drawn);
  }

 private:
  [[nodiscard]] const TileGroup* group_of(Sharer cell) const {
    const TileGroup* group = groups_[cell.index];
    return group != nullptr && group->terrain_set() == own_.terrain_set() ? group : nullptr;
  }

  [[nodiscard]] int terrain_of(Sharer cell) const {
    const TileGroup* group = group_of(cell);
    return group != nullptr ? group->terrain() : no_terrain;
  }

  [[nodiscard]] bool is_present(int terrain) const {
    return std::ranges::any_of(sharers_.all(),
                               [&](Sharer cell) { return terrain_of(cell) == terrain; });
  }

  [[nodiscard]] bool all_can_show(int terrain) const {
    return std::ranges::all_of(sharers_.all(), [&](Sharer cell) {
      const TileGroup* group = group_of(cell);
      return group != nullptr ? group->can_show(terrain, cell.bit) : terrain == no_terrain;
    });
  }

  /// How complete the transitions to a terrain are that all can show: the size of the smallest.
  [[nodiscard]] int transitions_to(int terrain) const {
    int fewest = std::numeric_limits<int>::max();
    for (const Sharer cell : sharers_.all()) {
      const TileGroup* group = group_of(cell);
      if (group == nullptr || group->terrain() == terrain) continue;
      fewest = std::min(fewest, group->shown().at(terrain).patterns);
    }
    return fewest;
  }

  /// The best terrain that every cell has tiles for. Each of them finds the same one.
  [[nodiscard]] std::optional<int> agreed() const {
    std::optional<std::tuple<bool, bool, int, int>> best;
    for (const auto& [terrain, showing] : own_.shown()) {
      if (!all_can_show(terrain)) continue;
      const std::tuple rank(terrain == no_terrain, !is_present(terrain), -transitions_to(terrain),
                            terrain);
      if (!best || rank < *best) best = rank;
    }
    return best ? std::optional(std::get<3>(*best)) : std::nullopt;
  }

  /// A seam cannot be avoided. The cell ends in a neighbour's terrain; or in one that leads to a
  /// neighbour's, as sand does from grass to water; or in nothing; or with a hard edge.
  [[nodiscard]] int without_agreement(const std::set<std::pair<int, int>>& drawn) const {
    const int bit = sharers_.cells[0].bit;
    std::optional<int> leading;
    for (const auto& entry : own_.shown()) {
      const int terrain = entry.first;
      if (terrain == own_.terrain() || !own_.can_show(terrain, bit)) continue;
      if (is_present(terrain)) return terrain;
      const auto leads_to = [&](Sharer cell) {
        return terrain_of(cell) != own_.terrain() && drawn.contains({terrain, terrain_of(cell)});
      };
      if (!leading && std::ranges::any_of(sharers_.all(), leads_to)) leading = terrain;
    }
    return leading.value_or(own_.can_show(no_terrain, bit) ? no_terrain : own_.terrain());
  }

  Sharers sharers_;
  std::span<const TileGroup* const> groups_;
  const TileGroup& own_;
};

}  // namespace

Transitions::Transitions(const TileSetInfo& tile_set) {
  for (const TileSetTile& tile : tile_set.tiles) {
    for (const int terrain : tile.peering_bits) {
      if (tile.terrain != no_terrain && terrain != no_terrain)
        drawn_.emplace(tile.terrain, terrain);
    }
  }
}

const Variants& Transitions::match(const Neighbourhood& cell,
                                   std::span<const TileGroup* const> groups) const {
  const TileGroup& own = *groups[cell.index()];
  Pattern wanted{.centre = own.terrain()};
  for (int bit = 0; bit < cell.bit_count(); ++bit) {
    if (!own.matches(bit)) continue;
    wanted.bits[static_cast<std::size_t>(bit)] = Meeting(cell.sharers(bit), groups).terrain(drawn_);
  }
  return own.nearest(wanted).second;
}

}  // namespace ecotone::detail::tiles
