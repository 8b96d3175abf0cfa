#pragma once

#include <vector>

#include "state/state.hpp"

namespace ecotone::detail::state {

struct ChangedChunk {
  Chunk chunk;
  recipe::StateParts parts;
  /// Covers the cells that changed. If it is empty, any of them may have.
  Region cells{};

  /// The chunks that have a cell within `reach` columns and rows of the change.
  [[nodiscard]] std::vector<Chunk> near(const Grid& grid, std::int32_t reach) const {
    return chunks_near(grid, cells.area() > 0 ? cells : region_of(grid, chunk), reach);
  }
};

/// For a chunk in which two versions of a followed map have different planes.
[[nodiscard]] ChangedChunk map_change(const recipe::Graph& graph, const recipe::StateParts& parts,
                                      const landform::Map& before, const landform::Map& after,
                                      std::size_t chunk);

/// The parts that differ between two states of one generated world.
class Difference {
 public:
  explicit Difference(const Grid& grid) : grid_(grid) {}
  Difference(const State& before, const State& after);

  void add(const ChangedChunk& changed);
  void add_variables(const recipe::StateParts& parts) { parts_ |= parts; }

  [[nodiscard]] bool empty() const { return parts_.none(); }
  [[nodiscard]] const recipe::StateParts& parts() const { return parts_; }
  /// For two states: row by row, with an entry for the stored parts and one for each followed map.
  /// A change to a variable adds no chunk.
  [[nodiscard]] const std::vector<ChangedChunk>& chunks() const { return chunks_; }

  /// Whether a value with this dependency may differ in every chunk of an infinite world.
  [[nodiscard]] bool unbounded(const recipe::Dependency& dependency) const;
  /// The chunks in which it may differ, row by row. If it is `unbounded`, those in which it would
  /// differ without the variables.
  [[nodiscard]] std::vector<Chunk> stale(const recipe::Dependency& dependency) const;

 private:
  void add_followed_maps(const State& before, const State& after);

  Grid grid_;
  recipe::StateParts parts_;
  std::vector<ChangedChunk> chunks_;
};

[[nodiscard]] recipe::StateParts differing_variables(const State& before, const State& after);

}  // namespace ecotone::detail::state
