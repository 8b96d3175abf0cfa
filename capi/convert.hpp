#pragma once

#include <filesystem>
#include <iterator>
#include <type_traits>
#include <utility>

#include "boundary.hpp"
#include "ecotone/ecotone.hpp"
#include "ecotone_board.h"
#include "ecotone_setup.h"

/// Plain values, between the two languages.
namespace ecotone::c {

inline Cell from_c(ecotone_cell cell) { return {cell.x, cell.y}; }
inline Edge from_c(ecotone_edge edge) { return {from_c(edge.a), from_c(edge.b)}; }
inline Point from_c(ecotone_point point) { return {point.x, point.y}; }
inline Region from_c(ecotone_region region) {
  return {region.x, region.y, region.width, region.height};
}

template <class T>
auto from_c(const T* first, std::size_t count, const char* name) {
  const std::span<const T> theirs = array_of(first, count, name);
  std::vector<decltype(from_c(*first))> ours;
  ours.reserve(count);
  for (const T& item : theirs) ours.push_back(from_c(item));
  return ours;
}

/// `name` is that of the array, and `item` describes one of its texts.
inline std::vector<std::string> texts_of(const char* const* first, std::size_t count,
                                         const char* name, const char* item) {
  std::vector<std::string> texts;
  for (const char* text : array_of(first, count, name)) texts.emplace_back(text_of(text, item));
  return texts;
}

inline std::filesystem::path path_of(const char* file) {
  const std::string_view text = text_of(file, "file");
  return std::u8string(text.begin(), text.end());
}

inline Inputs inputs_of(const ecotone_input* first, std::size_t count) {
  Inputs inputs;
  for (const ecotone_input& input : array_of(first, count, "inputs")) {
    const std::string name(text_of(input.name, "an input's name"));
    const std::span values = array_of(input.values, input.value_count, "an input's values");
    if (!inputs.try_emplace(name, values.begin(), values.end()).second) {
      refuse("the input '" + name + "' is given twice");
    }
  }
  return inputs;
}

/// The entry of one of a recipe's lists.
template <class Info>
const Info& recipe_entry(std::span<const Info> entries, std::int32_t index, const char* name) {
  if (index < 0 || std::cmp_greater_equal(index, entries.size())) {
    refuse("the recipe has no " + std::string(name) + " " + std::to_string(index));
  }
  return entries[static_cast<std::size_t>(index)];
}

/// The caller's buffer, cut to a region. An invalid region is left for the library to report.
template <class T>
std::span<T> room_over(ecotone_region region, T* out, std::size_t capacity) {
  const bool possible = region.width >= 0 && region.height >= 0 &&
                        std::int64_t{region.width} * region.height <= limits::map_cells;
  return room_for(possible ? from_c(region).area() : 0, out, capacity);
}

template <class Number>
  requires std::is_arithmetic_v<Number>
Number to_c(Number number) {
  return number;
}
inline std::uint8_t to_c(std::byte byte) { return std::to_integer<std::uint8_t>(byte); }
inline const char* to_c(const std::string& text) { return text.c_str(); }
inline ecotone_cell to_c(Cell cell) { return {cell.x, cell.y}; }
inline ecotone_edge to_c(Edge edge) { return {to_c(edge.a), to_c(edge.b)}; }
inline ecotone_point to_c(Point point) { return {point.x, point.y}; }
inline ecotone_vec3 to_c(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline ecotone_region to_c(Region region) {
  return {region.x, region.y, region.width, region.height};
}
inline ecotone_grid to_c(const Grid& grid) {
  return {static_cast<std::int32_t>(grid.shape()), static_cast<std::int32_t>(grid.wrap()),
          grid.size().width, grid.size().height};
}
inline ecotone_material_mix to_c(const MaterialMix& mix) {
  return {{mix.materials[0], mix.materials[1], mix.materials[2]},
          {mix.weights[0], mix.weights[1], mix.weights[2]}};
}
inline ecotone_scatter_item to_c(const ScatterItem& item) {
  return {to_c(item.cell), item.scatter,  item.slot, item.offset_x,
          item.offset_y,   item.rotation, item.scale};
}
inline ecotone_placed_item to_c(const PlacedItem& placed) {
  const auto& [item, at, height, scale, tint, snow] = placed;
  return {to_c(item), to_c(at), height, scale, {tint[0], tint[1], tint[2]}, snow};
}
inline ecotone_nearby_item to_c(const NearbyItem& nearby) {
  return {to_c(nearby.placed), nearby.distance};
}
inline ecotone_bridge to_c(const Bridge& bridge) {
  return {to_c(bridge.position), to_c(bridge.direction), to_c(bridge.road),
          static_cast<std::int32_t>(bridge.kind), bridge.length};
}
inline ecotone_navigation_link to_c(const NavigationLink& link) {
  return {to_c(link.from), to_c(link.to)};
}
inline ecotone_class_change to_c(const ClassChange& change) {
  return {to_c(change.cell), static_cast<std::int32_t>(change.cell_class), change.from.index(),
          change.to.index()};
}
inline ecotone_edge_change to_c(const EdgeChange& change) {
  return {to_c(change.edge), static_cast<std::int32_t>(change.kind), change.added};
}
inline ecotone_biome_change to_c(const BiomeChange& change) {
  return {to_c(change.cell), change.from.index(), change.to.index()};
}
inline ecotone_capture to_c(const Capture& capture) {
  return {to_c(capture.cell), static_cast<std::int32_t>(capture.layer), capture.from, capture.to};
}
inline ecotone_reached_cell to_c(const ReachedCell& reached) {
  return {to_c(reached.cell), reached.cost};
}
inline ecotone_turn_step to_c(const TurnStep& step) {
  return {to_c(step.cell), step.turn, step.moves_left, step.cost};
}
inline ecotone_scored_cell to_c(const ScoredCell& scored) {
  return {to_c(scored.cell), scored.score};
}
inline ecotone_resource to_c(const Resource& resource) {
  return {to_c(resource.cell), static_cast<std::int32_t>(resource.kind)};
}
inline ecotone_loss to_c(const Loss& loss) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the kind's name is a literal
  return {to_string(loss.kind).data(), loss.name.c_str(), loss.text.c_str(), loss.count};
}

/// Copies what `read` returns for each cell of a region. The buffer is checked first.
template <class T, class Read>
ecotone_status fill_over(ecotone_region region, T* out, std::size_t capacity,
                         const Read& read) noexcept {
  return guarded([&] {
    const std::span room = room_over(region, out, capacity);
    std::ranges::copy(read(from_c(region)), room.begin());
  });
}

/// Gives the caller what `find` returns, by the rule for lists.
template <class T, class Find>
ecotone_status list(T* out, std::size_t capacity, std::size_t* count, const Find& find) noexcept {
  return guarded([&] {
    required(count, "count") = 0;
    array_of(out, capacity, "out");
    const auto& items = find();
    *count = std::size(items);
    if (out == nullptr) return;
    std::ranges::transform(items, room_for(*count, out, capacity).begin(), [](const auto& item) {
      if constexpr (std::is_same_v<decltype(item), const T&>) {
        return item;
      } else {
        return to_c(item);
      }
    });
  });
}

inline std::vector<ecotone_border_point> border_points(const std::vector<Border>& borders) {
  std::vector<ecotone_border_point> points;
  std::int32_t index = 0;
  for (const Border& border : borders) {
    for (const Point point : border.points) points.push_back({to_c(point), index, border.owner});
    if (border.closed) points.push_back({to_c(border.points.front()), index, border.owner});
    ++index;
  }
  return points;
}

}  // namespace ecotone::c
