// Scattered items as game objects: their ids, and searches for them.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <system_error>
#include <unordered_set>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/scatter.hpp"
#include "grid/checks.hpp"
#include "grid/clip.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

std::string id_text(std::string_view scatter, Cell cell, int slot) {
  return fmt::format("{}@{},{}/{}", scatter, cell.x, cell.y, slot);
}

/// Takes a separator and the whole number after it off the front of `text`.
bool take_number(std::string_view& text, char separator, std::int32_t& number) {
  if (!text.starts_with(separator)) return false;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc();
}

/// Every cell that may hold an item within the radius. Over a wrap, it holds the nearest copy of
/// each, and perhaps another.
Region cells_around(const Grid& grid, Point point, double radius) {
  const auto reach = [&](double spacing, bool wraps, std::int32_t size) {
    const auto cells = static_cast<std::int64_t>(std::ceil(radius / spacing));
    return (wraps ? std::min<std::int64_t>(cells, size / 2 + 1) : cells) + 1;
  };
  const Cell centre = grid.cell_at(point);
  const std::int64_t x = reach(grid.spacing().x, grid.wraps_x(), grid.size().width);
  const std::int64_t y = reach(grid.spacing().y, grid.wraps_y(), grid.size().height);
  return cells_on_map(grid, centre.x - x, centre.y - y, centre.x + x + 1, centre.y + y + 1);
}

}  // namespace
}  // namespace detail::scene

std::string scatter_id(const WorldView& world, const ScatterItem& item) {
  const Recipe recipe = world.recipe();
  if (item.scatter >= recipe.scatters().size())
    detail::fail(ErrorKind::argument, "the recipe has no scatter {}", int{item.scatter});
  if (item.slot >= limits::scatter_per_cell) {
    detail::fail(ErrorKind::argument, "the slot must be below {}, not {}", limits::scatter_per_cell,
                 int{item.slot});
  }
  return detail::scene::id_text(recipe.scatters()[item.scatter].name,
                                detail::checked_cell(world.grid(), item.cell), item.slot);
}

ScatterKey parse_scatter_id(std::string_view id) {
  using detail::scene::take_number;
  ScatterKey key{std::string(id.substr(0, id.rfind('@')))};
  std::string_view rest = id.substr(key.scatter.size());
  if (!key.scatter.empty() && take_number(rest, '@', key.cell.x) &&
      take_number(rest, ',', key.cell.y) && take_number(rest, '/', key.slot) && rest.empty() &&
      key.slot >= 0 && key.slot < limits::scatter_per_cell) {
    return key;
  }
  detail::fail(ErrorKind::argument,
               "'{}' is not the id of a scattered item, such as 'tree@31,12/2'", id);
}

RemoveScatter remove_scatter_event(std::string_view id, std::optional<int> regrow) {
  ScatterKey key = parse_scatter_id(id);
  return {std::move(key.scatter), key.cell, key.slot, regrow};
}

RestoreScatter restore_scatter_event(std::string_view id) {
  ScatterKey key = parse_scatter_id(id);
  return {std::move(key.scatter), key.cell, key.slot};
}

std::optional<PlacedItem> find_scatter(const WorldView& world, std::string_view id) {
  const Snapshot moment = world.snapshot();
  const Recipe recipe = moment.recipe();
  const ScatterKey key = parse_scatter_id(id);
  const std::size_t scatter = detail::index_of(recipe.scatters(), "scatter", key.scatter);
  const Cell cell = detail::checked_cell(moment.grid(), key.cell);
  for (const PlacedItem& placed : place_scatter(moment, {cell.x, cell.y, 1, 1})) {
    if (placed.item.scatter == scatter && placed.item.slot == key.slot) return placed;
  }
  return std::nullopt;
}

std::vector<NearbyItem> scatter_near(const WorldView& world, Point point, double radius,
                                     const std::vector<std::string>& scatters) {
  using namespace detail;
  if (!(radius >= 0) || radius > limits::radius) {
    fail(radius > 0 ? ErrorKind::limit : ErrorKind::argument,
         "the radius must be from 0 to the limit of {}, not {}", limits::radius, radius);
  }
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Recipe recipe = moment.recipe();
  const Grid grid = moment.grid();
  std::vector<bool> wanted(recipe.scatters().size(), scatters.empty());
  for (const std::string& name : scatters)
    wanted[index_of(recipe.scatters(), "scatter", name)] = true;

  std::vector<NearbyItem> found;
  for (PlacedItem& placed : place_scatter(moment, scene::cells_around(grid, point, radius))) {
    const Point way{placed.at.x - point.x, placed.at.y - point.y};
    const double distance = std::sqrt(way.x * way.x + way.y * way.y);
    if (distance > radius || !wanted[placed.item.scatter]) continue;
    ScatterItem& item = placed.item;
    item.cell = checked_cell(grid, item.cell);
    found.push_back({scene::id_text(recipe.scatters()[item.scatter].name, item.cell, item.slot),
                     placed, distance});
  }
  std::ranges::stable_sort(found, {}, &NearbyItem::distance);
  if (!grid.wraps_x()) return found;
  std::vector<NearbyItem> nearest_copies;
  std::unordered_set<std::string> listed;
  for (NearbyItem& item : found) {
    if (listed.insert(item.id).second) nearest_copies.push_back(std::move(item));
  }
  return nearest_copies;
}

}  // namespace ecotone
