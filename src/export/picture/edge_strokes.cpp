#include "export/picture/edge_strokes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/hash.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// In pixels. A thinner line would fade from a small map.
constexpr float least_radius = 0.45F;
constexpr int strokes_per_curve = 6;
/// How far a river's bend may lie from the corner of a hex, along each axis, in cells.
constexpr float meander = 0.07F;
/// A river is this much wider where it meets the water.
constexpr float mouth_flare = 1.9F;

/// A point of a line, in pixels.
struct Knot {
  Vec at;
  float radius = 0;
};

Knot halfway(Knot a, Knot b) { return {mix(a.at, b.at, 0.5F), (a.radius + b.radius) / 2}; }

/// Lines that meet share a point exactly.
using Meeting = std::pair<double, double>;

Meeting meeting_at(Point point) { return {point.y, point.x}; }

/// Turns the lines of one kind into strokes.
class StrokeMaker {
 public:
  StrokeMaker(const WorldView& world, const Layout& layout, const EdgeInfo& kind, Region cells)
      : world_(world),
        layout_(layout),
        lines_(trace_edges(world, kind.name, cells)),
        made_{.look = kind.look, .color = kind.color} {
    for (const EdgeLine& line : lines_) {
      if (line.closed) continue;
      ++meetings_[meeting_at(line.points.front())].starts;
      ++meetings_[meeting_at(line.points.back())].ends;
      if (line.flows) meetings_[meeting_at(line.points.front())].outflow = &line;
    }
  }

  EdgeStrokes make() && {
    for (const EdgeLine& line : lines_) {
      if (edge_style(made_.look).rounded) {
        add_rounded(line);
      } else {
        for (std::size_t i = 0; i < line.edges.size(); ++i)
          add_straight(knot(line, i), knot(line, i + 1));
      }
    }
    for (const auto& [at, lines] : meetings_) made_.ends.push_back(pixel({at.second, at.first}));
    return std::move(made_);
  }

 private:
  struct Lines {
    int starts = 0;
    int ends = 0;
    /// The river that flows on from here.
    const EdgeLine* outflow = nullptr;
  };

  [[nodiscard]] Vec pixel(Point point) const {
    return layout_.to_pixel(offset(layout_.origin(), point));
  }

  /// `index` may run past the end of a closed line.
  [[nodiscard]] Knot knot(const EdgeLine& line, std::size_t index) const {
    index %= line.points.size();
    Knot knot{pixel(line.points[index]),
              std::max(least_radius, line.widths[index] / 2 * layout_.scale())};
    if (made_.look == EdgeLook::river)
      knot.at = knot.at + sway(line.points[index]) * layout_.scale();
    return knot;
  }

  /// The same for a point in any region, and on both sides of a wrap.
  [[nodiscard]] Vec sway(Point point) const {
    const Grid& grid = layout_.grid();
    const auto twelfths = [](double cells, std::int64_t size, bool wraps) {
      const std::int64_t count = std::llround(12 * cells);
      return wraps ? floor_mod(count, 12 * size) : count;
    };
    const std::int64_t x = twelfths(point.x / grid.spacing().x, grid.size().width, grid.wraps_x());
    const std::int64_t y = twelfths(point.y / grid.spacing().y, grid.size().height, grid.wraps_y());
    const std::uint64_t bits = hash_of(x, y);
    const Vec drawn{static_cast<float>(bits & 255) / 127.5F - 1,
                    static_cast<float>(bits >> 8 & 255) / 127.5F - 1};
    if (grid.shape() != GridShape::square) return drawn * meander;
    // The sides of squares line up, so the bends go to the left and right in turn.
    const auto side = [](std::int64_t along) { return floor_mod(along, 24) < 12 ? 1.0F : -1.0F; };
    return drawn * (1.5F * meander) + Vec{side(y), side(x)} * (2 * meander);
  }

  void add_straight(Knot from, Knot to) {
    made_.strokes.push_back({from.at, to.at, (from.radius + to.radius) / 2});
  }

  /// A quadratic Bézier curve.
  void add_curve(Knot from, Knot by, Knot to) {
    Knot last = from;
    for (int i = 1; i <= strokes_per_curve; ++i) {
      const float t = static_cast<float>(i) / strokes_per_curve;
      const Knot next{mix(mix(from.at, by.at, t), mix(by.at, to.at, t), t),
                      mix(from.radius, to.radius, t)};
      add_straight(last, next);
      last = next;
    }
  }

  [[nodiscard]] Knot middle(const EdgeLine& line, std::size_t edge) const {
    return halfway(knot(line, edge), knot(line, edge + 1));
  }

  void add_rounded(const EdgeLine& line) {
    const std::size_t edges = line.edges.size();
    for (std::size_t i = 1; i < edges + (line.closed ? 1 : 0); ++i)
      add_curve(middle(line, i - 1), knot(line, i), middle(line, i));
    if (line.closed) return;

    const Lines& first = meetings_.at(meeting_at(line.points.front()));
    const Lines& last = meetings_.at(meeting_at(line.points.back()));
    // A river's branches curve into it, so they draw its first half edge.
    if (!line.flows || first.ends == 0) add_end(middle(line, 0), line, 0, !line.flows);
    if (last.outflow == nullptr) return add_end(middle(line, edges - 1), line, edges, true);
    const Knot branch = middle(line, edges - 1);
    const Knot joined = middle(*last.outflow, 0);
    const bool widest = line.widths.back() == last.outflow->widths.front();
    add_curve(branch, knot(line, edges), {joined.at, widest ? joined.radius : branch.radius});
  }

  void add_end(Knot from, const EdgeLine& line, std::size_t index, bool may_be_mouth) {
    const Knot end = knot(line, index);
    const Vec way =
        may_be_mouth && made_.look == EdgeLook::river ? way_to_water(line.points[index]) : Vec{};
    if (length(way) == 0) return add_curve(from, halfway(from, end), end);
    // The painted shore lies up to half a cell from the cells' own.
    const Knot mouth{end.at + way * (0.6F * layout_.scale() / length(way)),
                     end.radius * mouth_flare};
    add_curve(from, end, mouth);
  }

  /// From a corner towards those of its cells that are under water or off the map; 0 if none is.
  [[nodiscard]] Vec way_to_water(Point corner) const {
    const Grid& grid = layout_.grid();
    const Vec position = offset(layout_.origin(), corner);
    // Such a corner is too far outside the picture to show.
    if (position.x < 1 || position.y < 1) return {};
    Vec way;
    const auto add = [&](LocalCell local) {
      const Vec away = layout_.centre(local) - position;
      if (length(away) > 0.75F) return;
      const auto cell = wrap_cell(grid, {layout_.x_of(local.column), layout_.y_of(local.row)});
      if (!cell ||
          world_.value(world_.recipe().surface().water_level, *cell) > world_.height(*cell))
        way = way + away;
    };
    const LocalCell home = layout_.nearest(position);
    add(home);
    for (const Step& step : layout_.steps(home)) add(home + step);
    return length(way) > 0.1F ? way : Vec{};
  }

  const WorldView& world_;
  const Layout& layout_;
  std::vector<EdgeLine> lines_;
  std::map<Meeting, Lines> meetings_;
  EdgeStrokes made_;
};

}  // namespace

std::vector<EdgeStrokes> read_edge_strokes(const WorldView& world, const Layout& layout,
                                           const Window& window) {
  const Recipe recipe = world.recipe();
  std::vector<EdgeStrokes> kinds;
  for (const EdgeInfo& kind : recipe.edges()) {
    if (kind.look != EdgeLook::none)
      kinds.push_back(StrokeMaker(world, layout, kind, window.cells()).make());
  }
  return kinds;
}

StrokeIndex::Square StrokeIndex::square_of(Vec point) const {
  return {static_cast<int>(std::floor(point.y / side_)),
          static_cast<int>(std::floor(point.x / side_))};
}

void StrokeIndex::add(std::span<const Stroke> strokes) {
  for (const Stroke& stroke : strokes)
    strokes_.emplace_back(square_of(mix(stroke.from, stroke.to, 0.5F)), &stroke);
  std::ranges::stable_sort(strokes_, {}, [](const auto& entry) { return entry.first; });
}

const Stroke* StrokeIndex::nearest(Vec point) const {
  const auto [row, column] = square_of(point);
  const Stroke* best = nullptr;
  for (int y = row - 1; y <= row + 1; ++y) {
    auto entry = std::ranges::lower_bound(strokes_, Square{y, column - 1}, {},
                                          [](const auto& each) { return each.first; });
    for (; entry != strokes_.end() && entry->first <= Square{y, column + 1}; ++entry) {
      if (best == nullptr || distance_to(*entry->second, point) < distance_to(*best, point))
        best = entry->second;
    }
  }
  return best;
}

}  // namespace ecotone::detail::exporting::picture
