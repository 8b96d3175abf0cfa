#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ecotone/world_view.hpp"
#include "grid/map_rect.hpp"
#include "strategy/change_log.hpp"
#include "strategy/clearance.hpp"
#include "strategy/stale_parts.hpp"
#include "strategy/step_costs.hpp"

namespace ecotone::detail::strategy {

/// A cell of a `StepGraph`. Nodes are numbered row by row, inside a rim of blocked ones.
using NodeIndex = std::int32_t;

/// Borders of a rect: west, east, north and south.
using Sides = std::bitset<4>;

/// Whether a region is small enough for a `StepGraph`.
[[nodiscard]] bool can_search(Region region);

/// How the step costs changed in an update.
struct LandChange {
  /// No path has become cheaper by more than this; `no_path` if a step has become possible.
  PathCost saving = 0;
  /// The nodes that the cheaper steps enter. It stops growing once it has more than `most_listed`.
  std::vector<NodeIndex> cheaper_nodes{};
  static constexpr std::size_t most_listed = 256;
  bool some_costlier = false;
  /// A step has become possible or impossible.
  bool barriers = false;

  /// Notes one cost's change, where 0 is impossible. Returns what that saves.
  PathCost note(PathCost was, PathCost now);
  void add_saving(NodeIndex entered, PathCost more) {
    if (more == 0) return;
    saving = more < no_path - saving ? saving + more : no_path;
    if (cheaper_nodes.size() <= most_listed) cheaper_nodes.push_back(entered);
  }
};

/// How a graph keeps its steps. The commonest cases have loops of their own.
enum class StepLayout : std::uint8_t { hex_cells, hex_steps, square_cells, other };

/// What each step within a rect costs one movement. If that depends only on the cell entered, it
/// keeps a cost for each cell. Otherwise it keeps a table of steps, which may be one-way.
class StepGraph {
 public:
  /// Doubled coordinates: on hexes, `along` counts half cells along a row. On squares, x and y.
  struct Position {
    std::int32_t along = 0;
    std::int32_t across = 0;
  };

  StepGraph(const Snapshot& world, MovementInfo movement, const MapRect& rect);

  /// Notes what differs in the snapshot, but leaves it stale until it is refreshed. False if the
  /// snapshot is of another world: build a new graph.
  [[nodiscard]] bool update(const Snapshot& world) { return stale_.update(world, movement_); }
  [[nodiscard]] bool stale() const { return !stale_.empty(); }
  /// Rereads the steps into the nodes within `radius` columns and rows of this one.
  [[nodiscard]] LandChange refresh(NodeIndex centre, std::int32_t radius);
  [[nodiscard]] ChangeLog& log() { return log_; }

  [[nodiscard]] const MapRect& rect() const { return rect_; }
  [[nodiscard]] NodeIndex size() const { return static_cast<NodeIndex>(costs_.size()); }
  [[nodiscard]] std::optional<NodeIndex> node(Cell cell) const { return node(rect_, cell); }
  /// The same for a graph that is gone.
  [[nodiscard]] static std::optional<NodeIndex> node(const MapRect& rect, Cell cell) {
    const Region region = rect.region();
    // Wrapping is slow, and steering looks up several cells for each unit.
    if (!region.contains(cell)) {
      const std::optional<std::size_t> wrapped = rect.index(cell);
      if (!wrapped) return std::nullopt;
      cell = region.cell(*wrapped);
    }
    return (cell.y - region.y + 1) * (region.width + 2) + (cell.x - region.x + 1);
  }
  /// The nodes of a row, with the rim.
  [[nodiscard]] NodeIndex stride() const { return stride_; }
  /// The rim's is 0.
  [[nodiscard]] std::int32_t row(NodeIndex node) const {
    // Exact, and quicker than dividing: the error is far below half a column.
    return static_cast<std::int32_t>((node + 0.5) * per_stride_);
  }
  /// Where a node lies in arrays over the rect; nothing on the rim.
  [[nodiscard]] std::optional<std::size_t> index(NodeIndex node) const;
  [[nodiscard]] Cell cell(NodeIndex node) const {
    const std::int32_t y = row(node) - 1;
    const std::int32_t x = node - (y + 1) * stride_ - 1;
    const Cell unwrapped{rect_.region().x + x, rect_.region().y + y};
    return crosses_border_ ? *rect_.grid().wrapped(unwrapped) : unwrapped;
  }

  [[nodiscard]] bool open(NodeIndex node) const { return costs_[node] != 0; }
  /// Whether a node is open, and the unit's clearance fits there.
  [[nodiscard]] bool roomy(NodeIndex node) const {
    return open(node) && (tight_.empty() || !tight_[node]);
  }
  /// The borders of the rect on which a node lies.
  [[nodiscard]] Sides borders(NodeIndex node) const { return kinds_[node] / west; }
  /// The same, but none if the node is blocked.
  [[nodiscard]] Sides exits(NodeIndex node) const { return open(node) ? borders(node) : 0; }
  /// The base-2 logarithm of a typical step's cost.
  [[nodiscard]] int typical_cost_bits() const { return typical_cost_bits_; }
  /// No step costs less, and none more.
  [[nodiscard]] PathCost least_step() const { return least_step_; }
  [[nodiscard]] PathCost greatest_step() const { return greatest_step_; }
  /// Whether all straight steps have always cost the same, so that each path costs as much both
  /// ways.
  [[nodiscard]] bool uniform() const {
    return table_.empty() && greatest_step_ == at_most(least_step_);
  }
  /// Between open nodes.
  [[nodiscard]] bool has_one_way_steps() const;

  [[nodiscard]] Simd simd() const;
  [[nodiscard]] StepLayout layout() const { return layout_; }
  [[nodiscard]] int directions() const { return directions_; }
  [[nodiscard]] int reverse(int direction) const {
    const int half = directions_ / 2;
    return direction < half ? direction + half : direction - half;
  }
  /// It may be on the rim.
  [[nodiscard]] NodeIndex neighbour(NodeIndex node, int direction) const {
    return node + offsets_[kinds_[node]][direction];
  }
  /// Of the step that leaves a node in this direction; 0 if it is impossible.
  [[nodiscard]] PathCost step_cost(NodeIndex from, int direction) const {
    const NodeIndex* offsets = offsets_[kinds_[from]].data();
    const NodeIndex to = from + offsets[direction];
    if (!open(to) || cuts_corner(from, offsets, direction)) return 0;
    return table_.empty() ? entry_cost(to, direction) : table_cost(slot(from, direction));
  }
  [[nodiscard]] bool ends_turn(NodeIndex from, int direction) const {
    return !ends_turn_.empty() &&
           has_direction(ends_turn_[neighbour(from, direction)], reverse(direction));
  }

  /// Calls `visit(to, cost)` for each step from a node, which may itself be blocked.
  template <class Visit>
  void for_each_step_from(NodeIndex from, Visit visit) const {
    const NodeIndex* offsets = offsets_[kinds_[from]].data();
    const float* costs = costs_.data();
    if (layout_ == StepLayout::hex_cells) {
      for (int i = 0; i < 6; ++i) {
        const NodeIndex to = from + offsets[i];
        if (const float cost = costs[to]; cost != 0) visit(to, static_cast<PathCost>(cost));
      }
    } else if (layout_ == StepLayout::hex_steps) {
      const std::uint32_t* steps = &table_[slot(from, 0)];
      for (int i = 0; i < 6; ++i) {
        const NodeIndex to = from + offsets[i];
        if (steps[i] != 0 && costs[to] != 0) visit(to, PathCost{steps[i]});
      }
    } else {
      for (int i = 0; i < directions_; ++i) {
        if (const PathCost cost = step_cost(from, i)) visit(from + offsets[i], cost);
      }
    }
  }

  /// Calls `visit(from, cost)` for each step into a node, also from blocked ones and the rim.
  template <class Visit>
  void for_each_step_into(NodeIndex to, Visit visit) const {
    if (!open(to)) return;
    const NodeIndex* offsets = offsets_[kinds_[to]].data();
    for (int i = 0; i < directions_; ++i) {
      if (cuts_corner(to, offsets, i)) continue;
      const NodeIndex from = to + offsets[i];
      const PathCost cost = table_.empty() ? entry_cost(to, i) : table_cost(slot(from, reverse(i)));
      if (cost != 0) visit(from, cost);
    }
  }

  [[nodiscard]] Position position(NodeIndex node) const {
    const std::int32_t row = this->row(node);
    const std::int32_t column = node - row * stride_;
    const std::int32_t shift = kinds_[node] & shifted;
    if (shape_ == GridShape::square) return {column, row};
    return shape_ == GridShape::hex ? Position{2 * column + shift, row}
                                    : Position{2 * row + shift, column};
  }

  /// The shortest offset between two positions, which may cross a wrapping border.
  [[nodiscard]] Position between(Position from, Position to) const {
    const auto shortest = [](std::int32_t offset, std::int32_t period) {
      return 2 * offset > period ? offset - period
                                 : (2 * offset < -period ? offset + period : offset);
    };
    return {shortest(to.along - from.along, period_.along),
            shortest(to.across - from.across, period_.across)};
  }
  /// The position one step on. It is not wrapped, which `between` allows for.
  [[nodiscard]] Position moved(Position from, int direction) const {
    return {from.along + moves_[direction].along, from.across + moves_[direction].across};
  }
  /// The square of an offset's length on the map, times four.
  [[nodiscard]] std::int64_t squared_length(Position offset) const {
    const std::int64_t along = std::int64_t{offset.along} * offset.along;
    const std::int64_t across = std::int64_t{offset.across} * offset.across;
    return shape_ == GridShape::square ? 4 * (along + across) : along + 3 * across;
  }
  /// Proportional to a node's distance from the line that leaves `origin` along `line`.
  [[nodiscard]] std::int64_t distance_from_line(NodeIndex node, Position origin,
                                                Position line) const {
    const Position offset = between(origin, position(node));
    return std::abs(std::int64_t{offset.along} * line.across -
                    std::int64_t{offset.across} * line.along);
  }

  /// How many steps it takes from a node to a position, with nothing in the way.
  [[nodiscard]] std::int64_t steps_apart(NodeIndex from, Position to) const {
    return least_cost(from, to, 1);
  }
  /// A lower bound on the cost from a node to a position.
  [[nodiscard]] PathCost least_cost(NodeIndex from, Position to) const {
    return least_cost(from, to, least_step_);
  }
  /// The same, where no straight step costs less than `step`.
  [[nodiscard]] PathCost least_cost(NodeIndex from, Position to, PathCost step) const {
    const Position offset = between(position(from), to);
    const std::int32_t along = std::abs(offset.along);
    const std::int32_t across = std::abs(offset.across);
    if (shape_ != GridShape::square) return step * std::max(across, (along + across) >> 1);
    return step * std::max(along, across) + (diagonal_cost(step) - step) * std::min(along, across);
  }

  /// Blocks some cells until it is destroyed.
  class Occupation {
   public:
    Occupation(StepGraph& graph, std::span<const Cell> cells);
    Occupation(const Occupation&) = delete;
    Occupation& operator=(const Occupation&) = delete;
    ~Occupation();

   private:
    StepGraph& graph_;
    std::vector<std::pair<NodeIndex, float>> hidden_;
  };

 private:
  template <StepLayout, int>
  friend class StepLists;
  friend struct StepRow;

  /// The bits of a node's kind, which decides where its neighbours are.
  enum Kind : std::uint8_t { shifted = 1, west = 2, east = 4, north = 8, south = 16 };

  [[nodiscard]] bool diagonal(int direction) const {
    return directions_ == 8 && direction % 2 != 0;
  }
  /// A path enters a cell once, at worst by a diagonal step, whose cost is rounded.
  [[nodiscard]] PathCost at_most(PathCost straight) const {
    return directions_ == 8 && straight != 0 ? diagonal_cost(straight) + 1 : straight;
  }
  /// Whether a diagonal step passes a blocked cell. The table leaves this out, because it also
  /// depends on the `Occupation`.
  [[nodiscard]] bool cuts_corner(NodeIndex end, const NodeIndex* offsets, int direction) const {
    return diagonal(direction) &&
           !(open(end + offsets[direction - 1]) && open(end + offsets[(direction + 1) % 8])) &&
           !follows_edge(end, end + offsets[direction], direction);
  }
  /// A rail or a bridge runs between cells that are blocked, so those must not stop a step on it.
  [[nodiscard]] bool follows_edge(NodeIndex end, NodeIndex other, int direction) const {
    return !by_edge_.empty() && (has_direction(by_edge_[end], direction) ||
                                 has_direction(by_edge_[other], reverse(direction)));
  }
  [[nodiscard]] PathCost entry_cost(NodeIndex to, int direction) const {
    const auto straight = static_cast<PathCost>(costs_[to]);
    return diagonal(direction) ? diagonal_cost(straight) : straight;
  }
  [[nodiscard]] std::size_t slot(NodeIndex from, int direction) const {
    return static_cast<std::size_t>(from) * static_cast<std::size_t>(directions_) +
           static_cast<std::size_t>(direction);
  }
  [[nodiscard]] PathCost table_cost(std::size_t at) const {
    return table_[at] + (high_bits_.empty() ? 0 : PathCost{high_bits_[at]} << 32);
  }
  void set_table_cost(std::size_t at, PathCost cost);

  void link_nodes();
  /// `part` counts from the rect's first cell.
  void read(const Snapshot& world, Region part, LandChange& change);
  void read_cells(const Snapshot& world, Region part, LandChange& change);
  void read_table(const Snapshot& world, Region part, LandChange& change);
  void find_typical_cost();

  MovementInfo movement_;
  MapRect rect_;
  GridShape shape_;
  /// Whether the rect goes on past a wrapping border of the map.
  bool crosses_border_ = false;
  std::optional<Clearance> clearance_;
  std::int32_t stride_;
  double per_stride_;
  int directions_;
  StepLayout layout_ = StepLayout::other;
  /// Far more than the rect's size where it does not wrap.
  Position period_;
  std::array<std::array<NodeIndex, 8>, 32> offsets_{};
  std::array<Position, 8> moves_{};
  std::vector<std::uint8_t> kinds_;
  /// In `path_cost_unit`s; 0 where blocked. With a table, 1 wherever it is open.
  std::vector<float> costs_;
  /// The low 32 bits of each step's cost, by the node left and then direction. May be empty.
  std::vector<std::uint32_t> table_;
  /// The rest. Empty until a step costs 256 or more.
  std::vector<std::uint16_t> high_bits_;
  /// As in `StepCosts`. Empty for a movement without the rule.
  std::vector<std::uint8_t> ends_turn_;
  std::vector<std::uint8_t> by_edge_;
  std::vector<bool> tight_;
  /// Bounds that only widen, so that a small change needs no scan of the whole rect.
  PathCost least_step_;
  PathCost greatest_step_ = 0;
  int typical_cost_bits_ = 0;
  StaleParts stale_;
  ChangeLog log_;
};

}  // namespace ecotone::detail::strategy
