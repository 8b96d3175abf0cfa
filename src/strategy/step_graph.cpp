#include "strategy/step_graph.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "ecotone/changes.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/paths.hpp"
#include "grid/chunk.hpp"
#include "grid/steps.hpp"
#include "state/access.hpp"

namespace ecotone::detail::strategy {
namespace {

constexpr std::array<Step, 8> square_steps{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

MapRect within_limits(const MapRect& rect) {
  const Region region = rect.region();
  if (!can_search(region)) {
    fail(ErrorKind::limit, "a search over {}x{} cells is past the limit of {} a side or {} in all",
         region.width, region.height, limits::map_side, limits::map_cells);
  }
  return rect;
}

float scaled(float cost, float least = least_cell_cost) {
  return std::clamp(cost, least, greatest_cell_cost) * path_cost_unit;
}

bool has_roads(const MovementInfo& movement) { return movement.road != MovementInfo{}.road; }
bool has_rivers(const MovementInfo& movement) { return movement.river != MovementInfo{}.river; }

}  // namespace

bool can_search(Region region) {
  return std::max(region.width, region.height) <= limits::map_side &&
         std::int64_t{region.width} * region.height <= limits::map_cells;
}

StepGraph::StepGraph(const Snapshot& world, MovementInfo movement, const MapRect& rect)
    : world_(world),
      movement_(std::move(movement)),
      rect_(within_limits(rect)),
      shape_(rect.grid().shape()),
      cliffs_(world.recipe().surface()),
      stride_(rect.region().width + 2),
      per_stride_(1.0 / stride_),
      directions_(shape_ == GridShape::square ? 8 : 6),
      kinds_(static_cast<std::size_t>(stride_) * (rect.region().height + 2)),
      costs_(kinds_.size()),
      cheapest_(static_cast<PathCost>(scaled(greatest_cell_cost))) {
  if (movement_.blocked_by_cliffs || has_roads(movement_) || has_rivers(movement_)) {
    edges_.resize(costs_.size());
  }
  plain_hexes_ = directions_ == 6 && edges_.empty();
  link_nodes();
  LandChange change;
  read(world, {0, 0, rect.region().width, rect.region().height}, change);
  find_typical_cost();
}

void StepGraph::link_nodes() {
  const auto [left, top, width, height] = rect_.region();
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
    const std::span<const Step> steps =
        directions_ == 8 ? square_steps : steps_from(shape_, {odd, odd});
    for (std::size_t i = 0; i < steps.size(); ++i) {
      auto [x, y] = steps[i];
      if (rect_.wraps_x() && (kind & (x < 0 ? west : east)) != 0) x -= x * width;
      if (rect_.wraps_y() && (kind & (y < 0 ? north : south)) != 0) y -= y * height;
      offsets_[kind][i] = y * stride_ + x;
    }
  }
  constexpr std::int32_t never = 1 << 24;
  period_ = {rect_.wraps_x() ? width : never, rect_.wraps_y() ? height : never};
  if (shape_ == GridShape::hex_flat) std::swap(period_.along, period_.across);
  if (shape_ != GridShape::square) period_.along *= 2;
}

std::optional<NodeIndex> StepGraph::node(Cell cell) const {
  const std::optional<std::size_t> at = rect_.index(cell);
  if (!at) return std::nullopt;
  const auto index = static_cast<NodeIndex>(*at);
  return index + index / (stride_ - 2) * 2 + stride_ + 1;
}

std::optional<std::size_t> StepGraph::index(NodeIndex node) const {
  const Region nodes{0, 0, rect_.region().width, rect_.region().height};
  const Cell at{node % stride_ - 1, node / stride_ - 1};
  if (!nodes.contains(at)) return std::nullopt;
  return nodes.index(at);
}

std::int64_t StepGraph::squared_length(Position offset) const {
  const std::int64_t along = std::int64_t{offset.along} * offset.along;
  const std::int64_t across = std::int64_t{offset.across} * offset.across;
  return shape_ == GridShape::square ? 4 * (along + across) : along + 3 * across;
}

PathCost StepGraph::straight_cost(NodeIndex from, NodeIndex to) const {
  const Edges& left = edges_[from];
  const Edges& entered = edges_[to];
  if (cliffs_.parts(left, entered)) return 0;
  if (left.road_cost != 0 && entered.road_cost != 0)
    return static_cast<PathCost>(entered.road_cost);
  const bool crosses = entered.river && !left.river;
  return static_cast<PathCost>(costs_[to]) +
         static_cast<PathCost>(crosses ? entered.river_cost : 0);
}

PathCost StepGraph::diagonal_cost(NodeIndex from, NodeIndex to,
                                  std::array<NodeIndex, 2> sides) const {
  const Edges& left = edges_[from];
  const Edges& entered = edges_[to];
  for (const NodeIndex side : sides) {
    if (cliffs_.parts(left, edges_[side]) || cliffs_.parts(edges_[side], entered)) return 0;
  }
  if (left.road_cost != 0 && entered.road_cost != 0) {
    return diagonal(static_cast<PathCost>(entered.road_cost));
  }
  // A river that runs diagonally is crossed between its cells.
  const bool crosses =
      !left.river && (entered.river || (edges_[sides[0]].river && edges_[sides[1]].river));
  return diagonal(static_cast<PathCost>(costs_[to])) +
         static_cast<PathCost>(crosses ? entered.river_cost : 0);
}

std::optional<LandChange> StepGraph::update(const Snapshot& world) {
  LandChange change;
  if (Access::state(world) == Access::state(world_)) return change;
  const std::optional<std::vector<Region>> regions = stale_chunks(world);
  if (!regions) return std::nullopt;
  std::vector<Chunk> stale;
  for (const Region region : *regions) stale.push_back(chunk_of({region.x, region.y}));
  std::sort(stale.begin(), stale.end());
  if (!stale.empty()) {
    for (const ChunkSlice& slice : slices_of(rect_.grid(), rect_.region())) {
      if (!std::binary_search(stale.begin(), stale.end(), slice.chunk)) continue;
      read(world, {slice.window_x, slice.window_y, slice.width, slice.height}, change);
    }
  }
  world_ = world;
  return change;
}

std::optional<std::vector<Region>> StepGraph::stale_chunks(const Snapshot& world) const {
  std::vector<std::string_view> formulas{movement_.cost, movement_.blocked};
  if (has_roads(movement_)) formulas.insert(formulas.end(), {movement_.road, movement_.road_cost});
  if (has_rivers(movement_)) {
    formulas.insert(formulas.end(), {movement_.river, movement_.river_cost});
  }
  std::vector<Region> all;
  for (const std::string_view formula : formulas) {
    const std::optional<std::vector<Region>> stale = stale_between(world_, world, formula);
    if (!stale) return std::nullopt;
    all.insert(all.end(), stale->begin(), stale->end());
  }
  if (movement_.blocked_by_cliffs) {
    const Changes changes = changes_between(world_, world);
    const Recipe recipe = world.recipe();
    if (changes.everything || changes.everywhere.heights ||
        (changes.everywhere.biomes && std::ranges::any_of(recipe.biomes(), &BiomeInfo::cliff))) {
      return std::nullopt;
    }
    all.insert(all.end(), changes.stale_heights.begin(), changes.stale_heights.end());
    for (const auto& [cell, from, to] : changes.biomes) {
      if (from.info().cliff || to.info().cliff) all.push_back({cell.x, cell.y, 1, 1});
    }
  }
  return all;
}

void StepGraph::read(const Snapshot& world, Region part, LandChange& change) {
  const Region region{rect_.region().x + part.x, rect_.region().y + part.y, part.width,
                      part.height};
  const std::vector<float> costs = world.read_values(movement_.cost, region);
  const std::vector<float> blocked = world.read_values(movement_.blocked, region);
  const std::vector<Edges> edges = edges_.empty() ? edges_ : read_edges(world, region);
  std::size_t i = 0;
  for (std::int32_t row = part.y + 1; row <= part.y + part.height; ++row) {
    const NodeIndex first = row * stride_ + part.x + 1;
    for (NodeIndex node = first; node < first + part.width; ++node, ++i) {
      const float now = blocked[i] != 0 ? 0 : scaled(costs[i]);
      if (const float was = std::exchange(costs_[node], now); was != now) {
        change.barriers |= was == 0 || now == 0;
        (was == 0 || (now != 0 && now < was) ? change.some_cheaper : change.some_costlier) = true;
      }
      if (now != 0) cheapest_ = std::min(cheapest_, static_cast<PathCost>(now));
      if (edges.empty() || edges_[node] == edges[i]) continue;
      if (const float road = edges[i].road_cost; road != 0) {
        cheapest_ = std::min(cheapest_, static_cast<PathCost>(road));
      }
      change.some_cheaper = true;
      change.barriers |= movement_.blocked_by_cliffs;
      edges_[node] = edges[i];
    }
  }
}

std::vector<StepGraph::Edges> StepGraph::read_edges(const Snapshot& world, Region region) const {
  std::vector<Edges> edges(region.area());
  if (has_roads(movement_)) {
    const std::vector<float> roads = world.read_values(movement_.road, region);
    const std::vector<float> costs = world.read_values(movement_.road_cost, region);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i].road_cost = roads[i] != 0 ? scaled(costs[i]) : 0;
    }
  }
  if (has_rivers(movement_)) {
    const std::vector<float> rivers = world.read_values(movement_.river, region);
    const std::vector<float> costs = world.read_values(movement_.river_cost, region);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i].river = rivers[i] != 0;
      edges[i].river_cost = scaled(costs[i], 0);
    }
  }
  if (movement_.blocked_by_cliffs) {
    const std::vector<surface::GroundLevel> levels = surface::read_ground_levels(world, region);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i].height = levels[i].height;
      edges[i].plateau = levels[i].plateau;
    }
  }
  return edges;
}

/// A low quantile instead of the mean, because paths keep to cheap cells even if most are costly.
void StepGraph::find_typical_cost() {
  std::array<NodeIndex, 65> with_bits{};
  for (const float cost : costs_) ++with_bits[std::bit_width(static_cast<std::uint64_t>(cost))];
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

Islands::Islands(const StepGraph& graph) : of(graph.size()) {
  std::vector<NodeIndex> open;
  for (NodeIndex first = 0; first < graph.size(); ++first) {
    if (of[first] != 0 || !graph.open(first)) continue;
    of[first] = ++count;
    open.push_back(first);
    while (!open.empty()) {
      const NodeIndex node = open.back();
      open.pop_back();
      graph.for_each_step_from(node, [&](NodeIndex next, PathCost /*cost*/) {
        if (of[next] != 0) return;
        of[next] = count;
        open.push_back(next);
      });
    }
  }
}

bool Islands::join(const StepGraph& graph, NodeIndex from, NodeIndex to) const {
  bool joined = from == to;
  graph.for_each_step_from(
      from, [&](NodeIndex next, PathCost /*cost*/) { joined |= of[next] == of[to]; });
  return joined;
}

}  // namespace ecotone::detail::strategy
