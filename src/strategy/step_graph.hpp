#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "ecotone/world_view.hpp"
#include "grid/map_rect.hpp"
#include "surface/cliffs.hpp"

namespace ecotone::detail::strategy {

/// Costs are added in fixed point, so that a sum does not depend on the order of its steps.
using PathCost = std::int64_t;
inline constexpr float path_cost_unit = 0x1p24F;
/// More than any path can cost, but small enough that adding to it cannot overflow.
inline constexpr PathCost no_path = PathCost{1} << 62;

/// A cell of a `StepGraph`. Nodes are numbered row by row, inside a rim of blocked ones.
using NodeIndex = std::int32_t;

/// Borders of a rect: west, east, north and south.
using Sides = std::bitset<4>;

/// Whether a region is small enough for a `StepGraph`.
[[nodiscard]] bool can_search(Region region);

/// How the step costs changed in an update.
struct LandChange {
  bool some_cheaper = false;
  bool some_costlier = false;
  /// A step has become possible or impossible.
  bool barriers = false;
};

/// What each step within a rect costs one movement. A step between two open cells is possible in
/// both directions or in neither.
class StepGraph {
 public:
  /// Doubled coordinates: on hexes, `along` counts half cells along a row. On squares, x and y.
  struct Position {
    std::int32_t along = 0;
    std::int32_t across = 0;
  };

  StepGraph(const Snapshot& world, MovementInfo movement, const MapRect& rect);

  /// Rereads what differs in the snapshot. Nothing if it is of another world: build a new graph.
  [[nodiscard]] std::optional<LandChange> update(const Snapshot& world);

  [[nodiscard]] const MapRect& rect() const { return rect_; }
  [[nodiscard]] NodeIndex size() const { return static_cast<NodeIndex>(costs_.size()); }
  [[nodiscard]] std::optional<NodeIndex> node(Cell cell) const;
  /// Where a node lies in arrays over the rect; nothing on the rim.
  [[nodiscard]] std::optional<std::size_t> index(NodeIndex node) const;
  [[nodiscard]] Cell cell(NodeIndex node) const { return rect_.cell(*index(node)); }

  [[nodiscard]] bool open(NodeIndex node) const { return costs_[node] != 0; }
  /// The borders of the rect on which a node lies.
  [[nodiscard]] Sides borders(NodeIndex node) const { return kinds_[node] / west; }
  /// The same, but none if the node is blocked.
  [[nodiscard]] Sides exits(NodeIndex node) const { return open(node) ? borders(node) : 0; }
  /// The base-2 logarithm of a typical step's cost.
  [[nodiscard]] int typical_cost_bits() const { return typical_cost_bits_; }

  /// Calls `visit(to, cost)` for each step from a node, which may itself be blocked.
  template <class Visit>
  void for_each_step_from(NodeIndex from, Visit visit) const {
    const NodeIndex* offsets = offsets_[kinds_[from]].data();
    if (plain_hexes_) {
      const float* costs = costs_.data();
      for (int i = 0; i < 6; ++i) {
        const NodeIndex to = from + offsets[i];
        if (const float cost = costs[to]; cost != 0) visit(to, static_cast<PathCost>(cost));
      }
      return;
    }
    for (int i = 0; i < directions_; ++i) {
      const NodeIndex to = from + offsets[i];
      if (const PathCost cost = step_cost(from, to, offsets, i)) visit(to, cost);
    }
  }

  /// Calls `visit(from, cost)` for each step into a node, also from blocked ones and the rim.
  template <class Visit>
  void for_each_step_into(NodeIndex to, Visit visit) const {
    if (!open(to)) return;
    const NodeIndex* offsets = offsets_[kinds_[to]].data();
    for (int i = 0; i < directions_; ++i) {
      const NodeIndex from = to + offsets[i];
      if (const PathCost cost = step_cost(from, to, offsets, i)) visit(from, cost);
    }
  }

  [[nodiscard]] Position position(NodeIndex node) const {
    // Exact, and quicker than dividing: the error is far below half a column.
    const auto row = static_cast<std::int32_t>((node + 0.5) * per_stride_);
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
  /// The square of an offset's length on the map, times four.
  [[nodiscard]] std::int64_t squared_length(Position offset) const;

  /// A lower bound on the cost from a node to a position.
  [[nodiscard]] PathCost least_cost(NodeIndex from, Position to) const {
    return least_cost(from, to, cheapest_);
  }
  /// The same, where no straight step costs less than `step`.
  [[nodiscard]] PathCost least_cost(NodeIndex from, Position to, PathCost step) const {
    const Position offset = between(position(from), to);
    const std::int32_t along = std::abs(offset.along);
    const std::int32_t across = std::abs(offset.across);
    if (shape_ != GridShape::square) return step * std::max(across, (along + across) >> 1);
    return step * std::max(along, across) + (diagonal(step) - step) * std::min(along, across);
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
  /// The bits of a node's kind, which decides where its neighbours are.
  enum Kind : std::uint8_t { shifted = 1, west = 2, east = 4, north = 8, south = 16 };

  /// The properties of a cell that affect the steps across its edges.
  struct Edges {
    /// 0 where there is no road.
    float road_cost = 0;
    float river_cost = 0;
    float height = 0;
    std::uint8_t plateau = 0;
    bool river = false;

    friend bool operator==(const Edges&, const Edges&) = default;
  };

  static PathCost diagonal(PathCost cost) {
    return static_cast<PathCost>(static_cast<double>(cost) * std::numbers::sqrt2);
  }

  /// 0 if the step is impossible. On squares odd directions are diagonal, and `offsets` are those
  /// of either end: the two cells beside the step are the same.
  [[nodiscard]] PathCost step_cost(NodeIndex from, NodeIndex to, const NodeIndex* offsets,
                                   int direction) const {
    if (!open(to)) return 0;
    if (directions_ == 6 || direction % 2 == 0) {
      return edges_.empty() ? static_cast<PathCost>(costs_[to]) : straight_cost(from, to);
    }
    const NodeIndex end = from + offsets[direction] == to ? from : to;
    const std::array sides{end + offsets[direction - 1], end + offsets[(direction + 1) % 8]};
    if (!open(sides[0]) || !open(sides[1])) return 0;
    return edges_.empty() ? diagonal(static_cast<PathCost>(costs_[to]))
                          : diagonal_cost(from, to, sides);
  }
  [[nodiscard]] PathCost straight_cost(NodeIndex from, NodeIndex to) const;
  [[nodiscard]] PathCost diagonal_cost(NodeIndex from, NodeIndex to,
                                       std::array<NodeIndex, 2> sides) const;

  void link_nodes();
  [[nodiscard]] std::optional<std::vector<Region>> stale_chunks(const Snapshot& world) const;
  /// `part` counts from the rect's first cell.
  void read(const Snapshot& world, Region part, LandChange& change);
  [[nodiscard]] std::vector<Edges> read_edges(const Snapshot& world, Region region) const;
  void find_typical_cost();

  Snapshot world_;
  MovementInfo movement_;
  MapRect rect_;
  GridShape shape_;
  surface::CliffRule cliffs_;
  std::int32_t stride_;
  double per_stride_;
  int directions_;
  bool plain_hexes_ = false;
  /// Far more than the rect's size where it does not wrap.
  Position period_;
  std::array<std::array<NodeIndex, 8>, 32> offsets_{};
  std::vector<std::uint8_t> kinds_;
  /// In `path_cost_unit`s; 0 where blocked.
  std::vector<float> costs_;
  /// Empty for a movement with no rule about edges.
  std::vector<Edges> edges_;
  /// A lower bound that is never raised, so that a small change needs no scan of the whole rect.
  PathCost cheapest_;
  int typical_cost_bits_ = 0;
};

/// The connected components of a `StepGraph`.
struct Islands {
  explicit Islands(const StepGraph& graph);

  /// Whether a path exists. `from` may be blocked.
  [[nodiscard]] bool join(const StepGraph& graph, NodeIndex from, NodeIndex to) const;

  /// For each node a number from 1, in the order of the islands' first cells; 0 where blocked.
  std::vector<std::int32_t> of;
  std::int32_t count = 0;
};

}  // namespace ecotone::detail::strategy
