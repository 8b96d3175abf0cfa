// A cell's water level is the height of the highest point on its lowest way to an outlet. That is a
// shortest-path problem, and it is repaired as in Ramalingam and Reps (1996), in one sweep from low
// levels to high. A cell whose old way is blocked is "cut off" until the sweep finds it a new one.
// Cells upstream are cut off only if the sweep reaches their level first, so a dam costs the lake
// that it makes, not the whole catchment.

#include "landform/level_update.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <tuple>

namespace ecotone::detail::landform {
namespace {

class LevelSweep {
 public:
  LevelSweep(const MapGraph& map, const ChangedRelief& relief, const ChunkedMap<Slot>& downstream,
             Map& level)
      : map_(map),
        relief_(relief),
        downstream_(downstream),
        level_(level),
        status_(level.layout()) {}

  std::vector<Slot> run() && {
    start();
    while (!tasks_.empty()) {
      const auto [level, action, cell] = tasks_.top();
      tasks_.pop();
      if (action == Action::check) {
        check(cell);
      } else {
        settle(cell, level);
      }
    }
    return std::move(changed_);
  }

 private:
  enum Status : std::uint8_t { untouched, cut_off, settled };
  /// At one level checks come first, so that every level at or below the sweep can be trusted.
  enum class Action : std::uint8_t { check, settle };
  using Task = std::tuple<float, Action, Slot>;

  static constexpr float no_way = std::numeric_limits<float>::infinity();

  void start() {
    std::vector<Slot> blocked;
    const auto block = [&](Slot cell) {
      if (!is_sea(cell) && status_.mark(cell, cut_off)) blocked.push_back(cell);
    };
    for (const Slot cell : relief_.new_coasts) {
      if (is_sea(cell)) set_level(cell, relief_.base);
      block(cell);
      for (const Link link : map_.links(cell)) block(cell + link.offset);
    }
    // Raised ground is taken to be dry. On a slope it mostly is, and then the old ways still lead
    // down and nothing is cut off.
    std::vector<Slot> raised;
    std::vector<Slot> others;
    for (const Slot cell : relief_.new_heights) {
      if (is_sea(cell)) continue;
      const float height = relief_.height[cell];
      (height > level_[cell] ? raised : others).push_back(cell);
      if (height > level_[cell]) set_level(cell, height);
    }
    for (const Slot cell : raised) {
      const float level = level_[cell];
      if (level_[downstream_[cell]] > level) block(cell);
      for (const Link link : map_.links(cell)) {
        const Slot other = cell + link.offset;
        if (downstream_[other] == cell && level_[other] < level) block(other);
      }
    }
    for (const Slot cell : blocked) look_around(cell);
    for (const Slot cell : others) {
      if (status_[cell] == untouched) offer(cell, best_level(cell));
    }
  }

  [[nodiscard]] bool is_sea(Slot cell) const { return relief_.sea[cell] != 0; }

  /// The lowest level that the cell can have by way of a neighbour that is not cut off.
  [[nodiscard]] float best_level(Slot cell) const {
    float lowest = map_.on_open_border(cell) || relief_.sinks.has(cell) ? relief_.base : no_way;
    // The sea is at the base level, so it needs no rule of its own.
    for (const Link link : map_.links(cell)) {
      const Slot other = cell + link.offset;
      if (status_[other] != cut_off) lowest = std::min(lowest, level_[other]);
    }
    return std::max(lowest, relief_.height[cell]);
  }

  [[nodiscard]] bool improves(Slot cell, float level) const {
    return level != no_way && (status_[cell] == cut_off || level < level_[cell]);
  }

  void offer(Slot cell, float level) {
    if (improves(cell, level)) tasks_.emplace(level, Action::settle, cell);
  }

  /// For a cell that has just been cut off.
  void look_around(Slot cell) {
    offer(cell, best_level(cell));
    for (const Link link : map_.links(cell)) {
      const Slot other = cell + link.offset;
      if (downstream_[other] == cell && status_[other] == untouched && !is_sea(other))
        tasks_.emplace(level_[other], Action::check, other);
    }
  }

  void check(Slot cell) {
    if (status_[cell] != untouched || status_[downstream_[cell]] != cut_off) return;
    status_.set(cell, cut_off);
    look_around(cell);
  }

  void settle(Slot cell, float offered) {
    if (!improves(cell, offered)) return;
    // The neighbour that made the offer may have been cut off since.
    const float level = best_level(cell);
    if (level > offered) return offer(cell, level);
    status_.set(cell, settled);
    set_level(cell, level);
    for (const Link link : map_.links(cell)) {
      const Slot other = cell + link.offset;
      if (status_[other] != settled && !is_sea(other))
        offer(other, std::max(level, relief_.height[other]));
    }
  }

  void set_level(Slot cell, float level) {
    if (level_[cell] == level) return;
    level_.set(cell, level);
    changed_.push_back(cell);
  }

  const MapGraph& map_;
  const ChangedRelief& relief_;
  const ChunkedMap<Slot>& downstream_;
  MapEditor<float> level_;
  CellBytes status_;
  std::priority_queue<Task, std::vector<Task>, std::greater<>> tasks_;
  std::vector<Slot> changed_;
};

}  // namespace

std::vector<Slot> update_levels(const MapGraph& map, const ChangedRelief& relief,
                                const ChunkedMap<Slot>& downstream, Map& level) {
  return LevelSweep(map, relief, downstream, level).run();
}

}  // namespace ecotone::detail::landform
