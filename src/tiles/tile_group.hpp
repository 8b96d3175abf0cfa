#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ecotone/tiles.hpp"

namespace ecotone::detail::tiles {

/// The terrains that a tile shows, or that a cell wants. Unmatched bits are `no_terrain`.
struct Pattern {
  int centre = no_terrain;
  PeeringBits bits = no_peering_bits;

  friend auto operator<=>(const Pattern&, const Pattern&) = default;
};

/// Tiles that have the same pattern.
class Variants {
 public:
  void add(std::int32_t tile, double probability);
  /// Tiles that all have a probability of 0 count as equally likely: a hole would be worse.
  [[nodiscard]] std::int32_t choose(Cell cell) const;

 private:
  std::vector<std::int32_t> tiles_;
  /// For each tile, the sum of the probabilities up to and including its own.
  std::vector<double> sums_;
  bool equally_likely_ = true;
};

/// The tiles that one name stands for.
class TileGroup {
 public:
  using Entry = std::map<Pattern, Variants>::value_type;

  /// How the group's tiles show a terrain at their sides and corners.
  struct Showing {
    /// A mask of the peering bits at which any does.
    unsigned bits = 0;
    int patterns = 0;
  };

  /// Nothing if neither a tile nor a terrain with tiles has the name.
  [[nodiscard]] static std::optional<TileGroup> named(std::string_view name,
                                                      const TileSetInfo& tile_set, GridShape shape);

  /// `no_terrain` for plain tiles, which ignore their neighbours.
  [[nodiscard]] int terrain() const { return terrain_; }
  /// -1 for plain tiles.
  [[nodiscard]] int terrain_set() const { return terrain_set_; }
  /// Whether the terrain's mode uses this peering bit.
  [[nodiscard]] bool matches(int bit) const { return (matched_bits_ >> bit & 1U) != 0; }
  /// By terrain, with `no_terrain` among them.
  [[nodiscard]] const std::map<int, Showing>& shown() const { return shown_; }
  [[nodiscard]] bool can_show(int terrain, int bit) const;
  /// Whether a square tile has the terrain at a corner, but at neither side beside it.
  [[nodiscard]] bool has_diagonals() const { return has_diagonals_; }

  /// The tiles with that pattern, or else with the most similar one.
  [[nodiscard]] const Entry& nearest(const Pattern& wanted) const;
  /// Whether two patterns have the group's terrain at the same sides and corners.
  [[nodiscard]] bool same_outline(const Pattern& a, const Pattern& b) const;

 private:
  TileGroup(const TileSetInfo& tile_set, std::span<const std::int32_t> tiles, int terrain,
            GridShape shape);
  [[nodiscard]] Pattern pattern_of(const TileSetTile& tile) const;
  [[nodiscard]] int difference(const Pattern& a, const Pattern& b) const;

  int terrain_;
  int terrain_set_ = -1;
  unsigned matched_bits_ = 0;
  bool has_diagonals_ = false;
  std::map<Pattern, Variants> patterns_;
  std::map<int, Showing> shown_;
};

/// Throws unless each tile's terrains exist and belong to one set, and each set has one mode.
void check_tile_set(const TileSetInfo& tile_set);

}  // namespace ecotone::detail::tiles
