#include "strategy/sight_chunks.hpp"

#include <algorithm>
#include <bit>

#include "evaluate/evaluator.hpp"
#include "state/access.hpp"
#include "state/fog.hpp"
#include "surface/cliffs.hpp"

namespace ecotone::detail::strategy {

SightChunk::SightChunk(const Snapshot& world, Chunk chunk) {
  const recipe::Spec& spec = Access::state(world)->spec();
  const Region region = region_of(spec.grid, chunk);
  const auto width = static_cast<std::size_t>(region.width);
  const auto height = static_cast<std::size_t>(region.height);
  const std::vector<float> obstacles = world.read_values(spec.sight.obstacle, region);
  const std::vector<surface::GroundLevel> levels = surface::read_ground_levels(world, region);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0, i = y * width; x < width; ++x, ++i) {
      const float height_here = levels[i].height;
      const float water = levels[i].water_level;
      const float obstacle = obstacles[i];
      const float floor = std::max(height_here, water);
      cells_[y * chunk_side + x] = {floor, floor + std::max(obstacle, 0.0F)};
    }
  }
  for (const std::size_t kind : spec.sight.barriers) {
    const std::vector<std::uint8_t> masks = world.read_edge_masks(spec.edges[kind].name, region);
    std::vector<std::uint8_t>& plane = barriers_.emplace_back();
    if (std::ranges::count(masks, 0) == std::ssize(masks)) continue;
    plane.resize(chunk_cells);
    for (std::size_t y = 0; y < height; ++y)
      std::copy_n(&masks[y * width], width, &plane[y * chunk_side]);
  }
  sum_hashes();
}

void SightChunk::sum_hashes() {
  const auto sum_for = [&](std::size_t cell) -> std::uint64_t& {
    return sums_[(cell / chunk_side / block_side + 1) * corners + cell % chunk_side / block_side +
                 1];
  };
  for (std::size_t first = 0; first < chunk_cells; first += block_side) {
    std::uint64_t sum = 0;
    for (std::size_t i = first; i < first + block_side; ++i)
      sum += scramble(std::bit_cast<std::uint64_t>(cells_[i]) + (i + 1) * 0x9e3779b97f4a7c15U);
    sum_for(first) += sum;
  }
  for (std::size_t kind = 0; kind < barriers_.size(); ++kind) {
    const std::vector<std::uint8_t>& masks = barriers_[kind];
    for (std::size_t i = 0; i < masks.size(); ++i) {
      if (masks[i] != 0) sum_for(i) += hash_of(i, kind, masks[i]);
    }
  }
  for (std::size_t y = 1; y < corners; ++y) {
    std::uint64_t row = 0;
    for (std::size_t i = y * corners; i < (y + 1) * corners; ++i) {
      row += sums_[i];
      sums_[i] = sums_[i - corners] + row;
    }
  }
}

std::uint64_t SightChunk::hash(const ChunkSlice& slice) const {
  const auto before = [](std::int32_t cell) { return static_cast<std::size_t>(cell) / block_side; };
  const std::size_t left = before(slice.chunk_x);
  const std::size_t right = before(slice.chunk_x + slice.width - 1) + 1;
  const std::size_t top = before(slice.chunk_y) * corners;
  const std::size_t bottom = (before(slice.chunk_y + slice.height - 1) + 1) * corners;
  return sums_[bottom + right] - sums_[bottom + left] - sums_[top + right] + sums_[top + left];
}

std::size_t SightChunk::bytes() const { return sizeof(*this) + barriers_.size() * chunk_cells; }

SightReader::SightReader(const Snapshot& world)
    : world_(world), state_(Access::state(world)), cache_key_(hash_text("sight chunk")) {
  const state::Plan& plan = *state_->plan;
  const auto include = [&](const state::Query& query) {
    const recipe::Graph& graph = query.plan->graph();
    cache_key_ = hash_of(cache_key_, graph.nodes[query.term.live].key);
    dependency_.include(graph.dependencies[query.term.live]);
  };
  include(plan.query(plan.graph().height));
  include(plan.query(plan.graph().water_level));
  include(plan.query(spec().sight.obstacle));
  for (const std::size_t kind : spec().sight.barriers)
    include(plan.query(plan.graph().edges[kind]));
  if (state_->known) cache_key_ = hash_of(cache_key_, state_->known->player);
}

const SightChunk& SightReader::at(Chunk chunk) {
  constexpr std::size_t most_held = 128;
  if (const auto held = held_.find(chunk); held != held_.end()) return *held->second;
  if (held_.size() == most_held) held_.clear();
  state::PlaneCache& cache = state_->generator->cache;
  const state::PlaneKey key{cache_key_, chunk};
  const std::uint64_t version = evaluate::Evaluator(*state_).version(dependency_, chunk);
  auto cells = std::static_pointer_cast<const SightChunk>(cache.find(key, version));
  if (!cells) {
    cells = std::make_shared<const SightChunk>(world_, chunk);
    cache.store(key, version, cells, cells->bytes());
  }
  return *(held_[chunk] = std::move(cells));
}

}  // namespace ecotone::detail::strategy
