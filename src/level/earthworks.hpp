#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "level/ground.hpp"

namespace ecotone::detail::level {

/// A sea that a field of its own places, and that therefore does not follow the ground.
struct Coast {
  std::string mask{};
  /// The mask's value on land: 0 or 1.
  float land = 1;
  float sea_level = 0;
  /// The most common biome under water.
  std::string sea_biome{};
  /// For each biome, whether it lies mostly under water.
  std::vector<bool> is_water{};
};

/// Collects the events of one stroke on the ground. What a recipe makes of an edit cannot be told
/// from its text, so this tries the events out on a copy of the world.
class Earthworks {
 public:
  Earthworks(const WorldView& world, Ground ground, std::vector<Cell> cells);

  /// The formula in whose units `move_to` works.
  [[nodiscard]] const std::string& height() const;

  /// Gives each cell a new height, and lets the coast follow.
  void move_to(std::span<const float> heights);
  /// Makes water of the cells that are still dry. Throws if the recipe allows none.
  void flood();
  /// Removes what the tools have done to the cells.
  void erase();

  [[nodiscard]] std::vector<Event> events() && { return std::move(events_); }

 private:
  /// The world with the events so far.
  [[nodiscard]] const WorldView& result();
  /// Drops all but the first `count` events.
  void go_back(std::size_t count);

  [[nodiscard]] std::vector<Cell> dry_cells();
  [[nodiscard]] bool has_water_biome(Cell cell);
  void set(const std::string& name, const std::vector<Cell>& cells, float amount);
  void erase(std::span<const std::string> names, const std::vector<Cell>& cells);
  void add(std::span<const double> amounts);
  void search_for(std::span<const float> heights);
  void move_coast(std::span<const float> heights);
  void dig_deeper();
  void pin_sea();
  void unpin_sea(const std::vector<Cell>& cells);

  Snapshot before_;
  Recipe recipe_;
  Ground ground_;
  std::vector<Cell> cells_;
  std::optional<Coast> coast_;
  std::vector<Event> events_;
  /// Made when first needed. It has had the first `tried_` events.
  std::optional<World> trial_;
  std::size_t tried_ = 0;
};

}  // namespace ecotone::detail::level
