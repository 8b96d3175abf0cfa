#include "ecotone/rivers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "grid/clip.hpp"
#include "grid/geometry.hpp"
#include "grid/row_order.hpp"
#include "grid/symmetry.hpp"
#include "surface/drawn_region.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// How far from a cell's centre its river bends. Any more, and the widest banks could pass the
/// touching hexes.
constexpr double bend_offset = 0.26;
/// Straight segments in a reach that crosses a whole cell.
constexpr int segments_per_cell = 8;
/// The width at a spring, as a share of the cell's.
constexpr float spring_width = 0.2F;

/// A river's step from one cell to a touching one.
struct Outflow {
  Cell from;
  Cell to;
  float width;
};

std::array<std::int32_t, 4> sort_key(Cell first, Cell then) {
  return {first.y, first.x, then.y, then.x};
}

/// The touching cell that a pair of formulas names, as seen from `cell`.
std::optional<Cell> touching(const Grid& grid, Cell cell, double x, double y) {
  x = std::floor(x + 0.5);
  y = std::floor(y + 0.5);
  if (std::max(std::abs(x), std::abs(y)) >= 0x1p31) return {};
  const Cell named{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
  if (!grid.wrapped(named)) return {};
  const Axial step = shortest_offset(grid, cell, named);
  const double length = length_of(grid.shape(), step);
  if (length == 0 || length > 1.5) return {};
  const WideCell to = cell_of(grid.shape(), grid.to_axial(cell) + step);
  return wrap_cell(Grid(grid.shape()), to);
}

/// Row by row.
std::vector<Outflow> read_outflows(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  const std::vector<float> widths = world.read_values(recipe.surface().river, region);
  if (std::none_of(widths.begin(), widths.end(), [](float width) { return width > 0; })) return {};
  const std::vector<float> xs = world.read_values(recipe.surface().downstream_x, region);
  const std::vector<float> ys = world.read_values(recipe.surface().downstream_y, region);
  std::vector<Outflow> outflows;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] <= 0) continue;
    if (const auto to = touching(recipe.grid(), region.cell(i), xs[i], ys[i])) {
      outflows.push_back({region.cell(i), *to, std::min(widths[i], 1.0F)});
    }
  }
  return outflows;
}

Point halfway(Point a, Point b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }

/// A quadratic Bézier curve that starts and ends exactly on its ends.
std::vector<RiverPoint> curve(RiverPoint start, Point control, RiverPoint end, int count) {
  std::vector<RiverPoint> points;
  points.reserve(static_cast<std::size_t>(count) + 1);
  points.push_back(start);
  for (int i = 1; i < count; ++i) {
    const double t = static_cast<double>(i) / count;
    const auto along = [&](double from, double by, double to) {
      return by + (1 - t) * (1 - t) * (from - by) + t * t * (to - by);
    };
    points.push_back({{along(start.position.x, control.x, end.position.x),
                       along(start.position.y, control.y, end.position.y)},
                      start.width + (end.width - start.width) * static_cast<float>(t)});
  }
  points.push_back(end);
  return points;
}

/// Each cell has a bend at a random point near its centre. Reaches meet halfway between two bends
/// and curve towards the bend of their own cell, so a river has no corners and its branches merge
/// smoothly.
class Tracer {
 public:
  explicit Tracer(const WorldView& world)
      : grid_(world.grid()), symmetry_(grid_, world.recipe().symmetry()), seed_(world.seed()) {}

  [[nodiscard]] RiverReach spring(const Outflow& out) const {
    const RiverPoint start{bend(out.from), out.width * spring_width};
    return {out.from, out.from, out.to, straight(start, crossing(out))};
  }

  [[nodiscard]] RiverReach mouth(const Outflow& in) const {
    return {in.to, in.from, in.to, straight(crossing(in), {bend(in.to), in.width})};
  }

  /// Only the widest branch widens to the river's width; the others keep their own.
  [[nodiscard]] RiverReach passage(const Outflow& in, const Outflow& out, bool widest) const {
    RiverPoint end = crossing(out);
    if (!widest) end.width = std::min(in.width, out.width);
    return {in.to, in.from, out.to, curve(crossing(in), bend(in.to), end, segments_per_cell)};
  }

 private:
  static std::vector<RiverPoint> straight(RiverPoint start, RiverPoint end) {
    return curve(start, halfway(start.position, end.position), end, segments_per_cell / 2);
  }

  [[nodiscard]] Point bend(Cell cell) const {
    const Cell wrapped = *grid_.wrapped(cell);
    const Point centre = grid_.position(cell);
    // A cell on an axis is its own image.
    if (std::ssize(symmetry_.images(wrapped)) < symmetry_.parts()) return centre;
    const int part = symmetry_.part_to_first(wrapped);
    const Cell named = symmetry_.image(part, wrapped);
    const std::uint64_t bits = hash_of(seed_, named.x, named.y);
    const double x = static_cast<double>(bits & 0xffff) - 32767.5;
    const double y = static_cast<double>((bits >> 16) & 0xffff) - 32767.5;
    const double scale = bend_offset / std::sqrt(x * x + y * y);
    const Point offset = symmetry_.vector_before(part, {x * scale, y * scale});
    return {centre.x + offset.x, centre.y + offset.y};
  }

  [[nodiscard]] RiverPoint crossing(const Outflow& step) const {
    return {halfway(bend(step.from), bend(step.to)), step.width};
  }

  Grid grid_;
  MapSymmetry symmetry_;
  std::uint64_t seed_;
};

}  // namespace

std::vector<RiverReach> trace_rivers(const WorldView& world, Region region) {
  const StandardFloats floats;
  const Snapshot now = world.snapshot();
  region = surface::drawn_region(now.grid(), region);
  if (region.area() == 0) return {};

  // Reading in bands keeps each read within the size limit, and memory use low.
  constexpr std::int32_t band = 1 << 20;
  const Region window = with_margin(now.grid(), region, 1);
  const std::int32_t rows = std::max(band / window.width, 1);
  std::vector<Outflow> outs;
  for (std::int32_t y = 0; y < window.height; y += rows) {
    const auto part = read_outflows(
        now, {window.x, window.y + y, window.width, std::min(rows, window.height - y)});
    outs.insert(outs.end(), part.begin(), part.end());
  }
  std::vector<Outflow> ins = outs;
  std::ranges::sort(ins, {}, [](const Outflow& in) { return sort_key(in.to, in.from); });

  const Tracer tracer(now);
  std::vector<RiverReach> reaches;
  for (const Outflow& out : outs) {
    if (!region.contains(out.from)) continue;
    const auto branches = std::ranges::equal_range(ins, out.from, row_order, &Outflow::to);
    if (branches.empty()) reaches.push_back(tracer.spring(out));
    const auto widest = std::ranges::max_element(branches, {}, &Outflow::width);
    for (const Outflow& in : branches) reaches.push_back(tracer.passage(in, out, &in == &*widest));
  }
  for (const Outflow& in : ins) {
    const bool goes_on = std::ranges::binary_search(outs, in.to, row_order, &Outflow::from);
    if (region.contains(in.to) && !goes_on) reaches.push_back(tracer.mouth(in));
  }
  std::ranges::sort(reaches, {},
                    [](const RiverReach& reach) { return sort_key(reach.cell, reach.upstream); });
  return reaches;
}

}  // namespace ecotone
