// The triangles of walls, fences and bridges.
#include "scene/structure_shapes.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "scene/look_math.hpp"
#include "scene/mesh_math.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr EdgeStyle wall_style = edge_style(EdgeLook::wall);
constexpr EdgeStyle fence_style = edge_style(EdgeLook::fence);
/// How far everything reaches into the ground, which is not straight between two stations.
constexpr float foundation = 0.05F;
constexpr Color bridge_stone{0xad, 0xa4, 0x94};
constexpr Color lying_snow{0xe6, 0xed, 0xf5};

/// An upright rectangle across a station.
struct CrossSection {
  /// To the right of the station.
  float left = 0;
  float right = 0;
  float bottom = 0;
  float top = 0;
};

Vec3 beside(const Station& station, float right, float height) {
  const Point at = station.at + right_of(station.along) * right;
  return {static_cast<float>(at.x), height, static_cast<float>(at.y)};
}

Station part_way(const Station& a, const Station& b, float t) {
  return {a.at + (b.at - a.at) * t, a.along, a.low + (b.low - a.low) * t,
          a.high + (b.high - a.high) * t};
}

class PieceBuilder {
 public:
  PieceBuilder(const StructurePiece& piece, StructureMesh& mesh)
      : piece_(piece), stations_(piece.stations), mesh_(mesh) {}

  void add_wall() {
    const float half = half_width_of(StructurePart::wall);
    const float walk = 0.5F * wall_style.height;
    const auto body = [&](const Station& at) {
      return CrossSection{-half, half, at.low - foundation, at.high + walk};
    };
    const auto merlon = [&](const Station& at) {
      return CrossSection{-half, half, at.high + walk, at.high + 1.22F * walk};
    };
    for (std::size_t k = 1; k < stations_.size(); ++k) {
      const Station& a = stations_[k - 1];
      const Station& b = stations_[k];
      add_beam(a, b, body, piece_.color, darker(piece_.color, 0.3F));
      add_block(part_way(a, b, 0.24F), part_way(a, b, 0.76F), merlon, lighter(piece_.color, 0.15F));
    }
  }

  void add_tower() {
    const Station& at = stations_.front();
    const float radius = half_width_of(StructurePart::tower);
    const float top = at.high + 0.8F * wall_style.height;
    const Color light = lighter(piece_.color, 0.15F);
    add_band(at, {radius, at.low - foundation}, {0.85F * radius, top - 0.06F}, piece_.color);
    add_band(at, {0.85F * radius, top - 0.06F}, {radius, top - 0.045F}, darker(light, 0.3F));
    add_band(at, {radius, top - 0.045F}, {radius, top}, light);
    add_band(at, {radius, top}, {0.7F * radius, top}, light);
    add_band(at, {0.7F * radius, top}, {0, top - 0.03F}, darker(piece_.color, 0.4F));
  }

  void add_fence() {
    for (std::size_t k = 1; k < stations_.size(); ++k) {
      if (k > 1) add_post(stations_[k - 1], 0.65F);
      for (const float share : {0.28F, 0.6F}) {
        const auto rail = [&](const Station& at) {
          const float bottom = at.high + share * fence_style.height;
          return CrossSection{-0.008F, 0.008F, bottom, bottom + 0.018F};
        };
        add_beam(stations_[k - 1], stations_[k], rail, piece_.color, lighter(piece_.color, 0.15F));
      }
    }
  }

  void add_post(const Station& at, float thickness) {
    const float half = 0.7F * thickness * half_width_of(StructurePart::post);
    add_box(at, half, half, (0.6F + 0.4F * thickness) * fence_style.height,
            darker(piece_.color, 0.1F));
  }

  /// It stands in a wall, and is shut.
  void add_gate() {
    const Station& at = stations_.front();
    const float half = half_width_of(StructurePart::gate);
    const float road = edge_style(EdgeLook::road).width / 2;
    add_box(at, road + 0.03F, half, 0.68F * wall_style.height, lighter(piece_.color, 0.1F));
    add_box(at, road - 0.015F, half + 0.004F, 0.42F * wall_style.height,
            darker(fence_style.color, 0.3F));
  }

  /// A humped deck between two parapets, on an arch.
  void add_bridge() {
    const int last = static_cast<int>(stations_.size()) - 1;
    const auto span = static_cast<float>(length_of(stations_.back().at - stations_.front().at));
    // `low` becomes the underside, and `high` the road.
    std::vector<Station> deck = stations_;
    for (int k = 0; k <= last; ++k) {
      const float t = fraction(k, last);
      const float level = stations_.front().high * (1 - t) + stations_.back().high * t;
      const float hump = 4 * t * (1 - t) * (0.035F + 0.05F * span);
      Station& at = deck[static_cast<std::size_t>(k)];
      at.high = std::max(level + hump, at.high) + 0.004F;
      at.low = k < 2 || k > last - 2 ? at.low - foundation : at.high - 0.022F;
    }
    const float outer = half_width_of(StructurePart::bridge);
    const float inner = edge_style(EdgeLook::road).width / 2;
    const auto road = [&](const Station& at) {
      return CrossSection{-inner, inner, at.low, at.high};
    };
    for (std::size_t k = 1; k < deck.size(); ++k) {
      const bool at_end = k == 1 || k + 1 == deck.size();
      add_beam(deck[k - 1], deck[k], road, bridge_stone, mixed(piece_.color, bridge_stone, 0.3F),
               at_end);
      for (const float left : {-outer, inner}) {
        const auto parapet = [&](const Station& at) {
          return CrossSection{left, left + outer - inner, at.low, at.high + 0.035F};
        };
        add_beam(deck[k - 1], deck[k], parapet, bridge_stone, lighter(bridge_stone, 0.2F), at_end);
      }
    }
  }

 private:
  struct Circle {
    float radius = 0;
    float height = 0;
  };

  /// The corners run counter-clockwise. The last two may be the same point.
  void add_face(const std::array<Vec3, 4>& corners, Color color) {
    const Vec3 normal =
        unit_vector(cross_product(corners[2] - corners[0], corners[3] - corners[1]));
    color = mixed(color, lying_snow, piece_.snow * smoothstep(0.3F, 0.7F, normal.y) * 0.9F);
    color = darker(color, 1 - piece_.brightness);
    const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
    const std::uint32_t count = corners[2] == corners[3] ? 3 : 4;
    for (std::uint32_t k = 0; k < count; ++k) {
      mesh_.positions.push_back(corners[k]);
      mesh_.normals.push_back(normal);
      mesh_.colors.push_back(color);
      if (k >= 2) mesh_.indices.insert(mesh_.indices.end(), {first, first + k - 1, first + k});
    }
  }

  /// Two sides and a top, which join the `section` of one station to that of the next.
  template <class Section>
  void add_beam(const Station& a, const Station& b, Section section, Color sides, Color top,
                bool has_ends = false) {
    const auto corners = [&](const Station& at) {
      const auto [left, right, low, high] = section(at);
      return std::array{beside(at, right, low), beside(at, right, high), beside(at, left, high),
                        beside(at, left, low)};
    };
    const std::array from = corners(a);
    const std::array to = corners(b);
    for (std::size_t k = 0; k < 3; ++k)
      add_face({from[k], to[k], to[k + 1], from[k + 1]}, k == 1 ? top : sides);
    if (!has_ends) return;
    add_face(from, sides);
    add_face({to[3], to[2], to[1], to[0]}, sides);
  }

  template <class Section>
  void add_block(const Station& a, const Station& b, Section section, Color color) {
    add_beam(a, b, section, color, color, true);
  }

  /// From the ground up, about a station.
  void add_box(const Station& at, float half_length, float half_width, float height, Color color) {
    Station front = at;
    Station back = at;
    front.at = at.at + at.along * half_length;
    back.at = at.at - at.along * half_length;
    const auto section = [&](const Station&) {
      return CrossSection{-half_width, half_width, at.low - foundation, at.high + height};
    };
    add_block(back, front, section, color);
  }

  /// Joins two circles about a station.
  void add_band(const Station& at, Circle from, Circle to, Color color) {
    constexpr int sides = 8;
    const auto corner = [&](Circle circle, int side) {
      const float angle = tau * fraction(2 * (side % sides) + 1, 2 * sides);
      return beside(at, 0, circle.height) + Vec3{cosine(angle), 0, -sine(angle)} * circle.radius;
    };
    for (int side = 0; side < sides; ++side) {
      add_face({corner(from, side), corner(from, side + 1), corner(to, side + 1), corner(to, side)},
               color);
    }
  }

  const StructurePiece& piece_;
  const std::vector<Station>& stations_;
  StructureMesh& mesh_;
};

}  // namespace

float half_width_of(StructurePart part) {
  switch (part) {
    case StructurePart::wall: return 0.27F * wall_style.width;
    case StructurePart::gate: return 0.37F * wall_style.width;
    case StructurePart::tower: return wall_style.width / 2;
    case StructurePart::fence:
    case StructurePart::post: return fence_style.width / 2;
    case StructurePart::bridge: break;
  }
  return edge_style(EdgeLook::road).width / 2 + 0.025F;
}

void add_structure(const StructurePiece& piece, StructureMesh& mesh) {
  PieceBuilder builder(piece, mesh);
  switch (piece.part) {
    case StructurePart::wall: return builder.add_wall();
    case StructurePart::tower: return builder.add_tower();
    case StructurePart::gate: return builder.add_gate();
    case StructurePart::fence: return builder.add_fence();
    case StructurePart::post: return builder.add_post(piece.stations.front(), 1);
    case StructurePart::bridge: return builder.add_bridge();
  }
}

}  // namespace ecotone::detail::scene
