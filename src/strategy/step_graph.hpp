#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "ecotone/world_view.hpp"
#include "grid/tract.hpp"
#include "world/cliffs.hpp"

namespace ecotone::detail {

/// Costs are added in fixed point, so that equal ways are exactly equal in any order.
using WayCost = std::int64_t;
inline constexpr float way_cost_unit = 0x1p24F;
/// More than any way that is searched, and safe to add to.
inline constexpr WayCost no_way = WayCost{1} << 62;

/// A cell of a `StepGraph`. Spots count row by row, with a rim of blocked ones all round.
using Spot = std::int32_t;

/// Borders of a tract: west, east, north and south.
using Sides = std::bitset<4>;

/// Whether a region is small enough for a `StepGraph`.
[[nodiscard]] bool can_search(Region region);

/// How the land has changed for a walker.
struct LandChange {
  bool some_cheaper = false;
  bool some_dearer = false;
  /// A step has become possible or impossible.
  bool barriers = false;
};

/// What each step within a tract costs one movement. A step between two open cells is possible in
/// both directions or in neither.
class StepGraph {
 public:
  /// A place in which both axes count whole steps; along the rows of hexes, halves.
  struct Position {
    std::int32_t along = 0;
    std::int32_t across = 0;
  };

  StepGraph(const Snapshot& world, MovementInfo movement, const Tract& tract);

  /// Reads what differs in another moment. Nothing if that is of another world: start anew then.
  [[nodiscard]] std::optional<LandChange> follow(const Snapshot& world);

  [[nodiscard]] const Tract& tract() const { return tract_; }
  [[nodiscard]] Spot size() const { return static_cast<Spot>(costs_.size()); }
  [[nodiscard]] std::optional<Spot> spot(Cell cell) const;
  /// Where a spot lies in arrays over the tract; nothing on the rim.
  [[nodiscard]] std::optional<std::size_t> index(Spot spot) const;
  [[nodiscard]] Cell cell(Spot spot) const { return tract_.cell(*index(spot)); }

  [[nodiscard]] bool open(Spot spot) const { return costs_[spot] != 0; }
  /// The borders of the tract on which a spot lies.
  [[nodiscard]] Sides borders(Spot spot) const { return kinds_[spot] / west; }
  /// Those by which a way can pass through it.
  [[nodiscard]] Sides exits(Spot spot) const { return open(spot) ? borders(spot) : 0; }
  /// A usual step costs about 2 to this power.
  [[nodiscard]] int usual_cost_bits() const { return usual_cost_bits_; }

  /// Calls `visit(to, cost)` for each step from a spot, which may itself be blocked.
  template <class Visit>
  void for_each_step_from(Spot from, Visit visit) const {
    const Spot* offsets = offsets_[kinds_[from]].data();
    if (plain_hexes_) {
      const float* costs = costs_.data();
      for (int i = 0; i < 6; ++i) {
        const Spot to = from + offsets[i];
        if (const float cost = costs[to]; cost != 0) visit(to, static_cast<WayCost>(cost));
      }
      return;
    }
    for (int i = 0; i < directions_; ++i) {
      const Spot to = from + offsets[i];
      if (const WayCost cost = step_cost(from, to, offsets, i)) visit(to, cost);
    }
  }

  /// Calls `visit(from, cost)` for each step into a spot, also from blocked ones and the rim.
  template <class Visit>
  void for_each_step_into(Spot to, Visit visit) const {
    if (!open(to)) return;
    const Spot* offsets = offsets_[kinds_[to]].data();
    for (int i = 0; i < directions_; ++i) {
      const Spot from = to + offsets[i];
      if (const WayCost cost = step_cost(from, to, offsets, i)) visit(from, cost);
    }
  }

  [[nodiscard]] Position position(Spot spot) const {
    // Exact, and quicker than dividing: the error is far below half a column.
    const auto row = static_cast<std::int32_t>((spot + 0.5) * per_stride_);
    const std::int32_t column = spot - row * stride_;
    const std::int32_t shift = kinds_[spot] & shifted;
    if (shape_ == GridShape::square) return {column, row};
    return shape_ == GridShape::hex ? Position{2 * column + shift, row}
                                    : Position{2 * row + shift, column};
  }

  /// From one position to another by the shortest way.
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

  /// No way from a spot to a position is cheaper.
  [[nodiscard]] WayCost least_cost(Spot from, Position to) const {
    return least_cost(from, to, cheapest_);
  }
  /// The same, where no straight step costs less than `step`.
  [[nodiscard]] WayCost least_cost(Spot from, Position to, WayCost step) const {
    const Position offset = between(position(from), to);
    const std::int32_t along = std::abs(offset.along);
    const std::int32_t across = std::abs(offset.across);
    if (shape_ != GridShape::square) return step * std::max(across, (along + across) >> 1);
    return step * std::max(along, across) + (diagonal(step) - step) * std::min(along, across);
  }

  /// Blocks some cells for as long as it lives.
  class Occupation {
   public:
    Occupation(StepGraph& graph, std::span<const Cell> cells);
    Occupation(const Occupation&) = delete;
    Occupation& operator=(const Occupation&) = delete;
    ~Occupation();

   private:
    StepGraph& graph_;
    std::vector<std::pair<Spot, float>> hidden_;
  };

 private:
  /// The bits of a spot's kind, which decides where its neighbours are.
  enum Kind : std::uint8_t { shifted = 1, west = 2, east = 4, north = 8, south = 16 };

  /// What a cell means for the steps over its edges.
  struct Edges {
    /// 0 where there is no road.
    float road_cost = 0;
    float river_cost = 0;
    float height = 0;
    std::uint8_t plateau = 0;
    bool river = false;

    friend bool operator==(const Edges&, const Edges&) = default;
  };

  static WayCost diagonal(WayCost cost) {
    return static_cast<WayCost>(static_cast<double>(cost) * std::numbers::sqrt2);
  }

  /// 0 if the step is impossible. On squares odd directions are diagonal, and `offsets` are those
  /// of either end: the two cells beside the step are the same.
  [[nodiscard]] WayCost step_cost(Spot from, Spot to, const Spot* offsets, int direction) const {
    if (!open(to)) return 0;
    if (directions_ == 6 || direction % 2 == 0) {
      return edges_.empty() ? static_cast<WayCost>(costs_[to]) : straight_cost(from, to);
    }
    const Spot end = from + offsets[direction] == to ? from : to;
    const std::array sides{end + offsets[direction - 1], end + offsets[(direction + 1) % 8]};
    if (!open(sides[0]) || !open(sides[1])) return 0;
    return edges_.empty() ? diagonal(static_cast<WayCost>(costs_[to]))
                          : diagonal_cost(from, to, sides);
  }
  [[nodiscard]] WayCost straight_cost(Spot from, Spot to) const;
  [[nodiscard]] WayCost diagonal_cost(Spot from, Spot to, std::array<Spot, 2> sides) const;

  void link_spots();
  [[nodiscard]] std::optional<std::vector<Region>> stale_chunks(const Snapshot& world) const;
  /// `part` counts from the tract's first cell.
  void read(const Snapshot& world, Region part, LandChange& change);
  [[nodiscard]] std::vector<Edges> read_edges(const Snapshot& world, Region region) const;
  void find_usual_cost();

  Snapshot world_;
  MovementInfo movement_;
  Tract tract_;
  GridShape shape_;
  CliffRule cliffs_;
  std::int32_t stride_;
  double per_stride_;
  int directions_;
  bool plain_hexes_ = false;
  /// Far more than the tract's size where it does not wrap.
  Position period_;
  std::array<std::array<Spot, 8>, 32> offsets_{};
  std::vector<std::uint8_t> kinds_;
  /// In `way_cost_unit`s; 0 where blocked.
  std::vector<float> costs_;
  /// Empty for a movement with no rule about edges.
  std::vector<Edges> edges_;
  /// Only ever lowered, so that a small change costs no look at the whole tract.
  WayCost cheapest_;
  int usual_cost_bits_ = 0;
};

}  // namespace ecotone::detail
