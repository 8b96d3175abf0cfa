#include "strategy/walkable_cells.hpp"

#include <algorithm>

#include "grid/clip.hpp"
#include "grid/geometry.hpp"
#include "grid/map_rect.hpp"
#include "grid/steps.hpp"
#include "strategy/movement.hpp"
#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

WalkableCells::WalkableCells(const Snapshot& world, const MovementInfo& movement, Region region)
    : grid_(world.grid()),
      region_(region),
      first_(grid_.to_axial({region.x, region.y})),
      stored_{-margin, -margin, region.width + 2 * margin, region.height + 2 * margin},
      bits_(stored_.area()) {
  const auto on_map = [&](std::size_t i) { return cell_of(grid_.shape(), first_ + cell(i)); };
  const StepGraph graph(world, without_costs(movement),
                        MapRect(grid_, on_map(0), on_map(size() - 1)));
  for (std::size_t i = 0; i < size(); ++i) {
    const std::optional<Cell> wrapped = wrap_cell(grid_, on_map(i));
    const std::optional<NodeIndex> node = wrapped ? graph.node(*wrapped) : std::nullopt;
    if (!node || !graph.roomy(*node)) continue;
    unsigned bits = 1U << open_bit;
    for (int direction = 0; direction < direction_count(grid_.shape()); ++direction) {
      if (graph.step_cost(*node, direction) != 0) bits |= 1U << direction;
    }
    bits_[i] = static_cast<std::uint16_t>(bits);
  }
}

std::optional<std::size_t> WalkableCells::index(Axial cell) const {
  const WideCell at = cell_of(grid_.shape(), first_ + cell);
  const Cell local{static_cast<std::int32_t>(at.x - region_.x),
                   static_cast<std::int32_t>(at.y - region_.y)};
  return stored_.contains(local) ? std::optional(stored_.index(local)) : std::nullopt;
}

Axial WalkableCells::cell(std::size_t index) const {
  const Cell local = stored_.cell(index);
  const WideCell at{std::int64_t{region_.x} + local.x, std::int64_t{region_.y} + local.y};
  return axial_of(grid_.shape(), at) - first_;
}

bool WalkableCells::in_region(Axial cell) const {
  const auto within = [](std::int64_t at, std::int64_t first, int count, int size, bool wraps) {
    const CellSpan map = map_span(size);
    if (!wraps) at = std::clamp(at, map.first, map.end - 1);
    return at >= first && at < first + count;
  };
  const WideCell at = cell_of(grid_.shape(), first_ + cell);
  return index(cell) &&
         within(at.x, region_.x, region_.width, grid_.size().width, grid_.wraps_x()) &&
         within(at.y, region_.y, region_.height, grid_.size().height, grid_.wraps_y());
}

}  // namespace ecotone::detail::strategy
