#include <array>
#include <bit>
#include <mutex>

#include "evaluate/reading.hpp"
#include "state/access.hpp"
#include "state/event_queue.hpp"
#include "world/known_view.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// Biomes and materials count by name, as in a CSV, so their order in the recipe does not matter.
template <class Items>
std::vector<std::uint32_t> name_hashes(const Items& items) {
  std::vector<std::uint32_t> hashes;
  hashes.reserve(items.size());
  for (const auto& item : items) hashes.push_back(static_cast<std::uint32_t>(hash_text(item.name)));
  return hashes;
}

template <class T>
std::uint64_t hash_cells(ChunkSlice slice, const T* plane, std::uint64_t salt) {
  std::array<T, chunk_cells> packed;
  const auto width = static_cast<std::size_t>(slice.width);
  slice.window_x = slice.window_y = 0;
  copy_slice(slice, plane, packed.data(), width);
  return hash_bytes(std::as_bytes(std::span(packed).first(width * slice.height)), salt);
}

template <class T>
std::uint64_t hash_names(const ChunkSlice& slice, const T* indices,
                         const std::vector<std::uint32_t>& names, std::uint64_t salt) {
  std::array<std::uint32_t, chunk_cells> plane;
  for (std::size_t i = 0; i < chunk_cells; ++i)
    plane[i] = names[static_cast<std::uint8_t>(indices[i])];
  return hash_cells(slice, plane.data(), salt);
}

}  // namespace

std::uint64_t WorldView::hash(Region region, const Progress& progress) const {
  const auto now = state();
  const Grid& grid = now->spec().grid;
  checked_area(grid, region);
  const recipe::Spec& spec = now->spec();
  std::vector<std::vector<std::uint32_t>> member_names(choice_sets(spec));
  for (std::size_t set = 0; set < member_names.size(); ++set)
    member_names[set] = name_hashes(members_of(spec, set));
  const std::vector<std::uint32_t> material_names = name_hashes(now->spec().materials);
  std::vector<recipe::Term> columns = now->graph().materials;
  columns.push_back(now->graph().height);
  std::vector<std::uint64_t> salts(columns.size());
  for (std::size_t i = 0; i < salts.size(); ++i) salts[i] = hash_of(i + 1);
  for (const std::string& name : now->generator->compiled.values) {
    columns.push_back(now->graph().values.at(name));
    salts.push_back(hash_text(name));
  }
  const auto hash_slice = [&](const ChunkSlice& slice) {
    evaluate::Evaluator evaluator(*now);
    std::uint64_t cells = 0;
    for (std::size_t set = 0; set < member_names.size(); ++set) {
      cells += hash_names(slice, evaluator.choices(set, slice.chunk)->data(), member_names[set],
                          set == recipe::biome_set ? 0 : hash_text(spec.classes[set - 1].name));
    }
    for (std::size_t kind = 0; kind < spec.edges.size(); ++kind) {
      cells += hash_cells(slice, data_or_zeros(evaluator.edge_masks(kind, slice.chunk)),
                          hash_text(spec.edges[kind].name, 1));
    }
    const std::vector<SharedPlane<float>> planes = evaluator.values(columns, slice.chunk);
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const bool material_ids = i < 3 && !material_names.empty();
      cells += material_ids ? hash_names(slice, planes[i]->data(), material_names, salts[i])
                            : hash_cells(slice, planes[i]->data(), salts[i]);
    }
    return hash_of(slice.window_x, slice.window_y, cells);
  };

  const std::vector<ChunkSlice> slices = slices_of(grid, region);
  std::mutex mutex;
  std::uint64_t sum = 0;
  std::size_t done = 0;
  parallel_for(now->executor(), slices.size(), [&](std::size_t i) {
    const std::uint64_t part = hash_slice(slices[i]);
    const std::lock_guard lock(mutex);
    sum += part;
    if (progress)
      progress("generating", static_cast<double>(++done) / static_cast<double>(slices.size()));
  });
  return hash_of(region.x, region.y, region.width, region.height, sum);
}

std::uint64_t WorldView::state_hash() const {
  const Snapshot moment = snapshot();
  const auto now = Access::state(moment);
  world::require_true_world(*now, "give a state hash");
  std::uint64_t hash = hash_of(now->origin_hash(), now->tick, Access::queue(moment)->hash(),
                               now->sources.hash(), now->chunks.hash());
  for (const auto& [index, value] : now->variables)
    hash = hash_of(hash, index, std::bit_cast<std::uint32_t>(value));
  const bool finest_units = now->push_shifts == state::PushShifts{};
  return finest_units ? hash : hash_bytes(std::as_bytes(std::span(now->push_shifts)), hash);
}

}  // namespace ecotone
