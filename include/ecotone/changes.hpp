#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone {

struct BiomeChange {
  Cell cell;
  Biome from;
  Biome to;
};

struct ClassChange {
  Cell cell;
  /// An index into `Recipe::classes()`.
  std::size_t cell_class;
  Biome from;
  Biome to;
};

struct EdgeChange {
  Edge edge{};
  /// An index into `Recipe::edges()`.
  std::size_t kind = 0;
  /// False if the edge is gone.
  bool added = false;

  friend bool operator==(const EdgeChange&, const EdgeChange&) = default;
};

struct Capture {
  Cell cell{};
  /// An index into `Recipe::layers()`.
  std::size_t layer = 0;
  int from = nobody;
  int to = nobody;
};

/// What a variable may have changed in every chunk of an infinite world, which no list can hold.
struct Everywhere {
  bool biomes = false;
  bool materials = false;
  bool heights = false;
  bool water = false;
  bool scatter = false;
  bool classes = false;
  bool edges = false;

  [[nodiscard]] bool any() const { return *this != Everywhere{}; }
  friend bool operator==(const Everywhere&, const Everywhere&) = default;
};

/// The difference between two moments of a world, chunk by chunk. A cell that changed and changed
/// back is not listed.
struct Changes {
  std::vector<BiomeChange> biomes{};
  std::vector<Capture> captures{};
  std::vector<ClassChange> classes{};
  /// Each edge once, as in `WorldView::edges`.
  std::vector<EdgeChange> edges{};

  /// The chunks to read again, because one of their inputs has changed.
  std::vector<Region> stale_materials{};
  /// Height, hills, mountains or water level.
  std::vector<Region> stale_heights{};
  /// The water level, or the width or course of a river, through cells or along edges.
  std::vector<Region> stale_water{};
  /// For `WorldView::read_scatter`.
  std::vector<Region> stale_scatter{};
  /// For `place_scatter`, which also depends on the ground, rivers and snow.
  std::vector<Region> stale_placed_scatter{};
  /// Read these again in every chunk that you use. The lists above then cover only the chunks that
  /// the game has changed. Always false on a finite map.
  Everywhere everywhere{};

  /// The recipe, seed or inputs differ: everything is stale, and the lists above are empty.
  bool everything = false;
  /// Why queued events were dropped: a later call had removed their source, or taken their id.
  /// After a patch with `allow_loss`, what it discarded.
  std::vector<std::string> dropped_events{};
  /// After a patch: the overrides that the world kept, where the patch has another value.
  std::vector<std::string> kept_overrides{};
};

[[nodiscard]] Changes changes_between(const WorldView& before, const WorldView& after);

/// The chunks in which a formula may differ between two moments; nothing if any chunk may. It may
/// be a step formula, whose steps count for the cell that they enter.
[[nodiscard]] std::optional<std::vector<Region>> stale_between(const WorldView& before,
                                                               const WorldView& after,
                                                               std::string_view formula);

/// The chunks in which a player's fog differs between two moments.
[[nodiscard]] std::vector<Region> fog_between(const WorldView& before, const WorldView& after,
                                              int player);

}  // namespace ecotone
