#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "evaluate/evaluator.hpp"
#include "state/fog.hpp"

namespace ecotone::detail::evaluate {

/// Puts together what a player knows of the remembered values, from the generated world, memory and
/// the true world. Use it as an `Evaluator`: for one job, on one thread, under `StandardFloats`.
class FogReader {
 public:
  using Value = recipe::RememberedValue;
  using Values = std::shared_ptr<const float>;

  FogReader(const State& truth, const state::PlayerFog& fog)
      : graph_(truth.graph()),
        spec_(truth.spec()),
        fog_(fog),
        evaluator_(truth),
        stored_directions_((1 << spec_.grid.directions() / 2) - 1) {}

  /// Changes whenever what the player knows of the value in this chunk may; 0 if that is all as
  /// generated.
  [[nodiscard]] std::uint64_t version(const Value& value, Chunk chunk) const;
  /// The same for all values, within `reach` columns and rows of the chunk.
  [[nodiscard]] std::uint64_t version(Chunk chunk, std::int32_t reach) const;

  void read(const Value& value, Chunk chunk, float* out);
  /// As if the player saw all explored cells now.
  void read_as_if_visible(const Value& value, Chunk chunk, float* out);

  [[nodiscard]] SharedPlane<float> generated_plane(const Value& value, Chunk chunk);
  [[nodiscard]] Values generated(const Value& value, Chunk chunk);
  /// Null if the true world is known to be as generated there.
  [[nodiscard]] Values live(const Value& value, Chunk chunk);

  /// In the `masks` of these cells, makes the edges that have a cell that is `seen` as they are
  /// `now`.
  void see_edges(Chunk chunk, const state::CellMask& cells, const float* now,
                 const std::function<bool(Cell)>& seen, float* masks) const;
  /// The bits of an edge mask that memory holds.
  [[nodiscard]] float stored_edges(float mask) const {
    return static_cast<float>(static_cast<int>(mask) & stored_directions_);
  }
  /// Keeps the bits of edge masks that memory holds, and clears those off the map.
  void keep_stored_edges(Chunk chunk, float* masks) const;

 private:
  /// `only` is null for all values.
  [[nodiscard]] std::uint64_t version_near(const Value* only, Chunk chunk,
                                           std::int32_t reach) const;
  void see_cells(const Value& value, Chunk chunk, state::CellMask state::FogChunk::* cells,
                 float* out);
  void recall_edges(const Value& edges, Chunk chunk, float* masks) const;

  const recipe::Graph& graph_;
  const recipe::Spec& spec_;
  const state::PlayerFog& fog_;
  Evaluator evaluator_;
  int stored_directions_;
};

/// An edge is seen from either of its cells, so edges have rules of their own.
[[nodiscard]] inline bool is_edges(const recipe::RememberedValue& value) {
  return value.id.kind == recipe::MemoryKind::edges;
}

/// Adds the chunk to `chunks`, and any others that may share an edge with these cells of it.
void add_chunks_touched(const recipe::Spec& spec, Chunk chunk, const state::CellMask& cells,
                        std::vector<Chunk>& chunks);

}  // namespace ecotone::detail::evaluate
