#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "state/factions.hpp"
#include "state/fog.hpp"
#include "world/border_tracer.hpp"

namespace ecotone {

using namespace detail;
using detail::recipe::MemoryKind;

namespace {

std::size_t owned_layer(const recipe::Spec& spec, std::string_view name) {
  const std::size_t layer = index_of(spec.layers, "layer", name);
  if (spec.layers[layer].owners == 0) {
    fail(ErrorKind::argument, "the layer '{0}' has no owners; set influence.{0}.owners", name);
  }
  return layer;
}

/// The owners of a region grown by `margin`; nobody owns what is off the map.
std::vector<int> owners_around(const state::State& state, std::string_view name, Region region,
                               std::int32_t margin) {
  const recipe::Spec& spec = state.spec();
  const std::size_t layer = owned_layer(spec, name);
  if (checked_area(spec.grid, region) == 0) return {};
  const Region window{0, 0, region.width + 2 * margin, region.height + 2 * margin};
  std::vector<int> owners(window.area(), nobody);
  const std::vector<ChunkSlice> slices = slices_of(spec.grid, region, margin);
  parallel_for(state.executor(), slices.size(), [&](std::size_t i) {
    const state::ChunkState& chunk = state.at(slices[i].chunk);
    if (!state.known && chunk.pushes_on(layer).empty() && !chunk.claims_on(layer)) return;
    std::array<int, chunk_cells> plane;
    evaluate::Evaluator(state).owners(layer, slices[i].chunk, plane.data());
    copy_slice(slices[i], plane.data(), owners.data(), static_cast<std::size_t>(window.width));
  });
  return owners;
}

int known_number(const state::State& known_view, recipe::MemoryId id, Cell wrapped) {
  const StandardFloats floats;
  const SharedPlane<float> known =
      evaluate::Evaluator(known_view).known_values(id, chunk_of(wrapped));
  return static_cast<int>(known->data()[index_in_chunk(wrapped)]);
}

}  // namespace

int WorldView::owner(std::string_view layer, Cell cell) const {
  const auto now = state();
  const recipe::Spec& spec = now->spec();
  const std::size_t index = owned_layer(spec, layer);
  cell = checked_cell(spec.grid, cell);
  const StandardFloats floats;
  if (now->known) return known_number(*now, {MemoryKind::owner, index}, cell);
  return state::find_owner(now->at(chunk_of(cell)), index, now->claim(index), index_in_chunk(cell));
}

std::optional<int> WorldView::claim(std::string_view layer, Cell cell) const {
  const auto now = state();
  const std::size_t index = owned_layer(now->spec(), layer);
  cell = checked_cell(now->spec().grid, cell);
  const int stored =
      now->known ? known_number(*now, {MemoryKind::claim, index}, cell)
                 : data_or_zeros(now->at(chunk_of(cell)).claims_on(index))[index_in_chunk(cell)];
  return stored != 0 ? std::optional(stored - state::claim_offset) : std::nullopt;
}

std::vector<int> WorldView::read_owners(std::string_view layer, Region region) const {
  return owners_around(*state(), layer, region, 0);
}

std::vector<Cell> WorldView::territory(std::string_view layer, int owner) const {
  const auto now = state();
  const recipe::Spec& spec = now->spec();
  const std::size_t index = owned_layer(spec, layer);
  if (owner < 0 || owner >= spec.layers[index].owners) {
    fail(ErrorKind::argument, "the owners of '{}' are 0 to {}, not {}", layer,
         spec.layers[index].owners - 1, owner);
  }
  const StandardFloats floats;
  std::vector<Cell> cells;
  std::vector<Chunk> chunks = now->known ? now->known->fog->places() : std::vector<Chunk>();
  now->chunks.for_each([&](const state::ChunkState& chunk) {
    if (chunk.push(index, owner) || chunk.claims_on(index)) chunks.push_back(chunk.chunk);
  });
  for (const Chunk chunk : chunks) {
    std::array<int, chunk_cells> owners;
    evaluate::Evaluator(*now).owners(index, chunk, owners.data());
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      if (owners[i] == owner) cells.push_back(chunk.cell(i));
    }
  }
  std::ranges::sort(cells, {}, [](Cell cell) { return std::pair(cell.y, cell.x); });
  return cells;
}

std::vector<Border> WorldView::borders(std::string_view layer, Region region) const {
  const auto now = state();
  std::vector<int> owners = owners_around(*now, layer, region, 1);
  return world::trace_borders(now->spec().grid, region, std::move(owners));
}

}  // namespace ecotone
