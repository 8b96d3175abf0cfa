#include "tiles/tile_group.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <iterator>
#include <limits>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "grid/corners.hpp"

namespace ecotone::detail::tiles {
namespace {

/// MurmurHash3 (Appleby, 2011) of a cell. It equals `hash(cell)` in Godot, and must stay so, or
/// games' maps would change.
std::uint32_t variant_hash(Cell cell) {
  std::uint32_t hash = 0x7f07c65;
  for (const std::int32_t word : {cell.x, cell.y}) {
    hash ^= std::rotl(static_cast<std::uint32_t>(word) * 0xcc9e2d51U, 15) * 0x1b873593U;
    hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
  }
  hash = (hash ^ hash >> 16) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
  return hash ^ hash >> 16;
}

/// So that a terrain called "Deep Sea" serves the biome `deep_sea`.
char name_letter(char letter) {
  if (letter >= 'A' && letter <= 'Z') return static_cast<char>(letter - 'A' + 'a');
  return letter == ' ' ? '_' : letter;
}

bool has_bit_of(const TileSetTile& tile, int terrain) {
  return std::ranges::find(tile.peering_bits, terrain) != tile.peering_bits.end();
}

template <class Predicate>
std::vector<std::int32_t> tiles_where(const TileSetInfo& tile_set, Predicate wanted) {
  std::vector<std::int32_t> found;
  for (std::size_t i = 0; i < tile_set.tiles.size(); ++i) {
    if (wanted(tile_set.tiles[i])) found.push_back(static_cast<std::int32_t>(i));
  }
  return found;
}

/// The terrain at the most centres, and then at the most peering bits.
int commonest_terrain(const TileSetInfo& tile_set, std::span<const std::int32_t> tiles) {
  std::map<int, std::pair<int, int>> counts;
  for (const std::int32_t index : tiles) {
    const TileSetTile& tile = tile_set.tiles[static_cast<std::size_t>(index)];
    ++counts[tile.terrain].first;
    for (const int terrain : tile.peering_bits) ++counts[terrain].second;
  }
  counts.erase(no_terrain);
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  return most == counts.end() ? no_terrain : most->first;
}

unsigned bits_matched(TerrainMode mode, GridShape shape) {
  const unsigned all = (1U << 2 * side_count(shape)) - 1;
  if (mode == TerrainMode::sides) return all & 0x555U;
  return mode == TerrainMode::corners ? all & 0xaaaU : all;
}

}  // namespace

void Variants::add(std::int32_t tile, double probability) {
  double sum = probability > 0 ? probability : 0;
  if (!tiles_.empty()) {
    equally_likely_ = equally_likely_ && sum == sums_.front();
    sum += sums_.back();
  }
  tiles_.push_back(tile);
  sums_.push_back(sum);
}

std::int32_t Variants::choose(Cell cell) const {
  const std::uint32_t hash = variant_hash(cell);
  if (equally_likely_) return tiles_[hash % tiles_.size()];
  const auto found = std::ranges::upper_bound(sums_, hash * 0x1p-32 * sums_.back());
  return tiles_[std::min(static_cast<std::size_t>(found - sums_.begin()), tiles_.size() - 1)];
}

std::optional<TileGroup> TileGroup::named(std::string_view name, const TileSetInfo& tile_set,
                                          GridShape shape) {
  auto tiles = tiles_where(
      tile_set, [&](const TileSetTile& tile) { return !name.empty() && tile.name == name; });
  if (!tiles.empty()) return TileGroup(tile_set, tiles, commonest_terrain(tile_set, tiles), shape);

  for (int terrain = 0; terrain < std::ssize(tile_set.terrains); ++terrain) {
    const TileTerrain& info = tile_set.terrains[static_cast<std::size_t>(terrain)];
    if (!std::ranges::equal(info.name, name, {}, name_letter, name_letter)) continue;
    tiles = tiles_where(tile_set, [&](const TileSetTile& tile) {
      return tile.terrain == terrain || (tile.terrain == no_terrain && has_bit_of(tile, terrain));
    });
    if (!tiles.empty()) return TileGroup(tile_set, tiles, terrain, shape);
  }
  return std::nullopt;
}

TileGroup::TileGroup(const TileSetInfo& tile_set, std::span<const std::int32_t> tiles, int terrain,
                     GridShape shape)
    : terrain_(terrain) {
  if (terrain != no_terrain) {
    const TileTerrain& info = tile_set.terrains[static_cast<std::size_t>(terrain)];
    terrain_set_ = info.set;
    matched_bits_ = bits_matched(info.mode, shape);
  }
  for (const std::int32_t index : tiles) {
    const TileSetTile& tile = tile_set.tiles[static_cast<std::size_t>(index)];
    patterns_[pattern_of(tile)].add(index, tile.probability);
  }
  for (const auto& [pattern, variants] : patterns_) {
    std::map<int, unsigned> masks;
    for (std::size_t bit = 0; bit < pattern.bits.size(); ++bit) {
      if (matches(static_cast<int>(bit))) masks[pattern.bits[bit]] |= 1U << bit;
    }
    for (const auto& [at_bits, mask] : masks) {
      shown_[at_bits].bits |= mask;
      ++shown_[at_bits].patterns;
    }
    const auto own = static_cast<std::uint8_t>(masks[terrain]);
    if ((own & 0xaa & ~std::rotl(own, 1) & ~std::rotr(own, 1)) != 0) has_diagonals_ = true;
  }
}

/// A tile that has the group's name but not its terrain is a variant of the inner tile.
Pattern TileGroup::pattern_of(const TileSetTile& tile) const {
  const bool inner = tile.terrain != terrain_ && !has_bit_of(tile, terrain_);
  Pattern pattern{.centre = inner ? terrain_ : tile.terrain};
  for (std::size_t bit = 0; bit < pattern.bits.size(); ++bit) {
    if (matches(static_cast<int>(bit)))
      pattern.bits[bit] = inner ? terrain_ : tile.peering_bits[bit];
  }
  return pattern;
}

bool TileGroup::can_show(int terrain, int bit) const {
  const auto found = shown_.find(terrain);
  return found != shown_.end() && (found->second.bits >> bit & 1U) != 0;
}

/// What is seen most is the outline of the group's own terrain, and its sides above all. Which
/// other terrain lies beyond it only breaks ties.
int TileGroup::difference(const Pattern& a, const Pattern& b) const {
  constexpr int side = 96;
  constexpr int corner = 32;
  constexpr int centre = 16;
  int sum = a.centre != b.centre ? centre : 0;
  for (std::size_t bit = 0; bit < a.bits.size(); ++bit) {
    if (a.bits[bit] == b.bits[bit]) continue;
    const bool outline = a.bits[bit] == terrain_ || b.bits[bit] == terrain_;
    sum += outline ? (bit % 2 == 0 ? side : corner) : 1;
  }
  return sum;
}

const TileGroup::Entry& TileGroup::nearest(const Pattern& wanted) const {
  if (const auto exact = patterns_.find(wanted); exact != patterns_.end()) return *exact;
  const Entry* best = &*patterns_.begin();
  int least = std::numeric_limits<int>::max();
  for (const Entry& entry : patterns_) {
    if (const int distance = difference(entry.first, wanted); distance < least) {
      least = distance;
      best = &entry;
    }
  }
  return *best;
}

bool TileGroup::same_outline(const Pattern& a, const Pattern& b) const {
  const auto own = [&](int terrain) { return terrain == terrain_; };
  return std::ranges::equal(a.bits, b.bits, {}, own, own);
}

void check_tile_set(const TileSetInfo& tile_set) {
  std::map<int, TerrainMode> modes;
  for (const TileTerrain& terrain : tile_set.terrains) {
    if (terrain.set < 0) fail(ErrorKind::argument, "a terrain set can't be {}", terrain.set);
    if (modes.emplace(terrain.set, terrain.mode).first->second != terrain.mode) {
      fail(ErrorKind::argument, "the terrains of set {} have different modes", terrain.set);
    }
  }
  for (std::size_t i = 0; i < tile_set.tiles.size(); ++i) {
    const TileSetTile& tile = tile_set.tiles[i];
    std::set<int> terrains(tile.peering_bits.begin(), tile.peering_bits.end());
    terrains.insert(tile.terrain);
    terrains.erase(no_terrain);
    std::set<int> sets;
    for (const int terrain : terrains) {
      if (terrain < 0 || terrain >= std::ssize(tile_set.terrains)) {
        fail(ErrorKind::argument, "tile {} has terrain {}, but there are only {} terrains", i,
             terrain, tile_set.terrains.size());
      }
      sets.insert(tile_set.terrains[static_cast<std::size_t>(terrain)].set);
    }
    if (sets.size() > 1) fail(ErrorKind::argument, "tile {} has terrains of several sets", i);
  }
}

}  // namespace ecotone::detail::tiles
