#include "ecotone/changes.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "base/parallel.hpp"
#include "ecotone/mesh.hpp"
#include "evaluate/evaluator.hpp"
#include "state/access.hpp"
#include "state/factions.hpp"
#include "state/state.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// Calls `visit(index)` where two planes differ. Most words are equal, so it skips by words.
template <class T, class Visit>
void for_each_difference(const T* a, const T* b, Visit visit) {
  constexpr std::size_t run = 8;
  for (std::size_t first = 0; first < chunk_cells; first += run) {
    if (std::memcmp(a + first, b + first, run * sizeof(T)) == 0) continue;
    for (std::size_t i = first; i < first + run; ++i) {
      if (a[i] != b[i]) visit(i);
    }
  }
}

void list_cells(const state::State& before, const state::State& after,
                const state::ChangedChunk& changed, Changes& changes) {
  const recipe::Spec& spec = after.spec();
  const Chunk chunk = changed.chunk;
  if (changed.parts[recipe::biome_part]) {
    const SharedPlane<std::uint8_t> from = evaluate::Evaluator(before).biomes(chunk);
    const SharedPlane<std::uint8_t> to = evaluate::Evaluator(after).biomes(chunk);
    // An owner for this chunk alone, so that threads do not contend for one reference count.
    const auto recipe = std::make_shared<const Recipe>(after.generator->recipe);
    const auto biome = [&](std::uint8_t index) {
      return Biome({recipe, &spec.biomes[index]}, index);
    };
    for_each_difference(from->data(), to->data(), [&](std::size_t i) {
      changes.biomes.push_back({chunk.cell(i), biome(from->data()[i]), biome(to->data()[i])});
    });
  }
  for (std::size_t layer = 0; layer < spec.layers.size(); ++layer) {
    if (spec.layers[layer].owners == 0 || !changed.parts[recipe::push_part(layer)]) continue;
    std::array<int, chunk_cells> from;
    std::array<int, chunk_cells> to;
    state::find_owners(before.at(chunk).pushes_on(layer), before.claim(layer), from.data());
    state::find_owners(after.at(chunk).pushes_on(layer), after.claim(layer), to.data());
    for_each_difference(from.data(), to.data(), [&](std::size_t i) {
      changes.captures.push_back({chunk.cell(i), layer, from[i], to[i]});
    });
  }
}

template <class T>
std::vector<T> joined(std::vector<Changes>& parts, std::vector<T> Changes::* list) {
  std::size_t total = 0;
  for (const Changes& part : parts) total += (part.*list).size();
  std::vector<T> all;
  all.reserve(total);
  for (Changes& part : parts) std::ranges::move(part.*list, std::back_inserter(all));
  return all;
}

}  // namespace

Changes changes_between(const WorldView& before, const WorldView& after) {
  const auto from = Access::state(before);
  const auto to = Access::state(after);
  if (from->origin_hash() != to->origin_hash()) return {.everything = true};
  const state::Difference difference(*from, *to);
  if (difference.empty()) return {};
  const std::vector<state::ChangedChunk>& changed = difference.chunks();

  std::vector<Changes> by_chunk(changed.size());
  parallel_for(to->executor(), changed.size(),
               [&](std::size_t i) { list_cells(*from, *to, changed[i], by_chunk[i]); });

  const recipe::Spec& spec = to->spec();
  const bool has_cliff_biomes = std::ranges::any_of(spec.biomes, &BiomeInfo::cliff);
  // The two plans may read different edits.
  recipe::Dependency materials;
  recipe::Dependency heights;
  recipe::Dependency scatter;
  recipe::Dependency ground;
  for (const recipe::Graph* graph : {&from->graph(), &to->graph()}) {
    for (const recipe::Term& term : graph->materials)
      materials.include(graph->dependencies[term.live]);
    for (const recipe::Term& term : graph->densities)
      scatter.include(graph->dependencies[term.live]);
    for (const recipe::Term& term : {graph->height, graph->water_level})
      heights.include(graph->dependencies[term.live]);
    for (const recipe::Term& term : graph->rivers) ground.include(graph->dependencies[term.live]);
    if (has_cliff_biomes) ground.include(graph->dependencies[graph->biome.live]);
  }
  ground.include(heights);
  recipe::Dependency placed = ground.grown(mesh_reach);
  placed.include(scatter);
  placed.include(materials);
  auto stale_materials = difference.stale(materials);
  auto stale_heights = difference.stale(heights);
  auto stale_scatter = difference.stale(scatter);
  auto stale_placed = difference.stale(spec.scatters.empty() ? recipe::Dependency() : placed);
  if (!stale_materials || !stale_heights || !stale_scatter || !stale_placed)
    return {.everything = true};
  return {.biomes = joined(by_chunk, &Changes::biomes),
          .captures = joined(by_chunk, &Changes::captures),
          .stale_materials = std::move(*stale_materials),
          .stale_heights = std::move(*stale_heights),
          .stale_scatter = std::move(*stale_scatter),
          .stale_placed_scatter = std::move(*stale_placed)};
}

std::optional<std::vector<Region>> stale_between(const WorldView& before, const WorldView& after,
                                                 std::string_view formula) {
  const auto from = Access::state(before);
  const auto to = Access::state(after);
  if (from->generator->hash != to->generator->hash) return std::nullopt;
  recipe::Dependency dependency;
  for (const state::Plan* plan : {from->plan.get(), to->plan.get()}) {
    const state::Query query = plan->query(formula);
    dependency.include(query.plan->graph().dependencies[query.term.live]);
  }
  return state::Difference(*from, *to).stale(dependency);
}

}  // namespace ecotone
