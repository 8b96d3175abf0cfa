#pragma once

#include <cstdint>
#include <vector>

#include "base/prefetch.hpp"
#include "surface/cells.hpp"
#include "surface/patch_index.hpp"
#include "surface/relief_shapes.hpp"

namespace ecotone::detail::surface {

/// The hills and mountains over a block of patches. Each cell that has one stands a shape on the
/// ground, and neighbours are joined by a ridge. A shape follows from its cell and the seed alone,
/// so every block and every copy of a wrapped map agree on it.
class Relief {
 public:
  struct Rise {
    Sloped height;
    /// As in `GroundMesh`.
    float peak = 0;
  };

  Relief(const WorldView& world, const Cells& cells);

  [[nodiscard]] std::size_t bytes() const { return bytes_of(stamps_) + index_.bytes(); }
  /// Starts to load the shapes' places into the processor's cache.
  void prefetch(int u, int v) const {
    for (const std::uint32_t k : index_.at(u, v)) prefetch_address(&stamps_[k]);
  }
  [[nodiscard]] bool reaches(int u, int v) const { return !index_.at(u, v).empty(); }
  [[nodiscard]] bool has_mountain(int u, int v) const;
  /// At a place in patch (u, v), measured from the first patch.
  [[nodiscard]] Rise at(int u, int v, float place_u, float place_v) const;

 private:
  class Builder;

  struct Offset {
    float x = 0;
    float y = 0;
  };

  struct Stamp {
    const ReliefShape* shape = nullptr;
    /// The centre of its cell, in grid units, and the way from there to its own.
    float u = 0;
    float v = 0;
    Offset shift;
    /// A dot product with each gives the shape's coordinates.
    Offset to_x;
    Offset to_y;
    float height = 0;
    /// The `peak` of a point that is 1 high.
    float peak = 0;
  };

  float row_spacing_;
  std::vector<Stamp> stamps_;
  PatchIndex index_;
};

}  // namespace ecotone::detail::surface
