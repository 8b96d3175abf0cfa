#include "surface/tile_reader.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "evaluate/evaluator.hpp"
#include "state/access.hpp"
#include "state/fog.hpp"

namespace ecotone::detail::surface {
namespace {

/// The tile's patches along one axis. The rim is the patch before the first cell.
std::pair<std::int64_t, int> tile_run(const Axis& axis, std::int64_t patch) {
  const std::int64_t start = patch & -SurfaceTile::side;
  if (axis.wraps) return {start, SurfaceTile::side};
  const std::int64_t first = std::max(start, axis.first - 1);
  return {first, static_cast<int>(std::min(start + SurfaceTile::side, axis.last + 1) - first)};
}

std::uint64_t signature_of(const Cells& cells, const std::vector<RiverSegment>& rivers,
                           std::uint64_t seed) {
  // Member by member, because both structs have padding.
  std::vector<float> numbers;
  const Block& patches = cells.patches();
  numbers.reserve(std::size_t{5} * (patches.width + 5) * (patches.height + 5));
  for (int v = -Cells::margin; v <= patches.height + Cells::margin; ++v) {
    for (int u = -Cells::margin; u <= patches.width + Cells::margin; ++u) {
      const GroundCell& cell = cells.at(u, v);
      for (const float number : {cell.height, cell.water_level, static_cast<float>(cell.plateau),
                                 cell.hill, cell.mountain})
        numbers.push_back(number);
    }
  }
  std::vector<double> ends;
  for (const RiverSegment& river : rivers) {
    for (const RiverNode& end : {river.from, river.to})
      ends.insert(ends.end(), {end.at.x, end.at.y, end.width, end.bed});
  }
  return hash_bytes(std::as_bytes(std::span(ends)),
                    hash_bytes(std::as_bytes(std::span(numbers)), seed));
}

}  // namespace

TileReader::TileReader(const WorldView& world)
    : world_(world.snapshot()), state_(Access::state(world_)), layout_(state_->spec().grid) {}

std::optional<SurfacePoint> TileReader::surface_at(Point point) {
  const std::optional<Spot> spot = Spot::of(layout_, point);
  return spot ? tile_at(spot->u, spot->v).at(point, *spot) : std::nullopt;
}

const SurfaceTile& TileReader::tile_at(std::int64_t u, std::int64_t v) {
  if (!group_ || group_place_ != group_of(u, v)) {
    group_place_ = group_of(u, v);
    group_ = std::static_pointer_cast<const Group>(
        state_->generator->cache.find(key_of(group_place_), 0));
    if (!group_) group_ = std::make_shared<const Group>();
    checked_ = 0;
  }
  const auto within = [](std::int64_t at) { return at >> SurfaceTile::shift & (group_side - 1); };
  const auto index = static_cast<std::size_t>(within(v) * group_side + within(u));
  if ((checked_ >> index & 1) == 0) {
    const Entry& entry = (*group_)[index];
    if (entry.tile) entry.tile->prefetch();
    const auto [left, width] = tile_run(layout_.along(), u);
    const auto [top, height] = tile_run(layout_.across(), v);
    const Block patches{left, top, width, height};
    const std::uint64_t version = version_of(patches);
    if (!entry.tile || entry.version != version) renew(index, patches, version);
    checked_ |= 1U << index;
  }
  return *(*group_)[index].tile;
}

state::PlaneKey TileReader::key_of(Chunk group) const {
  constexpr std::uint64_t of_tiles = hash_of('t', 'i', 'l', 'e');
  // Players and the true world would otherwise evict one another's tiles.
  return {hash_of(of_tiles, state_->known ? state_->known->player : nobody), group};
}

void TileReader::renew(std::size_t index, const Block& patches, std::uint64_t version) {
  const state::Generator& generator = *state_->generator;
  Cells cells(world_, layout_, patches);
  const std::vector<RiverSegment> rivers = rivers_over(world_, cells);
  const std::uint64_t signature = signature_of(cells, rivers, generator.hash);
  // A copy, because other threads may be reading the group.
  auto group = std::make_shared<Group>(*group_);
  Entry& entry = (*group)[index];
  // A chunk has many tiles, and a change to it seldom reaches them all.
  if (!entry.tile || entry.tile->signature() != signature)
    entry.tile = std::make_shared<const SurfaceTile>(world_, std::move(cells), rivers, signature);
  entry.version = version;
  std::size_t bytes = sizeof(Group);
  for (const Entry& held : *group) bytes += held.tile ? held.tile->bytes() : 0;
  generator.cache.store(key_of(group_place_), 0, group, bytes);
  group_ = std::move(group);
}

std::uint64_t TileReader::version_of(const Block& patches) {
  std::uint64_t sum = 0;
  const Region cells = layout_.region_of(patches.grown(Cells::margin, Cells::margin + 1));
  for (const ChunkSlice& slice : slices_of(state_->spec().grid, cells))
    sum += version_of(slice.chunk);
  return sum;
}

// From the values, and not from the state behind them: in a living world that changes at every
// tick, while the ground seldom does.
std::uint64_t TileReader::version_of(Chunk chunk) {
  const auto [known, added] = versions_.try_emplace(chunk);
  if (!added) return known->second;
  const recipe::Graph& graph = state_->graph();
  const recipe::Spec& spec = state_->spec();
  evaluate::Evaluator evaluator(*state_);
  std::uint64_t sum = 0;
  int input = 0;
  const auto add = [&](const recipe::Term& term, auto read) {
    ++input;
    if (evaluator.version(graph.dependencies[term.live], chunk) == 0) return;
    if (const auto plane = read()) sum += hash_of(plane->hash(), input, chunk.x, chunk.y);
  };
  const auto add_values = [&](const recipe::Term& term) {
    add(term, [&] { return evaluator.values(term.live, chunk); });
  };
  for (const recipe::Term& term :
       {graph.height, graph.drawn_height, graph.water_level, graph.hills, graph.mountains})
    add_values(term);
  std::ranges::for_each(graph.rivers, add_values);
  if (std::ranges::any_of(spec.biomes, &BiomeInfo::cliff)) {
    add(graph.choices[recipe::biome_set].current,
        [&] { return evaluator.choices(recipe::biome_set, chunk); });
  }
  for (std::size_t kind = 0; kind < spec.edges.size(); ++kind) {
    if (spec.edges[kind].look != EdgeLook::river) continue;
    add(graph.edges[kind], [&] { return evaluator.edge_masks(kind, chunk); });
    std::ranges::for_each(graph.edge_flows[kind], add_values);
  }
  return known->second = sum;
}

}  // namespace ecotone::detail::surface
