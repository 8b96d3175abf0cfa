#pragma once

#include <array>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/event.hpp"

namespace ecotone::test {

/// Valid events of every kind for `dense_recipe`, crowded around borders of chunks and the map.
class RandomEvents {
 public:
  /// `variable` names one to set now and then, if the recipe has `dense_variables`.
  RandomEvents(Region area, unsigned seed, std::string variable = {})
      : area_(area), random_(seed), variable_(std::move(variable)) {}

  /// From now on, also makes the events and brushes of `dense_board`, for a map with this grid.
  void add_board(const Grid& grid) { board_ = grid; }

  std::vector<Event> next_tick() {
    std::vector<Event> events(below(board_ ? 9 : 4));
    for (Event& event : events) event = board_ && below(5) < 3 ? next_on_board(*board_) : next();
    return events;
  }

 private:
  int below(std::size_t end) { return static_cast<int>(random_() % end); }
  double between(double low, double high) { return low + (high - low) * below(1001) / 1000; }

  Cell cell() {
    const auto along = [&](int size) {
      return below(3) == 0 ? below(size) : (below(2) * 64 + below(7) - 3 + 4 * size) % size;
    };
    return {area_.x + along(area_.width), area_.y + along(area_.height)};
  }

  std::vector<Cell> route() {
    return below(5) == 0 ? std::vector{cell(), cell(), cell()} : std::vector{cell()};
  }
  std::string kind() { return std::array{"spring", "town", "crypt", "storm"}[below(4)]; }

  SourceOptions options() {
    SourceOptions options{.owner = below(4) - 1,
                          .strength = below(20) == 0 ? 900 : between(-0.5, 2)};
    if (below(3) == 0) options.radius = between(0, 11);
    return options;
  }

  Event next() {
    if (!variable_.empty() && below(5) == 0)
      return SetVariable{variable_, below(4) == 0 ? 0 : static_cast<float>(between(-0.3, 0.3))};
    const int choice = below(ids_.empty() ? 8 : 12);
    if (choice < 3) {
      AddSource add{kind(), route(), options()};
      add.options.id = ids_.emplace_back("source " + std::to_string(added_++));
      return add;
    }
    if (choice == 3) return Pulse{kind(), route(), options()};
    if (choice <= 5) {
      return Edit{std::array{"ground", "water", "rot"}[below(3)],
                  cell(),
                  between(0, 6),
                  static_cast<EditMode>(below(3)),
                  static_cast<float>(between(-0.3, 1)),
                  static_cast<Falloff>(below(4))};
    }
    if (choice == 6) return Pin{below(2) == 0 ? "lake" : "bog", cell(), between(0, 3)};
    if (choice == 7) return Unpin{cell(), between(0, 9)};
    const auto id = ids_.begin() + below(ids_.size());
    if (choice <= 9) return ChangeSource{.id = *id, .route = route()};
    if (choice == 10) return ChangeSource{*id, {}, below(4) - 1, between(0, 2), between(0, 9)};
    RemoveSource remove{*id};
    ids_.erase(id);
    return remove;
  }

  /// A walk between neighbours, of two cells or more.
  std::vector<Cell> walk(const Grid& grid, bool diagonals) {
    std::vector<Cell> cells{cell()};
    const std::size_t length = 2 + random_() % 7;
    while (cells.size() < length) {
      const int direction = below(grid.directions());
      const std::optional<Cell> next = grid.neighbour(cells.back(), direction);
      const bool allowed = diagonals || grid.directions() == 6 || direction % 2 == 0;
      if (next && allowed && area_.contains(*next)) cells.push_back(*next);
    }
    return cells;
  }

  template <class Kind>
  Kind brushed(const Grid& grid, Kind event) {
    const int place = below(3);
    if (place == 0) event.at = cell();
    if (place == 1) event.along = below(2) == 0 ? walk(grid, true) : std::vector{cell(), cell()};
    if (place == 2) event.cells = std::vector{cell(), cell(), cell()};
    event.radius = below(3) == 0 ? 0 : between(0, 3.5);
    event.brush = static_cast<Brush>(below(2));
    return event;
  }

  template <class Kind>
  Kind with_edges(const Grid& grid, Kind event) {
    event.kind = std::array{"road", "trail", "wall", "wall", "ledge", "hedge"}[below(6)];
    const bool link = event.kind == "road" || event.kind == "trail";
    const int place = below(link ? 2 : 4);
    const std::vector<Cell> cells = walk(grid, link || place == 0);
    if (place == 0) event.along = cells;
    if (place == 0 && below(3) == 0) event.along.push_back(cell());
    for (std::size_t i = 1; place == 1 && i < cells.size(); i += 2)
      event.between.push_back({cells[i - 1], cells[i]});
    if (place >= 2) event.around = cells;
    return event;
  }

  Event next_on_board(const Grid& grid) {
    const auto amount = [&] { return static_cast<float>(between(-0.3, 1)); };
    constexpr std::array<std::array<const char*, 2>, 7> pins{{{"", "farm"},
                                                              {"", "wood"},
                                                              {"use", "market"},
                                                              {"relief", "flat"},
                                                              {"relief", "crag"},
                                                              {"cover", "bare"},
                                                              {"cover", "grove"}}};
    const auto [cell_class, member] = pins[below(pins.size())];
    switch (below(14)) {
      case 0:
      case 1: {
        Edit edit = brushed(grid, Edit{.name = below(2) == 0 ? "ground" : "water",
                                       .mode = static_cast<EditMode>(below(3)),
                                       .amount = amount(),
                                       .falloff = static_cast<Falloff>(below(4))});
        if (edit.along && below(3) > 0) edit.end_amount = amount();
        return edit;
      }
      case 2:
      case 3: return brushed(grid, Pin{.biome = member, .cell_class = cell_class});
      case 4: return brushed(grid, Unpin{.cell_class = cell_class});
      case 5: return brushed(grid, Claim{.layer = "realm", .owner = below(4) - 1});
      case 6: return brushed(grid, Unclaim{.layer = "realm"});
      case 7:
      case 8:
      case 9: return with_edges(grid, LayEdges{});
      case 10:
      case 11: return with_edges(grid, ClearEdges{.mode = static_cast<ClearMode>(below(2))});
      default: break;
    }
    // The same few trees, so that one event often overrides another.
    if (below(3) == 0) tree_ = cell();
    if (below(4) == 0) return RestoreScatter{"tree", tree_, below(2)};
    return RemoveScatter{"tree", tree_, below(2),
                         below(3) == 0 ? std::nullopt : std::optional(1 + below(9))};
  }

  Region area_;
  std::optional<Grid> board_;
  Cell tree_{area_.x, area_.y};
  std::mt19937 random_;
  std::string variable_;
  std::vector<std::string> ids_;
  int added_ = 0;
};

}  // namespace ecotone::test
