#include "ecotone/sight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "ecotone/limits.hpp"
#include "grid/checks.hpp"
#include "grid/map_rect.hpp"
#include "grid/steps.hpp"
#include "state/access.hpp"
#include "state/fog.hpp"
#include "surface/cliffs.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// The shortest offset. If two tie on a wrapping map, both ends choose the same one.
Axial offset_between(const Grid& grid, Cell from, Cell to) {
  if (std::pair(from.y, from.x) <= std::pair(to.y, to.x)) return shortest_offset(grid, from, to);
  return Axial{} - shortest_offset(grid, to, from);
}

double checked_height(std::optional<float> height, const SightInfo& sight) {
  if (height && (*height < 0 || !std::isfinite(*height))) {
    fail(ErrorKind::argument, "the height of an eye or a target must be a number from 0 up, not {}",
         *height);
  }
  return height.value_or(sight.eye_height);
}

/// A line in Bresenham's form: steps along its major axis, some of which also move sideways.
struct LineSteps {
  std::int64_t steps = 0;
  std::int64_t asides = 0;
  Axial ahead{};
  Axial aside{};
};

LineSteps line_steps(GridShape shape, Axial offset) {
  const auto sign = [](std::int64_t value) { return std::int64_t{value < 0 ? -1 : 1}; };
  const std::int64_t q = std::abs(offset.q);
  const std::int64_t r = std::abs(offset.r);
  const Axial along_q{sign(offset.q), 0};
  const Axial along_r{0, sign(offset.r)};
  // On hexes, a step of both q and r exists only where their signs differ.
  if (shape != GridShape::square && along_q.q == along_r.r) {
    return {q + r, r, along_q, along_r - along_q};
  }
  return q >= r ? LineSteps{q, r, along_q, along_r} : LineSteps{r, q, along_r, along_q};
}

/// Tests lines of sight from one viewer.
class Viewshed {
 public:
  Viewshed(const Snapshot& world, const MapRect& rect, Cell eye, const SightOptions& options)
      : rect_(rect), eye_(eye), origin_(rect.grid().to_axial(eye)) {
    const Recipe recipe = world.recipe();
    const double eye_height = checked_height(options.eye_height, recipe.sight());
    target_height_ = checked_height(options.target_height, recipe.sight());
    tops_ = world.read_values(recipe.sight().obstacle, rect.region());
    floors_.reserve(tops_.size());
    for (const surface::GroundLevel& level : surface::read_ground_levels(world, rect.region())) {
      floors_.push_back(std::max(level.height, level.water_level));
    }
    for (std::size_t i = 0; i < tops_.size(); ++i) tops_[i] = floors_[i] + std::max(tops_[i], 0.0F);
    eye_level_ = floors_[*rect.index(eye)] + eye_height;
    const std::vector<EdgeInfo>& kinds = Access::compiled(recipe).spec.edges;
    for (const std::size_t kind : recipe.sight().barriers) {
      std::vector<std::uint8_t> masks = world.read_edge_masks(kinds[kind].name, rect.region());
      if (std::ranges::any_of(masks, [](std::uint8_t mask) { return mask != 0; }))
        barriers_.push_back({std::move(masks),
                             kinds[kind].height.value_or(std::numeric_limits<float>::infinity())});
    }
  }

  /// Every product and sum here is the same from the other end, so sight is exactly symmetric.
  [[nodiscard]] bool sees(Cell target) const {
    const Grid& grid = rect_.grid();
    const auto [steps, asides, ahead, aside] =
        line_steps(grid.shape(), offset_between(grid, eye_, target));
    const double target_level = floors_[*rect_.index(target)] + target_height_;
    Axial at = origin_;
    // How far the line runs beside the centre of `at`, in cells times `steps`.
    std::int64_t beside = 0;
    // The cells of the last step that no barrier hides: two where the line runs between them.
    std::array<std::optional<Axial>, 2> reached{at};
    for (std::int64_t step = 1; step <= steps; ++step) {
      at = at + ahead;
      beside += asides;
      if (2 * beside > steps) {
        at = at + aside;
        beside -= steps;
      }
      if (!barriers_.empty()) {
        const double level = (eye_level_ * static_cast<double>(2 * (steps - step) + 1) +
                              target_level * static_cast<double>(2 * step - 1)) /
                             static_cast<double>(2 * steps);
        reached = {entered(reached, at, level),
                   2 * beside == steps ? entered(reached, at + aside, level) : std::nullopt};
        if (!reached[0] && !reached[1]) return false;
      }
      if (step == steps) break;
      const double line =
          eye_level_ * static_cast<double>(steps - step) + target_level * static_cast<double>(step);
      const auto hides = [&](Axial cell) { return top(cell) * static_cast<double>(steps) > line; };
      // A line exactly between two cells is blocked only if both block it.
      if (hides(at) && (2 * beside != steps || hides(at + aside))) return false;
    }
    return true;
  }

 private:
  struct Barriers {
    std::vector<std::uint8_t> masks;
    float height;
  };

  /// For two cells that share a side, and a line that crosses it at this level.
  [[nodiscard]] bool parted(Axial from, Axial to, double level) const {
    const Grid& grid = rect_.grid();
    const std::optional<Cell> a = wrap_cell(grid, cell_of(grid.shape(), from));
    const std::optional<Cell> b = wrap_cell(grid, cell_of(grid.shape(), to));
    if (!a || !b) return true;
    const std::size_t i = *rect_.index(*a);
    return std::ranges::any_of(barriers_, [&](const Barriers& kind) {
      return kind.masks[i] != 0 && (kind.masks[i] & directions_between(grid, *a, *b)) != 0 &&
             double{std::max(floors_[i], floors_[*rect_.index(*b)])} + kind.height > level;
    });
  }

  /// `to`, if the line gets there from one of those cells. A diagonal step on squares is barred
  /// only if both ways round are, so one sees past the end of a wall but never through its corner.
  [[nodiscard]] std::optional<Axial> entered(const std::array<std::optional<Axial>, 2>& cells,
                                             Axial to, double level) const {
    for (const std::optional<Axial>& from : cells) {
      if (!from) continue;
      const auto by = [&](Axial side) {
        return !parted(*from, side, level) && !parted(side, to, level);
      };
      const bool diagonal =
          rect_.grid().shape() == GridShape::square && from->q != to.q && from->r != to.r;
      if (diagonal ? by({from->q, to.r}) || by({to.q, from->r}) : !parted(*from, to, level))
        return to;
    }
    return std::nullopt;
  }

  [[nodiscard]] double top(Axial axial) const {
    const std::optional<Cell> cell = wrap_cell(rect_.grid(), cell_of(rect_.grid().shape(), axial));
    return cell ? tops_[*rect_.index(*cell)] : std::numeric_limits<double>::infinity();
  }

  MapRect rect_;
  Cell eye_;
  Axial origin_;
  std::vector<float> floors_;
  std::vector<float> tops_;
  std::vector<Barriers> barriers_;
  double eye_level_ = 0;
  double target_height_ = 0;
};

}  // namespace

bool in_sight(const WorldView& world, Cell from, Cell to, const SightOptions& options) {
  const StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const Grid grid = snapshot.grid();
  from = checked_cell(grid, from);
  to = checked_cell(grid, to);
  const WideCell end = cell_of(grid.shape(), grid.to_axial(from) + offset_between(grid, from, to));
  const auto [west, east] = std::minmax({std::int64_t{from.x}, end.x});
  const auto [north, south] = std::minmax({std::int64_t{from.y}, end.y});
  const MapRect rect(grid, WideCell{west - 1, north - 1}, WideCell{east + 1, south + 1});
  return Viewshed(snapshot, rect, from, options).sees(to);
}

std::vector<Cell> field_of_view(const WorldView& world, const Viewer& viewer) {
  const StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const Grid grid = snapshot.grid();
  const Cell eye = checked_cell(grid, viewer.at);
  if (viewer.radius > limits::radius) {
    fail(ErrorKind::limit, "a viewer's radius of {} is past the limit of {}", viewer.radius,
         limits::radius);
  }
  std::vector<Cell> cells = grid.range(eye, viewer.radius);
  const Viewshed viewshed(snapshot, MapRect(grid, eye, viewer.radius), eye, viewer.options);
  std::erase_if(cells, [&](Cell cell) { return !viewshed.sees(cell); });
  return cells;
}

struct VisibleCells::Impl {
  Grid grid;
  std::vector<Cell> cells;
};

VisibleCells visible_cells(const WorldView& world, int player, std::span<const Viewer> viewers) {
  state::check_player(player);
  const Snapshot snapshot = world.snapshot();
  std::vector<std::vector<Cell>> views(viewers.size());
  parallel_for(*snapshot.executor(), viewers.size(),
               [&](std::size_t i) { views[i] = field_of_view(snapshot, viewers[i]); });
  std::vector<Cell> seen;
  for (const std::vector<Cell>& view : views) seen.insert(seen.end(), view.begin(), view.end());
  return VisibleCells(std::make_shared<const VisibleCells::Impl>(
      VisibleCells::Impl{snapshot.grid(), std::move(seen)}));
}

void reveal(World& world, int player, const VisibleCells& cells) {
  if (!cells.impl_ || cells.impl_->grid != world.grid())
    fail(ErrorKind::argument, "these visible cells were found on another grid");
  world.set_visible_cells(player, cells.impl_->cells);
}

void reveal(World& world, int player, std::span<const Viewer> viewers) {
  reveal(world, player, visible_cells(world, player, viewers));
}

}  // namespace ecotone
