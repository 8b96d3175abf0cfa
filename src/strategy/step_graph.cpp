#include "strategy/step_graph.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/paths.hpp"
#include "grid/chunk.hpp"
#include "grid/clip.hpp"
#include "grid/steps.hpp"
#include "state/access.hpp"
#include "state/state.hpp"
#include "strategy/movement.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Steps are read in squares of this side, which limits the memory that takes.
constexpr std::int32_t tile_side = 4 * chunk_side;

MapRect within_limits(const MapRect& rect) {
  const Region region = rect.region();
  if (!can_search(region)) {
    fail(ErrorKind::limit, "a search over {}x{} cells is past the limit of {} a side or {} in all",
         region.width, region.height, limits::map_side, limits::map_cells);
  }
  return rect;
}

bool needs_table(const Snapshot& world, const MovementInfo& movement) {
  return step_reach(world, movement) > 0 || has_roads(movement) || has_rivers(movement) ||
         ends_turns(movement) || is_step_formula(movement.cost) ||
         is_step_formula(movement.blocked);
}

}  // namespace

PathCost LandChange::note(PathCost was, PathCost now) {
  barriers |= was == 0 || now == 0;
  some_costlier |= now == 0 || now > was;
  if (was == 0) return no_path;
  return now == 0 ? 0 : std::max<PathCost>(was - now, 0);
}

bool can_search(Region region) {
  return std::max(region.width, region.height) <= limits::map_side &&
         std::int64_t{region.width} * region.height <= limits::map_cells;
}

StepGraph::StepGraph(const Snapshot& world, MovementInfo movement, const MapRect& rect)
    : movement_(std::move(movement)),
      rect_(within_limits(rect)),
      shape_(rect.grid().shape()),
      stride_(rect.region().width + 2),
      per_stride_(1.0 / stride_),
      directions_(direction_count(shape_)),
      kinds_(static_cast<std::size_t>(stride_) * (rect.region().height + 2)),
      costs_(kinds_.size()),
      least_step_(static_cast<PathCost>(scaled_cost(greatest_cell_cost))),
      stale_(world, rect_),
      log_(std::max<std::size_t>(kinds_.size() / 16, 64)) {
  if (needs_table(world, movement_)) table_.resize(slot(size(), 0));
  if (ends_turns(movement_)) ends_turn_.resize(costs_.size());
  if (directions_ == 8 && !table_.empty()) by_edge_.resize(costs_.size());
  if (needs_clearance(movement_)) {
    clearance_.emplace(shape_, movement_.clearance);
    tight_.resize(costs_.size());
  }
  if (directions_ == 6) layout_ = table_.empty() ? StepLayout::hex_cells : StepLayout::hex_steps;
  if (directions_ == 8 && table_.empty()) layout_ = StepLayout::square_cells;
  link_nodes();
  LandChange change;
  read(world, {0, 0, rect.region().width, rect.region().height}, change);
  find_typical_cost();
}

void StepGraph::link_nodes() {
  const auto [left, top, width, height] = rect_.region();
  const Grid& grid = rect_.grid();
  crosses_border_ =
      grid.finite() && (left + width > grid.size().width || top + height > grid.size().height);
  for (std::int32_t y = 0; y < height; ++y) {
    const int row = (y == 0 ? north : 0) | (y == height - 1 ? south : 0);
    for (std::int32_t x = 0; x < width; ++x) {
      const int odd = (shape_ == GridShape::hex ? top ^ y : left ^ x) & shifted;
      kinds_[(y + 1) * stride_ + x + 1] =
          static_cast<std::uint8_t>(row | odd | (x == 0 ? west : 0) | (x == width - 1 ? east : 0));
    }
  }
  for (int kind = 0; kind < static_cast<int>(offsets_.size()); ++kind) {
    const int odd = kind & shifted;
    const std::span<const Step> steps = directions_from(shape_, {odd, odd});
    for (std::size_t i = 0; i < steps.size(); ++i) {
      auto [x, y] = steps[i];
      if (rect_.wraps_x() && (kind & (x < 0 ? west : east)) != 0) x -= x * width;
      if (rect_.wraps_y() && (kind & (y < 0 ? north : south)) != 0) y -= y * height;
      offsets_[kind][i] = y * stride_ + x;
    }
  }
  const std::span<const Step> steps = directions_from(shape_, {0, 0});
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto [x, y] = steps[i];
    moves_[i] = {x, y};
    if (shape_ == GridShape::hex) moves_[i] = {2 * x + (y & 1), y};
    if (shape_ == GridShape::hex_flat) moves_[i] = {2 * y + (x & 1), x};
  }
  constexpr std::int32_t never = 1 << 24;
  period_ = {rect_.wraps_x() ? width : never, rect_.wraps_y() ? height : never};
  if (shape_ == GridShape::hex_flat) std::swap(period_.along, period_.across);
  if (shape_ != GridShape::square) period_.along *= 2;
}

std::optional<std::size_t> StepGraph::index(NodeIndex node) const {
  const Region nodes{0, 0, rect_.region().width, rect_.region().height};
  const Cell at{node % stride_ - 1, node / stride_ - 1};
  if (!nodes.contains(at)) return std::nullopt;
  return nodes.index(at);
}

Simd StepGraph::simd() const { return Access::state(stale_.world())->generator->simd; }

bool StepGraph::has_one_way_steps() const {
  if (table_.empty()) return false;
  for (NodeIndex node = 0; node < size(); ++node) {
    if (!open(node)) continue;
    for (int direction = 0; direction < directions_ / 2; ++direction) {
      const NodeIndex other = neighbour(node, direction);
      if (open(other) && (table_cost(slot(node, direction)) == 0) !=
                             (table_cost(slot(other, reverse(direction))) == 0)) {
        return true;
      }
    }
  }
  return false;
}

LandChange StepGraph::refresh(NodeIndex centre, std::int32_t radius) {
  LandChange change;
  stale_.take_near({centre % stride_ - 1, centre / stride_ - 1}, radius, movement_,
                   [&](Region part) { read(stale_.world(), part, change); });
  return change;
}

void StepGraph::read(const Snapshot& world, Region part, LandChange& change) {
  if (table_.empty()) return read_cells(world, part, change);
  for (std::int32_t y = 0; y < part.height; y += tile_side) {
    for (std::int32_t x = 0; x < part.width; x += tile_side) {
      read_table(world,
                 {part.x + x, part.y + y, std::min(tile_side, part.width - x),
                  std::min(tile_side, part.height - y)},
                 change);
    }
  }
}

void StepGraph::read_cells(const Snapshot& world, Region part, LandChange& change) {
  const Region region{rect_.region().x + part.x, rect_.region().y + part.y, part.width,
                      part.height};
  const std::vector<float> costs = world.read_values(movement_.cost, region);
  std::vector<float> blocked = world.read_values(movement_.blocked, region);
  if (world.recipe().symmetry() != Symmetry::none) {
    const std::vector<float> in_play = world.read_values("in_play()", region);
    for (std::size_t i = 0; i < blocked.size(); ++i) blocked[i] = in_play[i] != 0 ? blocked[i] : 1;
  }
  PathCost greatest = 0;
  std::size_t i = 0;
  for (std::int32_t row = part.y + 1; row <= part.y + part.height; ++row) {
    const NodeIndex first = row * stride_ + part.x + 1;
    for (NodeIndex node = first; node < first + part.width; ++node, ++i) {
      const float cost = blocked[i] != 0 ? 0 : scaled_cost(costs[i]);
      if (costs_[node] == cost) continue;
      log_.add(node);
      const float was = std::exchange(costs_[node], cost);
      const auto now = static_cast<PathCost>(cost);
      change.add_saving(node, at_most(change.note(static_cast<PathCost>(was), now)));
      if (now != 0) least_step_ = std::min(least_step_, now);
      greatest = std::max(greatest, now);
    }
  }
  greatest_step_ = std::max(greatest_step_, at_most(greatest));
}

void StepGraph::read_table(const Snapshot& world, Region part, LandChange& change) {
  const Region region{rect_.region().x + part.x, rect_.region().y + part.y, part.width,
                      part.height};
  StepCosts steps = read_step_costs(
      world, movement_, with_margin(rect_.grid(), region, step_reach(world, movement_)));
  if (clearance_) clearance_->apply(steps);
  for (std::int32_t y = 0; y < part.height; ++y) {
    std::size_t i = steps.region.index({region.x, region.y + y});
    const NodeIndex first = (part.y + y + 1) * stride_ + part.x + 1;
    for (NodeIndex node = first; node < first + part.width; ++node, ++i) {
      const bool is_open = steps.open[i];
      // A path enters a cell once, so only the greatest saving of the steps into it counts.
      PathCost saving = is_open == open(node) ? 0 : change.note(open(node), is_open);
      bool changed = is_open != open(node);
      costs_[node] = is_open ? 1 : 0;
      if (!ends_turn_.empty()) ends_turn_[node] = steps.ends_turn[i];
      if (!by_edge_.empty()) {
        const unsigned was = std::exchange(by_edge_[node], steps.by_edge[i]);
        changed |= was != steps.by_edge[i];
        if ((was & ~unsigned{steps.by_edge[i]}) != 0) change.note(1, 0);
        if ((~was & steps.by_edge[i]) != 0) saving = change.note(0, 1);
      }
      if (!tight_.empty()) tight_[node] = steps.tight[i];
      const NodeIndex* offsets = offsets_[kinds_[node]].data();
      for (int direction = 0; direction < directions_; ++direction) {
        const std::size_t at = slot(node + offsets[direction], reverse(direction));
        const PathCost was = table_cost(at);
        const PathCost now =
            has_direction(steps.off_map[i], direction) ? 0 : steps.into(i, direction);
        if (was == now) continue;
        changed = true;
        set_table_cost(at, now);
        saving = std::max(saving, change.note(was, now));
        if (now == 0) continue;
        greatest_step_ = std::max(greatest_step_, now);
        // Rounded down, so that the bound's own diagonal is no more than this step.
        constexpr double straightened = 0.999999 / std::numbers::sqrt2;
        least_step_ = std::min(least_step_,
                               diagonal(direction)
                                   ? static_cast<PathCost>(static_cast<double>(now) * straightened)
                                   : now);
      }
      if (changed) log_.add(node);
      change.add_saving(node, saving);
    }
  }
}

void StepGraph::set_table_cost(std::size_t at, PathCost cost) {
  table_[at] = static_cast<std::uint32_t>(cost);
  if (high_bits_.empty()) {
    if (cost >> 32 == 0) return;
    high_bits_.resize(table_.size());
    layout_ = StepLayout::other;
  }
  high_bits_[at] = static_cast<std::uint16_t>(cost >> 32);
}

/// A low quantile instead of the mean, because paths keep to cheap steps even if most are costly.
void StepGraph::find_typical_cost() {
  std::array<NodeIndex, 65> with_bits{};
  for (NodeIndex node = 0; node < size(); ++node) {
    // One direction is enough of a sample, and is never diagonal.
    const PathCost cost = table_.empty() ? entry_cost(node, 0) : table_cost(slot(node, 0));
    ++with_bits[std::bit_width(static_cast<std::uint64_t>(cost))];
  }
  NodeIndex cheap = (size() - with_bits[0]) / 8;
  typical_cost_bits_ = std::countr_zero(static_cast<std::uint64_t>(path_cost_unit));
  for (int bits = 1; bits < std::ssize(with_bits); ++bits) {
    cheap -= with_bits[bits];
    if (cheap >= 0) continue;
    typical_cost_bits_ = bits - 1;
    return;
  }
}

StepGraph::Occupation::Occupation(StepGraph& graph, std::span<const Cell> cells) : graph_(graph) {
  hidden_.reserve(cells.size());
  for (const Cell cell : cells) {
    const std::optional<NodeIndex> node = graph.node(cell);
    if (!node || !graph.open(*node)) continue;
    hidden_.emplace_back(*node, std::exchange(graph.costs_[*node], 0.0F));
  }
}

StepGraph::Occupation::~Occupation() {
  for (const auto& [node, cost] : hidden_) graph_.costs_[node] = cost;
}

}  // namespace ecotone::detail::strategy
