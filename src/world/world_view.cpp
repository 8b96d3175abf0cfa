#include "ecotone/world_view.hpp"

#include <functional>

#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "state/access.hpp"
#include "state/event_queue.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::evaluate;

namespace {

float value_at(const state::State& state, const state::Query& query, Cell cell) {
  cell = checked_cell(state.spec().grid, cell);
  const StandardFloats floats;
  const Chunk chunk = chunk_of(cell);
  Evaluator evaluator(state, *query.plan);
  return evaluator.values(evaluator.node_for(query.term, chunk), chunk)
      ->data()[index_in_chunk(cell)];
}

}  // namespace

Recipe WorldView::recipe() const { return state()->generator->recipe; }
Grid WorldView::grid() const { return state()->spec().grid; }
std::uint64_t WorldView::seed() const { return state()->generator->given_seed; }
int WorldView::tries() const { return state()->generator->tries; }
std::uint64_t WorldView::tick() const { return state()->tick; }
Simd WorldView::simd() const { return state()->generator->simd; }
std::shared_ptr<Executor> WorldView::executor() const {
  return state()->generator->runtime.executor;
}

float WorldView::value(std::string_view formula, Cell cell) const {
  const auto now = state();
  return value_at(*now, now->plan->query(formula), cell);
}

float WorldView::height(Cell cell) const {
  const auto now = state();
  return value_at(*now, now->plan->query(now->graph().height), cell);
}

MaterialMix WorldView::materials(Cell cell) const {
  const auto now = state();
  cell = checked_cell(now->spec().grid, cell);
  const StandardFloats floats;
  return Evaluator(*now).materials(chunk_of(cell), Keep::yes)->data()[index_in_chunk(cell)];
}

void WorldView::read_values(std::string_view formula, Region region, std::span<float> out) const {
  const auto now = state();
  read_query(*now, now->plan->query(formula), region, out);
}

void WorldView::read_heights(Region region, std::span<float> out) const {
  const auto now = state();
  read_query(*now, now->plan->query(now->graph().height), region, out);
}

void WorldView::read_materials(Region region, std::span<MaterialMix> out) const {
  const auto now = state();
  read_planes(*now, *now->plan, region, out, std::mem_fn(&Evaluator::materials));
}

std::vector<float> WorldView::read_values(std::string_view formula, Region region) const {
  std::vector<float> out(checked_area(grid(), region));
  read_values(formula, region, out);
  return out;
}

std::vector<std::uint8_t> WorldView::read_biomes(Region region) const {
  std::vector<std::uint8_t> out(checked_area(grid(), region));
  read_biomes(region, out);
  return out;
}

std::vector<float> WorldView::read_heights(Region region) const {
  std::vector<float> out(checked_area(grid(), region));
  read_heights(region, out);
  return out;
}

std::vector<MaterialMix> WorldView::read_materials(Region region) const {
  std::vector<MaterialMix> out(checked_area(grid(), region));
  read_materials(region, out);
  return out;
}

std::vector<TimedEvent> WorldView::queued_events() const {
  return Access::queue(snapshot())->all();
}

Snapshot::Snapshot(std::shared_ptr<const state::State> state,
                   std::shared_ptr<const detail::state::EventQueue> queue,
                   std::shared_ptr<const detail::state::Fog> fog)
    : state_(std::move(state)), queue_(std::move(queue)), fog_(std::move(fog)) {}

}  // namespace ecotone
