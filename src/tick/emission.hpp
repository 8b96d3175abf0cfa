#pragma once

#include <vector>

#include "evaluate/evaluator.hpp"
#include "influence/footprint.hpp"
#include "influence/target.hpp"

namespace ecotone::detail::tick {

/// What a source or a pulse puts on one layer.
struct LayerFootprint {
  std::size_t layer = 0;
  int owner = nobody;
  /// What a cell with a weight of 1 receives.
  double amount = 0;
  influence::Footprint footprint;

  /// One of the footprint's patches, in the layer's current units.
  [[nodiscard]] influence::Contribution contribution(const state::State& state,
                                                     const influence::Patch& patch) const;
};

/// Flood-fills a footprint for each layer that this kind of source emits to.
[[nodiscard]] std::vector<LayerFootprint> emit(const state::State& state, std::size_t kind,
                                               std::span<const Cell> route,
                                               const SourceOptions& options);

}  // namespace ecotone::detail::tick
