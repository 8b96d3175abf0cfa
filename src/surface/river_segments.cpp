#include "surface/river_segments.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "ecotone/edges.hpp"
#include "ecotone/rivers.hpp"
#include "grid/clip.hpp"
#include "surface/cliffs.hpp"

namespace ecotone::detail::surface {
namespace {

/// Segments in the curve from the middle of one edge to the middle of the next.
constexpr int segments_per_bend = 4;
/// How far a river along edges goes on into the sea, past its last corner.
constexpr double mouth_length = 0.3;

RiverNode between(const RiverNode& a, const RiverNode& b, float t) {
  const auto mix = [t](auto from, auto to) { return from * (1 - t) + to * t; };
  return {{mix(a.at.x, b.at.x), mix(a.at.y, b.at.y)},
          mix(a.width, b.width),
          mix(a.bed, b.bed),
          mix(a.ford, b.ford)};
}

/// How deep a river's bed lies in each cell.
class Beds {
 public:
  Beds(const WorldView& world, Region cells)
      : grid_(world.grid()),
        window_(with_margin(world.grid(), cells, 1)),
        cliffs_(world.recipe().surface()),
        levels_(read_drawn_levels(world, window_)),
        fords_(world.read_values(world.recipe().surface().ford, window_)) {}

  /// The cell under a point, if it is known and under water.
  [[nodiscard]] std::optional<Cell> water_at(Point at) const {
    // From a cell nearby, since the point may lie past the last `Cell`. An even one shifts no row.
    const Cell near{window_.x & ~1, window_.y & ~1};
    const Point origin = grid_.position(near);
    const Cell offset = grid_.cell_at({at.x - origin.x, at.y - origin.y});
    const Cell inside{offset.x - (window_.x & 1), offset.y - (window_.y & 1)};
    if (!Region{0, 0, window_.width, window_.height}.contains(inside)) return std::nullopt;
    const Cell cell{window_.x + inside.x, window_.y + inside.y};
    return wet(cell) ? std::optional(cell) : std::nullopt;
  }
  [[nodiscard]] bool cliff_between(Cell a, Cell b) const {
    return cliffs_.parts(level(a), level(b));
  }

  /// A bed on dry land stays above the sea, which would otherwise show in it far inland.
  [[nodiscard]] RiverNode node(Cell cell, Point at, float width) const {
    const GroundLevel& ground = level(cell);
    const float ford = fords_[window_.index(cell)] != 0 ? 1 : 0;
    const float depth = (0.045F + 0.08F * width) * (1 - 0.6F * ford);
    float bed = std::max(ground.height, ground.water_level) - depth;
    // On dry land `water_surface` equals the height, so only a lower water level is the sea's.
    if (ground.water_level < ground.height)
      bed = std::max(bed, std::min(ground.water_level + 0.005F, ground.height));
    return {at, width, bed, ford};
  }

 private:
  [[nodiscard]] const GroundLevel& level(Cell cell) const { return levels_[window_.index(cell)]; }
  [[nodiscard]] bool wet(Cell cell) const { return level(cell).water_level > level(cell).height; }

  Grid grid_;
  Region window_;
  CliffRule cliffs_;
  std::vector<GroundLevel> levels_;
  std::vector<float> fords_;
};

void add_reach(const RiverReach& reach, const Beds& beds, std::vector<RiverSegment>& segments) {
  const auto last = static_cast<float>(reach.points.size() - 1);
  // The reach is at its cell's own height where it passes the centre.
  float middle = 0.5F;
  if (reach.upstream == reach.cell) middle = 0;
  if (reach.downstream == reach.cell) middle = 1;
  const auto node = [&](std::size_t i) {
    const auto [at, width] = reach.points[i];
    const float t = static_cast<float>(i) / last;
    const RiverNode own = beds.node(reach.cell, at, width);
    const Cell other = t < middle ? reach.upstream : reach.downstream;
    // Over a cliff the river falls, and cuts no gorge.
    if (t == middle || beds.cliff_between(reach.cell, other)) return own;
    const float away = t < middle ? 1 - t / middle : (t - middle) / (1 - middle);
    RiverNode mixed = between(own, beds.node(other, at, width), away / 2);
    mixed.at = at;
    return mixed;
  };
  RiverNode from = node(0);
  for (std::size_t i = 1; i < reach.points.size(); ++i) {
    segments.push_back({from, node(i)});
    from = segments.back().to;
  }
}

/// Rounds a line's corners, in curves that pass through the middle of each edge.
void add_line(const EdgeLine& line, const Beds& beds, std::vector<RiverSegment>& segments) {
  const std::size_t count = line.edges.size();
  const auto middle = [&](std::size_t i) {
    const std::size_t next = (i + 1) % line.points.size();
    const Point at{(line.points[i].x + line.points[next].x) / 2,
                   (line.points[i].y + line.points[next].y) / 2};
    RiverNode node = beds.node(line.edges[i].a, at, line.widths[next]);
    const RiverNode other = beds.node(line.edges[i].b, at, line.widths[next]);
    node.bed = std::min(node.bed, other.bed);
    node.ford = std::max(node.ford, other.ford);
    return node;
  };
  const auto add_bend = [&](const RiverNode& start, Point corner, const RiverNode& end) {
    RiverNode from = start;
    for (int i = 1; i <= segments_per_bend; ++i) {
      const float t = static_cast<float>(i) / segments_per_bend;
      RiverNode to = between(start, end, t);
      const Point straight = between(start, end, 0.5F).at;
      const double pull = 2 * t * (1 - t);
      to.at = {to.at.x + (corner.x - straight.x) * pull, to.at.y + (corner.y - straight.y) * pull};
      segments.push_back({from, to});
      from = to;
    }
  };
  for (std::size_t i = line.closed ? 0 : 1; i < count; ++i) {
    add_bend(middle((i + count - 1) % count), line.points[i], middle(i));
  }
  if (line.closed) return;

  const auto tip = [&](const RiverNode& near, std::size_t point) {
    return RiverNode{line.points[point], line.widths[point], near.bed, near.ford};
  };
  const RiverNode first = middle(0);
  const RiverNode last = middle(count - 1);
  segments.push_back({tip(first, 0), first});
  segments.push_back({last, tip(last, count)});
  // A shore seldom runs exactly through a corner, so both ends reach into any water ahead.
  for (const bool source : {true, false}) {
    const RiverNode& near = source ? first : last;
    const RiverNode end = tip(near, source ? 0 : count);
    const Point way{end.at.x - near.at.x, end.at.y - near.at.y};
    const double scale = mouth_length / std::sqrt(way.x * way.x + way.y * way.y);
    const Point ahead{end.at.x + way.x * scale, end.at.y + way.y * scale};
    // On squares, two cells lie ahead.
    for (const double side : {-0.1, 0.1}) {
      const auto cell = beds.water_at({ahead.x - way.y * side, ahead.y + way.x * side});
      if (!cell) continue;
      const RiverNode mouth = beds.node(*cell, ahead, end.width * 1.15F);
      segments.push_back(source ? RiverSegment{mouth, end} : RiverSegment{end, mouth});
      break;
    }
  }
}

}  // namespace

std::vector<RiverSegment> river_segments(const WorldView& world, Region cells) {
  const Recipe recipe = world.recipe();
  cells = with_margin(world.grid(), cells, 0);
  std::vector<RiverSegment> segments;
  std::optional<Beds> read;
  const auto beds = [&]() -> const Beds& { return read ? *read : read.emplace(world, cells); };
  if (recipe.surface().river != SurfaceInfo().river) {
    for (const RiverReach& reach : trace_rivers(world, cells)) add_reach(reach, beds(), segments);
  }
  for (const EdgeInfo& kind : recipe.edges()) {
    if (kind.look != EdgeLook::river) continue;
    for (const EdgeLine& line : trace_edges(world, kind.name, cells)) {
      add_line(line, beds(), segments);
    }
  }
  return segments;
}

}  // namespace ecotone::detail::surface
