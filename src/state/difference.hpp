#pragma once

#include <optional>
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
  Difference(const State& before, const State& after);

  [[nodiscard]] bool empty() const { return parts_.none(); }
  /// Row by row. A change to a variable adds no chunk.
  [[nodiscard]] const std::vector<ChangedChunk>& chunks() const { return chunks_; }
  /// The chunks in which a value with this dependency may differ, row by row. Nothing if that is
  /// every chunk of an infinite world.
  [[nodiscard]] std::optional<std::vector<Region>> stale(
      const recipe::Dependency& dependency) const;

 private:
  Grid grid_;
  recipe::StateParts parts_;
  std::vector<ChangedChunk> chunks_;
};

}  // namespace ecotone::detail::state
