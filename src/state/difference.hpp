#pragma once

#include <vector>

#include "state/state.hpp"

namespace ecotone::detail::state {

struct ChangedChunk {
  Chunk chunk;
  recipe::StateParts parts;
};

/// The parts that differ between two states of one generated world.
class Difference {
 public:
  explicit Difference(const Grid& grid) : grid_(grid) {}
  Difference(const State& before, const State& after);

  void add(Chunk chunk, const recipe::StateParts& parts);
  void add_variables(const recipe::StateParts& parts) { parts_ |= parts; }

  [[nodiscard]] bool empty() const { return parts_.none(); }
  [[nodiscard]] const recipe::StateParts& parts() const { return parts_; }
  /// For two states, each chunk comes once, row by row. A change to a variable adds no chunk.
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
