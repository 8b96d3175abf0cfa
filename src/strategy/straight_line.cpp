#include "strategy/straight_line.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace ecotone::detail::strategy {
namespace {

class LineWalk {
 public:
  LineWalk(const StepGraph& graph, const CellOutline& outline, const LineEnd& from,
           const LineEnd& to)
      : graph_(graph),
        outline_(outline),
        from_(from),
        span_(to.centre - from.centre),
        line_(span_ * line_precision + to.offset - from.offset),
        real_line_(outline.real(line_)) {
    for (int corner = 0; corner < outline.sides(); ++corner) {
      Corner& seen = corners_[corner] = {.aside = aside(outline.corner(corner))};
      WholeVector centre;
      for (int i = 0; i + 1 < outline.ring_size(); ++i) {
        centre = centre + outline.across(outline.ring_side(corner, i));
        seen.ring_least = std::min(seen.ring_least, aside(centre));
        seen.ring_most = std::max(seen.ring_most, aside(centre));
      }
    }
    const bool centred = from.offset == WholeVector{} && to.offset == WholeVector{};
    follows_steps_ = centred && outline.square() && std::abs(span_.x) == std::abs(span_.y);
    for (int side = 0; side < outline.sides(); ++side) {
      if (span_ != outline.across(side)) continue;
      // More than rounding the ends can move the line.
      const std::int64_t gap = 4 * (std::abs(line_.x) + std::abs(line_.y));
      const std::int64_t start = -line_.cross(from.offset);
      follows_steps_ = start + corners_[side].aside < -gap &&
                       start + corners_[outline.turned(side, 1)].aside > gap;
    }
  }

  /// On hexes, a line that runs exactly along a side is moved off it: one way for a `bias` of 0,
  /// and the other for 1.
  [[nodiscard]] std::optional<PathCost> cost(std::int64_t bias) {
    NodeIndex node = from_.node;
    WholeVector at;
    std::int64_t centre_aside = -line_.cross(from_.offset);
    PathCost sum = 0;
    std::array<std::int64_t, 2> straight_and_diagonal{};
    for (std::int64_t left = std::abs(span_.x) + std::abs(span_.y); left >= 0; --left) {
      if (!follows_steps_ && !clears_corners(node, at, centre_aside)) return std::nullopt;
      if (at == span_) return scaled_to_span(sum, straight_and_diagonal);
      const std::optional<int> direction = way_out(centre_aside - bias);
      const PathCost step = direction ? graph_.step_cost(node, *direction) : 0;
      if (!direction || step == 0 || step > no_path - sum) return std::nullopt;
      sum += step;
      ++straight_and_diagonal[outline_.square() ? *direction % 2 : 0];
      node = graph_.neighbour(node, *direction);
      at = at + outline_.step(*direction);
      centre_aside += aside(outline_.step(*direction));
    }
    return std::nullopt;
  }

  /// Whether `cost` has met a hex's corner exactly.
  [[nodiscard]] bool tied() const { return tied_; }

 private:
  /// How far to the line's right a corner lies from its cell's centre, and the centres round it.
  struct Corner {
    std::int64_t aside = 0;
    std::int64_t ring_least = 0;
    std::int64_t ring_most = 0;
  };

  [[nodiscard]] std::int64_t aside(WholeVector offset) const {
    return line_.cross(offset) * line_precision;
  }

  [[nodiscard]] std::optional<int> way_out(std::int64_t centre_aside) {
    for (int side = 0; side < outline_.sides(); ++side) {
      const std::int64_t right = centre_aside + corners_[outline_.turned(side, 1)].aside;
      if (centre_aside + corners_[side].aside >= 0 || right < 0) continue;
      if (outline_.square()) return outline_.direction(side) + (right == 0 ? 1 : 0);
      tied_ |= right == 0;
      return side;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool clears_corners(NodeIndex node, WholeVector at,
                                    std::int64_t centre_aside) const {
    for (int corner = 0; corner < outline_.sides(); ++corner) {
      const Corner& seen = corners_[corner];
      if (centre_aside + seen.ring_least >= 0 || centre_aside + seen.ring_most <= 0) continue;
      const WholeVector place = (at + outline_.corner(corner)) * line_precision - from_.offset;
      const bool past_an_end = outline_.real(place).dot(real_line_) <= 0 ||
                               outline_.real(place - line_).dot(real_line_) >= 0;
      if (!past_an_end && !passable(node, corner)) return false;
    }
    return true;
  }

  /// Whether the line could pass on either side of a corner. A step against the line need not be
  /// possible, or no path down a steep slope or with a current would be straightened.
  [[nodiscard]] bool passable(NodeIndex node, int corner) const {
    for (int i = 0; i < outline_.ring_size(); ++i) {
      const int side = outline_.ring_side(corner, i);
      if (!graph_.roomy(node)) return false;
      const NodeIndex next = graph_.neighbour(node, outline_.direction(side));
      if (!graph_.roomy(next)) return false;
      const std::int64_t outward = corners_[outline_.turned(side, 1)].aside - corners_[side].aside;
      if (outward >= 0 && graph_.step_cost(node, outline_.direction(side)) == 0) return false;
      if (outward <= 0 && graph_.step_cost(next, outline_.direction(outline_.opposite(side))) == 0)
        return false;
      node = next;
    }
    return true;
  }

  [[nodiscard]] PathCost scaled_to_span(PathCost sum, std::array<std::int64_t, 2> steps) const {
    if (sum == 0) return 0;
    const double stepped =
        static_cast<double>(steps[0]) + std::numbers::sqrt2 * static_cast<double>(steps[1]);
    const double share = outline_.real(span_).length() / stepped;
    return static_cast<PathCost>(std::round(static_cast<double>(sum) * share));
  }

  const StepGraph& graph_;
  const CellOutline& outline_;
  LineEnd from_;
  /// Between the centres of the end cells.
  WholeVector span_;
  WholeVector line_;
  RealVector real_line_;
  std::array<Corner, 6> corners_{};
  /// The line is a single step, or a run of diagonal ones, so the graph alone judges it.
  bool follows_steps_ = false;
  bool tied_ = false;
};

}  // namespace

std::optional<PathCost> line_cost(const StepGraph& graph, const CellOutline& outline,
                                  const LineEnd& from, const LineEnd& to) {
  if (from.centre == to.centre) return 0;
  LineWalk walk(graph, outline, from, to);
  const std::optional<PathCost> left = walk.cost(0);
  if (!walk.tied()) return left;
  const std::optional<PathCost> right = walk.cost(1);
  return left && right ? std::min(left, right) : (left ? left : right);
}

}  // namespace ecotone::detail::strategy
