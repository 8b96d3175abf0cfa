#pragma once

#include <optional>
#include <span>
#include <vector>

#include "surface/cells.hpp"
#include "surface/patch_index.hpp"
#include "surface/river_segments.hpp"
#include "surface/sloped.hpp"

namespace ecotone::detail::surface {

/// Cuts rivers into the ground over a block of patches: a bed that is level from bank to bank, and
/// a valley through any hill or mountain.
class RiverBeds {
 public:
  /// The deepest that a bed is cut.
  static constexpr float deepest = 0.3F;

  struct Cut {
    Sloped height;
    /// How much of the relief is left, from 0 to 1.
    float relief = 1;
  };

  RiverBeds(const Cells& cells, std::span<const RiverSegment> rivers);

  [[nodiscard]] std::size_t bytes() const { return bytes_of(channels_) + index_.bytes(); }
  [[nodiscard]] bool reaches(int u, int v) const { return !index_.at(u, v).empty(); }
  /// At a place in patch (u, v), measured from the first patch. Nothing away from rivers.
  [[nodiscard]] std::optional<Cut> at(int u, int v, float place_u, float place_v, Sloped ground,
                                      Sloped relief) const;

 private:
  struct End {
    float u = 0;
    float v = 0;
    float half_width = 0;
    float bed = 0;
  };
  struct Channel {
    End from;
    End to;
  };

  float row_spacing_;
  std::vector<Channel> channels_;
  PatchIndex index_;
};

}  // namespace ecotone::detail::surface
