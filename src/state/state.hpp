#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/shared_map.hpp"
#include "ecotone/event.hpp"
#include "ecotone/placement.hpp"
#include "state/chunk_state.hpp"
#include "state/generator.hpp"
#include "state/plan.hpp"

namespace ecotone::detail::state {

using LayerSet = std::bitset<limits::layers>;
/// By index. It holds only the variables that differ from their starting values.
using VariableValues = std::map<std::size_t, float>;
using PushShifts = std::array<std::uint8_t, limits::layers>;

struct Source {
  AddSource added;
  /// An index into `Spec::sources`.
  std::size_t kind = 0;

  [[nodiscard]] std::uint64_t hash() const;
};

[[nodiscard]] inline std::uint64_t source_key(std::string_view id) { return hash_text(id); }

/// Resources that stayed where they were when the recipe changed.
struct KeptResources {
  explicit KeptResources(std::vector<Resource> kept);

  std::vector<Resource> list;
  std::uint64_t hash = 0;
};

/// Versions summed over all chunks, kept once computed. A copy starts empty, as it will be changed.
struct MapVersions {
  MapVersions() = default;
  MapVersions(const MapVersions& /*other*/) noexcept {}
  MapVersions& operator=(const MapVersions& /*other*/) noexcept {
    known.clear();
    return *this;
  }

  std::mutex mutex;
  std::vector<std::pair<recipe::StateParts, std::uint64_t>> known;
};

/// The result of one `recipe::MapStep`. Where a chunk of an output is as generated, the two results
/// share its plane.
struct FollowedRun {
  SharedResult now{};
  SharedResult generated{};
};
using FollowedRuns = std::vector<FollowedRun>;

struct Knowledge;

/// One whole tick of a world. It never changes once published. The next tick starts as a copy, and
/// shares all that stays the same.
struct State {
  std::shared_ptr<const Generator> generator;
  /// Its graph reads the edits of every value that has any.
  std::shared_ptr<const Plan> plan;
  std::uint64_t tick = 0;
  SharedMap<ChunkState> chunks{};
  /// By `source_key`.
  SharedMap<Source> sources{};
  /// The number of chunks with `PushCause::feedback`.
  std::size_t feedback_chunks = 0;
  /// For each layer: the unit of its pushes is 2 to the power of (shift - 24).
  PushShifts push_shifts{};
  /// Null while they lie where the recipe would place them.
  std::shared_ptr<const KeptResources> resources{};
  VariableValues variables{};
  /// One for each of the graph's `map_steps`. They follow from the rest of the state, so they are
  /// neither hashed nor saved.
  std::shared_ptr<const FollowedRuns> maps{};
  /// Reset by `put` and `set_maps`, which are therefore the only ways to change `chunks` and
  /// `maps`.
  mutable MapVersions map_versions{};
  /// Null but in a known view. That has no chunks, sources, variables or maps, so a reader that
  /// does not expect one finds nothing to give away.
  std::shared_ptr<const Knowledge> known{};

  [[nodiscard]] const recipe::Spec& spec() const { return generator->spec; }
  [[nodiscard]] const recipe::Graph& graph() const { return plan->graph(); }
  [[nodiscard]] Executor& executor() const { return *generator->runtime.executor; }

  /// Hashes what no tick changes: the recipe, seed, inputs and resources.
  [[nodiscard]] std::uint64_t origin_hash() const;
  /// 2 to the power of the layer's shift.
  [[nodiscard]] double push_scale(std::size_t layer) const;
  /// The layer's `claim`, divided by `push_scale`.
  [[nodiscard]] double claim(std::size_t layer) const;
  /// Changes whenever one of the `global_parts` does; 0 if all of them are as generated.
  [[nodiscard]] std::uint64_t global_version(const recipe::Dependency& dependency) const;

  [[nodiscard]] float variable(std::size_t index) const;
  void set_variable(std::size_t index, float value);
  /// `variables`, with those that follow the tick or other variables computed again.
  [[nodiscard]] VariableValues driven_variables() const;
  void drive_variables() { variables = driven_variables(); }

  [[nodiscard]] const landform::Map& followed_map(const recipe::FollowedNode& node) const {
    return (*maps)[node.step].now->outputs[node.output];
  }
  [[nodiscard]] const landform::Map& generated_map(const recipe::FollowedNode& node) const {
    return (*maps)[node.step].generated->outputs[node.output];
  }
  /// As `ChunkState::version`, for the followed maps.
  [[nodiscard]] std::uint64_t map_version(const recipe::StateParts& parts, Chunk chunk) const;
  void set_maps(std::shared_ptr<const FollowedRuns> runs);

  /// An empty state if the chunk is as generated. Its `chunk` is then not set.
  [[nodiscard]] const ChunkState& at(Chunk chunk) const;
  /// The state of the cell's chunk. A known view has it only for a visible cell.
  [[nodiscard]] const ChunkState& seen_at(Cell wrapped) const;
  /// A copy to change and `put` back.
  [[nodiscard]] ChunkState copy_of(Chunk chunk) const;
  void put(ChunkState chunk);
  [[nodiscard]] const Source* source(std::string_view id) const;
};

/// Calls `visit(chunk, before, after)` for the chunks that may differ.
void compare_chunks(const State& before, const State& after,
                    const std::function<void(Chunk, const ChunkState&, const ChunkState&)>& visit);

}  // namespace ecotone::detail::state
