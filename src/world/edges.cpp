// Reads of edges and of step formulas.
#include <algorithm>
#include <bit>
#include <tuple>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "grid/steps.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// The direction in which the cell left lies from the cell entered. Both are wrapped.
int direction_back(const Grid& grid, Cell from, Cell to) {
  const unsigned all = directions_between(grid, to, from);
  if (all == 0) {
    fail(ErrorKind::argument, "the cells {},{} and {},{} are not neighbours", from.x, from.y, to.x,
         to.y);
  }
  const unsigned straight = all & side_directions(grid.shape());
  return std::countr_zero(straight != 0 ? straight : all);
}

std::vector<std::uint8_t> masks_in(const state::State& state, std::string_view name,
                                   Region region) {
  const std::size_t kind = index_of(state.spec().edges, "edge", name);
  std::vector<std::uint8_t> masks(checked_area(state.spec().grid, region));
  evaluate::read_planes(state, *state.plan, region, std::span(masks),
                        [&](evaluate::Evaluator& evaluator, Chunk chunk, evaluate::Keep /*keep*/) {
                          return evaluator.edge_masks(kind, chunk);
                        });
  return masks;
}

}  // namespace

bool WorldView::has_edge(std::string_view kind, Cell from, Cell to) const {
  const auto now = state();
  const Grid& on = now->spec().grid;
  const std::size_t index = index_of(now->spec().edges, "edge", kind);
  from = checked_cell(on, from);
  to = checked_cell(on, to);
  const int back = direction_back(on, from, to);
  const StandardFloats floats;
  evaluate::Evaluator evaluator(*now);
  const auto has = [&](Cell cell, int direction, int turn) {
    const SharedPlane<std::uint8_t> masks = evaluator.edge_masks(index, chunk_of(cell));
    return (data_or_zeros(masks)[index_in_chunk(cell)] >> turned(on.shape(), direction, turn) &
            1) != 0;
  };
  if (now->spec().edges[index].shape == EdgeShape::link || !is_diagonal(on.shape(), back))
    return has(to, back, 0);
  const int ahead = opposite(on.shape(), back);
  return has(to, back, -1) || has(to, back, 1) || has(from, ahead, -1) || has(from, ahead, 1);
}

std::vector<std::uint8_t> WorldView::read_edge_masks(std::string_view kind, Region region) const {
  return masks_in(*state(), kind, region);
}

std::vector<Edge> WorldView::edges(std::string_view kind, Region region) const {
  const auto now = state();
  const Grid& on = now->spec().grid;
  const std::vector<std::uint8_t> masks = masks_in(*now, kind, region);
  std::vector<Edge> found;
  for (std::size_t i = 0; i < masks.size(); ++i) {
    if (masks[i] == 0) continue;
    for_each_edge(on, checked_cell(on, region.cell(i)), masks[i],
                  [&](Edge edge) { found.push_back(edge); });
  }
  std::ranges::sort(found, {},
                    [](Edge edge) { return std::tuple(edge.a.y, edge.a.x, edge.b.y, edge.b.x); });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

float WorldView::step_value(std::string_view formula, Cell from, Cell to) const {
  const auto now = state();
  const Grid& on = now->spec().grid;
  to = checked_cell(on, to);
  const auto back = static_cast<std::size_t>(direction_back(on, checked_cell(on, from), to));
  const state::Query query = now->plan->step_query(formula);
  const recipe::Term& term = query.steps.empty() ? query.term : query.steps[back];
  const StandardFloats floats;
  evaluate::Evaluator evaluator(*now, *query.plan);
  return evaluator.values(evaluator.node_for(term, chunk_of(to)), chunk_of(to))
      ->data()[index_in_chunk(to)];
}

StepValues WorldView::read_steps(std::string_view formula, Region region) const {
  const auto now = state();
  const Grid& on = now->spec().grid;
  const state::Query query = now->plan->step_query(formula);
  const std::size_t cells = checked_area(on, region);
  const std::size_t directions = std::max<std::size_t>(query.steps.size(), 1);
  StepValues result{static_cast<int>(directions), std::vector<float>(directions * cells)};
  if (query.steps.empty()) {
    evaluate::read_query(*now, query, region, result.values);
    return result;
  }
  const std::vector<ChunkSlice> slices = slices_of(on, region);
  parallel_for(now->executor(), slices.size(), [&](std::size_t i) {
    // All directions in one run, which shares the parts that read only the cell entered.
    const std::vector<SharedPlane<float>> planes =
        evaluate::Evaluator(*now, *query.plan).values(query.steps, slices[i].chunk);
    for (std::size_t direction = 0; direction < directions; ++direction) {
      copy_slice(slices[i], planes[direction]->data(), &result.values[direction * cells],
                 static_cast<std::size_t>(region.width));
    }
  });
  return result;
}

}  // namespace ecotone
