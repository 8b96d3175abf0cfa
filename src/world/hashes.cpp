#include <mutex>

#include "evaluate/reading.hpp"
#include "state/access.hpp"
#include "state/event_queue.hpp"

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

class RegionHasher {
 public:
  explicit RegionHasher(const state::State& state)
      : state_(state),
        biome_names_(name_hashes(state.engine->spec.biomes)),
        material_names_(name_hashes(state.engine->spec.materials)) {
    const recipe::Graph& graph = state.plan->graph();
    columns_ = graph.materials;
    columns_.push_back(graph.height);
    for (std::size_t i = 0; i < columns_.size(); ++i) salts_.push_back(hash_of(i + 1));
    for (const std::string& name : state.engine->compiled.values) {
      columns_.push_back(graph.values.at(name));
      salts_.push_back(hash_text(name));
    }
  }

  [[nodiscard]] std::uint64_t hash(const ChunkSlice& slice) const {
    evaluate::Evaluator evaluator(state_);
    std::uint64_t sum = hash_names(slice, evaluator.biomes(slice.chunk)->data(), biome_names_, 0);
    const std::vector<SharedPlane<float>> planes = evaluator.values(columns_, slice.chunk);
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const bool material_ids = i < 3 && !material_names_.empty();
      sum += material_ids ? hash_names(slice, planes[i]->data(), material_names_, salts_[i])
                          : hash_cells(slice, planes[i]->data(), salts_[i]);
    }
    return hash_of(slice.window_x, slice.window_y, sum);
  }

 private:
  template <class T>
  static std::uint64_t hash_cells(ChunkSlice slice, const T* plane, std::uint64_t salt) {
    std::array<T, chunk_cells> packed;
    slice.window_x = slice.window_y = 0;
    copy_slice(slice, plane, packed.data(), static_cast<std::size_t>(slice.width));
    return hash_bytes(std::as_bytes(std::span(packed).first(static_cast<std::size_t>(slice.width) *
                                                            slice.height)),
                      salt);
  }

  template <class T>
  static std::uint64_t hash_names(const ChunkSlice& slice, const T* indices,
                                  const std::vector<std::uint32_t>& names, std::uint64_t salt) {
    std::array<std::uint32_t, chunk_cells> plane;
    for (std::size_t i = 0; i < chunk_cells; ++i)
      plane[i] = names[static_cast<std::uint8_t>(indices[i])];
    return hash_cells(slice, plane.data(), salt);
  }

  const state::State& state_;
  std::vector<std::uint32_t> biome_names_;
  std::vector<std::uint32_t> material_names_;
  std::vector<recipe::Term> columns_;
  std::vector<std::uint64_t> salts_;
};

}  // namespace

std::uint64_t WorldView::hash(Region region, const Progress& progress) const {
  const auto now = state();
  const Grid& grid = now->engine->spec.grid;
  checked_area(grid, region);
  const RegionHasher hasher(*now);
  const std::vector<ChunkSlice> slices = slices_of(grid, region);
  std::mutex mutex;
  std::uint64_t sum = 0;
  std::size_t done = 0;
  parallel_for(now->engine->executor(), slices.size(), [&](std::size_t i) {
    const std::uint64_t part = hasher.hash(slices[i]);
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
  const std::uint64_t hash = hash_of(now->origin_hash(), now->tick, Access::queue(moment)->hash(),
                                     now->sources.hash(), now->chunks.hash());
  const bool finest_steps = now->push_shifts == state::PushShifts{};
  return finest_steps ? hash : hash_bytes(std::as_bytes(std::span(now->push_shifts)), hash);
}

}  // namespace ecotone
