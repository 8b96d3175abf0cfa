// Decides which walls, fences and bridges a region has, and stands them on the ground.
#include "scene/structures.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "grid/clip.hpp"
#include "grid/corners.hpp"
#include "grid/row_order.hpp"
#include "scene/cell_cover.hpp"
#include "scene/cell_outline.hpp"
#include "scene/structure_shapes.hpp"
#include "scene/window.hpp"
#include "surface/drawn_region.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

/// About how far apart the stations of a wall or a fence are, in cells.
constexpr double wall_step = 0.1;
constexpr double fence_step = 0.16;
constexpr int bridge_steps = 8;
/// How far a bridge goes on past each bank, to reach the top of the river's bed.
constexpr double bridge_ramp = 0.12;

class StructurePlanner {
 public:
  StructurePlanner(const Snapshot& world, Region region, Point origin,
                   const SceneOverlays& overlays)
      : world_(world),
        grid_(world.grid()),
        outline_(grid_.shape()),
        region_(region),
        window_(with_margin(grid_, region, 2)),
        origin_(origin),
        overlays_(overlays) {}

  std::vector<StructurePiece> plan() && {
    const Recipe recipe = world_.recipe();
    for (const EdgeInfo& kind : recipe.edges()) {
      if (kind.look == EdgeLook::wall || kind.look == EdgeLook::fence) add_barriers(kind);
    }
    for (const Bridge& bridge : find_bridges(world_, region_))
      add_bridge(bridge, recipe.edges()[bridge.kind].color);
    stand_on_ground();
    return std::move(pieces_);
  }

 private:
  /// The row and column of a link's cell, or of a border's corner.
  using JointKey = std::pair<std::int64_t, std::int64_t>;

  /// Where runs of one kind end. It belongs to the first cell, row by row, that has one of them.
  struct Joint {
    Point at{};
    Cell owner{};
    Visibility fog = Visibility::unseen;
  };

  [[nodiscard]] Point centre(Cell cell) const { return grid_.position(cell) - origin_; }

  Visibility fog_at(Cell cell) {
    if (fog_.empty()) fog_ = read_item_fog(world_, overlays_, window_);
    return fog_[window_.index(cell)];
  }

  /// The links of all kinds of road.
  unsigned roads_at(Cell cell) {
    if (roads_.empty()) {
      roads_.resize(window_.area());
      const Recipe recipe = world_.recipe();
      for (const EdgeInfo& kind : recipe.edges()) {
        if (kind.look != EdgeLook::road || kind.shape != EdgeShape::link) continue;
        std::ranges::transform(roads_, world_.read_edge_masks(kind.name, window_), roads_.begin(),
                               std::bit_or<std::uint8_t>());
      }
    }
    return roads_[window_.index(cell)];
  }

  /// Null if the piece is another region's, or is hidden.
  StructurePiece* add_piece(StructurePart part, Color color, Cell owner, Visibility fog) {
    if (!region_.contains(owner) || fog == Visibility::unseen) return nullptr;
    if (snow_.empty()) snow_ = read_snow_cover(world_, region_);
    return &pieces_.emplace_back(
        StructurePiece{part, color, brightness_of(fog), snow_[region_.index(owner)]});
  }

  void add_barriers(const EdgeInfo& kind) {
    const std::vector<std::uint8_t> masks = world_.read_edge_masks(kind.name, window_);
    const GridShape shape = grid_.shape();
    std::map<JointKey, Joint> joints;
    for (std::size_t k = 0; k < masks.size(); ++k) {
      const Cell cell = window_.cell(k);
      for (int direction = 0; masks[k] >> direction != 0; ++direction) {
        const std::optional<Cell> other = outline_.neighbour(cell, direction);
        if ((masks[k] >> direction & 1) == 0 || !other || !window_.contains(*other)) continue;
        const Point here = centre(cell);
        const auto join = [&](JointKey key, Point at, Cell owner, Visibility fog) {
          Joint& joint = joints.try_emplace(key, Joint{at, owner}).first->second;
          joint = {joint.at, std::min(joint.owner, owner, row_order), std::max(joint.fog, fog)};
        };
        if (kind.shape == EdgeShape::link) {
          // Each cell has its own half, so that fog ends a link at the cell's side.
          add_run(kind, here, here + outline_.way(direction) * 0.5, cell, fog_at(cell));
          join({cell.y, cell.x}, here, cell, fog_at(cell));
          continue;
        }
        // Both cells list a border, except in a known view, where only one of them may.
        const Cell owner = std::min(cell, *other, row_order);
        if (owner != cell && (masks[window_.index(owner)] >> opposite(shape, direction) & 1) != 0)
          continue;
        const Visibility fog = std::max(fog_at(cell), fog_at(*other));
        const auto [from, to] = outline_.side(direction);
        add_run(kind, here + from, here + to, owner, fog);
        if (kind.look == EdgeLook::wall && (roads_at(cell) >> direction & 1U) != 0) {
          if (StructurePiece* gate = add_piece(StructurePart::gate, kind.color, owner, fog))
            gate->stations = {{here + (from + to) * 0.5, unit_vector(to - from)}};
        }
        const int side = direction * side_count(shape) / direction_count(shape);
        for (const int end : {0, 1}) {
          const Corner corner = corner_of(shape, {cell.x, cell.y}, side + end);
          join({corner.y, corner.x}, here + (end == 0 ? from : to), owner, fog);
        }
      }
    }
    const StructurePart part =
        kind.look == EdgeLook::wall ? StructurePart::tower : StructurePart::post;
    for (const auto& [key, joint] : joints) {
      if (StructurePiece* piece = add_piece(part, kind.color, joint.owner, joint.fog))
        piece->stations = {{.at = joint.at}};
    }
  }

  void add_run(const EdgeInfo& kind, Point from, Point to, Cell owner, Visibility fog) {
    const bool wall = kind.look == EdgeLook::wall;
    StructurePiece* piece =
        add_piece(wall ? StructurePart::wall : StructurePart::fence, kind.color, owner, fog);
    if (piece == nullptr) return;
    const Point way = to - from;
    const auto steps = static_cast<int>(length_of(way) / (wall ? wall_step : fence_step) + 0.4);
    for (int step = 0; step <= steps; ++step)
      piece->stations.push_back({from + way * fraction(step, steps), unit_vector(way)});
  }

  void add_bridge(const Bridge& bridge, Color color) {
    const Edge road = bridge.road;
    StructurePiece* piece =
        add_piece(StructurePart::bridge, color, road.a, std::max(fog_at(road.a), fog_at(road.b)));
    if (piece == nullptr) return;
    const Point half = (centre(road.b) - centre(road.a)) * 0.5;
    const Point middle = centre(road.a) + half;
    // The road as it is drawn, at a distance from the middle of the link.
    const auto on_road = [&](double along) {
      const Cell cell = along < 0 ? road.a : road.b;
      std::optional<RoadBend> bend = outline_.bend(roads_at(cell));
      const double t = std::abs(along) / length_of(half) / 2;
      if (!bend) return middle + bridge.direction * along;
      const Point entry = middle - centre(cell);
      if (length_of(bend->to - entry) < length_of(bend->from - entry))
        std::swap(bend->from, bend->to);
      return centre(cell) + bend->at(std::min(t, 1.0)) + bend->to * (2 * std::max(t - 1, 0.0));
    };
    const double crossing = dot_product(bridge.position - origin_ - middle, bridge.direction);
    const double length = bridge.length + 2 * bridge_ramp;
    for (int step = 0; step <= bridge_steps; ++step) {
      const double along = crossing + length * (fraction(step, bridge_steps) - 0.5);
      piece->stations.push_back(
          {on_road(along), unit_vector(on_road(along + 0.02) - on_road(along - 0.02))});
    }
  }

  /// Looks at the ground all around each station, because a border may lie on the lip of a cliff.
  void stand_on_ground() {
    constexpr std::size_t probes = 4;
    std::vector<Point> points;
    for (const StructurePiece& piece : pieces_) {
      for (const Station& station : piece.stations) {
        // The same for every direction, so that pieces which meet are equally high there.
        Point way = Point{0.8, 0.6} * half_width_of(piece.part);
        if (piece.part == StructurePart::bridge) way = way * 0.5;
        for (std::size_t k = 0; k < probes; ++k, way = right_of(way))
          points.push_back(origin_ + station.at + way);
      }
    }
    const std::vector<std::optional<SurfacePoint>> grounds = surface_at(world_, points);
    auto ground = grounds.begin();
    for (StructurePiece& piece : pieces_) {
      for (Station& station : piece.stations) {
        station.low = std::numeric_limits<float>::max();
        station.high = std::numeric_limits<float>::lowest();
        for (std::size_t k = 0; k < probes; ++k, ++ground) {
          if (!*ground) continue;
          station.low = std::min(station.low, (*ground)->height);
          station.high = std::max(station.high, (*ground)->water.value_or((*ground)->height));
        }
      }
      // What reaches past the rim of the map is cut off there.
      std::erase_if(piece.stations, [](const Station& at) { return at.low > at.high; });
    }
    std::erase_if(pieces_, [](const StructurePiece& piece) {
      return piece.stations.size() < (piece.part == StructurePart::bridge ? 2U : 1U);
    });
  }

  const Snapshot& world_;
  Grid grid_;
  CellOutline outline_;
  Region region_;
  /// Has both cells of every edge that ends at one of the region's corners.
  Region window_;
  Point origin_;
  const SceneOverlays& overlays_;
  /// Read when they are first needed, since most regions have no structure.
  std::vector<Visibility> fog_;
  std::vector<float> snow_;
  std::vector<std::uint8_t> roads_;
  std::vector<StructurePiece> pieces_;
};

}  // namespace

StructureMesh structures_under_fog(const WorldView& world, Region region,
                                   const SceneOverlays& overlays, bool clockwise) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  StructureMesh mesh{.origin = moment.grid().position({region.x, region.y})};
  region = surface::drawn_region(moment.grid(), region);
  if (region.area() == 0) return mesh;
  for (const StructurePiece& piece :
       StructurePlanner(moment, region, mesh.origin, overlays).plan()) {
    add_structure(piece, mesh);
  }
  if (clockwise) reverse_winding(mesh.indices);
  return mesh;
}

}  // namespace detail::scene

StructureMesh structure_mesh(const WorldView& world, Region region, bool clockwise) {
  return detail::scene::structures_under_fog(world, region, {}, clockwise);
}

}  // namespace ecotone
