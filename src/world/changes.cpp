#include "ecotone/changes.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <map>
#include <set>

#include "base/parallel.hpp"
#include "ecotone/mesh.hpp"
#include "evaluate/evaluator.hpp"
#include "evaluate/known_difference.hpp"
#include "grid/steps.hpp"
#include "state/access.hpp"
#include "state/difference.hpp"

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
  for (std::size_t set = 0; set < choice_sets(spec); ++set) {
    if (!changed.parts[recipe::choice_part(set)]) continue;
    const SharedPlane<std::uint8_t> from = evaluate::Evaluator(before).choices(set, chunk);
    const SharedPlane<std::uint8_t> to = evaluate::Evaluator(after).choices(set, chunk);
    // An owner for this chunk alone, so that threads do not contend for one reference count.
    const auto owner = std::make_shared<const Recipe>(after.generator->recipe);
    const std::vector<BiomeInfo>& members = members_of(spec, set);
    const auto member = [&](std::uint8_t index) { return Biome({owner, &members[index]}, index); };
    for_each_difference(from->data(), to->data(), [&](std::size_t i) {
      if (set == recipe::biome_set) {
        changes.biomes.push_back({chunk.cell(i), member(from->data()[i]), member(to->data()[i])});
      } else {
        changes.classes.push_back(
            {chunk.cell(i), set - 1, member(from->data()[i]), member(to->data()[i])});
      }
    });
  }
  for (std::size_t layer = 0; layer < spec.layers.size(); ++layer) {
    if (spec.layers[layer].owners == 0 || !changed.parts[recipe::push_part(layer)]) continue;
    std::array<int, chunk_cells> from;
    std::array<int, chunk_cells> to;
    evaluate::Evaluator(before).owners(layer, chunk, from.data());
    evaluate::Evaluator(after).owners(layer, chunk, to.data());
    for_each_difference(from.data(), to.data(), [&](std::size_t i) {
      changes.captures.push_back({chunk.cell(i), layer, from[i], to[i]});
    });
  }
}

/// Lists each edge in the chunk of its first cell.
void list_edges(const state::State& before, const state::State& after, std::size_t kind,
                Chunk chunk, std::vector<EdgeChange>& changes) {
  const SharedPlane<std::uint8_t> from = evaluate::Evaluator(before).edge_masks(kind, chunk);
  const SharedPlane<std::uint8_t> to = evaluate::Evaluator(after).edge_masks(kind, chunk);
  for_each_difference(data_or_zeros(from), data_or_zeros(to), [&](std::size_t i) {
    const unsigned was = data_or_zeros(from)[i];
    const unsigned now = data_or_zeros(to)[i];
    const auto listed = std::ssize(changes);
    for (const bool added : {false, true}) {
      for_each_edge(after.spec().grid, chunk.cell(i), added ? now & ~was : was & ~now,
                    [&](Edge edge) {
                      const EdgeChange change{edge, kind, added};
                      // On a tiny wrapped map, two directions may lead to one cell.
                      if (edge.a == chunk.cell(i) &&
                          std::count(changes.begin() + listed, changes.end(), change) == 0)
                        changes.push_back(change);
                    });
    }
  });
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
  recipe::Dependency relief;
  recipe::Dependency water;
  recipe::Dependency scatter;
  recipe::Dependency classes;
  /// By kind.
  std::vector<recipe::Dependency> edges;

  void include(const recipe::Spec& spec, const recipe::Graph& graph) {
    const auto of = [&](const recipe::Term& term) { return graph.dependencies[term.live]; };
    for (std::size_t set = 0; set < graph.choices.size(); ++set)
      (set == recipe::biome_set ? biomes : classes).include(of(graph.choices[set].current));
    edges.resize(graph.edges.size());
    for (std::size_t kind = 0; kind < edges.size(); ++kind) {
      edges[kind].include(of(graph.edges[kind]));
      if (spec.edges[kind].look != EdgeLook::river) continue;
      water.include(of(graph.edges[kind]));
      for (const recipe::Term& term : graph.edge_flows[kind]) water.include(of(term));
    }
    for (const recipe::Term& term : {graph.hills, graph.mountains}) relief.include(of(term));
    for (const recipe::Term& term : graph.materials) materials.include(of(term));
    for (const recipe::Term& term : {graph.height, graph.drawn_height, graph.water_level})
      heights.include(of(term));
    for (const recipe::Term& term : graph.rivers) water.include(of(term));
    water.include(of(graph.water_level));
    for (const recipe::Term& term : graph.densities) scatter.include(of(term));
    if (!graph.densities.empty()) scatter.parts.set(recipe::scatter_part(0));
  }

  [[nodiscard]] recipe::Dependency placed_scatter(const recipe::Spec& spec) const {
    if (spec.scatters.empty()) return {};
    recipe::Dependency ground = heights;
    ground.include(relief);
    ground.include(water);
    if (std::ranges::any_of(spec.biomes, &BiomeInfo::cliff)) ground.include(biomes);
    for (std::size_t kind = 0; kind < edges.size(); ++kind) {
      const EdgeLook look = spec.edges[kind].look;
      if (look != EdgeLook::none && look != EdgeLook::line) ground.include(edges[kind]);
    }
    recipe::Dependency placed = ground.grown(mesh_reach);
    // Plants clump with those of the cells around.
    placed.include(scatter.grown(1));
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

bool same_relief(const state::State& before, const state::State& after, Chunk chunk) {
  const auto plane = [&](const state::State& state, recipe::Term recipe::Graph::* term) {
    evaluate::Evaluator evaluator(state);
    return evaluator.values(evaluator.node_for(state.graph().*term, chunk), chunk,
                            evaluate::Keep::no);
  };
  return std::ranges::all_of(
      std::array{&recipe::Graph::hills, &recipe::Graph::mountains}, [&](auto term) {
        const SharedPlane<float> was = plane(before, term);
        const SharedPlane<float> now = plane(after, term);
        return was == now ||
               std::equal(data_or_zeros(was), data_or_zeros(was) + chunk_cells, data_or_zeros(now));
      });
}

/// Relief often reads the biomes, which in a living world change at nearly every tick. So its
/// values are compared, and a new farm rebuilds no mesh.
std::vector<Region> stale_ground(const state::State& before, const state::State& after,
                                 const state::Difference& difference, const Readers& readers) {
  const std::vector<Chunk> moved = difference.stale(readers.heights);
  const std::set<Chunk> certain(moved.begin(), moved.end());
  recipe::Dependency either = readers.heights;
  either.include(readers.relief);
  std::vector<Region> regions;
  for (const Chunk chunk : difference.stale(either)) {
    if (certain.contains(chunk) || !same_relief(before, after, chunk))
      regions.push_back(region_of(after.spec().grid, chunk));
  }
  return regions;
}

/// For a variable that has turned biomes or classes in an infinite world: every chunk that holds
/// state.
std::vector<state::ChangedChunk> with_all_choices(const state::Difference& difference,
                                                  const state::State& before,
                                                  const state::State& after) {
  std::map<Chunk, recipe::StateParts> parts;
  for (const state::ChangedChunk& changed : difference.chunks())
    parts[changed.chunk] |= changed.parts;
  for (const state::State* state : {&before, &after}) {
    state->chunks.for_each([&](const state::ChunkState& held) {
      for (std::size_t set = 0; set < choice_sets(after.spec()); ++set)
        parts[held.chunk].set(recipe::choice_part(set));
    });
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
  if (from->origin_hash() != to->origin_hash() || !evaluate::have_one_viewer(*from, *to))
    return {.everything = true};
  const state::Difference difference = evaluate::difference_between(*from, *to);
  if (difference.empty()) return {};
  Readers readers;
  readers.include(from->spec(), from->graph());
  if (to->plan != from->plan) readers.include(to->spec(), to->graph());
  const Everywhere everywhere{
      .biomes = difference.unbounded(readers.biomes),
      .materials = difference.unbounded(readers.materials),
      .heights = difference.unbounded(readers.heights) || difference.unbounded(readers.relief),
      .water = difference.unbounded(readers.water),
      .scatter = difference.unbounded(readers.scatter),
      .classes = difference.unbounded(readers.classes),
      .edges = std::ranges::any_of(readers.edges, [&](const recipe::Dependency& kind) {
        return difference.unbounded(kind);
      })};

  const std::vector<state::ChangedChunk> changed = everywhere.biomes || everywhere.classes
                                                       ? with_all_choices(difference, *from, *to)
                                                       : difference.chunks();
  std::vector<Changes> by_chunk(changed.size());
  parallel_for(to->executor(), changed.size(),
               [&](std::size_t i) { list_cells(*from, *to, changed[i], by_chunk[i]); });
  std::vector<std::pair<std::size_t, Chunk>> edge_chunks;
  for (std::size_t kind = 0; kind < readers.edges.size(); ++kind) {
    for (const Chunk chunk : difference.stale(readers.edges[kind]))
      edge_chunks.emplace_back(kind, chunk);
  }
  std::vector<Changes> by_edge_chunk(edge_chunks.size());
  parallel_for(to->executor(), edge_chunks.size(), [&](std::size_t i) {
    list_edges(*from, *to, edge_chunks[i].first, edge_chunks[i].second, by_edge_chunk[i].edges);
  });

  const auto stale = [&](const recipe::Dependency& dependency) {
    return stale_regions(to->spec().grid, difference, dependency);
  };
  return {.biomes = joined(by_chunk, &Changes::biomes),
          .captures = joined(by_chunk, &Changes::captures),
          .classes = joined(by_chunk, &Changes::classes),
          .edges = joined(by_edge_chunk, &Changes::edges),
          .stale_materials = stale(readers.materials),
          .stale_heights = stale_ground(*from, *to, difference, readers),
          .stale_water = stale(readers.water),
          .stale_scatter = stale(readers.scatter),
          .stale_placed_scatter = stale(readers.placed_scatter(to->spec())),
          .everywhere = everywhere};
}

std::optional<std::vector<Region>> stale_between(const WorldView& before, const WorldView& after,
                                                 std::string_view formula) {
  const auto from = Access::state(before);
  const auto to = Access::state(after);
  if (from->generator->hash != to->generator->hash || !evaluate::have_one_viewer(*from, *to))
    return std::nullopt;
  recipe::Dependency dependency;
  for (const state::Plan* plan : {from->plan.get(), to->plan.get()}) {
    const state::Query query = plan->step_query(formula);
    dependency.include(query.plan->graph().dependencies[query.term.live]);
    for (const recipe::Term& step : query.steps)
      dependency.include(query.plan->graph().dependencies[step.live]);
  }
  const state::Difference difference = evaluate::difference_between(*from, *to);
  if (difference.unbounded(dependency)) return std::nullopt;
  return stale_regions(to->spec().grid, difference, dependency);
}

}  // namespace ecotone
