#include "scene/scatter_room.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "ecotone/edges.hpp"
#include "evaluate/reading.hpp"
#include "grid/clip.hpp"
#include "state/access.hpp"

namespace ecotone::detail::scene {
namespace {

/// For a straight strip whose width changes from one end to the other.
double gap_to_strip(Point from, Point to, float from_width, float to_width, Point point) {
  const Point way = to - from;
  const Point offset = point - from;
  const double t =
      std::clamp(dot_product(offset, way) / std::max(dot_product(way, way), 1e-12), 0.0, 1.0);
  return length_of(offset - way * t) - (from_width + (to_width - from_width) * t) / 2;
}

using RiverKey = std::pair<std::int64_t, double>;

RiverKey river_key(const surface::RiverSegment& river) {
  return {std::llround(river.from.at.y), river.from.at.x};
}

}  // namespace

ScatterRoom::ScatterRoom(const WorldView& world, Region cells,
                         std::span<const surface::RiverSegment> rivers)
    : world_(world),
      outline_(world.grid().shape()),
      window_(with_margin(world.grid(), cells, 1)),
      rivers_(rivers.begin(), rivers.end()) {
  std::ranges::sort(rivers_, {}, river_key);
  const Recipe recipe = world.recipe();
  densities_.resize(recipe.scatters().size());
  for (const EdgeInfo& info : recipe.edges()) {
    if (info.look == EdgeLook::line || info.look == EdgeLook::river || info.look == EdgeLook::none)
      continue;
    std::vector<std::uint8_t> masks = world.read_edge_masks(info.name, window_);
    const EdgeStyle style = edge_style(info.look);
    if (std::ranges::any_of(masks, [](std::uint8_t mask) { return mask != 0; }))
      kinds_.push_back({info.shape, style.rounded, style.widest, std::move(masks)});
  }
}

double ScatterRoom::gap_to_rivers(Point point) const {
  // A segment's length, half its width and `plenty` together.
  constexpr double reach = 1.5;
  double gap = plenty;
  for (auto row = std::llround(point.y - reach); row <= std::llround(point.y + reach); ++row) {
    const RiverKey last(row, point.x + reach);
    for (auto river =
             std::ranges::lower_bound(rivers_, RiverKey(row, point.x - reach), {}, river_key);
         river != rivers_.end() && river_key(*river) <= last; ++river) {
      const auto& [from, to] = *river;
      gap = std::min(gap, gap_to_strip(from.at, to.at, from.width, to.width, point));
    }
  }
  return gap;
}

double ScatterRoom::gap_to_edges(const ScatterItem& item) const {
  const Point offset{item.offset_x, item.offset_y};
  double gap = plenty;
  for (const EdgeKind& kind : kinds_) {
    gap = std::min(gap, gap_in_cell(kind, item.cell, offset));
    // An edge of a neighbour can touch a corner of the item's cell.
    for (int direction = 0; direction < outline_.directions(); ++direction) {
      if (const std::optional<Cell> next = outline_.neighbour(item.cell, direction))
        gap = std::min(gap, gap_in_cell(kind, *next, offset - outline_.way(direction)));
    }
  }
  return gap;
}

double ScatterRoom::gap_in_cell(const EdgeKind& kind, Cell cell, Point offset) const {
  const unsigned mask = window_.contains(cell) ? kind.masks[window_.index(cell)] : 0;
  const bool link = kind.shape == EdgeShape::link;
  double gap = plenty;
  const auto measure = [&](Point from, Point to) {
    gap = std::min(gap, gap_to_strip(from, to, kind.width, kind.width, offset));
  };
  if (const std::optional<RoadBend> bend = outline_.bend(link && kind.rounded ? mask : 0)) {
    constexpr int steps = 6;
    for (int step = 0; step < steps; ++step)
      measure(bend->at(fraction(step, steps)), bend->at(fraction(step + 1, steps)));
    return gap;
  }
  for (int direction = 0; mask >> direction != 0; ++direction) {
    if ((mask >> direction & 1U) == 0) continue;
    const auto [from, to] =
        link ? std::pair(Point{}, outline_.way(direction) * 0.5) : outline_.side(direction);
    measure(from, to);
  }
  return gap;
}

const std::vector<float>& ScatterRoom::densities_of(std::size_t scatter) {
  std::vector<float>& densities = densities_[scatter];
  if (densities.empty()) {
    densities.resize(window_.area());
    const auto state = Access::state(world_);
    evaluate::read_query(*state, state->plan->query(state->graph().densities[scatter]), window_,
                         densities);
  }
  return densities;
}

float ScatterRoom::density_at(const ScatterItem& item) {
  return densities_of(item.scatter)[window_.index(item.cell)];
}

double ScatterRoom::gap_to_bare_cells(const ScatterItem& item) {
  const std::vector<float>& densities = densities_of(item.scatter);
  const Point offset{item.offset_x, item.offset_y};
  double gap = plenty;
  for (int direction = 0; direction < outline_.directions(); ++direction) {
    const std::optional<Cell> next = outline_.neighbour(item.cell, direction);
    if (!next || !window_.contains(*next) || densities[window_.index(*next)] > 0) continue;
    const Point corner = outline_.way(direction) * 0.5;
    const auto [from, to] =
        outline_.has_side(direction) ? outline_.side(direction) : std::pair(corner, corner);
    gap = std::min(gap, gap_to_strip(from, to, 0, 0, offset));
  }
  return gap;
}

}  // namespace ecotone::detail::scene
