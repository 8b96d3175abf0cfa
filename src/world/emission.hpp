#pragma once

#include <vector>

#include "influence/footprint.hpp"
#include "world/evaluator.hpp"

namespace ecotone::detail {

/// What a source or a pulse puts on one layer.
struct Emitted {
  std::size_t layer = 0;
  int owner = nobody;
  /// At a weight of 1.
  double amount = 0;
  Footprint footprint;
};

/// Floods the ground of `state`, once for each layer that this kind of source emits to.
[[nodiscard]] std::vector<Emitted> emit(const State& state, std::size_t kind,
                                        std::span<const Cell> route, const SourceOptions& options);

}  // namespace ecotone::detail
