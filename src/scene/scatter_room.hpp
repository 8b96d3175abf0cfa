#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/world_view.hpp"
#include "scene/cell_outline.hpp"
#include "surface/river_segments.hpp"

namespace ecotone::detail::scene {

/// How much room the items of some cells have around them. Gaps are in cells, and are negative for
/// an item that stands on the thing.
class ScatterRoom {
 public:
  /// No gap is larger.
  static constexpr double plenty = 0.4;

  /// `rivers` must be traced over the cells and at least two more.
  ScatterRoom(const WorldView& world, Region cells, std::span<const surface::RiverSegment> rivers);

  [[nodiscard]] double gap_to_rivers(Point point) const;
  /// To roads, walls and fences.
  [[nodiscard]] double gap_to_edges(const ScatterItem& item) const;
  /// To the cells in which its scatter has no density, such as building sites and fields.
  [[nodiscard]] double gap_to_bare_cells(const ScatterItem& item);
  /// Of its scatter, in its cell.
  [[nodiscard]] float density_at(const ScatterItem& item);

 private:
  struct EdgeKind {
    EdgeShape shape;
    bool rounded;
    float width;
    std::vector<std::uint8_t> masks;
  };

  /// `offset` is from the centre of `cell`.
  [[nodiscard]] double gap_in_cell(const EdgeKind& kind, Cell cell, Point offset) const;
  [[nodiscard]] const std::vector<float>& densities_of(std::size_t scatter);

  const WorldView& world_;
  CellOutline outline_;
  Region window_;
  /// Sorted by row, so that those near a point are quick to find.
  std::vector<surface::RiverSegment> rivers_;
  std::vector<EdgeKind> kinds_;
  /// By scatter; empty until an item needs it.
  std::vector<std::vector<float>> densities_;
};

}  // namespace ecotone::detail::scene
