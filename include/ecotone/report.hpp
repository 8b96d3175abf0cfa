#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/world_view.hpp"

/// How a map has turned out, in numbers that can be compared between seeds.
namespace ecotone {

struct PlayerReport {
  Cell start{};
  float score = 0;
  /// Nothing if the starts have no teams.
  std::optional<int> team{};
  /// An index into `MapReport::landmasses`; nothing for a start that is not on land.
  std::optional<std::size_t> landmass{};
  /// The cells of land that are fewer steps over land from this start than from any other.
  std::size_t land = 0;
  /// For each of `Recipe::resources()`, how many lie on that land or in the water beside it.
  std::vector<int> resources{};
  /// The grid distance to the nearest start that is not a teammate's, if there is one.
  std::optional<double> rival_distance{};
};

/// Cells that are out of play count nowhere.
struct MapReport {
  std::size_t cells = 0;
  /// The cells of each connected piece of land, largest first.
  std::vector<std::size_t> landmasses{};
  /// The cells of each of `Recipe::biomes()`.
  std::vector<std::size_t> biomes{};
  /// Empty if there are no fair starts, and `failure` then says why.
  std::vector<PlayerReport> players{};
  std::string failure{};
};

/// `land` is a formula; empty means ground that is not under water. With 0 players, no starts are
/// chosen. The map must be finite.
[[nodiscard]] MapReport report_map(const WorldView& world, int players, std::string_view land = {});

}  // namespace ecotone
