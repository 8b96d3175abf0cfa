#include "export/picture/edge_strokes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace ecotone::detail::exporting::picture {
namespace {

/// In pixels. A thinner line would fade from a small map.
constexpr float least_radius = 0.45F;
constexpr int strokes_per_curve = 6;

/// A point of a line, in pixels.
struct Knot {
  Vec at;
  float radius = 0;
};

Knot halfway(Knot a, Knot b) { return {mix(a.at, b.at, 0.5F), (a.radius + b.radius) / 2}; }

/// Turns the lines of one kind into strokes.
class StrokeMaker {
 public:
  StrokeMaker(const WorldView& world, const Layout& layout, const EdgeInfo& kind, Region cells)
      : layout_(layout),
        lines_(trace_edges(world, kind.name, cells)),
        made_{.look = kind.look, .color = kind.color} {}

  EdgeStrokes make() && {
    // Lines that meet share a point exactly.
    std::set<std::pair<double, double>> ends;
    for (const EdgeLine& line : lines_) {
      for (const Point end : {line.points.front(), line.points.back()}) {
        if (!line.closed) ends.emplace(end.y, end.x);
      }
      if (edge_style(made_.look).rounded) {
        add_rounded(line);
      } else {
        for (std::size_t i = 0; i < line.edges.size(); ++i)
          add_straight(knot(line, i), knot(line, i + 1));
      }
    }
    for (const auto& [y, x] : ends) made_.ends.push_back(pixel({x, y}));
    return std::move(made_);
  }

 private:
  [[nodiscard]] Vec pixel(Point point) const {
    return layout_.to_pixel(offset(layout_.origin(), point));
  }

  /// `index` may run past the end of a closed line.
  [[nodiscard]] Knot knot(const EdgeLine& line, std::size_t index) const {
    index %= line.points.size();
    return {pixel(line.points[index]),
            std::max(least_radius, line.widths[index] / 2 * layout_.scale())};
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
    add_straight(knot(line, 0), middle(line, 0));
    add_straight(middle(line, edges - 1), knot(line, edges));
  }

  const Layout& layout_;
  std::vector<EdgeLine> lines_;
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
