#include "world/evaluator.hpp"

#include <algorithm>
#include <bit>

#include "world/cell_random.hpp"
#include "world/factions.hpp"

namespace ecotone::detail {
namespace {

constexpr std::size_t chunk_rows = chunk_cells / row_length;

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

void copy_from_map(const Grid& grid, const MapValues& map, Chunk chunk, float* plane) {
  const Region on_map = region_of(grid, chunk);
  const Region bounds = grid.bounds();
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    std::copy_n(&map[bounds.index({on_map.x, on_map.y + y})], on_map.width, plane + y * chunk_side);
  }
  clear_off_map(on_map, plane);
}

}  // namespace

const ChunkState& Evaluator::state_of(Chunk chunk) const {
  return focused_ == chunk ? *focus_ : state_.at(chunk);
}

std::uint64_t Evaluator::version(const Dependency& dependency, Chunk chunk) const {
  if (!dependency.live()) return 0;
  if (dependency.reach == 0) return state_of(chunk).version(dependency.parts);
  std::uint64_t sum = 0;
  for (const Chunk near : chunks_near(engine_.spec.grid, chunk, dependency.reach)) {
    sum += state_of(near).version(dependency.parts);
  }
  return sum;
}

NodeId Evaluator::node_for(const Term& term, Chunk chunk) const {
  return version(graph_.dependencies[term.live], chunk) != 0 ? term.live : term.generated;
}

template <class T, class Compute>
SharedPlane<T> Evaluator::cached(std::uint64_t what, const Dependency& dependency, Chunk chunk,
                                 Keep keep, Compute compute) {
  // One node may be wanted as floats and as bytes.
  const PlaneKey key{what + sizeof(T), chunk};
  const bool hold = focused_ == chunk && !dependency.live();
  if (hold) {
    for (const auto& [held_key, plane] : *held_) {
      if (held_key == key.what) return std::static_pointer_cast<const Plane<T>>(plane);
    }
  }
  const std::uint64_t now = version(dependency, chunk);
  auto plane = std::static_pointer_cast<const Plane<T>>(engine_.cache.find(key, now));
  if (!plane) {
    auto fresh = new_plane<T>();
    compute(fresh->data());
    plane = std::move(fresh);
    if (keep == Keep::yes) engine_.cache.store(key, now, plane, sizeof(Plane<T>));
  }
  if (hold && keep == Keep::yes) held_->emplace_back(key.what, plane);
  return plane;
}

SharedPlane<float> Evaluator::values(NodeId node, Chunk chunk, Keep keep) {
  return cached<float>(graph_.nodes[node].key, graph_.dependencies[node], chunk, keep,
                       [&](float* plane) {
                         if (graph_.nodes[node].op == Op::input) {
                           compute_leaf(node, chunk, plane);
                         } else {
                           run({&node, 1}, chunk, {&plane, 1});
                         }
                       });
}

const float* Evaluator::borrow(NodeId node, Chunk chunk) {
  // References into the map outlast the insertions that `values` makes.
  SharedPlane<float>& plane = borrowed_[{node, chunk}];
  if (!plane) plane = values(node, chunk);
  return plane->data();
}

std::vector<SharedPlane<float>> Evaluator::values(std::span<const Term> terms, Chunk chunk) {
  Dependency dependency;
  for (const Term& term : terms) dependency.include(graph_.dependencies[term.live]);
  const bool live = version(dependency, chunk) != 0;
  std::vector<NodeId> outputs;
  std::vector<float*> cells;
  std::vector<SharedPlane<float>> planes;
  for (const Term& term : terms) {
    auto plane = new_plane<float>();
    outputs.push_back(live ? term.live : term.generated);
    cells.push_back(plane->data());
    planes.push_back(std::move(plane));
  }
  run(outputs, chunk, cells);
  return planes;
}

void Evaluator::run(std::span<const NodeId> outputs, Chunk chunk, std::span<float* const> planes) {
  const Routine& routine = plan_.routine(outputs);
  const bool live = std::any_of(outputs.begin(), outputs.end(),
                                [&](NodeId id) { return graph_.dependencies[id].live(); });
  std::vector<std::shared_ptr<const void>> owners;
  std::vector<const void*> inputs;
  owners.reserve(routine.inputs.size());
  inputs.reserve(routine.inputs.size());
  for (const NodeId node : routine.inputs) {
    inputs.push_back(owners.emplace_back(input(node, chunk, live)).get());
  }
  detail::run(routine.program, engine_.simd, inputs, planes, chunk_rows);
}

std::shared_ptr<const void> Evaluator::input(NodeId node, Chunk chunk, bool for_live_routine) {
  if (graph_.nodes[node].op != Op::input) return cells_of(values(node, chunk));
  const Leaf& leaf = graph_.leaves.at(node);
  switch (leaf.kind) {
    case LeafKind::push: return cells_of(state_of(chunk).push(leaf.index, nobody));
    case LeafKind::edit_cover: return cells_of(state_of(chunk).edit(leaf.index).cover);
    case LeafKind::edit_addition: return cells_of(state_of(chunk).edit(leaf.index).addition);
    case LeafKind::nearby: return {std::shared_ptr<void>(), borrow(node, chunk)};
    case LeafKind::noise:
    case LeafKind::random: {
      // A live routine runs every tick; the others seldom twice.
      const bool slow = leaf.kind == LeafKind::noise && !is_cheap(engine_.spec.noises[leaf.index]);
      if (slow || for_live_routine) return cells_of(values(node, chunk));
      break;
    }
    default: break;
  }
  auto plane = new_plane<float>();
  compute_leaf(node, chunk, plane->data());
  return cells_of<float>(std::move(plane));
}

void Evaluator::compute_leaf(NodeId node, Chunk chunk, float* plane) {
  const Leaf& leaf = graph_.leaves.at(node);
  const Spec& spec = engine_.spec;
  switch (leaf.kind) {
    case LeafKind::column:
      return fill_by_cell(chunk, plane, [](Cell cell) { return static_cast<float>(cell.x); });
    case LeafKind::row:
      return fill_by_cell(chunk, plane, [](Cell cell) { return static_cast<float>(cell.y); });
    case LeafKind::random: {
      const std::uint64_t stream =
          hash_of(engine_.seed, Draw::formula, std::bit_cast<std::uint32_t>(leaf.numbers.front()));
      return fill_by_cell(chunk, plane,
                          [=](Cell cell) { return unit_float(cell_bits(stream, cell)); });
    }
    case LeafKind::noise: return engine_.noises[leaf.index].fill(chunk, plane);
    case LeafKind::map_input:
      return copy_from_map(spec.grid, engine_.inputs.at(spec.inputs[leaf.index]), chunk, plane);
    case LeafKind::whole_map:
      return copy_from_map(spec.grid, engine_.whole_maps.at(graph_.nodes[node].key), chunk, plane);
    case LeafKind::nearby: return compute_nearby_leaf(leaf, chunk, plane);
    case LeafKind::generated_biome:
    case LeafKind::live_biome:
      std::ranges::copy(biomes_of_leaf(node, chunk)->cells(), plane);
      return;
    case LeafKind::total_push:
      return total_push(state_of(chunk).pushes_on(leaf.index), state_.push_scale(leaf.index),
                        plane);
    case LeafKind::owner: {
      std::vector<int> owners(chunk_cells);
      find_owners(state_of(chunk).pushes_on(leaf.index), state_.claim(leaf.index), owners.data());
      std::ranges::copy(owners, plane);
      return;
    }
    case LeafKind::share:
      return find_share(state_of(chunk).pushes_on(leaf.index),
                        static_cast<int>(leaf.numbers.front()), plane);
    case LeafKind::push:
    case LeafKind::edit_cover:
    case LeafKind::edit_addition: break;  // Only ever inputs, which read them where they lie.
  }
}

void Evaluator::compute_nearby_leaf(const Leaf& leaf, Chunk chunk, float* plane) {
  const auto function = static_cast<Nearby>(leaf.index);
  const float radius = leaf.numbers.front();
  const std::int32_t margin = margin_of(function, radius);
  const std::size_t side = chunk_side + 2 * static_cast<std::size_t>(margin);
  const Grid& grid = engine_.spec.grid;
  const Cell origin = chunk.origin();
  std::vector<float> window(side * side);
  for (const Piece& piece : pieces_of(grid, {origin.x, origin.y, chunk_side, chunk_side}, margin)) {
    copy_piece(piece, borrow(leaf.arguments.front(), piece.chunk), window.data(), side);
  }
  compute_nearby(function, radius, grid, chunk, window, engine_.simd, plane);
}

void Evaluator::compute_biomes(NodeId winner, Chunk chunk, std::uint8_t* plane) {
  const auto indices = new_plane<float>();
  float* const cells = indices->data();
  run({&winner, 1}, chunk, {&cells, 1});
  to_bytes(indices->cells(), engine_.simd, plane);
  clear_off_map(region_of(engine_.spec.grid, chunk), plane);
}

SharedPlane<std::uint8_t> Evaluator::biomes_of_leaf(NodeId leaf, Chunk chunk) {
  const Leaf& info = graph_.leaves.at(leaf);
  const NodeId argument = info.arguments.front();
  if (info.kind == LeafKind::live_biome) {
    const SharedPlane<std::uint8_t>& changed = state_of(chunk).biomes;
    return changed ? changed : biomes_of_leaf(argument, chunk);
  }
  return cached<std::uint8_t>(graph_.nodes[leaf].key, {}, chunk, Keep::yes,
                              [&](std::uint8_t* plane) { compute_biomes(argument, chunk, plane); });
}

SharedPlane<std::uint8_t> Evaluator::biomes(Chunk chunk) {
  return biomes_of_leaf(graph_.biome.live, chunk);
}

SharedPlane<std::uint8_t> Evaluator::generated_biomes(Chunk chunk) {
  return biomes_of_leaf(graph_.biome.generated, chunk);
}

SharedPlane<std::uint8_t> Evaluator::winners(Chunk chunk) {
  const NodeId winner = node_for(graph_.winner, chunk);
  if (winner == graph_.winner.generated) return generated_biomes(chunk);
  auto plane = new_plane<std::uint8_t>();
  compute_biomes(winner, chunk, plane->data());
  return plane;
}

SharedPlane<MaterialMix> Evaluator::materials(Chunk chunk, Keep keep) {
  std::uint64_t key = 0;
  Dependency dependency;
  for (const Term& term : graph_.materials) {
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

}  // namespace ecotone::detail
