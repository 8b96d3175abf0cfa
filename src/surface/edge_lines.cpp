// Joins the edges of one kind into lines.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/edges.hpp"
#include "evaluate/reading.hpp"
#include "grid/checks.hpp"
#include "grid/corners.hpp"
#include "grid/map_rect.hpp"
#include "grid/steps.hpp"
#include "landform/edge_flow.hpp"
#include "state/access.hpp"
#include "surface/drawn_region.hpp"

namespace ecotone {
namespace detail::surface {
namespace {

/// The row and column of a link's cell, or of a border's corner.
using Joint = std::pair<std::int64_t, std::int64_t>;

/// One edge. A river's runs downstream.
struct EdgeSegment {
  Joint from;
  Joint to;
  Edge edge{};
  /// As in `EdgeFlow`; 0 for an edge that has no flow.
  int size = 0;
  /// False for one that is read only to find junctions and widths, and once it is in a line.
  bool wanted = false;

  [[nodiscard]] std::pair<Joint, Joint> ends() const { return std::minmax(from, to); }
  void reverse() {
    std::swap(from, to);
    std::swap(edge.a, edge.b);
  }
};

/// Lists the edges of a region's cells and of the cells around it.
class SegmentReader {
 public:
  SegmentReader(const Snapshot& world, std::size_t kind, Region region)
      : world_(world),
        state_(Access::state(world)),
        kind_(kind),
        info_(state_->spec().edges[kind]),
        unwrapped_(world.grid().shape()),
        region_(region),
        on_map_(world.grid(), region) {}

  /// Each edge once.
  std::vector<EdgeSegment> read() && {
    // In pieces, to keep each read within the size limit.
    constexpr std::int32_t side = 1024;
    const Region window = with_margin(on_map_.grid(), region_, 1);
    for (std::int32_t y = 0; y < window.height; y += side) {
      for (std::int32_t x = 0; x < window.width; x += side) {
        read_piece({window.x + x, window.y + y, std::min(side, window.width - x),
                    std::min(side, window.height - y)});
      }
    }
    // Both cells of an edge list it. In a known view, only one of them may know its flow.
    std::ranges::stable_sort(segments_, {}, [](const EdgeSegment& segment) {
      return std::pair(segment.ends(), -segment.size);
    });
    segments_.erase(std::ranges::unique(segments_, {}, &EdgeSegment::ends).begin(),
                    segments_.end());
    return std::move(segments_);
  }

 private:
  void read_piece(Region piece) {
    const std::vector<std::uint8_t> masks = world_.read_edge_masks(info_.name, piece);
    std::vector<float> flows(masks.size());
    if (info_.drainage) {
      const state::Plan& plan = *state_->plan;
      evaluate::read_query(*state_, plan.query(plan.graph().edge_flows[kind_].front()), piece,
                           flows);
    }
    for (std::size_t i = 0; i < masks.size(); ++i) {
      for (int direction = 0; masks[i] >> direction != 0; ++direction) {
        if ((masks[i] >> direction & 1) != 0) add(piece.cell(i), direction, flows[i]);
      }
    }
  }

  void add(Cell cell, int direction, float flows) {
    const GridShape shape = unwrapped_.shape();
    const std::optional<Cell> other = unwrapped_.neighbour(cell, direction);
    if (!other) return;
    EdgeSegment segment{{cell.y, cell.x}, {other->y, other->x}, {cell, *other}};
    const auto [first, second] = segment.from < segment.to ? segment.edge : Edge{*other, cell};
    // A region that spans a wrapping map has the edges on the seam at both of its sides.
    segment.wanted = region_.contains(first) || (region_.contains(second) && !on_map_.index(first));
    if (info_.shape == EdgeShape::border) {
      const int side = direction * side_count(shape) / direction_count(shape);
      const Corner from = corner_of(shape, {cell.x, cell.y}, side);
      const Corner to = corner_of(shape, {cell.x, cell.y}, side + 1);
      const auto flow = landform::EdgeFlow::on_side(flows, side);
      segment = {{from.y, from.x}, {to.y, to.x}, {*other, cell}, flow.size, segment.wanted};
      if (flow.size > 0 && !flow.clockwise) segment.reverse();
    }
    if (segment.size == 0 && segment.to < segment.from) segment.reverse();
    segments_.push_back(segment);
  }

  const Snapshot& world_;
  std::shared_ptr<const state::State> state_;
  std::size_t kind_;
  const EdgeInfo& info_;
  Grid unwrapped_;
  Region region_;
  MapRect on_map_;
  std::vector<EdgeSegment> segments_;
};

class LineJoiner {
 public:
  LineJoiner(GridShape shape, const EdgeInfo& info, std::vector<EdgeSegment> segments)
      : shape_(shape), info_(info), segments_(std::move(segments)) {
    ends_.reserve(2 * segments_.size());
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      ends_.emplace_back(segments_[i].from, i);
      ends_.emplace_back(segments_[i].to, i);
    }
    std::ranges::sort(ends_);
  }

  std::vector<EdgeLine> join() {
    std::vector<EdgeLine> lines;
    // Rivers first, so that an edge which was laid onto one takes its direction.
    for (const bool flows : {true, false}) {
      for (EdgeSegment& segment : segments_) {
        if (segment.wanted && (segment.size > 0) == flows) lines.push_back(line_through(segment));
      }
    }
    return lines;
  }

 private:
  /// A joint, and the index of a segment that ends there.
  using End = std::pair<Joint, std::size_t>;

  [[nodiscard]] std::span<const End> ends_at(Joint joint) const {
    const auto found = std::ranges::equal_range(ends_, joint, {}, &End::first);
    return {found.begin(), found.end()};
  }

  /// Takes the segment that carries a line on from a joint, and turns it so that its `near` end is
  /// there. Null at the end of the line.
  const EdgeSegment* take_next(Joint joint, Joint EdgeSegment::* near_end) {
    const std::span<const End> ends = ends_at(joint);
    if (ends.size() != 2) return nullptr;
    for (const End& end : ends) {
      EdgeSegment& next = segments_[end.second];
      if (!next.wanted || (next.*near_end != joint && next.size > 0)) continue;
      if (next.*near_end != joint) next.reverse();
      next.wanted = false;
      return &next;
    }
    return nullptr;
  }

  EdgeLine line_through(EdgeSegment& seed) {
    seed.wanted = false;
    std::vector<const EdgeSegment*> run{&seed};
    while (const auto* before = take_next(run.back()->from, &EdgeSegment::to))
      run.push_back(before);
    std::ranges::reverse(run);
    while (const auto* after = take_next(run.back()->to, &EdgeSegment::from)) run.push_back(after);

    const Joint start = run.front()->from;
    EdgeLine line{.points = {position(start)},
                  .widths = {start_width(*run.front())},
                  .closed = run.back()->to == start && ends_at(start).size() == 2,
                  .flows = seed.size > 0};
    for (const EdgeSegment* segment : run) {
      line.edges.push_back(segment->edge);
      if (line.closed && segment == run.back()) break;
      line.points.push_back(position(segment->to));
      line.widths.push_back(width(*segment));
    }
    return line;
  }

  [[nodiscard]] Point position(Joint joint) const {
    const auto [y, x] = joint;
    return info_.shape == EdgeShape::link ? vector_of(shape_, axial_of(shape_, {x, y}))
                                          : position_of(shape_, {x, y});
  }

  /// At its far end.
  [[nodiscard]] float width(const EdgeSegment& segment) const {
    const EdgeStyle style = edge_style(info_.look);
    constexpr int size_without_flow = 3;
    const int steps = (segment.size > 0 ? segment.size : size_without_flow) - 1;
    return style.width + (style.widest - style.width) * static_cast<float>(steps) /
                             (landform::EdgeFlow::largest - 1);
  }

  /// A river starts as wide as its widest branch ends, and narrow at a spring.
  [[nodiscard]] float start_width(const EdgeSegment& first) const {
    if (first.size == 0 || info_.look != EdgeLook::river) return width(first);
    float widest = 0.4F * width(first);
    for (const End& end : ends_at(first.from)) {
      if (&segments_[end.second] != &first) widest = std::max(widest, width(segments_[end.second]));
    }
    return widest;
  }

  GridShape shape_;
  const EdgeInfo& info_;
  std::vector<EdgeSegment> segments_;
  /// Sorted.
  std::vector<End> ends_;
};

}  // namespace
}  // namespace detail::surface

std::vector<EdgeLine> trace_edges(const WorldView& world, std::string_view kind, Region region) {
  const detail::StandardFloats floats;
  const Snapshot now = world.snapshot();
  const Recipe recipe = now.recipe();
  const std::size_t index = detail::index_of(recipe.edges(), "edge", kind);
  region = detail::surface::drawn_region(recipe.grid(), region);
  if (region.area() == 0) return {};
  return detail::surface::LineJoiner(recipe.grid().shape(), recipe.edges()[index],
                                     detail::surface::SegmentReader(now, index, region).read())
      .join();
}

}  // namespace ecotone
