#include "evaluate/evaluator.hpp"

#include <algorithm>
#include <bit>

#include "evaluate/whole_maps.hpp"
#include "grid/cell_random.hpp"
#include "landform/symmetrize.hpp"
#include "landform/upwind.hpp"
#include "state/factions.hpp"
#include "state/fog.hpp"

namespace ecotone::detail::evaluate {

using formula::NodeId;
using recipe::LeafKind;

namespace {

constexpr std::size_t chunk_rows = chunk_cells / formula::row_length;

/// A pointer to the cells that keeps their plane alive.
template <class T>
std::shared_ptr<const void> cells_of(SharedPlane<T> plane) {
  const T* cells = data_or_zeros(plane);
  return {std::move(plane), cells};
}

template <class Function>
void fill_by_cell(Chunk chunk, float* plane, Function function) {
  const Cell origin = chunk.origin();
  for (std::int32_t y = 0; y < chunk_side; ++y) {
    for (std::int32_t x = 0; x < chunk_side; ++x)
      *plane++ = function(Cell{origin.x + x, origin.y + y});
  }
}

template <class T>
void widen(const SharedPlane<T>& from, float* plane) {
  std::copy_n(data_or_zeros(from), chunk_cells, plane);
}

void copy_from_map(const Grid& grid, const std::vector<float>& map, Chunk chunk, float* plane) {
  const Region on_map = region_of(grid, chunk);
  const Region bounds = grid.bounds();
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    std::copy_n(&map[bounds.index({on_map.x, on_map.y + y})], on_map.width, plane + y * chunk_side);
  }
  clear_off_map(on_map, plane);
}

}  // namespace

const state::ChunkState& Evaluator::state_of(Chunk chunk) const {
  return focused_ == chunk ? *focus_ : state_.at(chunk);
}

std::uint64_t Evaluator::version(const recipe::Dependency& dependency, Chunk chunk) const {
  if (!dependency.live()) return 0;
  if (state_.known) return known_version(dependency, chunk);
  std::uint64_t sum = dependency.global_parts.any() ? state_.global_version(dependency) : 0;
  const auto add = [&](const recipe::StateParts& parts, Chunk at) {
    sum += state_of(at).version(parts);
    if (recipe::map_part.overlaps(parts)) sum += state_.map_version(parts, at);
  };
  add(dependency.parts, chunk);
  if (dependency.reach == 0) return sum;
  for (const Chunk near : chunks_near(grid(), chunk, dependency.reach)) {
    if (near != chunk) add(dependency.near_parts, near);
  }
  return sum;
}

NodeId Evaluator::node_for(const recipe::Term& term, Chunk chunk) const {
  return version(graph_.dependencies[term.live], chunk) != 0 ? term.live : term.generated;
}

template <class T, class Compute>
SharedPlane<T> Evaluator::cached(std::uint64_t what, const recipe::Dependency& dependency,
                                 Chunk chunk, Keep keep, Compute compute) {
  // Players and the true world would otherwise evict one another's planes.
  if (state_.known && dependency.live()) what = hash_of(what, state_.known->player);
  // The size tells apart the float plane and the byte plane of one node.
  const state::PlaneKey key{what + sizeof(T), chunk};
  const bool hold = focused_ == chunk && !dependency.live();
  if (hold) {
    for (const auto& [held_key, plane] : *held_) {
      if (held_key == key.what) return std::static_pointer_cast<const Plane<T>>(plane);
    }
  }
  const std::uint64_t now = version(dependency, chunk);
  auto plane = std::static_pointer_cast<const Plane<T>>(generator_.cache.find(key, now));
  if (!plane) {
    auto fresh = new_plane<T>();
    compute(fresh->data());
    plane = std::move(fresh);
    if (keep == Keep::yes) generator_.cache.store(key, now, plane, sizeof(Plane<T>));
  }
  if (hold && keep == Keep::yes) held_->emplace_back(key.what, plane);
  return plane;
}

SharedPlane<float> Evaluator::values(NodeId node, Chunk chunk, Keep keep) {
  if (SharedPlane<float> kept = kept_plane(node, chunk)) return kept;
  return cached<float>(graph_.nodes[node].key, graph_.dependencies[node], chunk, keep,
                       [&](float* plane) { compute(node, chunk, plane); });
}

void Evaluator::compute(NodeId node, Chunk chunk, float* plane) {
  if (const recipe::RememberedValue* value = remembered_at(node))
    return compute_remembered(*value, chunk, plane);
  if (graph_.nodes[node].op == formula::Op::input) return compute_leaf(node, chunk, plane);
  run({&node, 1}, chunk, {&plane, 1});
}

state::SharedResult Evaluator::whole_map(NodeId leaf) {
  return result_of(state_, plan_, leaf, version(graph_.dependencies[leaf], {}));
}

SharedPlane<float> Evaluator::kept_plane(NodeId node, Chunk chunk) {
  const auto plane_of = [&](const landform::Map& map) {
    return map.plane(map.layout().number(chunk));
  };
  if (const auto followed = graph_.followed.find(node); followed != graph_.followed.end())
    return plane_of(state_.followed_map(followed->second));
  const recipe::Leaf* leaf = graph_.whole_map_at(node);
  if (leaf == nullptr || remembered_at(node) != nullptr) return nullptr;
  return plane_of(whole_map(node)->outputs[landform::whole_map_functions()[leaf->index].output]);
}

const float* Evaluator::borrow(NodeId node, Chunk chunk) {
  // References into the map outlast the insertions that `values` makes.
  SharedPlane<float>& plane = borrowed_[{node, chunk}];
  if (!plane) plane = values(node, chunk);
  return plane->data();
}

std::vector<SharedPlane<float>> Evaluator::values(std::span<const recipe::Term> terms,
                                                  Chunk chunk) {
  recipe::Dependency dependency;
  for (const recipe::Term& term : terms) dependency.include(graph_.dependencies[term.live]);
  const bool live = version(dependency, chunk) != 0;
  std::vector<NodeId> outputs;
  std::vector<float*> cells;
  std::vector<SharedPlane<float>> planes;
  for (const recipe::Term& term : terms) {
    auto plane = new_plane<float>();
    outputs.push_back(live ? term.live : term.generated);
    cells.push_back(plane->data());
    planes.push_back(std::move(plane));
  }
  run(outputs, chunk, cells);
  return planes;
}

void Evaluator::run(std::span<const NodeId> outputs, Chunk chunk, std::span<float* const> planes) {
  const formula::Routine& routine = plan_.routine(outputs);
  const bool live = std::any_of(outputs.begin(), outputs.end(),
                                [&](NodeId id) { return graph_.dependencies[id].live(); });
  std::vector<std::shared_ptr<const void>> held;
  std::vector<const void*> inputs;
  held.reserve(routine.inputs.size());
  inputs.reserve(routine.inputs.size());
  for (const NodeId node : routine.inputs) {
    inputs.push_back(held.emplace_back(input(node, chunk, live)).get());
  }
  formula::run(routine.program, generator_.simd, inputs, planes, chunk_rows);
}

std::shared_ptr<const void> Evaluator::input(NodeId node, Chunk chunk, bool for_live_routine) {
  if (graph_.nodes[node].op != formula::Op::input) return cells_of(values(node, chunk));
  if (const recipe::RememberedValue* value = remembered_at(node))
    return cells_of(known_values(value->id, chunk));
  if (SharedPlane<float> kept = kept_plane(node, chunk)) return cells_of(std::move(kept));
  const recipe::Leaf& leaf = graph_.leaves.at(node);
  switch (leaf.kind) {
    case LeafKind::push: return cells_of(state_of(chunk).push(leaf.index, nobody));
    case LeafKind::edit_cover: return cells_of(state_of(chunk).edit(leaf.index).cover);
    case LeafKind::edit_addition: return cells_of(state_of(chunk).edit(leaf.index).addition);
    // These are the same in every chunk.
    case LeafKind::variable:
    case LeafKind::starting_value: return cells_of(values(node, {}));
    case LeafKind::edges:
    case LeafKind::neighbour:
    case LeafKind::live_rank:
    case LeafKind::symmetric:
    case LeafKind::in_play:
    case LeafKind::upwind:
    case LeafKind::nearby: return {std::shared_ptr<void>(), borrow(node, chunk)};
    case LeafKind::noise:
    case LeafKind::random: {
      // Cache inputs of live routines, which run every tick. Other routines seldom run twice.
      const bool slow =
          leaf.kind == LeafKind::noise && !noise::is_cheap(generator_.spec.noises[leaf.index]);
      if (slow || for_live_routine) return cells_of(values(node, chunk));
      break;
    }
    default: break;
  }
  auto plane = new_plane<float>();
  compute_leaf(node, chunk, plane->data());
  return cells_of<float>(std::move(plane));
}

std::shared_ptr<const float> Evaluator::leaf_cells(NodeId leaf, Chunk chunk) {
  const recipe::Leaf& info = graph_.leaves.at(leaf);
  const state::ChunkState& stored = state_of(chunk);
  switch (info.kind) {
    case LeafKind::push:
    case LeafKind::edit_cover:
    case LeafKind::edit_addition:
    case LeafKind::variable: return std::static_pointer_cast<const float>(input(leaf, chunk, true));
    // These share their part of the state with others, which more often have something stored.
    case LeafKind::claims:
      if (!stored.claims_on(info.index)) return nullptr;
      break;
    case LeafKind::removed_scatter:
      if (!stored.removed(info.index)) return nullptr;
      break;
    default: break;
  }
  return std::static_pointer_cast<const float>(cells_of(values(leaf, chunk)));
}

void Evaluator::compute_leaf(NodeId node, Chunk chunk, float* plane) {
  const recipe::Leaf& leaf = graph_.leaves.at(node);
  const recipe::Spec& spec = generator_.spec;
  switch (leaf.kind) {
    case LeafKind::column:
      return fill_by_cell(chunk, plane, [](Cell cell) { return static_cast<float>(cell.x); });
    case LeafKind::row:
      return fill_by_cell(chunk, plane, [](Cell cell) { return static_cast<float>(cell.y); });
    case LeafKind::random: {
      const std::uint64_t stream = hash_of(generator_.seed, Draw::formula,
                                           std::bit_cast<std::uint32_t>(leaf.numbers.front()));
      return fill_by_cell(chunk, plane,
                          [=](Cell cell) { return unit_float(cell_bits(stream, cell)); });
    }
    case LeafKind::noise: return generator_.noises[leaf.index].fill(chunk, plane);
    case LeafKind::map_input:
      return copy_from_map(spec.grid, generator_.inputs.at(spec.inputs[leaf.index]), chunk, plane);
    case LeafKind::symmetric:
      return landform::symmetrize(
          static_cast<landform::Symmetrize>(leaf.index), {leaf.numbers[0], leaf.numbers[1]},
          spec.grid, spec.symmetry, chunk,
          [&](Chunk other) { return borrow(leaf.arguments[0], other); }, plane);
    case LeafKind::in_play:
      return fill_by_cell(chunk, plane,
                          [&](Cell cell) { return spec.symmetry.in_play(cell) ? 1.0F : 0.0F; });
    case LeafKind::live_rank: return compute_rank(leaf, chunk, plane);
    case LeafKind::upwind:
      return landform::compute_upwind(spec.grid, chunk, window(leaf.arguments[0], chunk, 1),
                                      borrow(leaf.arguments[1], chunk),
                                      borrow(leaf.arguments[2], chunk), generator_.simd, plane);
    case LeafKind::nearby: return compute_nearby_leaf(leaf, chunk, plane);
    case LeafKind::neighbour: return compute_neighbour(leaf, chunk, plane);
    case LeafKind::generated_choice: return widen(generated_choices(node, chunk), plane);
    case LeafKind::live_choice: return widen(choices(leaf.index, chunk), plane);
    case LeafKind::edges: return widen(edge_masks(leaf.index, chunk), plane);
    case LeafKind::any_edges: return compute_any_edges(leaf, chunk, plane);
    case LeafKind::clearings: return widen(state_of(chunk).clearings, plane);
    case LeafKind::claims: return widen(state_of(chunk).claims_on(leaf.index), plane);
    case LeafKind::removed_scatter: {
      const std::uint64_t* slots = data_or_zeros(state_of(chunk).removed(leaf.index));
      const auto first = static_cast<int>(leaf.numbers.front());
      for (std::size_t i = 0; i < chunk_cells; ++i)
        state::set_bits_at(plane, i, static_cast<std::uint32_t>(slots[i] >> first));
      return;
    }
    case LeafKind::total_push:
      return state::total_push(state_of(chunk).pushes_on(leaf.index), state_.push_scale(leaf.index),
                               plane);
    case LeafKind::owner: {
      std::vector<int> found(chunk_cells);
      owners(leaf.index, chunk, found.data());
      std::ranges::copy(found, plane);
      return;
    }
    case LeafKind::share:
      if (state_.known) return compute_known_share(leaf, chunk, plane);
      return state::find_share(state_of(chunk), leaf.index, static_cast<int>(leaf.numbers.front()),
                               plane);
    case LeafKind::variable: std::fill_n(plane, chunk_cells, state_.variable(leaf.index)); return;
    case LeafKind::starting_value:
      std::fill_n(plane, chunk_cells, generator_.compiled.variables.start(leaf.index));
      return;
    case LeafKind::whole_map:
    case LeafKind::push:
    case LeafKind::edit_cover:
    case LeafKind::edit_addition: break;  // `input` reads these in place.
  }
}

std::vector<float> Evaluator::window(NodeId node, Chunk chunk, std::int32_t margin) {
  const std::size_t side = chunk_side + 2 * static_cast<std::size_t>(margin);
  const Cell origin = chunk.origin();
  std::vector<float> cells(side * side);
  for (const ChunkSlice& slice :
       slices_of(grid(), {origin.x, origin.y, chunk_side, chunk_side}, margin)) {
    copy_slice(slice, borrow(node, slice.chunk), cells.data(), side);
  }
  return cells;
}

void Evaluator::compute_nearby_leaf(const recipe::Leaf& leaf, Chunk chunk, float* plane) {
  const auto function = static_cast<landform::Nearby>(leaf.index);
  const float radius = leaf.numbers.front();
  landform::compute_nearby(function, radius, grid(), chunk,
                           window(leaf.arguments[0], chunk, landform::margin_of(function, radius)),
                           generator_.simd, plane);
}

void Evaluator::compute_rank(const recipe::Leaf& leaf, Chunk chunk, float* plane) {
  const float* now = borrow(leaf.arguments[0], chunk);
  const float* generated = borrow(leaf.arguments[1], chunk);
  const float* generated_rank = borrow(leaf.arguments[2], chunk);
  const state::SharedResult sorted = whole_map(leaf.arguments[3]);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    plane[i] = now[i] == generated[i] ? generated_rank[i]
                                      : landform::rank_among(sorted->outputs[0], now[i]);
  }
}

void Evaluator::compute_choices(NodeId winner, Chunk chunk, std::uint8_t* plane) {
  const auto indices = new_plane<float>();
  float* const cells = indices->data();
  run({&winner, 1}, chunk, {&cells, 1});
  formula::to_bytes(indices->cells(), generator_.simd, plane);
  clear_off_map(region_of(generator_.spec.grid, chunk), plane);
}

SharedPlane<std::uint8_t> Evaluator::known_bytes(recipe::MemoryId id, Chunk chunk) {
  const NodeId leaf = graph_.remembered->at(id).term.live;
  return cached<std::uint8_t>(graph_.nodes[leaf].key, graph_.dependencies[leaf], chunk, Keep::yes,
                              [&](std::uint8_t* plane) {
                                formula::to_bytes(known_values(id, chunk)->cells(), generator_.simd,
                                                  plane);
                                clear_off_map(region_of(grid(), chunk), plane);
                              });
}

SharedPlane<std::uint8_t> Evaluator::choices(std::size_t set, Chunk chunk) {
  if (state_.known) return known_bytes({recipe::MemoryKind::choice, set}, chunk);
  const SharedPlane<std::uint8_t>& changed = state_of(chunk).current_choices(set);
  return changed ? changed : default_choices(set, chunk);
}

SharedPlane<std::uint8_t> Evaluator::generated_choices(NodeId leaf, Chunk chunk) {
  return cached<std::uint8_t>(
      graph_.nodes[leaf].key, {}, chunk, Keep::yes, [&](std::uint8_t* plane) {
        compute_choices(graph_.leaves.at(leaf).arguments.front(), chunk, plane);
      });
}

std::optional<State> Evaluator::untouched_state(NodeId node) const {
  if (state_.variables.empty() || grid().finite() ||
      state_.global_version(graph_.dependencies[node]) == 0)
    return std::nullopt;
  return State{.generator = state_.generator, .plan = state_.plan, .variables = state_.variables};
}

SharedPlane<std::uint8_t> Evaluator::default_choices(std::size_t set, Chunk chunk) {
  const recipe::ChoiceNodes& nodes = graph_.choices[set];
  const NodeId leaf = nodes.current.live;
  const std::optional<State> untouched = untouched_state(leaf);
  if (!untouched) return generated_choices(nodes.current.generated, chunk);
  return cached<std::uint8_t>(
      graph_.nodes[leaf].key, {.global_parts = graph_.dependencies[leaf].global_parts}, chunk,
      Keep::yes, [&](std::uint8_t* plane) {
        Evaluator(*untouched, plan_).compute_choices(nodes.winner.live, chunk, plane);
      });
}

SharedPlane<float> Evaluator::fed(std::size_t layer, Chunk chunk) {
  const recipe::LayerNodes& nodes = graph_.layers[layer];
  const std::optional<State> untouched = untouched_state(nodes.feed);
  if (!untouched) return values(nodes.fed, chunk, Keep::no);
  // Measured from the generated world, the biomes that a variable turns would feed every chunk.
  auto plane = copy_of(values(nodes.feed, chunk, Keep::no));
  const SharedPlane<float> resting =
      Evaluator(*untouched, plan_).values(nodes.feed, chunk, Keep::no);
  const double most = recipe::largest_emission(generator_.spec.layers[layer]);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    const double change = double{plane->data()[i]} - resting->data()[i];
    plane->data()[i] = formula::canonical(std::clamp(change, -most, most));
  }
  return plane;
}

SharedPlane<std::uint8_t> Evaluator::winners(std::size_t set, Chunk chunk) {
  const recipe::ChoiceNodes& nodes = graph_.choices[set];
  const NodeId winner = node_for(nodes.winner, chunk);
  if (winner == nodes.winner.generated) return generated_choices(nodes.current.generated, chunk);
  auto plane = new_plane<std::uint8_t>();
  compute_choices(winner, chunk, plane->data());
  return plane;
}

SharedPlane<MaterialMix> Evaluator::materials(Chunk chunk, Keep keep) {
  std::uint64_t key = 0;
  recipe::Dependency dependency;
  for (const recipe::Term& term : graph_.materials) {
    key = hash_of(key, graph_.nodes[term.live].key);
    dependency.include(graph_.dependencies[term.live]);
  }
  return cached<MaterialMix>(key, dependency, chunk, keep, [&](MaterialMix* mixes) {
    std::fill_n(mixes, chunk_cells, MaterialMix{});
    if (graph_.materials.empty()) return;
    const std::vector<SharedPlane<float>> planes = values(graph_.materials, chunk);
    for (std::size_t place = 0; place < 3; ++place) {
      const float* ids = planes[place]->data();
      const float* weights = planes[3 + place]->data();
      for (std::size_t i = 0; i < chunk_cells; ++i) {
        mixes[i].materials[place] = static_cast<std::uint8_t>(ids[i]);
        mixes[i].weights[place] = weights[i];
      }
    }
  });
}

}  // namespace ecotone::detail::evaluate
