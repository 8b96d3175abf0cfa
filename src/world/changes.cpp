#include "ecotone/changes.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>

#include "base/parallel.hpp"
#include "ecotone/mesh.hpp"
#include "evaluate/evaluator.hpp"
#include "state/access.hpp"
#include "state/difference.hpp"
#include "state/factions.hpp"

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

/// What each kind of result reads. Two states may have plans that read different edits.
struct Readers {
  recipe::Dependency biomes;
  recipe::Dependency materials;
  recipe::Dependency heights;
  recipe::Dependency water;
  recipe::Dependency scatter;

  void include(const recipe::Graph& graph) {
    const auto of = [&](const recipe::Term& term) { return graph.dependencies[term.live]; };
    biomes.include(of(graph.biome));
    for (const recipe::Term& term : graph.materials) materials.include(of(term));
    for (const recipe::Term& term : {graph.height, graph.water_level}) heights.include(of(term));
    for (const recipe::Term& term : graph.rivers) water.include(of(term));
    water.include(of(graph.water_level));
    for (const recipe::Term& term : graph.densities) scatter.include(of(term));
  }

  [[nodiscard]] recipe::Dependency placed_scatter(const recipe::Spec& spec) const {
    if (spec.scatters.empty()) return {};
    recipe::Dependency ground = heights;
    ground.include(water);
    if (std::ranges::any_of(spec.biomes, &BiomeInfo::cliff)) ground.include(biomes);
    recipe::Dependency placed = ground.grown(mesh_reach);
    placed.include(scatter);
    placed.include(materials);
    return placed;
  }
};

std::vector<Region> stale_regions(const Grid& grid, const state::Difference& difference,
                                  const recipe::Dependency& dependency) {
  std::vector<Region> regions;
  for (const Chunk chunk : difference.stale(dependency)) regions.push_back(region_of(grid, chunk));
  return regions;
}

/// For a variable that has turned biomes in an infinite world: every chunk that holds state.
std::vector<state::ChangedChunk> with_all_biomes(const state::Difference& difference,
                                                 const state::State& before,
                                                 const state::State& after) {
  std::map<Chunk, recipe::StateParts> parts;
  for (const state::ChangedChunk& changed : difference.chunks())
    parts[changed.chunk] |= changed.parts;
  for (const state::State* state : {&before, &after}) {
    state->chunks.for_each(
        [&](const state::ChunkState& held) { parts[held.chunk].set(recipe::biome_part); });
  }
  std::vector<state::ChangedChunk> chunks;
  chunks.reserve(parts.size());
  for (const auto& [chunk, changed] : parts) chunks.push_back({chunk, changed});
  return chunks;
}

}  // namespace

Changes changes_between(const WorldView& before, const WorldView& after) {
  const auto from = Access::state(before);
  const auto to = Access::state(after);
  if (from->origin_hash() != to->origin_hash()) return {.everything = true};
  const state::Difference difference(*from, *to);
  if (difference.empty()) return {};
  Readers readers;
  readers.include(from->graph());
  if (to->plan != from->plan) readers.include(to->graph());
  const Everywhere everywhere{.biomes = difference.unbounded(readers.biomes),
                              .materials = difference.unbounded(readers.materials),
                              .heights = difference.unbounded(readers.heights),
                              .water = difference.unbounded(readers.water),
                              .scatter = difference.unbounded(readers.scatter)};

  const std::vector<state::ChangedChunk> changed =
      everywhere.biomes ? with_all_biomes(difference, *from, *to) : difference.chunks();
  std::vector<Changes> by_chunk(changed.size());
  parallel_for(to->executor(), changed.size(),
               [&](std::size_t i) { list_cells(*from, *to, changed[i], by_chunk[i]); });

  const auto stale = [&](const recipe::Dependency& dependency) {
    return stale_regions(to->spec().grid, difference, dependency);
  };
  return {.biomes = joined(by_chunk, &Changes::biomes),
          .captures = joined(by_chunk, &Changes::captures),
          .stale_materials = stale(readers.materials),
          .stale_heights = stale(readers.heights),
          .stale_water = stale(readers.water),
          .stale_scatter = stale(readers.scatter),
          .stale_placed_scatter = stale(readers.placed_scatter(to->spec())),
          .everywhere = everywhere};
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
  const state::Difference difference(*from, *to);
  if (difference.unbounded(dependency)) return std::nullopt;
  return stale_regions(to->spec().grid, difference, dependency);
}

}  // namespace ecotone
