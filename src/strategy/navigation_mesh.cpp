#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/navigation.hpp"
#include "strategy/cell_outline.hpp"
#include "strategy/movement.hpp"
#include "strategy/walkable_cells.hpp"
#include "surface/layout.hpp"

namespace ecotone {
namespace detail::strategy {
namespace {

/// The mesh is made of the space between the centres round each corner of a cell. Where no barrier
/// touches the corner that space is whole, and flat stretches of it are joined into blocks.
/// Elsewhere each open cell gets its own part of it, cut back from the barriers.
///
/// A patch is the parallelogram between the centres from (q, r) to (q + 1, r + 1): one corner on
/// squares, and two on hexes. It belongs to the region that holds (q, r).
class NavigationBuilder {
 public:
  NavigationBuilder(const Snapshot& world, const MovementInfo& movement, Region region,
                    const NavigationOptions& options)
      : world_(world),
        options_(options),
        outline_(world.grid().shape()),
        cells_(world, movement, region),
        first_(centre(world.grid().to_axial({region.x, region.y}))),
        is_vertex_(cells_.size()) {}

  [[nodiscard]] NavigationMesh run() && {
    Axial low;
    Axial high;
    std::vector<WholeVector> centres;
    centres.reserve(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const Axial cell = cells_.cell(i);
      centres.push_back(centre(cell));
      low = {std::min(low.q, cell.q), std::min(low.r, cell.r)};
      high = {std::max(high.q, cell.q), std::max(high.r, cell.r)};
      // The next region cannot know of this one's blocks, so both use every centre between them.
      if (!cells_.in_region(cell)) mark_vertices({cell, 1});
    }
    centres_ = on_surface(centres);
    for (std::int64_t r = low.r & -largest_block; r <= high.r; r += largest_block) {
      for (std::int64_t q = low.q & -largest_block; q <= high.q; q += largest_block) {
        choose_blocks({{q, r}, largest_block});
      }
    }
    for (const Block& block : blocks_) add_block(block);
    for (std::size_t i = 0; i < cells_.size(); ++i) add_links(i);
    mesh_.positions = on_surface(vertices_);
    return std::move(mesh_);
  }

 private:
  struct Block {
    Axial first;
    int side = 1;
  };

  static constexpr int largest_block = 8;
  /// Vertices have whole coordinates, this many to a `CellOutline::unit`.
  static constexpr std::int64_t precision = 40;

  [[nodiscard]] WholeVector centre(Axial cell) const {
    return (outline_.across(0) * cell.q + outline_.across(1) * cell.r) * precision;
  }
  [[nodiscard]] Axial neighbour(Axial cell, int side) const {
    static constexpr std::array<Axial, 4> square{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    static constexpr std::array<Axial, 6> hex{{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};
    return cell + (outline_.square() ? square[side] : hex[side]);
  }
  [[nodiscard]] bool two_way(Axial cell, int side) const {
    return cells_.can_step(cell, outline_.direction(side)) &&
           cells_.can_step(neighbour(cell, side), outline_.direction(outline_.opposite(side)));
  }
  [[nodiscard]] bool corner_is_clear(Axial cell, int corner) const {
    for (int i = 0; i < outline_.ring_size(); ++i) {
      const int side = outline_.ring_side(corner, i);
      if (!two_way(cell, side)) return false;
      cell = neighbour(cell, side);
    }
    return true;
  }

  [[nodiscard]] std::vector<Vec3> on_surface(const std::vector<WholeVector>& places) const {
    std::vector<Point> points;
    points.reserve(places.size());
    for (const WholeVector place : places) {
      const RealVector at = outline_.real(first_ + place);
      points.push_back({at.x / precision, at.y / precision});
    }
    const std::vector<std::optional<SurfacePoint>> found = surface_at(world_, points);
    std::vector<Vec3> positions;
    positions.reserve(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const SurfacePoint point = found[i].value_or(SurfacePoint{});
      const float height = options_.on_water ? point.water.value_or(point.height) : point.height;
      // Rounded, because two regions may compute a shared height with different last bits.
      positions.push_back({static_cast<float>(points[i].x - options_.origin.x),
                           std::round(height * 1024) / 1024,
                           static_cast<float>(points[i].y - options_.origin.y)});
    }
    return positions;
  }

  void mark_vertices(const Block& block) {
    for (const Axial corner : {Axial{0, 0}, Axial{1, 0}, Axial{0, 1}, Axial{1, 1}}) {
      if (const auto index = cells_.index(block.first + corner * block.side))
        is_vertex_[*index] = true;
    }
  }

  [[nodiscard]] bool is_clear(const Block& block) const {
    for (int r = 0; r < block.side; ++r) {
      for (int q = 0; q < block.side; ++q) {
        const Axial cell = block.first + Axial{q, r};
        if (!cells_.in_region(cell) || !corner_is_clear(cell, 1)) return false;
        if (!outline_.square() && !corner_is_clear(neighbour(cell, 0), 2)) return false;
      }
    }
    return true;
  }

  /// With every centre within half the error of one plane, no triangle between them exceeds it.
  [[nodiscard]] bool is_flat(const Block& block) const {
    const auto height = [&](int q, int r) {
      return double{centres_[cells_.index(block.first + Axial{q, r}).value_or(0)].y};
    };
    const int side = block.side;
    const std::array ends{height(0, 0), height(side, 0), height(0, side), height(side, side)};
    const double rise_q = (ends[1] + ends[3] - ends[0] - ends[2]) / (2 * side);
    const double rise_r = (ends[2] + ends[3] - ends[0] - ends[1]) / (2 * side);
    double lowest = ends[0];
    double highest = ends[0];
    for (int r = 0; r <= side; ++r) {
      for (int q = 0; q <= side; ++q) {
        const double level = height(q, r) - rise_q * q - rise_r * r;
        lowest = std::min(lowest, level);
        highest = std::max(highest, level);
      }
    }
    return highest - lowest <= options_.height_error;
  }

  void choose_blocks(const Block& block) {
    if (block.side == 1 ? cells_.in_region(block.first) : is_clear(block) && is_flat(block)) {
      blocks_.push_back(block);
      mark_vertices(block);
    } else if (const int half = block.side / 2; half > 0) {
      for (const Axial part : {Axial{0, 0}, Axial{1, 0}, Axial{0, 1}, Axial{1, 1}}) {
        choose_blocks({block.first + part * half, half});
      }
    }
  }

  void add_block(const Block& block) {
    if (block.side > 1) {
      add_whole(block.first, {1, 0, outline_.opposite(1), outline_.opposite(0)}, block.side);
      return;
    }
    add_corner(block.first, 1);
    if (!outline_.square()) add_corner(neighbour(block.first, 0), 2);
  }

  void add_corner(Axial cell, int corner) {
    std::vector<int> sides(static_cast<std::size_t>(outline_.ring_size()));
    for (int i = 0; i < outline_.ring_size(); ++i) sides[i] = outline_.ring_side(corner, i);
    if (corner_is_clear(cell, corner)) {
      add_whole(cell, sides, 1);
      return;
    }
    for (const int side : sides) {
      if (cells_.open(cell)) add_part(cell, side);
      cell = neighbour(cell, side);
    }
  }

  /// The polygon that a walk of `length` steps across each of `sides` goes round. Its outline has
  /// every vertex that a neighbouring polygon has there.
  void add_whole(Axial first, const std::vector<int>& sides, int length) {
    std::vector<WholeVector> points;
    std::size_t hub = 0;
    Axial cell = first;
    for (const int side : sides) {
      for (int step = 0; step < length; ++step, cell = neighbour(cell, side)) {
        if (step == 0 || is_vertex_[cells_.index(cell).value_or(0)]) points.push_back(centre(cell));
        if (corner_is_clear(cell, side) && corner_is_clear(cell, outline_.turned(side, 1)))
          continue;
        hub = points.size();
        points.push_back(centre(cell) + outline_.across(side) * (precision / 2));
      }
    }
    // The hub must not be in line with two neighbouring points, or a triangle would have no area.
    if (length > 1 && points.size() > sides.size()) {
      points.push_back(points.front());
      points.insert(points.begin(), centre(first + Axial{1, 1} * (length / 2)));
    } else {
      std::ranges::rotate(points, points.begin() + static_cast<std::ptrdiff_t>(hub));
    }
    add_fan(points);
  }

  /// A cell's part of the space round a corner that touches a barrier. The gap is wide enough to
  /// hold a cliff's face: a quarter of a cell on each side on squares, and 0.175 on hexes.
  void add_part(Axial cell, int corner) {
    // Shares of `precision`: of the way from a side to the centre, and of a side's length.
    const std::int64_t inset = outline_.square() ? 20 : 14;
    const std::int64_t cut = outline_.square() ? 10 : 14;
    const WholeVector tip = outline_.corner(corner);
    const int before = outline_.turned(corner, -1);
    const auto middle = [&](int side) {
      return outline_.across(side) * ((precision - (two_way(cell, side) ? 0 : inset)) / 2);
    };
    const auto cut_towards = [&](int other) {
      return tip * precision + (outline_.corner(other) - tip) * cut;
    };
    std::vector<WholeVector> points{{}, middle(corner)};
    if (two_way(cell, corner)) points.push_back(cut_towards(outline_.turned(corner, 1)));
    if (two_way(cell, before)) points.push_back(cut_towards(before));
    if (points.size() == 2) points.push_back(tip * (precision - inset));
    points.push_back(middle(before));
    for (WholeVector& point : points) point = point + centre(cell);
    add_fan(points);
  }

  void add_fan(const std::vector<WholeVector>& points) {
    const std::size_t flip = options_.clockwise ? 1 : 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      for (const WholeVector point : {points[0], points[i + flip], points[i + 1 - flip]}) {
        const auto [entry, added] =
            numbers_.try_emplace(point.y * (std::int64_t{1} << 32) + point.x,
                                 static_cast<std::uint32_t>(vertices_.size()));
        if (added) vertices_.push_back(point);
        mesh_.indices.push_back(entry->second);
      }
    }
  }

  /// The possible steps from a cell that the triangles do not allow.
  void add_links(std::size_t index) {
    const Axial cell = cells_.cell(index);
    if (!cells_.in_region(cell)) return;
    const auto link = [&](Axial to) {
      mesh_.links.push_back({centres_[index], centres_[cells_.index(to).value_or(0)]});
    };
    for (int side = 0; side < outline_.sides(); ++side) {
      const int direction = outline_.direction(side);
      if (cells_.can_step(cell, direction) && !two_way(cell, side)) link(neighbour(cell, side));
      if (!outline_.square() || !cells_.can_step(cell, direction + 1)) continue;
      const auto leads_round = [&](int first, int second) {
        return cells_.can_step(cell, outline_.direction(first)) &&
               cells_.can_step(neighbour(cell, first), outline_.direction(second));
      };
      const int next = outline_.turned(side, 1);
      if (!leads_round(side, next) && !leads_round(next, side))
        link(neighbour(neighbour(cell, side), next));
    }
  }

  const Snapshot& world_;
  NavigationOptions options_;
  CellOutline outline_;
  WalkableCells cells_;
  /// The centre of the region's first cell, from which vertices are measured.
  WholeVector first_;
  /// For each cell: whether a polygon has a corner at its centre, and that centre on the surface.
  std::vector<bool> is_vertex_;
  std::vector<Vec3> centres_;
  std::vector<Block> blocks_;
  std::vector<WholeVector> vertices_;
  std::unordered_map<std::int64_t, std::uint32_t> numbers_;
  NavigationMesh mesh_;
};

}  // namespace
}  // namespace detail::strategy

NavigationMesh navigation_mesh(const WorldView& world, std::string_view movement, Region region,
                               const NavigationOptions& options) {
  const Snapshot snapshot = world.snapshot();
  return navigation_mesh(snapshot, detail::strategy::movement_named(snapshot.recipe(), movement),
                         region, options);
}

NavigationMesh navigation_mesh(const WorldView& world, const MovementInfo& movement, Region region,
                               const NavigationOptions& options) {
  const detail::StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  // It refuses the regions that can have no mesh.
  static_cast<void>(detail::surface::Layout(snapshot.grid()).patches_of(region));
  if (!(options.height_error >= 0)) {
    detail::fail(ErrorKind::argument, "the height error must be a number from 0 up, not {}",
                 options.height_error);
  }
  if (!std::isfinite(options.origin.x + options.origin.y)) {
    detail::fail(ErrorKind::argument, "the origin must be finite, not {},{}", options.origin.x,
                 options.origin.y);
  }
  return detail::strategy::NavigationBuilder(snapshot, movement, region, options).run();
}

}  // namespace ecotone
