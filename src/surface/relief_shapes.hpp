#pragma once

#include <cstdint>
#include <vector>

#include "surface/sloped.hpp"

namespace ecotone::detail::surface {

/// A small height map over the disc of radius 1. It is about 1 high, and 0 at the disc's edge.
class ReliefShape {
 public:
  static constexpr int side = 48;
  /// It is 0 from here on.
  static constexpr float reach = 0.99F;

  /// Row by row, from -1 to 1.
  explicit ReliefShape(const std::vector<float>& heights);

  /// Within `reach` of the centre.
  [[nodiscard]] Sloped at(float x, float y) const;

 private:
  std::vector<Sloped> texels_;
};

enum class ReliefKind {
  peak,   ///< A summit at the centre, with spurs and gullies.
  ridge,  ///< A crest from (-0.5, 0) to (0.5, 0).
  hill,   ///< A few round mounds.
};

/// One of a few shapes of that kind. They are made at the first call.
[[nodiscard]] const ReliefShape& relief_shape(ReliefKind kind, std::uint64_t random);

}  // namespace ecotone::detail::surface
