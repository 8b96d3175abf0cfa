#include "strategy/sight_window.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "base/fail.hpp"
#include "grid/checks.hpp"
#include "grid/steps.hpp"

namespace ecotone::detail::strategy {
namespace {

constexpr float endless_height = std::numeric_limits<float>::infinity();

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

}  // namespace

Eye::Eye(const recipe::Spec& spec, Cell cell, const SightOptions& options)
    : at(checked_cell(spec.grid, cell)),
      height(checked_height(options.eye_height, spec.sight)),
      target_height(checked_height(options.target_height, spec.sight)) {}

Axial sight_offset(const Grid& grid, Cell from, Cell to) {
  if (std::pair(from.y, from.x) <= std::pair(to.y, to.x)) return shortest_offset(grid, from, to);
  return Axial{} - shortest_offset(grid, to, from);
}

SightWindow::SightWindow(SightReader& reader, const Eye& eye, Region region)
    : grid_(reader.spec().grid),
      region_(region),
      eye_(eye),
      origin_(grid_.to_axial(eye.at)),
      cells_(region.area() + 1) {
  cells_.back() = {0, endless_height};
  for (const ChunkSlice& slice : slices_of(grid_, region)) {
    const SightChunk& chunk = reader.at(slice.chunk);
    copy_slice(slice, chunk.cells(), cells_.data(), static_cast<std::size_t>(region.width));
    copy_barriers(reader.spec(), chunk, slice);
  }
  eye_level_ = cells_[index({})].floor + eye.height;

  std::erase_if(barriers_, [](const Barriers& kind) {
    return std::ranges::count(kind.masks, 0) == std::ssize(kind.masks);
  });
  if (barriers_.empty()) return;
  beside_barrier_.resize(cells_.size());
  beside_barrier_.back() = 1;
  for (const Barriers& kind : barriers_) {
    std::transform(kind.masks.begin(), kind.masks.end(), beside_barrier_.begin(),
                   beside_barrier_.begin(), std::bit_or<std::uint8_t>());
  }
}

void SightWindow::copy_barriers(const recipe::Spec& spec, const SightChunk& chunk,
                                const ChunkSlice& slice) {
  const auto& kinds = spec.sight.barriers;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    if (chunk.barriers(i) == nullptr) continue;
    barriers_.resize(kinds.size());
    barriers_[i].height = spec.edges[kinds[i]].height.value_or(endless_height);
    barriers_[i].masks.resize(region_.area());
    copy_slice(slice, chunk.barriers(i), barriers_[i].masks.data(),
               static_cast<std::size_t>(region_.width));
  }
}

double SightWindow::side_top(Axial from, Axial to) const {
  const std::size_t a = index(from);
  const std::size_t b = index(to);
  if (a == outside() || b == outside()) return endless_height;
  double top = -endless_height;
  if (!beside_barrier(a) || !beside_barrier(b)) return top;
  const auto cell = [&](Axial offset) {
    return *wrap_cell(grid_, cell_of(grid_.shape(), origin_ + offset));
  };
  const std::uint8_t directions = directions_between(grid_, cell(from), cell(to));
  for (const Barriers& kind : barriers_) {
    if ((kind.masks[a] & directions) != 0)
      top = std::max(top, double{std::max(cells_[a].floor, cells_[b].floor)} + kind.height);
  }
  return top;
}

double SightWindow::barrier_top(Axial from, Axial to) const {
  if (grid_.shape() != GridShape::square || from.q == to.q || from.r == to.r)
    return side_top(from, to);
  const auto by = [&](Axial side) { return std::max(side_top(from, side), side_top(side, to)); };
  return std::min(by({from.q, to.r}), by({to.q, from.r}));
}

bool SightWindow::sees(Axial target) const {
  const auto [steps, asides, ahead, aside] = line_steps(grid_.shape(), target);
  const double target_level = cells_[index(target)].floor + eye_.target_height;
  Axial at{};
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
    if (has_barriers()) {
      const double level = (eye_level_ * static_cast<double>(2 * (steps - step) + 1) +
                            target_level * static_cast<double>(2 * step - 1)) /
                           static_cast<double>(2 * steps);
      const auto entered = [&](Axial to) {
        const auto open = [&](const auto& from) { return from && barrier_top(*from, to) <= level; };
        return std::ranges::any_of(reached, open) ? std::optional(to) : std::nullopt;
      };
      reached = {entered(at), 2 * beside == steps ? entered(at + aside) : std::nullopt};
      if (!reached[0] && !reached[1]) return false;
    }
    if (step == steps) break;
    const double line =
        eye_level_ * static_cast<double>(steps - step) + target_level * static_cast<double>(step);
    const auto hides = [&](Axial cell) {
      return cells_[index(cell)].top * static_cast<double>(steps) > line;
    };
    // A line exactly between two cells is blocked only if both block it.
    if (hides(at) && (2 * beside != steps || hides(at + aside))) return false;
  }
  return true;
}

}  // namespace ecotone::detail::strategy
