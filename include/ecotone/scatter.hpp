#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/event.hpp"
#include "ecotone/look.hpp"
#include "ecotone/world_view.hpp"

/// Scattered items as game objects: ids, searches, and the events that remove them.
namespace ecotone {

/// What an item's id holds.
struct ScatterKey {
  /// The name of a `[scatter.NAME]`.
  std::string scatter{};
  Cell cell{};
  int slot = 0;

  friend bool operator==(const ScatterKey&, const ScatterKey&) = default;
};

/// Text such as "tree@31,12/2". It names the same item on every peer and over saves, and over
/// patches that keep the scatter's name.
[[nodiscard]] std::string scatter_id(const WorldView& world, const ScatterItem& item);
/// Throws if the text is not an id. It does not check that a world has the item.
[[nodiscard]] ScatterKey parse_scatter_id(std::string_view id);

/// The event that removes the item, for good or for `regrow` ticks.
[[nodiscard]] RemoveScatter remove_scatter_event(std::string_view id,
                                                 std::optional<int> regrow = std::nullopt);
[[nodiscard]] RestoreScatter restore_scatter_event(std::string_view id);

/// The item as it is drawn, or nothing if it is not there now.
[[nodiscard]] std::optional<PlacedItem> find_scatter(const WorldView& world, std::string_view id);

struct NearbyItem {
  std::string id{};
  /// Its cell is on the map. Across a wrap, `at` is the copy of its position nearest to the point.
  PlacedItem placed{};
  /// On the map, in cells.
  double distance = 0;
};

/// The items that are drawn within `radius` cells of a point, nearest first. `scatters` names the
/// kinds to list; empty lists all. The radius is at most `limits::radius`.
[[nodiscard]] std::vector<NearbyItem> scatter_near(const WorldView& world, Point point,
                                                   double radius,
                                                   const std::vector<std::string>& scatters = {});

}  // namespace ecotone
