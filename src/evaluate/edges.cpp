// The evaluator's edge masks, and its reads of a neighbour.
#include <algorithm>

#include "evaluate/evaluator.hpp"
#include "grid/steps.hpp"

namespace ecotone::detail::evaluate {

SharedPlane<std::uint8_t> Evaluator::edge_masks(std::size_t kind, Chunk chunk) {
  if (state_.known) return known_bytes({recipe::MemoryKind::edges, kind}, chunk);
  const state::EdgePlanes& events = state_of(chunk).edge(kind);
  if (!generator_.spec.edges[kind].has_rule()) return events.laid;
  const SharedPlane<float> rule = values(node_for(graph_.edge_rules[kind], chunk), chunk);
  auto masks = new_plane<std::uint8_t>();
  formula::to_bytes(rule->cells(), generator_.simd, masks->data());
  clear_off_map(region_of(grid(), chunk), masks->data());
  if (!events.laid && !events.cleared) return masks;
  const std::uint8_t* laid = data_or_zeros(events.laid);
  const std::uint8_t* cleared = data_or_zeros(events.cleared);
  std::uint8_t* mask = masks->data();
  for (std::size_t i = 0; i < chunk_cells; ++i)
    mask[i] = static_cast<std::uint8_t>((mask[i] | laid[i]) & ~cleared[i]);
  return masks;
}

void Evaluator::compute_any_edges(const recipe::Leaf& leaf, Chunk chunk, float* plane) {
  std::fill_n(plane, chunk_cells, 0.0F);
  for (const formula::NodeId kind : leaf.arguments) {
    const float* masks = borrow(kind, chunk);
    for (std::size_t i = 0; i < chunk_cells; ++i)
      plane[i] = static_cast<float>(static_cast<int>(plane[i]) | static_cast<int>(masks[i]));
  }
}

void Evaluator::compute_neighbour(const recipe::Leaf& leaf, Chunk chunk, float* plane) {
  constexpr Region around{-1, -1, chunk_side + 2, chunk_side + 2};
  const std::vector<float> cells = window(leaf.arguments.front(), chunk, 1);
  for (std::int32_t y = 0; y < chunk_side; ++y) {
    // Even columns, then odd ones: on flat hexes their steps differ.
    for (std::int32_t first = 0; first < 2; ++first) {
      const Step step = directions_from(grid().shape(), {first, y})[leaf.index];
      const float* row = &cells[around.index({step.x, y + step.y})];
      for (std::int32_t x = first; x < chunk_side; x += 2) plane[index_in_chunk(x, y)] = row[x];
    }
  }
  const auto [width, height] = grid().size();
  if (width != 1 && height != 1) return;
  // A step that wraps back to its own cell is no step.
  const Region on_map = region_of(grid(), chunk);
  for (std::size_t i = 0; i < on_map.area(); ++i) {
    const Cell cell = on_map.cell(i);
    if (!grid().neighbour(cell, static_cast<int>(leaf.index))) plane[index_in_chunk(cell)] = 0;
  }
}

}  // namespace ecotone::detail::evaluate
